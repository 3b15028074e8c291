// What stands beside a player's name on every screen.
import { h, range } from "./dom.js";
import { icon, narrowName, token } from "./pieces.js";
import { t } from "./words.js";

export const playing = (game) => game.players.filter((player) => player.dice);
export const people = (game) => playing(game).filter((player) => !player.computer);
export const seatOf = (game, name) => game.players.find((player) => player.name === name)?.seat;
export const who = (game, name) =>
  h("span", { class: "who" }, seatOf(game, name) && token(seatOf(game, name)), narrowName(name));

export const computerMark = (label) => h("span", { class: "computer", role: "img", "aria-label": label, title: label }, icon("computer"));

export function heldDice(game, { dice, spares }) {
  const label = [t("page-dice", { count: dice }), spares > 0 && t("page-spares", { count: spares })].filter(Boolean).join(", ");
  return h("span", { class: "held", role: "img", "aria-label": label, title: label },
    range(1, Math.max(dice, Number(game.rules["start-dice"]))).map((slot) => h("i", { class: slot > dice ? "gone" : null })),
    spares > 0 && h("b", {}, `+${spares}`));
}

export function tagOf(game, { name, dice }) {
  const words =
    (!dice && t("page-out")) ||
    (game.leaders?.includes(name) && t("page-winner")) ||
    (game.call?.caller === name && t(`page-${game.call.kind}`)) ||
    (name === game.passer && t("page-paso")) ||
    (name === game.turn && !game.call && game.turn_known && t(game.under_way ? "page-on-turn" : "page-opens"));
  return words && h("span", { class: dice ? "tag" : "tag out" }, words);
}

export const diceInPlay = ({ in_play: count }) =>
  h("p", { class: "in-play" }, h("b", {}, count), " ", h("span", {}, t("page-dice-in-play")));
