// The line to the table: the newest state comes in, and requests go out.
import { clearError, showError } from "./messages.js";
import { giveUpAfter } from "./patience.js";
import { PATIENCE_MS, book, loadWords, t } from "./words.js";

const SILENCE_MS = 12000; // the server beats every five seconds
const RETRY_MS = 1000;
const TOO_BUSY = 429;

export const pageId = String(crypto.getRandomValues(new Uint32Array(1))[0]);
export const table = { state: null, host: false, may_play: false, watch_code: null, online: true };
let source, watchdog, changed, arrivals = Promise.resolve();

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
  if (state.wording !== book.wording) await loadWords().catch(lost);
  if (!book.language) return;
  if (state.revision !== table.state?.revision) clearError();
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
  source.addEventListener("hello", (event) => Object.assign(table, JSON.parse(event.data)));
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

async function answerTo(path, body, patience) {
  const json = !(body instanceof Blob);
  const request = { method: "POST", headers: json ? { "content-type": "application/json" } : {}, body: json ? JSON.stringify(body) : body };
  const signal = giveUpAfter(patience);
  for (;;) {
    const response = await fetch(path, { ...request, signal });
    if (json || response.status !== TOO_BUSY) return response;
    await new Promise((resume) => setTimeout(resume, RETRY_MS)); // several other phones are sending photos
  }
}

/** The answer (true if it has no body), or null once the refusal has been shown. `patience` is in milliseconds. */
export async function post(path, body, { quiet = false, patience = PATIENCE_MS } = {}) {
  let message;
  if (!quiet) clearError();
  try {
    const response = await answerTo(path, body, patience);
    if (response.ok) return response.status === 204 || (await response.json());
    ({ message } = await response.json().catch(() => ({ message: t("page-failed") })));
  } catch {
    message = t("page-unreachable");
  }
  if (!quiet) showError(message);
  return null;
}

/** What a route gives, or null. */
export async function get(path) {
  try {
    const response = await fetch(path, { signal: giveUpAfter(PATIENCE_MS) });
    return response.ok ? await response.json() : null;
  } catch {
    return null;
  }
}

let busyOn = null;

/**
 * The page shows that it is waiting. Gives null if another request is under way on the same revision.
 * One on an older revision is no hindrance, since a command's effect can arrive before its answer.
 */
export async function whileBusy(request) {
  const { revision } = table.state;
  if (busyOn === revision) return null;
  busyOn = revision;
  document.body.classList.add("busy");
  const answer = await request();
  if (busyOn === revision) busyOn = null;
  document.body.classList.toggle("busy", busyOn !== null);
  return answer;
}

/** A command, on the revision that this page shows. */
export const order = (what, details = {}) =>
  whileBusy(() => post("/api/do", { do: what, revision: table.state.revision, page: pageId, ...details }));

export const ask = (to) => post("/api/ask", { to });

/** What this device remembers for itself. Storage may be switched off. */
export const device = {
  settings: {},
  has(name, usually = false) {
    try {
      return this.settings[name] ?? { on: true, off: false }[localStorage.getItem(`tabletop-${name}`)] ?? usually;
    } catch {
      return usually;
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

/** Whether this page shows the game with no controls: for a watcher, at /tv, or in TV mode. */
export const onlyWatches = () => !table.may_play || location.pathname === "/tv" || device.has("watching");
