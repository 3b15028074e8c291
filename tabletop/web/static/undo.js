// Undo and redo. Each says what it would do, and afterwards every screen says what it did.
import { h } from "./dom.js";
import { order } from "./link.js";
import { showNews } from "./messages.js";
import { icon } from "./pieces.js";
import { confirmSheet } from "./sheet.js";
import { t } from "./words.js";

let told, message;

export function undoButtons({ takes_back: back, puts_back: again, warning }) {
  const undo = () => (warning ? confirmSheet(t("page-undo"), warning, () => order("undo", { sure: true })) : order("undo"));
  // What is put back may be a verdict, so it is never one tap away.
  const redo = () => confirmSheet(t("page-redo"), again, () => order("redo"));
  const button = (name, title, onclick, ...more) =>
    h("button", { class: "plain acts", "data-key": name, "aria-label": t(`page-${name}`), title, disabled: !title, onclick }, icon(name), more);
  return [
    button("undo", back, undo, h("span", { class: "roomy" }, t("page-undo"))),
    button("redo", again, redo),
  ];
}

export function tellUndone({ undo, revision }) {
  if (told !== undefined && told !== revision) {
    message?.remove();
    message = undo.done && showNews(undo.done);
  }
  told = revision;
}
