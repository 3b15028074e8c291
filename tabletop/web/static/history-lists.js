// The list of games, and the players' standings.
import { h } from "./dom.js";
import { raceChart } from "./history-charts.js";
import { arrow, crown, downloads, meter, outcome, when } from "./history-parts.js";
import { cup } from "./pieces.js";
import { percent, t } from "./words.js";

/** A night ends at this hour of the morning, not at midnight. */
const DAWN_S = 6 * 3600;

const nothing = () =>
  h("section", { class: "nothing stack" }, cup(1, "?"), h("h1", null, t("history-empty")), h("p", { class: "quiet" }, t("history-empty-hint")));

const gameCard = (game) =>
  h("li", null,
    h("a", { class: "card game-card", href: `/history?game=${game.id}`, "data-key": game.id },
      h("span", { class: "eyebrow" },
        [t("history-game", game), when(game.started, { timeStyle: "short" }), t("history-rounds", { count: game.rounds })].join(" · ")),
      h("strong", { class: game.winner ? "outcome" : "outcome quiet" }, outcome(game.winner)),
      h("span", { class: "quiet small" }, game.players.join(", "))));

function pager({ page, pages }) {
  const link = (to, key, ...label) =>
    to < 1 || to > pages ? h("span") : h("a", { class: "button", href: `/history?page=${to}`, "data-key": key }, label);
  return h("nav", { class: "pager", "aria-label": t("history-page", { page, pages }) },
    link(page - 1, "newer", arrow(-1), t("history-newer")),
    h("span", { class: "quiet small" }, t("history-page", { page, pages })),
    link(page + 1, "older", t("history-older"), arrow(1)));
}

export function gamesScreen(data, pending) {
  if (!data.games.length) return !pending && nothing();
  const nights = new Map();
  for (const game of data.games) {
    const night = when(game.started - DAWN_S, { dateStyle: "full" });
    nights.set(night, [...(nights.get(night) ?? []), game]);
  }
  return [
    h("h1", null, t("history-games")),
    [...nights].map(([night, games]) =>
      h("section", { class: "stack" }, h("h2", { class: "night" }, night), h("ol", { class: "game-cards" }, games.map(gameCard)))),
    data.pages > 1 && pager(data),
    downloads(t("history-export-games"), "games", ["csv", "json"]),
  ];
}

const RATES = [
  ["history-bluffs", "bluffs", "known_bids"],
  ["history-dudos", "dudos_right", "dudos"],
  ["history-calzas", "calzas_right", "calzas"],
];

const figure = (value, detail, share) =>
  h("td", { role: "cell" }, h("div", { class: "rate" }, h("strong", null, value), " ", h("span", { class: "quiet" }, detail), meter(share)));

const rate = (part, whole) => (whole ? figure(percent(part / whole), t("history-of", { part, whole }), part / whole) : figure("–", t("history-none-yet"), 0));

function standings(players) {
  const row = (player) =>
    h("tr", { role: "row" },
      h("th", { role: "rowheader" }, player.name, player === players[0] && player.wins > (players[1]?.wins ?? 0) && crown()),
      figure(player.wins, t("history-of-games", { whole: player.games }), player.win_rate ?? 0),
      RATES.map(([, part, whole]) => rate(player[part], player[whole])));
  const headings = ["history-player", "history-wins", ...RATES.map(([key]) => key)];
  // Laying rows out as grids takes a table's roles away in some browsers, so they are spelled out.
  return h("table", { class: "standings", role: "table" },
    h("thead", null, h("tr", { role: "row" }, headings.map((key) => h("th", { role: "columnheader", class: "eyebrow" }, t(key))))),
    h("tbody", null, players.map(row)));
}

export function playersScreen({ players, race }, pending) {
  if (!players.length) return !pending && nothing();
  return [
    h("h1", null, t("history-players")),
    h("div", { class: "halves" },
      h("section", { class: "card stack" }, standings(players), h("p", { class: "quiet small" }, t("history-bluff-means"))),
      race.names.length > 0 && h("section", { class: "card stack" }, h("h2", { class: "eyebrow" }, t("history-race")), raceChart(race))),
    downloads(t("history-export"), "players", ["csv", "json"]),
  ];
}
