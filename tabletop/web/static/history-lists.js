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
  ["history-wins", "wins", "games"],
  ["history-bluffs", "bluffs", "known_bids"],
  ["history-dudos", "dudos_right", "dudos"],
  ["history-calzas", "calzas_right", "calzas"],
];

const rate = (part, whole) =>
  h("div", { class: "rate" },
    h("strong", null, whole ? percent(part / whole) : "–"),
    h("span", { class: "quiet" }, whole ? t("history-of", { part, whole }) : t("history-none-yet")),
    meter(whole ? part / whole : 0));

function standings(players) {
  const row = (player) =>
    h("tr", null,
      h("th", { scope: "row" }, player.name, player.wins > 0 && player.wins === players[0].wins && crown()),
      RATES.map(([, part, whole]) => h("td", null, rate(player[part], player[whole]))));
  return h("table", { class: "standings" },
    h("thead", null, h("tr", null, ["history-player", ...RATES.map(([key]) => key)].map((key) => h("th", { scope: "col", class: "eyebrow" }, t(key))))),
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
