// The line to the table: the newest state comes in, and requests go out.
import { redraw, h } from "./dom.js";
import { book, loadWords, t } from "./words.js";

const SILENCE_MS = 12000; // the server beats every five seconds
const RETRY_MS = 1000;
const TOAST_MS = 5000;

export const table = { state: null, host: false, online: true };
let source, watchdog, toastTimer, changed, arrivals = Promise.resolve();

function lost() {
  hangUp();
  table.online = false;
  if (table.state) changed();
  watchdog = setTimeout(connect, RETRY_MS);
}

function alive() {
  clearTimeout(watchdog);
  watchdog = setTimeout(lost, SILENCE_MS);
}

async function arrive(state) {
  if (state.preferences.language !== book.language) await loadWords().catch(lost);
  if (!book.language) return;
  Object.assign(table, { state, online: source !== null });
  changed();
}

export function hangUp() {
  clearTimeout(watchdog);
  source?.close();
  source = null;
}

export function connect() {
  hangUp();
  alive();
  source = new EventSource("/api/events");
  source.addEventListener("hello", (event) => (table.host = JSON.parse(event.data).host));
  source.addEventListener("beat", alive);
  source.onmessage = (event) => {
    alive();
    arrivals = arrivals.then(() => arrive(JSON.parse(event.data))).catch(reportError);
  };
  source.onerror = async () => {
    const refused = source.readyState === EventSource.CLOSED;
    lost();
    // The table's code has changed: the front page will ask for the new one.
    if (refused && (await fetch("/api/state").catch(() => null))?.status === 401) location.reload();
  };
}

export function follow(onChange) {
  changed = onChange;
  connect();
}

/** In the open sheet if there is one, since it covers everything else. */
export function tell(message) {
  const inSheet = document.querySelector("dialog[open] .error");
  if (inSheet) return redraw(inSheet, message);
  const toast = document.getElementById("toast");
  redraw(toast, h("p", {}, message));
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => redraw(toast), TOAST_MS);
}

/** The answer (true if it has no body), or null once the refusal has been told. */
export async function post(path, body, { quiet = false } = {}) {
  const json = !(body instanceof Blob);
  let message;
  try {
    const headers = json ? { "content-type": "application/json" } : {};
    const response = await fetch(path, { method: "POST", headers, body: json ? JSON.stringify(body) : body });
    if (response.ok) return response.status === 204 || (await response.json());
    ({ message } = await response.json().catch(() => ({ message: t("page-failed") })));
  } catch {
    message = t("page-unreachable");
  }
  if (!quiet) tell(message);
  return null;
}

let ordering = false;

/** A command, on the revision that this page shows. A double tap sends it once. */
export async function order(what, details = {}) {
  if (ordering) return null;
  ordering = true;
  const done = await post("/api/do", { do: what, revision: table.state.revision, ...details });
  ordering = false;
  return done;
}

export const ask = (to) => post("/api/ask", { to });

/** What this device remembers for itself. Storage may be switched off. */
export const device = {
  settings: {},
  has(name) {
    try {
      return this.settings[name] ?? localStorage.getItem(`tabletop-${name}`) === "on";
    } catch {
      return false;
    }
  },
  set(name, on) {
    this.settings[name] = on;
    try {
      localStorage.setItem(`tabletop-${name}`, on ? "on" : "off");
    } catch {
      // it then lasts until the page is closed
    }
    changed();
  },
};
