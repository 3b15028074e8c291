// The controls that several screens share.
import { h, range, redraw } from "./dom.js";
import { die, icon, narrowName, token } from "./pieces.js";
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

const stepButton = (label, by, more) =>
  h("button", { class: "square", "data-key": `${label} ${by}`, "data-repeats": true, "aria-label": t(by < 0 ? "page-fewer" : "page-more"), ...more },
    icon(by < 0 ? "minus" : "plus"));

export function stepper(label, value, least, most, change) {
  const step = (by) => stepButton(label, by, { disabled: value + by < least || value + by > most, onclick: () => change(value + by) });
  return h("div", { class: "stepper", role: "group", "aria-label": label }, step(-1), h("output", {}, value), step(1));
}

/**
 * A number to type or to step to. It is updated in place, since a redraw would interrupt the typing.
 * `show({value, least, most, start})`: from an empty field, plus gives `start` and minus gives one fewer.
 */
export function numberField(label, change, enter) {
  const [fewer, more] = [h("span", {}), h("span", {})];
  const field = h("input", {
    inputmode: "numeric", maxlength: 2, autocomplete: "off", placeholder: "?", "aria-label": label, "data-repeats": true,
    onfocus: () => field.select(),
    oninput: () => {
      field.value = field.value.replace(/\D/g, "");
      change(field.value ? Number(field.value) : null);
    },
    onkeydown: (event) => {
      if (event.key !== "Enter" || event.repeat) return;
      event.preventDefault();
      enter();
    },
  });
  function show({ value, least, most, start, disabled = false }) {
    if (value !== (field.value ? Number(field.value) : null)) field.value = value ?? "";
    field.disabled = disabled;
    const within = (number) => Math.max(least, Math.min(most, number));
    const step = (by) => {
      const to = within(value === null ? start + Math.min(by, 0) : value + by);
      return stepButton(label, by, { disabled: disabled || (value !== null && (to - value) * by <= 0), onclick: () => change(to) });
    };
    redraw(fewer, step(-1));
    redraw(more, step(1));
  }
  return { element: h("div", { class: "stepper", role: "group", "aria-label": label, tabindex: -1 }, fewer, field, more), show };
}

export const playerButtons = (label, players, chosen, pick, tag = () => null) =>
  h("div", { class: "people", role: "group", "aria-label": label },
    players.map((player) =>
      h("button", {
        "data-key": `${label} ${player.seat}`,
        "aria-pressed": chosen === undefined ? null : String(player.name === chosen),
        onclick: () => pick(player.name),
      }, token(player.seat), narrowName(player.name, "grow"), tag(player))));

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
