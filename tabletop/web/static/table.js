// The felt: seats, cups, and the standing bid.
import { h, range } from "./dom.js";
import { order } from "./link.js";
import { bid, cup, die, token } from "./pieces.js";
import { newGameSheet } from "./setup.js";
import { faceWord, percent, t } from "./words.js";

// Clockwise from the near edge, as shares of the table: the next player is the one to the left.
const PLACES = {
  1: [[50, 100]],
  2: [[50, 100], [50, 0]],
  3: [[50, 100], [6, 8], [94, 8]],
  4: [[50, 100], [0, 50], [50, 0], [100, 50]],
  5: [[50, 100], [0, 68], [16, 3], [84, 3], [100, 68]],
  6: [[50, 100], [1, 78], [1, 22], [50, 0], [99, 22], [99, 78]],
};

export const playing = (game) => game.players.filter((player) => player.dice);
export const seatOf = (game, name) => game.players.find((player) => player.name === name)?.seat;
export const who = (game, name) =>
  h("span", { class: "who" }, seatOf(game, name) && token(seatOf(game, name)), h("bdi", {}, name));

function seat(game, player, index, verdict) {
  const [x, y] = PLACES[game.players.length][index];
  const onTurn = player.name === game.turn && !game.call;
  const change = verdict?.player === player.name ? verdict.change : 0;
  const said = game.bids.findLast(({ bidder }) => bidder === player.name);
  const tag =
    (!player.dice && t("page-out")) ||
    (player.name === game.winner && t("page-winner")) ||
    (game.call?.caller === player.name && t(`page-${game.call.kind}`)) ||
    (onTurn && t(game.bids.length ? "page-on-turn" : "page-opens"));
  const classes = ["seat", `seat-${player.seat}`, onTurn && "on-turn", !player.dice && "out"].filter(Boolean);
  return h("li", { class: classes.join(" "), "--x": `${x}%`, "--y": `${y}%`, "aria-current": onTurn && "true" },
    h("div", { class: "spot" }, cup(player.seat),
      change !== 0 && h("b", { class: `change ${change < 0 ? "lose" : "gain"}` }, change < 0 ? "−1" : "+1"),
      said && said !== game.bids.at(-1) && h("span", { class: "said" }, bid(said.bid))),
    h("div", { class: "plate" },
      h("bdi", { class: "name" }, player.name),
      h("span", { class: "held", role: "img", "aria-label": t("page-dice", { count: player.dice }) },
        range(1, 5).map((slot) => h("i", { class: slot > player.dice ? "gone" : null }))),
      tag && h("span", { class: "tag" }, tag)));
}

function middle(game, odds) {
  const standing = game.bids.at(-1);
  const chance = standing && odds?.[standing.bid.join("x")];
  return h("div", { class: "middle" },
    game.winner ? h("h2", {}, t("wins", { name: game.winner }))
    : standing ? [h("p", { class: "bidder" }, who(game, standing.bidder)), h("p", { class: "standing" }, bid(standing.bid))]
    : h("h2", {}, t("page-name-opens", { name: game.turn })),
    !game.winner && h("p", { class: "facts" },
      h("span", {}, t("page-in-play", { count: game.in_play })),
      h("span", {}, t(game.wild ? "page-ones-wild" : "page-ones-plain")),
      chance != null && h("span", {}, t("page-chance", { chance: percent(chance) }))));
}

/** Beside a reveal the table shrinks to a row of seats. */
export function felt(game, reveal, odds) {
  const seats = h("ol", { class: "seats", "aria-label": t("page-seats") },
    game.players.map((player, index) => seat(game, player, index, reveal?.verdict)));
  return reveal ? h("div", { class: "strip" }, seats) : h("div", { class: "board felt" }, middle(game, odds), seats);
}

export function lobby() {
  return h("div", { class: "board felt lobby" },
    h("div", { class: "still-life" }, cup(2, ""), cup(1, ""), cup(3, "")),
    h("div", { class: "thrown" }, [5, 1, 5, 3, 6].map((face) => die(face))),
    h("h2", {}, t("page-welcome")),
    h("p", {}, t("page-welcome-hint")),
    h("button", { class: "primary big", onclick: newGameSheet }, t("page-new-game")));
}

export function palificoBanner(game) {
  const lock = game.rules["palifico-lock"];
  const noCalza = game.rules.calza !== "off" && game.rules["calza-in-palifico"] === "off";
  return h("section", { class: "palifico" }, h("h2", {}, t("page-palifico")),
    h("p", {}, t(`page-palifico-${lock}`), noCalza && ` ${t("no-calza-in-palifico")}`));
}

export function winnerCard(game) {
  const rematch = { names: game.players.map(({ name }) => name), rules: game.rules };
  return h("section", { class: "card stack won" },
    h("div", { class: "confetti", "aria-hidden": "true" }, range(0, 17).map((n) => h("i", { class: `seat-${(n % 6) + 1}`, "--n": n, "--wait": (n * 7) % 11 }))),
    cup(seatOf(game, game.winner), "★"),
    h("h2", {}, t("wins", { name: game.winner })),
    h("div", { class: "row acts" },
      game.players.length > 1 && h("button", { class: "primary grow", onclick: () => order("start", rematch) }, t("page-rematch")),
      h("button", { class: "grow", onclick: newGameSheet }, t("page-new-game"))));
}

/** The newcomer's own simulated dice, and what to do with them. */
export function ownHand(game, human) {
  const [name, faces] = human ?? [null, []];
  const counts = (face) => game.bids.length && [game.bids.at(-1).bid[1], game.wild && 1].includes(face);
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
        faces.map((face) => h("span", { class: counts(face) ? "counts" : null }, die(face))))),
    h("p", { class: "small" }, t(hint, { name: game.turn })));
}

export function bidTrail(game) {
  return h("section", { class: "card stack" }, h("h2", { class: "eyebrow" }, t("page-bids")),
    h("ol", { class: "trail", reversed: true },
      game.bids.map((said) => h("li", {}, who(game, said.bidder), bid(said.bid))).reverse()));
}
