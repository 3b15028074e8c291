// The one dialog. While it is open and in use, the camera gives no verdict.
import { h, redraw } from "./dom.js";
import { showFilming } from "./filming.js";
import { onlyWatches, pageId, post, table } from "./link.js";
import { icon } from "./pieces.js";
import { t } from "./words.js";

const RENEW_MS = 2000;
const IDLE_MS = 45000; // a phone put down with a sheet open must not stop the game
const dialog = document.getElementById("sheet");
const sign = h("div", { class: "sign" });
let current = null;
let opened = 0;
let touched = 0;
let holding = false;
let holds = Promise.resolve();

function renewHold() {
  const held = current !== null && !onlyWatches() && !document.hidden && performance.now() - touched < IDLE_MS;
  if (held || holding) holds = holds.then(() => post("/api/hold", { page: pageId, held }, { quiet: true }));
  holding = held;
}

function finish() {
  const closed = current;
  current = null;
  closed?.onClose?.();
}

/**
 * `update(state)` runs now and at every change. A sheet that is `momentary` is about one moment of the game,
 * and closes when that has passed. A `tall` one keeps its height as it fills, so that its controls stay in place.
 * A footer in `body` stays in view, as does a button of class "commit", which Enter in a field presses.
 */
export function openSheet(title, body, { update, momentary = false, wide = false, tall = false, onClose } = {}) {
  finish();
  current = { update, onClose, revision: momentary ? table.state.revision : null };
  touched = performance.now();
  dialog.classList.toggle("wide", wide);
  dialog.classList.toggle("tall", tall);
  dialog.dataset.scope = `sheet ${++opened}`;
  const foot = [body].flat().find((part) => part?.matches?.("footer, .commit"));
  redraw(dialog,
    h("header", { class: "row" },
      h("h2", { id: "sheet-title", class: "grow" }, title),
      h("button", { class: "plain square", "aria-label": t("page-close"), onclick: closeSheet }, icon("close"))),
    sign,
    h("div", { class: "stack sheet-body" }, body),
    h("p", { class: "error", role: "alert" }),
    foot?.matches(".commit") ? h("footer", { class: "stack" }, foot) : foot);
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
  showFilming(sign, state);
  if (current?.revision && current.revision !== state.revision) closeSheet();
  else current?.update?.(state);
}

/** It closes if the game moves on, since the explanation may then be untrue. */
export function confirmSheet(title, explanation, action) {
  openSheet(title, [
    h("p", {}, explanation),
    h("button", { class: "danger", onclick: () => closeAfter(action()) }, title),
  ], { momentary: true });
}

function isOutside({ x, y }) {
  const box = dialog.getBoundingClientRect();
  return x < box.left || x > box.right || y < box.top || y > box.bottom;
}

let pressedOutside = false;
dialog.addEventListener("close", () => dialog.open || closeSheet());
dialog.addEventListener("pointerdown", (event) => (pressedOutside = event.target === dialog && isOutside(event)));
dialog.addEventListener("click", (event) => {
  const holdsDraft = dialog.querySelector(".commit, input:not([type=checkbox])");
  if (event.target === dialog && pressedOutside && !holdsDraft) closeSheet();
});
dialog.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.isComposing || event.defaultPrevented || !event.target.matches("input")) return;
  event.preventDefault();
  dialog.querySelector(".commit")?.click();
});
for (const type of ["pointerdown", "keydown"]) dialog.addEventListener(type, () => (touched = performance.now()));
setInterval(renewHold, RENEW_MS);
