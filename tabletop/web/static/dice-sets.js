// The sets of dice that the box has met, and the face that each one's picture stands for.
import { h, range, redraw } from "./dom.js";
import { select } from "./inputs.js";
import { ask, get, post, whileBusy } from "./link.js";
import { choosePhoto } from "./photos.js";
import { icon } from "./pieces.js";
import { confirmSheet, openSheet } from "./sheet.js";
import { faceWord, t } from "./words.js";

const faces = () => range(1, 6).map((face) => [String(face), faceWord(face)]);

export const diceSets = () => get("/api/dice-sets");

/** One photo, with a die of each colour turned picture up, teaches the box what the pictures stand for. */
export function showing(taught) {
  let face = "1";
  const result = h("p", { class: "gain", role: "status" });
  async function show() {
    redraw(result);
    if (!(await choosePhoto(`/api/showing?face=${face}`))) return;
    redraw(result, t("page-showing-done", { face: faceWord(Number(face)) }));
    taught?.();
  }
  return h("details", { class: "showing" }, h("summary", {}, t("page-showing")),
    h("div", { class: "stack" },
      h("p", { class: "small quiet" }, t("page-showing-hint")),
      select(t("page-picture-counts-as"), faces(), face, (chosen) => (face = chosen)),
      h("button", { class: "photo", "data-key": "showing", onclick: show }, icon("camera"), t("page-showing-photo")),
      result));
}

function setRow({ colour, face, told, plain }, index, changed) {
  const name = t("page-set-n", { n: index + 1 });
  const unsaid = plain ? t("page-no-picture-face") : face && !told ? t("page-picture-found", { face: faceWord(face) }) : t("page-emblem-auto");
  const change = (chosen) => post("/api/dice-sets", { colour, face: Number(chosen) || null }).then(changed);
  return h("div", { class: "row dice-set" }, h("span", { class: "swatch", "--colour": colour, "aria-hidden": "true" }),
    select(name, [["", unsaid], ...faces()], told ? String(face) : "", change));
}

export async function diceSheet() {
  const list = h("div", { tabindex: -1 });
  async function refresh() {
    const known = await diceSets();
    redraw(list, known?.sets.length
      ? [h("h3", { class: "eyebrow" }, t("page-picture-counts-as")), known.sets.map((set, index) => setRow(set, index, refresh))]
      : h("p", { class: "quiet" }, t(known ? "page-no-sets" : "page-unreachable")));
  }
  await whileBusy(refresh);
  const forget = () => confirmSheet(t("page-forget-dice"), t("page-forget-dice-hint"), () => ask("forget-dice"));
  openSheet(t("page-dice-sets"), [list, showing(refresh), h("button", { "data-key": "page-forget-dice", onclick: forget }, icon("forget"), t("page-forget-dice"))], { tall: true });
}
