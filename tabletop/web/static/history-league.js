// The league: a night or an event, a season, the ratings over time, and head-to-head.
import { h, redraw } from "./dom.js";
import { lineChart, lineKey } from "./history-charts.js";
import { eventForm, resultForm, seasonForms } from "./history-league-forms.js";
import { load, query, unanswered } from "./history-link.js";
import { crown, day, named, opener, recapLink, table, tag } from "./history-parts.js";
import { t } from "./words.js";

const signed = (change) =>
  h("span", { class: `shift ${change < 0 ? "lost" : "gained"}` }, change < 0 ? `−${-change}` : `+${change}`);

const longestWord = (name) => Math.max(...name.split(/[ -]/).map((word) => word.length));

function leagueTable({ games, rows, final }) {
  const row = (person) => [
    [h("span", { class: "place" }, person.place), h("span", { "--letters": longestWord(person.name) }, named(person.name),
      person.place === 1 && person.wins > 0 && crown(), person.computer && tag("history-computer"), person.finalist && tag("league-finalist"))],
    person.games,
    h("strong", null, person.wins),
    person.points,
    person.rating === null ? "–" : [h("span", null, person.rating), " ", signed(person.change)],
  ];
  return [
    table("league-table", ["history-player", "league-played", "league-won", "league-points", "history-rating"], rows.map(row)),
    h("p", { class: "quiet small" }, t("league-games", { count: games }), ". ", t(final ? "league-final-means" : "league-points-mean")),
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

function exported(asked) {
  const link = (file, key) => h("a", { class: "button", href: `/history/export/${file}.csv?${query(Object.entries(asked))}`, download: true, "data-key": file }, t(key));
  return h("div", { class: "downloads row", role: "group", "aria-label": t("history-export") },
    h("span", { class: "eyebrow" }, "CSV"), link("league", "league-table"), link("results", "league-results"));
}

const chooser = (key, options, chosen, choose) =>
  h("select", { "aria-label": t(key), "data-key": key, onchange: (event) => choose(event.target.value) },
    options.map(([value, label]) => h("option", { value, selected: value === chosen }, label)));

function nightCard({ night, nights, tonight }, ask) {
  const title = night.night === tonight ? "history-tonight" : night.night === nights.find((each) => each < tonight) ? "league-latest-night" : "league-night";
  return [
    h("div", { class: "night-heading" }, h("h2", null, night.event ? named(night.event) : t(title)), night.games > 0 && recapLink(night.night)),
    chooser("league-night", nights.map((each) => [each, day(each, { dateStyle: "full" })]), night.night, (chosen) => ask({ night: chosen })),
    night.games ? [leagueTable(night), exported({ night: night.night })] : h("p", { class: "quiet" }, t(nights.length > 1 ? "league-no-games-night" : "league-empty-hint")),
    opener(t(night.event ? "league-change-event" : "league-make-event"), () => eventForm(night, () => ask())),
    opener(t("league-add-result"), () => resultForm(night.night, tonight, (chosen) => ask({ night: chosen }))),
  ];
}

function events(list, ask) {
  const event = ({ name, night, winners }) =>
    h("li", null,
      h("button", { class: "plain", onclick: () => ask({ night }).then(() => scrollTo(0, 0)) },
        h("span", { class: "grow" }, named(name), " ", h("span", { class: "quiet small" }, day(night, { dateStyle: "medium" }))),
        winners.length > 0 && h("strong", null, crown(), " ", winners.map((winner, at) => [at > 0 && ", ", named(winner)]))));
  return list.length > 0 && [h("h3", { class: "eyebrow" }, t("league-events")), h("ul", { class: "events" }, list.map(event))];
}

function seasonCard(data, asked, ask) {
  const stored = data.seasons.find((season) => season.id === data.season.id);
  const shown = stored?.id ?? (asked.has("from") || asked.has("to") ? "dates" : "all");
  const options = data.seasons.filter((season) => !season.deleted).map((season) => [season.id, season.name]);
  const choose = (season) => ask(season === "dates" ? { season: "", from: `${data.tonight.slice(0, 4)}-01-01` } : { season, from: "", to: "" });
  const date = (name) =>
    h("label", { class: "field" }, t(`league-${name}`),
      h("input", { type: "date", name, value: asked.get(name), onchange: (event) => ask({ [name]: event.target.value, season: "all" }, event.target) }));
  const span = shown === "dates" ? { from: asked.get("from") ?? "", to: asked.get("to") ?? "" } : { season: shown };
  return {
    choice: [
      h("h2", null, stored ? named(stored.name) : t("league-season")),
      chooser("league-season", [...options, ["all", t("league-all-time")], ["dates", t("league-other-dates")]], shown, choose),
      stored && h("p", { class: "quiet small" }, t("league-between", { first: day(stored.first, { dateStyle: "medium" }), last: day(stored.last, { dateStyle: "medium" }) })),
      shown === "dates" && h("div", { class: "dates" }, ["from", "to"].map(date)),
    ],
    figures: [
      data.season.games ? [leagueTable(data.season), exported(span)] : h("p", { class: "quiet" }, t("league-no-games")),
      events(data.events, ask),
      seasonForms(stored, data.seasons, data.tonight, choose),
    ],
  };
}

export function leagueScreen(data) {
  let asked = new URLSearchParams(location.search);
  const [choice, figures, error] = [h("div", { class: "stack" }), h("div", { class: "stack" }), h("p", { class: "error", role: "alert" })];
  const [night, details] = [h("section", { class: "card stack", id: "night" }), h("div", { class: "halves" })];
  let requests = 0;

  /** A date field that is being typed in is left as it is. */
  function draw(fresh, typing) {
    const [choose, season] = [(person) => ask({ person }), seasonCard(fresh, asked, ask)];
    redraw(night, nightCard(fresh, ask));
    if (!typing) redraw(choice, season.choice);
    redraw(figures, season.figures);
    redraw(details, fresh.season.games > 0 && [fresh.chart && ratings(fresh.chart, fresh.chosen, choose), headToHead(fresh, choose)]);
  }

  async function ask(more = {}, typing = null) {
    const request = ++requests;
    asked = new URLSearchParams(Object.entries({ ...Object.fromEntries(asked), ...more }).filter(([name, value]) => value || name === "league"));
    const fresh = await load("league", asked).catch(unanswered);
    if (request !== requests) return;
    error.textContent = fresh.message ?? "";
    if (fresh.refused) return redraw(figures);
    history.replaceState(null, "", `?${asked}`);
    draw(fresh, typing);
  }

  draw(data);
  return [
    h("h1", null, t("league-title")),
    h("div", { class: "halves" }, night, h("section", { class: "card stack", id: "season" }, choice, error, figures)),
    details,
  ];
}
