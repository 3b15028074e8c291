// A half-filled form, kept in this tab while another page is visited. Storage may be switched off, and then it is lost.
const KEY = "tabletop-draft";
const KEPT_MS = 30 * 60 * 1000;
let leaving = false;

export function keepDraft(draft) {
  leaving = true;
  try {
    sessionStorage.setItem(KEY, JSON.stringify({ draft, until: Date.now() + KEPT_MS }));
  } catch {
    // the form will start empty
  }
}

/** Gives it once, after this page has been left and come back to. */
export function takeDraft() {
  if (leaving) return null;
  try {
    const kept = JSON.parse(sessionStorage.getItem(KEY));
    sessionStorage.removeItem(KEY);
    return kept?.until > Date.now() ? kept.draft : null;
  } catch {
    return null;
  }
}

addEventListener("pageshow", () => (leaving = false));
