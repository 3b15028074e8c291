// The presets and the house rules.
import { h } from "./dom.js";
import { form, select, toggle } from "./inputs.js";
import { order, table } from "./link.js";
import { closeAfter, closeSheet, openSheet } from "./sheet.js";
import { book, t } from "./words.js";

const NEEDS = { "calza-in-palifico": ["calza", "palifico"], "calza-heads-up": ["calza"], "palifico-heads-up": ["palifico"], "palifico-lock": ["palifico"] };

const differences = (rules, base) => Object.entries(rules).filter(([name, value]) => base[name] !== value);

/** The presets, and under them the switches. `rules` is changed in place. */
export function rulesForm(rules, unfolded) {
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
  ], { tall: true });
}
