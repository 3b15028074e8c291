// A practice game's table and controls.
import { bidPicker } from "./bid-picker.js";
import { h, range } from "./dom.js";
import { bid, token } from "./pieces.js";
import { handOf } from "./review.js";
import { bidWords, percent, t } from "./words.js";

export const called = (game, name) => (name === game.you ? t("practice-you") : name);

const isBid = Array.isArray;
const moveWords = (move) => (isBid(move) ? bidWords(move) : t(`practice-${move}`));

/** The last thing that happened, for a screen reader. */
export function lastWords(game) {
  const last = game.said[game.said.length - 1];
  return [last && `${called(game, last.name)}: ${moveWords(last.move)}.`, ...(game.verdict ?? []), ...(game.lesson?.says ?? [])].filter(Boolean).join(" ");
}

const underTheCup = ({ dice }) =>
  h("span", { class: "hand-of", role: "img", "aria-label": t("practice-hidden", { count: dice }) },
    range(1, dice).map(() => h("span", {}, h("span", { class: "hidden-die" }))));

function seat(game, player) {
  const said = game.said.filter(({ name }) => name === player.name).pop();
  const stands = said && game.said.slice(game.verdict ? -2 : -1).includes(said);
  const about = [player.level && t(`level-${player.level}`), player.spares > 0 && t("page-spares", { count: player.spares })];
  return h("li", { class: `practice-seat${player.name === game.turn ? " on-turn" : ""}${player.dice ? "" : " gone"}` },
    token(player.seat),
    h("span", { class: "seat-name" }, h("strong", {}, called(game, player.name)), h("small", {}, about.filter(Boolean).join(", "))),
    player.dice ? (player.hand ? handOf(player.hand, game.matching) : underTheCup(player)) : h("span", { class: "hand-of small" }, t("practice-out")),
    h("span", { class: stands ? "last-said stands" : "last-said" }, said && (isBid(said.move) ? bid(said.move) : moveWords(said.move))));
}

export const tableCard = (game) =>
  h("section", { class: "card felt practice-table" },
    h("p", { class: "eyebrow" },
      [t("practice-in-play", { count: game.in_play }), game.palifico && t("practice-palifico"),
        t(game.wild ? "practice-wild" : "practice-not-wild"), game.direction === "right" && t("practice-going-right")].filter(Boolean).join(" · ")),
    h("ol", {}, game.players.map((player) => seat(game, player))));

export const coachCard = ({ number, of, says }) =>
  h("section", { class: "card coach" },
    h("h2", { class: "eyebrow" }, t("lesson-step", { number, of })), says.map((words) => h("p", {}, words)));

function aidWords({ aid, said }) {
  if (!aid) return t("practice-aid-opening");
  if ("pass" in aid) return t("practice-aid-pass", { chance: percent(aid.pass) });
  const standing = said.filter(({ move }) => isBid(move)).pop().move;
  return t("practice-aid", { bid: bidWords(standing), holds: percent(aid.holds), exact: percent(aid.exact) });
}

/** `order(what, details)` sends a move. In a lesson, the move that the coach asks for is marked. */
export function controlsCard(game, order) {
  const { choices, lesson } = game;
  const play = (move) => order("play", { move });
  const picker = bidPicker(play);
  const waiting = game.turn !== game.you;
  picker.show({
    offers: choices.faces,
    most: game.in_play,
    aid: ([quantity, face]) => t("page-chance-own", { chance: percent(choices.odds[`${quantity}x${face}`]) }),
    label: (words) => t("practice-bid", { bid: words }),
    idle: waiting ? t("practice-turn", { name: game.turn }) : choices.faces.some(Boolean) ? undefined : t("only-a-call"),
  });
  const call = (move, style) =>
    choices[move] !== null &&
    h("button", { class: `call grow ${style}${lesson?.cue === move ? " cued" : ""}`, "data-key": move, disabled: !choices[move] || (Boolean(lesson) && !lesson.cue), onclick: () => play(move) }, t(`practice-${move}`));
  const other = game.direction === "left" ? "right" : "left";
  return h("section", { class: "card stack" },
    !lesson && h("p", { class: "small quiet practice-aid" }, aidWords(game)),
    picker.faces,
    h("div", { class: "row" }, picker.quantity, picker.button),
    h("div", { class: "row" }, call("dudo", "danger"), call("calza", "calza"), call("paso", "")),
    choices.direction && !lesson && h("button", { class: "link", "data-key": "direction", onclick: () => order("send", { direction: other }) }, t(`practice-send-${other}`)));
}

export const verdictCard = (game, ...buttons) =>
  h("section", { class: "card stack practice-verdict" }, h("h2", {}, game.verdict.join(" ")), buttons);
