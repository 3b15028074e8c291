// A new game, and the rules.
import { h } from "./dom.js";
import { form, select, toggle } from "./inputs.js";
import { order, table } from "./link.js";
import { icon, token } from "./pieces.js";
import { closeAfter, closeSheet, openSheet } from "./sheet.js";
import { book, t } from "./words.js";

export const MOST_PLAYERS = 6;
const NEEDS = { "calza-in-palifico": ["calza", "palifico"], "calza-heads-up": ["calza"], "palifico-heads-up": ["palifico"], "palifico-lock": ["palifico"] };

const differences = (rules, base) => Object.entries(rules).filter(([name, value]) => base[name] !== value);

/** The presets, and under them the switches. `rules` is changed in place. */
function rulesForm(rules, unfolded) {
  let switches = { open: unfolded };
  const control = (name, values, change) =>
    values.length === 2 && values[0] === "on"
      ? toggle(t(`page-switch-${name}`), rules[name] === "on", (on) => change({ [name]: on ? "on" : "off" }))
      : select(t(`page-switch-${name}`), values.map((value) => [value, t(`page-setting-${value}`)]), rules[name], (value) => change({ [name]: value }));
  return form(rules, (_, set) => {
    const chosen = Object.keys(book.presets).find((name) => !differences(rules, book.presets[name]).length);
    const preset = ([name, settings]) =>
      h("button", { "data-key": name, "aria-pressed": String(name === chosen), onclick: () => set(settings) },
        t(`page-preset-${name}`), h("small", {}, t(`page-preset-${name}-hint`)));
    switches = h("details", { open: switches.open }, h("summary", {}, t("page-house-rules")),
      Object.entries(book.switches)
        .filter(([name]) => (NEEDS[name] ?? []).every((needed) => rules[needed] !== "off"))
        .map(([name, values]) => control(name, values, set)));
    return [h("div", { class: "presets", role: "group", "aria-label": t("page-rules") }, Object.entries(book.presets).map(preset)), switches];
  });
}

export function rulesSheet() {
  const { game } = table.state;
  const now = game.next_rules ?? game.rules;
  const rules = { ...now };
  const save = () => {
    const changed = differences(rules, now);
    return changed.length ? closeAfter(order("change-rules", { rules: Object.fromEntries(changed) })) : closeSheet();
  };
  openSheet(t("page-rules"), [
    rulesForm(rules, true),
    game.bids.length > 0 && h("p", { class: "small quiet" }, t("page-rules-next-round")),
    h("button", { class: "primary commit", onclick: save }, t("page-save")),
  ]);
}

export function newGameSheet() {
  const { game } = table.state;
  const rules = { ...(game?.rules ?? book.presets.perudo) };
  const seats = (game?.players ?? []).map(({ name }) => ({ name }));
  while (seats.length < (game ? 2 : 3)) seats.push({ name: "" });
  const plan = { starter: null };
  const nameOf = (seat) => seat.name.trim() || t("page-player-n", { n: seats.indexOf(seat) + 1 });

  const players = form(plan, (_, set) => {
    const changing = (change) => () => {
      change();
      set({ starter: seats.includes(plan.starter) ? plan.starter : null });
    };
    const starter = select(t("page-who-opens"),
      [["-1", t("page-by-chance")], ...seats.map((seat, index) => [String(index), nameOf(seat)])],
      String(seats.indexOf(plan.starter)), (index) => (plan.starter = seats[index] ?? null));
    const row = (seat, index) =>
      h("div", { class: "row" }, token(index + 1),
        h("input", {
          class: "grow", value: seat.name, autocomplete: "off", "data-key": `name-${index}`,
          placeholder: t("page-player-n", { n: index + 1 }), "aria-label": t("page-player-n", { n: index + 1 }),
          oninput: (event) => {
            seat.name = event.target.value;
            starter.querySelectorAll("option")[index + 1].textContent = nameOf(seat);
          },
        }),
        h("button", { class: "plain square", "data-key": `up-${index}`, disabled: !index, "aria-label": t("page-move-up", { name: nameOf(seat) }), onclick: changing(() => seats.splice(index - 1, 2, seat, seats[index - 1])) }, icon("up")),
        h("button", { class: "plain square", disabled: seats.length < 3, "aria-label": t("page-remove", { name: nameOf(seat) }), onclick: changing(() => seats.splice(index, 1)) }, icon("close")));
    const add = () => {
      changing(() => seats.push({ name: "" }))();
      [...players.querySelectorAll("input")].at(-1).focus();
    };
    return [
      seats.map(row),
      seats.length < MOST_PLAYERS && h("button", { onclick: add }, icon("plus"), t("page-add-player")),
      starter,
    ];
  });
  const start = () => closeAfter(order("start", { names: seats.map(nameOf), rules, starter: plan.starter && nameOf(plan.starter) }));
  openSheet(t("page-new-game"), [
    h("p", { class: "quiet small" }, t("page-seating-hint")),
    players,
    rulesForm(rules, false),
    game && !game.winner && h("p", { class: "small quiet" }, t("page-replaces-game")),
    h("button", { class: "primary big commit", onclick: start }, t("page-start")),
  ]);
}
