// Putting a die right, and adding one that the camera missed.
import { h } from "./dom.js";
import { faceButtons } from "./inputs.js";
import { order, table } from "./link.js";
import { closeUp } from "./picture.js";
import { closeAfter, openSheet } from "./sheet.js";
import { t } from "./words.js";

export function dieSheet(reveal, reading) {
  const correct = (face) => closeAfter(order("correct-die", { id: reading.id, face }));
  openSheet(t("page-which-face"), [
    closeUp(reveal, reading, table.state.revision),
    faceButtons(correct, { chosen: reading.face }),
    h("button", { onclick: () => correct(null) }, t("page-not-a-die")),
  ], { momentary: true });
}

/** The die lies at `spot` in the picture, or in `owner`'s hand, where either is known. */
export function addDieSheet(reveal, { spot, owner } = {}) {
  const where = { ...(spot && { x: spot.x, y: spot.y }), ...(owner && { owner }) };
  openSheet(owner ? t("page-add-die-of", { name: owner }) : t("page-add-die"), [
    spot && closeUp(reveal, spot, table.state.revision),
    h("p", { class: "quiet" }, t("page-add-die-hint")),
    faceButtons((face) => closeAfter(order("add-die", { face, ...where }))),
  ], { momentary: true });
}
