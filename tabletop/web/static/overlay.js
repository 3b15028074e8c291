// A strip for the foot of a stream: what is happening, and who holds how many dice.
import { h, region } from "./dom.js";
import { isFilming } from "./filming.js";
import { follow, table } from "./link.js";
import { bid, narrowName, token } from "./pieces.js";
import { diceInPlay, heldDice, who } from "./seats.js";
import { tallyTable } from "./tally.js";
import { t } from "./words.js";

function news({ game, reveal, uncalled }) {
  const standing = game.bids.at(-1);
  if (game.winner) return h("h2", { class: "win" }, game.win);
  if (uncalled) return tallyTable(uncalled);
  if (reveal?.verdict) {
    const { count, outcome, result, sequel } = reveal.verdict;
    return h("div", {}, h("p", { class: "quiet" }, reveal.said), h("h2", {}, [count?.words, outcome, result, ...sequel].filter(Boolean).join(" ")));
  }
  if (reveal) return h("h2", {}, reveal.said);
  if (game.missed && !standing) return h("h2", {}, t("page-round-not-logged"));
  if (!standing && !game.passer) return h("h2", {}, t("page-name-opens", { name: game.turn }));
  return h("h2", { class: "row" },
    standing && [who(game, standing.bidder), bid(standing.bid)],
    game.passer && h("span", {}, t("said-pass", { name: game.passer })));
}

function seat(game, player) {
  const classes = [`seat-${player.seat}`, !player.dice && "out", player.name === game.turn && !game.call && game.turn_known && "on-turn"];
  return h("li", { class: classes.filter(Boolean).join(" ") }, narrowName(player.name), h("span", { class: "row" }, token(player.seat), heldDice(game, player)));
}

function strip(state) {
  const { game, preferences, notices } = state;
  const filming = notices.find(isFilming);
  const club = preferences.club && h("h1", {}, h("bdi", {}, preferences.club));
  if (!game || !table.online) return club && h("div", { class: "news alone" }, club);
  return [
    h("div", { class: "news" }, club,
      h("div", { class: "grow" }, news(state)),
      filming && h("p", { class: "filming" }, filming.text),
      game.palifico && h("b", { class: "palifico" }, t("page-palifico")),
      game.turn && diceInPlay(game)),
    h("ol", { "aria-label": t("page-seats") }, game.players.map((player) => seat(game, player))),
  ];
}

// A game that cannot be reached leaves the picture, since a stream would go on showing it as live.
follow(() => {
  const { game, reveal, uncalled, preferences, notices } = table.state;
  region(document.querySelector("main"), [game, reveal, uncalled, preferences.club, notices, table.online], () => strip(table.state));
});
