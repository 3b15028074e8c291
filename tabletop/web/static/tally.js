// A reveal that nobody called: how many of each face lie on the table.
import { h } from "./dom.js";
import { die } from "./pieces.js";
import { faceWord, t } from "./words.js";

export function tallyTable({ rows, wild }) {
  const figures = (key, figure) => h("tr", { class: key }, h("th", { class: "eyebrow", scope: "row" }, t(`page-tally-${key}`)), rows.map((row) => h("td", {}, figure(row))));
  return h("table", { class: "tally" },
    h("thead", {}, h("tr", {}, h("td", {}), rows.map(([face]) => h("th", { scope: "col", "aria-label": faceWord(face, 2) }, die(face))))),
    h("tbody", {}, figures("plain", ([, count]) => count), wild && figures("wild", ([, , count]) => count)));
}

export const tallyCard = (uncalled) =>
  h("section", { class: "reveal bare" }, h("div", { class: "ruling felt" }, h("div", { class: "words" }, h("h2", {}, t("page-tally"))), tallyTable(uncalled)));
