// Passing messages. They float over the table, so that no control moves when one comes or goes.
import { h, redraw } from "./dom.js";

const SHOWN_MS = 6000;
const toast = document.getElementById("toast");

/** Gives the message's element. A `lasting` one stays until that is removed, or another takes its place. */
export function showNews(text, { kind = "news", lasting = false } = {}) {
  const message = h("p", { class: kind }, text);
  redraw(toast, message);
  if (!lasting) setTimeout(() => message.remove(), SHOWN_MS);
  return message;
}

/** In the open sheet if there is one, since it covers everything else. */
export function showError(text) {
  const inSheet = document.querySelector("dialog[open] > .error");
  if (inSheet) redraw(inSheet, text);
  else showNews(text, { kind: "refusal" });
}

export function clearError() {
  toast?.querySelector(".refusal")?.remove();
  document.querySelector("dialog > .error:not(:empty)")?.replaceChildren();
}

// An error is about what was there before the next edit.
addEventListener("input", clearError);
