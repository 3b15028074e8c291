// The players of a game in progress: names, hands, seats, leaving and joining.
import { h, region } from "./dom.js";
import { form, select, stepper } from "./inputs.js";
import { order } from "./link.js";
import { icon, token } from "./pieces.js";
import { MOST_PLAYERS } from "./setup.js";
import { closeSheet, confirmSheet, openSheet } from "./sheet.js";
import { t } from "./words.js";

const FULL_HAND = 5;

function playerRow(game, { name, seat, dice }, index) {
  const names = game.players.map((player) => player.name);
  const moveUp = () => {
    names.splice(index - 1, 2, name, names[index - 1]);
    return order("reseat", { names });
  };
  const rename = async ({ target }) => {
    if (!(await order("rename", { name, to: target.value }))) target.value = name;
  };
  const leave = () => confirmSheet(t("page-remove", { name }), t("page-leave-hint"), () => order("leave", { name }));
  return h("div", { class: "player-row", role: "group", "aria-label": name },
    token(seat),
    h("input", { class: "grow", value: name, "data-key": `name-${seat}`, "aria-label": t("page-name"), onchange: rename }),
    stepper(t("page-dice-of", { name }), dice, 0, FULL_HAND, (dice) => order("set-hand", { name, dice })),
    h("button", { class: "plain square", "data-key": `up-${name}`, disabled: !index || game.bids.length > 0, "aria-label": t("page-move-up", { name }), onclick: moveUp }, icon("up")),
    h("button", { class: "plain square", "aria-label": t("page-remove", { name }), onclick: leave }, icon("close")));
}

function joining(game) {
  const fewest = Math.min(...game.players.map(({ dice }) => dice || FULL_HAND));
  return form({ name: "", dice: fewest, after: game.players.at(-1).name }, (joiner, set) => [
    h("h3", { class: "eyebrow" }, t("page-someone-joins")),
    h("div", { class: "row" },
      h("input", { class: "grow", value: joiner.name, placeholder: t("page-name"), "aria-label": t("page-newcomer"), oninput: (event) => (joiner.name = event.target.value) }),
      stepper(t("page-newcomer-dice"), joiner.dice, 1, FULL_HAND, (dice) => set({ dice }))),
    select(t("page-sits-after"), game.players.map(({ name }) => [name, name]), joiner.after, (after) => (joiner.after = after)),
    h("button", { onclick: () => order("join", joiner) }, icon("plus"), t("page-add-player")),
  ]);
}

export function playersSheet() {
  const [seated, newcomer] = [h("div", { class: "stack" }), h("div", {})];
  const update = ({ game }) => {
    if (!game?.turn) return closeSheet();
    region(seated, [game.players, game.bids.length > 0], () => game.players.map((player, index) => playerRow(game, player, index)));
    region(newcomer, game.players.map(({ name }) => name), () => game.players.length < MOST_PLAYERS && joining(game));
  };
  openSheet(t("page-players"), [h("p", { class: "small quiet" }, t("page-players-hint")), seated, newcomer], { update });
}
