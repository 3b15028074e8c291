// The history's requests. A refusal comes back as {refused, message}.
import { h } from "./dom.js";
import { giveUpAfter } from "./patience.js";
import { t } from "./words.js";

const PATIENCE_MS = 60000; // an edit waits until every game has been read

/** Nights are told apart in this device's time zone, since nobody may have set the box's. */
export const query = (asked = []) => new URLSearchParams([...asked, ["offset", new Date().getTimezoneOffset()]]);

export async function load(source, asked) {
  return (await fetch(`/history/data/${source}?${query(asked)}`, { signal: giveUpAfter(PATIENCE_MS) })).json();
}

export const unanswered = () => ({ refused: true, message: t("history-unanswered") });

/** Send one edit of the roster. It gives null, or why the edit was not made. */
export async function edit(message) {
  const request = { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(message) };
  try {
    const response = await fetch(`/history/data/roster?${query()}`, { ...request, signal: giveUpAfter(PATIENCE_MS) });
    return response.ok ? null : (await response.json()).message;
  } catch {
    return unanswered().message;
  }
}

/** A form that sends `message()` once however often it is pressed, then runs `done` or shows the refusal. */
export function editForm(message, done, ...fields) {
  const error = h("p", { class: "error", role: "alert" });
  let sending = false;
  async function onsubmit(event) {
    event.preventDefault();
    if (sending) return;
    sending = true;
    const refusal = await edit(message());
    error.textContent = refusal ?? "";
    if (!refusal) await done();
    sending = false;
  }
  return h("form", { class: "stack", onsubmit, oninput: () => (error.textContent = "") }, fields, error);
}

/** A form that is one button. */
export const editButton = (label, message, done) => editForm(() => message, done, h("button", null, label));

/** A tick box that sends `message(ticked)`, and goes back if that is refused. */
export function editTick(label, ticked, message) {
  const error = h("p", { class: "error", role: "alert" });
  let sent = Promise.resolve();
  async function send(wanted) {
    const refusal = await edit(message(wanted));
    error.textContent = refusal ?? "";
    if (refusal) box.checked = !wanted;
  }
  function onchange() {
    const wanted = box.checked;
    sent = sent.then(() => send(wanted));
  }
  const box = h("input", { type: "checkbox", checked: ticked, onchange });
  return [h("label", { class: "tick" }, box, h("span", null, label)), error];
}
