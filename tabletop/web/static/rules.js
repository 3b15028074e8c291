// The presets and the house rules.
import { h } from "./dom.js";
import { form, select, toggle } from "./inputs.js";
import { order, table } from "./link.js";
import { closeAfter, closeSheet, openSheet } from "./sheet.js";
import { book, t } from "./words.js";

const NEEDS = {
  "calza-in-palifico": ["calza", "palifico"],
  "calza-heads-up": ["calza"],
  "calza-needs": ["calza"],
  "calza-spare": ["calza"],
  "palifico-heads-up": ["palifico"],
  "palifico-lock": ["palifico"],
  "to-ones": ["wild-ones"],
};
const FIRST_HAND = "start-dice"; // chosen for each game, whatever its preset

const differences = (rules, base) => Object.entries(rules).filter(([name, value]) => name !== FIRST_HAND && base[name] !== value);

function settingWords(name, value) {
  const key = [`page-setting-${name}-${value}`, `page-setting-${value}`].find((key) => key in book.words);
  return key ? t(key) : value;
}

/** The presets, and under them the switches. `rules` is changed in place. */
export function rulesForm(rules, { newGame }) {
  let switches = { open: !newGame };
  function control(name, change) {
    const [label, values] = [t(`page-switch-${name}`), book.switches[name]];
    return values.every((value) => value === "on" || value === "off")
      ? toggle(label, rules[name] === "on", (on) => change({ [name]: on ? "on" : "off" }))
      : select(label, values.map((value) => [value, settingWords(name, value)]), rules[name], (value) => change({ [name]: value }));
  }
  return form(rules, (_, set) => {
    const chosen = Object.keys(book.presets).find((name) => !differences(rules, book.presets[name]).length);
    const preset = ([name, settings]) =>
      h("button", { "data-key": name, "aria-pressed": String(name === chosen), onclick: () => set({ ...settings, [FIRST_HAND]: rules[FIRST_HAND] }) },
        t(`page-preset-${name}`), h("small", {}, t(`preset-${name}-sentence`)));
    switches = h("details", { open: switches.open }, h("summary", {}, t("page-house-rules")),
      Object.keys(book.switches)
        .filter((name) => name !== FIRST_HAND && (NEEDS[name] ?? []).every((needed) => rules[needed] !== "off"))
        .map((name) => control(name, set)));
    return [
      newGame && control(FIRST_HAND, set),
      h("div", { class: "presets", role: "group", "aria-label": t("page-rules") }, Object.entries(book.presets).map(preset)),
      switches,
    ];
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
    rulesForm(rules, { newGame: false }),
    game.under_way && h("p", { class: "small quiet" }, t("page-rules-next-round")),
    h("button", { class: "primary commit", onclick: save }, t("page-save")),
  ], { tall: true });
}
