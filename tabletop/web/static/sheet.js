// The one dialog. While it is open and in use, no verdict falls.
import { h, redraw } from "./dom.js";
import { post, table } from "./link.js";
import { icon } from "./pieces.js";
import { t } from "./words.js";

const RENEW_MS = 2000;
const IDLE_MS = 45000; // a phone put down with a sheet open must not stop the game
const dialog = document.getElementById("sheet");
const page = String(crypto.getRandomValues(new Uint32Array(1))[0]);
let current = null;
let touched = 0;
let holding = false;
let holds = Promise.resolve();

function renewHold() {
  const held = current !== null && !document.hidden && performance.now() - touched < IDLE_MS;
  if (held || holding) holds = holds.then(() => post("/api/hold", { page, held }, { quiet: true }));
  holding = held;
}

function finish() {
  const closed = current;
  current = null;
  closed?.onClose?.();
}

/**
 * `update(state)` runs now and at every change. A sheet that is `momentary` is about one moment of the game,
 * and closes when that has passed.
 */
export function openSheet(title, body, { update, momentary = false, wide = false, onClose } = {}) {
  finish();
  current = { update, onClose, revision: momentary ? table.state.revision : null };
  touched = performance.now();
  dialog.classList.toggle("wide", wide);
  redraw(dialog,
    h("header", { class: "row" },
      h("h2", { id: "sheet-title", class: "grow" }, title),
      h("button", { class: "plain square", "aria-label": t("page-close"), onclick: closeSheet }, icon("close"))),
    h("div", { class: "stack sheet-body" }, body),
    h("p", { class: "error", role: "alert" }));
  update?.(table.state);
  if (!dialog.open) dialog.showModal();
  dialog.focus();
  renewHold();
}

export function closeSheet() {
  finish();
  dialog.close();
  redraw(dialog);
  renewHold();
}

/** Close once a request has succeeded, unless another sheet has opened meanwhile. */
export async function closeAfter(request) {
  const asking = current;
  if ((await request) && current === asking) closeSheet();
}

export function updateSheet(state) {
  if (current?.revision && current.revision !== state.revision) closeSheet();
  else current?.update?.(state);
}

export function confirmSheet(title, explanation, action) {
  openSheet(title, [
    h("p", {}, explanation),
    h("button", { class: "danger", onclick: () => closeAfter(action()) }, title),
  ]);
}

dialog.addEventListener("close", () => dialog.open || closeSheet());
dialog.addEventListener("pointerdown", (event) => {
  const box = dialog.getBoundingClientRect();
  const outside = event.x < box.left || event.x > box.right || event.y < box.top || event.y > box.bottom;
  if (event.target === dialog && outside) dialog.addEventListener("click", closeSheet, { once: true });
});
for (const type of ["pointerdown", "keydown"]) dialog.addEventListener(type, () => (touched = performance.now()));
setInterval(renewHold, RENEW_MS);
