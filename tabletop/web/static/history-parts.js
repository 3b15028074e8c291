// What the history's screens share.
import { h, redraw, svg } from "./dom.js";
import { cup } from "./pieces.js";
import { book, t } from "./words.js";

const formats = {}; // making one costs far more than using it

export function when(seconds, style) {
  formats[JSON.stringify(style)] ??= new Intl.DateTimeFormat(book.language, style);
  return formats[JSON.stringify(style)].format(seconds * 1000);
}

/** A night's date, such as "2025-12-31", in words. */
export const day = (date, style) => when(Date.parse(date) / 1000, { ...style, timeZone: "UTC" });

/** A name cannot reorder the text around it. */
export const named = (name) => h("bdi", null, name);

export const nameField = (value, more) =>
  h("input", { value, required: true, dir: "auto", autocomplete: "off", autocapitalize: "words", spellcheck: "false", ...more });

export const nothing = (title, hint) =>
  h("section", { class: "nothing stack" }, cup(1, "?"), h("h1", null, t(title)), h("p", { class: "quiet" }, t(hint)));

/** Each row starts with its heading. Laying rows out as grids takes a table's roles away in some browsers, so they are spelled out. */
export const table = (kind, headings, rows) =>
  h("table", { class: `standings ${kind}`, role: "table" },
    h("thead", null, h("tr", { role: "row" }, headings.map((key) => h("th", { role: "columnheader", class: "eyebrow" }, t(key))))),
    h("tbody", null, rows.map(([heading, ...cells]) =>
      h("tr", { role: "row" }, h("th", { role: "rowheader" }, heading), cells.map((cell) => h("td", { role: "cell" }, cell))))));

const glyph = (d, more = "") => svg("svg", { class: `icon ${more}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d }));
export const crown = () => glyph("M4 18 3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11z", "crown");
export const arrow = (way) => glyph(way < 0 ? "M15 5l-7 7 7 7" : "M9 5l7 7-7 7");

export const outcome = (winners) =>
  winners.length ? [crown(), winners.length > 1 ? t("history-shared", { names: winners }) : t("history-won", { name: winners[0] })] : t("history-unfinished");

export const gameName = (game) => (game.number ? t("history-game", game) : t("history-by-hand"));

/** A word beside a name, such as "computer". */
export const tag = (key) => [" ", h("span", { class: "tag-word" }, t(key))];

/** A button that opens a form, which is built afresh each time. */
export function opener(label, build) {
  const body = h("div", { class: "stack" });
  const ontoggle = (event) => event.target.open && redraw(body, build());
  return h("details", { class: "naming", ontoggle }, h("summary", { class: "button" }, label), body);
}

/** A share from 0 to 1 as a bar. Its number always stands beside it. */
export const meter = (share, more = "") => h("span", { class: `gauge ${more}`, "--share": share, "aria-hidden": "true" });

export function downloads(label, path, kinds) {
  const name = (kind) => (kind === "txt" ? t("history-record") : kind.toUpperCase());
  return h("div", { class: "downloads row", role: "group", "aria-label": label },
    h("span", { class: "eyebrow" }, label),
    kinds.map((kind) => h("a", { class: "button", href: `/history/export/${path}.${kind}`, download: true, "data-key": kind }, name(kind))));
}

export const recapLink = (night) => h("a", { class: "button", href: `/history/recap?night=${night}` }, t("recap-title"));
