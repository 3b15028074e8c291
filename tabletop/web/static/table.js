// The felt: seats, cups, and the standing bid.
import { h } from "./dom.js";
import { bid, cup, die, icon, narrowName, token } from "./pieces.js";
import { computerMark, heldDice, tagOf, who } from "./seats.js";
import { newGameSheet } from "./setup.js";
import { faceWord, t } from "./words.js";

// Places round a grid of four rows and three columns, clockwise from the near edge: the next player is to the left.
const [S, SW, W, NW, N, NE, E, SE] = ["4/2", "4/1", "2/1/4", "1/1", "1/2", "1/3", "2/3/4", "4/3"];
const PLACES = {
  1: [S],
  2: [S, N],
  3: [S, "1/1/3", "1/3/3"],
  4: [S, W, N, E],
  5: [S, "3/1/5", "1/1/3", "1/3/3", "3/3/5"],
  6: [S, "3/1/5", "1/1/3", N, "1/3/3", "3/3/5"],
  7: [S, SW, W, NW, NE, E, SE],
  8: [S, SW, W, NW, N, NE, E, SE],
  9: [S, SW, "3/1", "2/1", NW, NE, "2/3", "3/3", SE],
  10: [S, SW, "3/1", "2/1", NW, N, NE, "2/3", "3/3", SE],
};
const LONG_NAME = 12;

function seat(game, player, index) {
  const onTurn = player.name === game.turn && game.turn_known;
  const said = game.bids.findLast(({ bidder }) => bidder === player.name);
  const classes = ["seat", `seat-${player.seat}`, onTurn && "on-turn", !player.dice && "out"].filter(Boolean);
  return h("li", { class: classes.join(" "), "--place": PLACES[game.players.length][index], "aria-current": onTurn && "true" },
    h("div", { class: "spot" }, cup(player.seat),
      said && said !== game.bids.at(-1) && h("span", { class: "said" }, bid(said.bid))),
    h("div", { class: "plate" },
      h("span", { class: player.name.length > LONG_NAME ? "name long" : "name" }, player.computer && computerMark(`${t("page-computer")}: ${t(`level-${player.computer}`)}`), narrowName(player.name)),
      h("span", { class: "row" }, token(player.seat), heldDice(game, player)),
      tagOf(game, player)));
}

function middle(game, aid) {
  const standing = game.bids.at(-1);
  const chance = standing && aid(standing.bid);
  const headline = (words, name) => h("h2", { class: name.length > LONG_NAME ? "long" : null }, words);
  return h("div", { class: "middle" },
    game.winner ? headline(game.win, game.leaders.join())
    : standing ? [h("p", { class: "bidder" }, who(game, standing.bidder)), h("p", { class: "standing" }, bid(standing.bid))]
    : game.missed ? headline(t("page-round-not-logged"), "")
    : game.passer ? null
    : headline(t("page-name-opens", { name: game.turn }), game.turn),
    !game.winner && h("p", { class: "facts" },
      game.passer && h("b", {}, t("said-pass", { name: game.passer })),
      h("span", {}, t("page-in-play", { count: game.in_play })),
      h("span", {}, t(game.wild ? "page-ones-wild" : "page-ones-plain")),
      game.rules.direction === "opener" && h("b", {}, icon(game.direction), t(`page-going-${game.direction}`)),
      chance && h("span", {}, chance)));
}

export function felt(game, aid) {
  return h("div", { class: game.players.length > 6 ? "board felt crowded" : "board felt" },
    middle(game, aid),
    h("ol", { class: "seats", role: "list", "aria-label": t("page-seats") }, game.players.map((player, index) => seat(game, player, index))));
}

export function lobby() {
  return h("div", { class: "board felt lobby" },
    h("div", { class: "still-life" }, cup(2, ""), cup(1, ""), cup(3, "")),
    h("div", { class: "thrown" }, [5, 1, 5, 3, 6].map((face) => die(face))),
    h("h2", {}, t("page-welcome")),
    h("p", {}, t("page-welcome-hint")),
    h("button", { class: "primary big acts", onclick: newGameSheet }, t("page-new-game")),
    h("div", { class: "row acts" },
      h("a", { class: "button", href: "/practice?learn" }, t("lesson-title")),
      h("a", { class: "button", href: "/practice" }, t("practice-title"))));
}

export function palificoBanner(game) {
  const lock = game.rules["palifico-lock"];
  const noCalza = game.rules.calza !== "off" && game.rules["calza-in-palifico"] === "off";
  return h("section", { class: "palifico" }, h("h2", {}, t("page-palifico")),
    h("p", {}, t(`page-palifico-${lock}`), noCalza && ` ${t("no-calza-in-palifico")}`));
}

/** The newcomer's own simulated dice, and what to do with them. */
export function ownHand(game, human) {
  const [name, faces] = human ?? [null, []];
  const hint =
    game.call ? "page-coach-reveal"
    : !human ? "page-coach-shaking"
    : !faces.length ? "page-coach-out"
    : game.turn !== name ? "page-coach-wait"
    : game.bids.length ? "page-coach-raise"
    : "page-coach-open";
  return h("section", { class: "card own" },
    h("div", { class: "row" },
      h("h2", { class: "eyebrow grow" }, t("page-simulated"), human && h("span", {}, t("page-your-dice", { name }))),
      h("p", { class: "own-dice", role: "img", "aria-label": faces.map((face) => faceWord(face)).join(", ") || null },
        faces.map((face) => h("span", { class: game.matching.includes(face) ? "counts" : null }, die(face))))),
    h("p", { class: "small" }, t(hint, { name: game.turn })));
}

export function bidTrail(game) {
  return h("section", { class: "card stack" }, h("h2", { class: "eyebrow" }, t("page-bids")),
    h("ol", { class: "trail", reversed: true },
      game.bids.map((said) => h("li", {}, who(game, said.bidder), bid(said.bid))).reverse()));
}
