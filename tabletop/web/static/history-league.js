// The league: the latest night, a season between two dates, the ratings over time, and head-to-head.
import { h, redraw } from "./dom.js";
import { lineChart, lineKey } from "./history-charts.js";
import { load, unanswered } from "./history-link.js";
import { crown, day, named, nothing, table } from "./history-parts.js";
import { t } from "./words.js";

const signed = (change) =>
  h("span", { class: `shift ${change < 0 ? "lost" : "gained"}` }, change < 0 ? `−${-change}` : `+${change}`);

function leagueTable({ games, rows }) {
  const row = (person) => [
    [h("span", { class: "place" }, person.place), h("span", null, named(person.name), person.place === 1 && person.wins > 0 && crown())],
    person.games,
    h("strong", null, person.wins),
    person.points,
    person.rating === null ? "–" : [h("span", null, person.rating), " ", signed(person.change)],
  ];
  return [
    table("league-table", ["history-player", "history-played", "history-wins", "history-points", "history-rating"], rows.map(row)),
    h("p", { class: "quiet small" }, t("league-games", { count: games }), ". ", t("league-points-mean")),
  ];
}

function ratings({ games, nights, lines }, chosen, choose) {
  const last = (line) => line.ratings.at(-1);
  const style = nights[0].slice(0, 4) === nights.at(-1).slice(0, 4) ? { day: "numeric", month: "short" } : { month: "short", year: "numeric" };
  const marks = [0, Math.floor(games.length / 2), games.length - 1].map((at) => [games[at], day(nights[at], style)]);
  const key = (line, at) =>
    h("button", { class: "plain", "aria-pressed": String(line.id === chosen), "data-key": line.id, onclick: () => choose(line.id) },
      lineKey(at), h("span", { class: "grow" }, named(line.name)), h("strong", null, last(line)));
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t("league-ratings")),
    lineChart({
      xs: games,
      lines: lines.map((line) => line.ratings),
      marks: marks.filter(([, label], at) => label !== marks[at - 1]?.[1]),
      chosen: lines.findIndex((line) => line.id === chosen),
      words: lines.map((line) => t("league-rating-of", { name: line.name, rating: last(line) })).join("; "),
    }),
    h("div", { class: "legend" }, lines.map(key)),
    h("p", { class: "quiet small" }, t("league-rating-means")));
}

function headToHead({ season, chosen, rivals }, choose) {
  const { name } = season.rows.find((person) => person.id === chosen);
  const rival = ({ name: other, ahead, behind }) =>
    h("li", { role: "img", "aria-label": t("league-against", { name, other, ahead, behind }) },
      named(other),
      h("strong", { class: "gained" }, ahead),
      h("span", { class: "gauge split", "--share": ahead / (ahead + behind) }),
      h("strong", { class: "lost" }, behind));
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t("league-head-to-head")),
    h("select", { "aria-label": t("history-player"), "data-key": "person", onchange: (event) => choose(event.target.value) },
      season.rows.map((person) => h("option", { value: person.id, selected: person.id === chosen }, person.name))),
    h("ul", { class: "rivals" }, rivals.map(rival)),
    h("p", { class: "quiet small" }, t(rivals.length ? "league-head-means" : "league-no-rivals", { name })));
}

export function leagueScreen(data) {
  if (!data.night.games) return !data.pending && nothing("league-empty", "league-empty-hint");
  const asked = new URLSearchParams(location.search);
  const [standings, details] = [h("div", { class: "stack" }), h("div", { class: "halves" })];
  const dates = ["from", "to"].map((name) => h("input", { type: "date", name, value: asked.get(name), onchange: () => ask() }));
  let requests = 0;

  function draw(fresh) {
    const choose = (person) => ask({ person });
    const counted = !fresh.refused && fresh.season.games > 0;
    redraw(standings, counted ? leagueTable(fresh.season) : h("p", { class: fresh.refused ? "error" : "quiet", role: "alert" }, fresh.message ?? t("league-no-games")));
    redraw(details, counted && [fresh.chart && ratings(fresh.chart, fresh.chosen, choose), headToHead(fresh, choose)]);
  }

  async function ask(more = {}) {
    const request = ++requests;
    for (const [name, value] of Object.entries({ from: dates[0].value, to: dates[1].value, ...more })) {
      if (value) asked.set(name, value);
      else asked.delete(name);
    }
    const fresh = await load("league", asked).catch(unanswered);
    if (request !== requests) return;
    if (!fresh.refused) history.replaceState(null, "", `?${asked}`);
    draw(fresh);
  }

  function since(key, first) {
    function onclick() {
      [dates[0].value, dates[1].value] = [first, ""];
      ask();
    }
    return h("button", { onclick }, t(key));
  }

  draw(data);
  const tonight = data.night.night === data.tonight;
  return [
    h("h1", null, t("league-title")),
    h("div", { class: "halves" },
      h("section", { class: "card stack", id: "night" },
        h("h2", null, t(tonight ? "history-tonight" : "league-latest-night")),
        h("p", { class: "night" }, day(data.night.night, { dateStyle: "full" })),
        leagueTable(data.night)),
      h("section", { class: "card stack", id: "season" },
        h("h2", null, t("league-season")),
        h("div", { class: "dates" }, ["league-from", "league-to"].map((key, at) => h("label", { class: "field" }, t(key), dates[at]))),
        h("div", { class: "spans" },
          since("league-this-month", `${data.tonight.slice(0, 7)}-01`), since("league-this-year", `${data.tonight.slice(0, 4)}-01-01`), since("league-all-time", "")),
        standings)),
    details,
  ];
}
