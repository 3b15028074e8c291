// The list of games, and the players' standings.
import { h } from "./dom.js";
import { lineChart, lineKey, ticks } from "./history-charts.js";
import { arrow, crown, day, downloads, gameName, meter, named, nothing, outcome, recapLink, table, tag, when } from "./history-parts.js";
import { percent, t } from "./words.js";

const bin = new URLSearchParams(location.search).has("deleted");
const noGames = (data) => !data.pending && nothing("history-empty", "history-empty-hint");

const gameCard = (game) =>
  h("li", null,
    h("a", { class: "card game-card", href: `/history?game=${game.id}`, "data-key": game.id },
      h("span", { class: "eyebrow" },
        [gameName(game), ...(game.by_hand ? [] : [when(game.started, { timeStyle: "short" }), t("history-rounds", { count: game.rounds })])].join(" · ")),
      h("strong", { class: game.winner ? "outcome" : "outcome quiet" }, outcome(game.winners)),
      h("span", { class: "quiet small" }, game.players.map((name, at) => [at > 0 && ", ", named(name)])),
      (game.left_out || game.simulated) && h("span", { class: "eyebrow" }, t("history-not-in-league"))));

function pager({ page, pages }) {
  const link = (to, key, ...label) =>
    to < 1 || to > pages ? h("span") : h("a", { class: "button", href: `/history?${bin ? "deleted&" : ""}page=${to}`, "data-key": key }, label);
  return h("nav", { class: "pager", "aria-label": t("history-page", { page, pages }) },
    link(page - 1, "newer", arrow(-1), t("history-newer")),
    h("span", { class: "quiet small" }, t("history-page", { page, pages })),
    link(page + 1, "older", t("history-older"), arrow(1)));
}

export function gamesScreen(data) {
  const deleted = t("history-deleted-games", { count: data.deleted });
  const binLink = data.deleted > 0 && !bin && h("div", { class: "downloads row" }, h("a", { class: "button", href: "/history?deleted" }, deleted));
  if (!data.games.length) return [noGames(data), binLink];
  const nights = new Map();
  for (const game of data.games) {
    const night = day(game.night, { dateStyle: "full" });
    nights.set(night, [...(nights.get(night) ?? []), game]);
  }
  return [
    h("h1", null, bin ? deleted : t("history-games")),
    [...nights].map(([night, games]) =>
      h("section", { class: "stack" },
        h("div", { class: "night-heading" }, h("h2", { class: "night" }, night), !bin && games.some((game) => game.winner && !game.left_out) && recapLink(games[0].night)),
        h("ol", { class: "game-cards" }, games.map(gameCard)))),
    data.pages > 1 && pager(data),
    downloads(t("history-export-games"), "games", ["csv", "json"]),
    binLink,
  ];
}

const figure = (value, detail, share) =>
  h("div", { class: "rate" }, h("strong", null, value), " ", h("span", { class: "quiet" }, detail), meter(share));

const rate = (part, whole, lacking = "history-none-yet") =>
  whole ? figure(percent(part / whole), t("history-of", { part, whole }), part / whole) : figure("–", t(lacking), 0);

function standings(players) {
  const row = (player) => [
    [named(player.name), player.computer && tag("history-computer"), player === players[0] && player.wins > (players[1]?.wins ?? 0) && crown()],
    figure(player.wins, t("history-of-games", { whole: player.games }), player.win_rate ?? 0),
    rate(player.bluffs - player.partial_bluffs, player.known_bids - player.partial_known_bids, player.bids ? "history-not-known" : undefined),
    rate(player.dudos_right, player.dudos),
    rate(player.calzas_right, player.calzas),
  ];
  return table("figures", ["history-player", "history-wins", "history-bluffs", "history-dudos", "history-calzas"], players.map(row));
}

/** Each leader's wins so far. `course` is [games finished, [wins of each name]]. */
function race({ names, course }) {
  const [games, totals] = course.at(-1);
  const key = (name, at) => h("span", { class: "row" }, lineKey(at), h("span", { class: "grow" }, named(name)), h("strong", null, totals[at]));
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t("history-race")),
    lineChart({
      xs: course.map(([played]) => played),
      lines: names.map((_, at) => course.map(([, wins]) => wins[at])),
      marks: ticks(0, games).filter((played) => played <= games).map((played) => [played, String(played)]),
      words: names.map((name, at) => t("history-race-of", { name, count: totals[at] })).join("; "),
    }),
    h("p", { class: "quiet small axis" }, t("history-race-games")),
    h("div", { class: "legend", "aria-hidden": "true" }, names.map(key)));
}

export function playersScreen(data) {
  const { players, unnamed } = data;
  if (!players.length && !unnamed) return noGames(data);
  const notes = [players.length && "history-bluff-means", players.some((player) => player.partial_bids) && "history-partial-means", unnamed && "history-unnamed-hint"];
  return [
    h("h1", null, t("history-players")),
    h("div", { class: "halves" },
      h("section", { class: "card stack" }, players.length > 0 && standings(players), notes.filter(Boolean).map((key) => h("p", { class: "quiet small" }, t(key)))),
      data.race.names.length > 0 && race(data.race)),
    downloads(t("history-export"), "players", ["csv", "json"]),
  ];
}
