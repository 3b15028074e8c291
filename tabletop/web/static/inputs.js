// The controls that several screens share.
import { h, range, redraw } from "./dom.js";
import { die, icon, token } from "./pieces.js";
import { faceWord, t } from "./words.js";

/** Six dice to choose from. `under(face)` is a small caption, and `allowed(face)` greys out the rest. */
export const faceButtons = (pick, { chosen, allowed = () => true, under, label = (face) => faceWord(face) } = {}) =>
  h("div", { class: "faces", role: "group", "aria-label": t("page-face") },
    range(1, 6).map((face) =>
      h("button", {
        "data-key": `face-${face}`,
        "aria-label": label(face),
        "aria-pressed": chosen === undefined ? null : String(face === chosen),
        disabled: !allowed(face),
        onclick: () => pick(face),
      }, die(face), under && h("small", {}, under(face)))));

export function stepper(label, value, least, most, change) {
  const step = (by, name, words) =>
    h("button", {
      class: "square",
      "data-key": `${label}-${name}`,
      "aria-label": words,
      disabled: value === null || value + by < least || value + by > most,
      onclick: () => change(value + by),
    }, icon(name));
  return h("div", { class: "stepper", role: "group", "aria-label": label },
    step(-1, "minus", t("page-fewer")), h("output", {}, value ?? "–"), step(1, "plus", t("page-more")));
}

export const playerButtons = (label, players, chosen, pick, tag = () => null) =>
  h("div", { class: "people", role: "group", "aria-label": label },
    players.map((player) =>
      h("button", {
        "data-key": `player-${player.seat}`,
        "aria-pressed": chosen === undefined ? null : String(player.name === chosen),
        onclick: () => pick(player.name),
      }, token(player.seat), h("bdi", { class: "grow" }, player.name), tag(player))));

export const select = (label, options, value, change) =>
  h("label", { class: "setting" }, h("span", { class: "grow" }, label),
    h("select", { "data-key": label, onchange: (event) => change(event.target.value) },
      options.map(([option, words]) => h("option", { value: option, selected: option === value }, words))));

export const toggle = (label, on, change) =>
  h("label", { class: "setting" }, h("span", { class: "grow" }, label),
    h("input", { type: "checkbox", role: "switch", "data-key": label, checked: on, onchange: (event) => change(event.target.checked) }));

/** An element that draws itself from `values`, again whenever `build` calls its `set`. */
export function form(values, build) {
  const element = h("div", { class: "stack", tabindex: -1 });
  const set = (changes) => redraw(element, build(Object.assign(values, changes), set));
  set({});
  return element;
}
