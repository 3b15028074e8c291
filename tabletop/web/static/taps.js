// A tap counts only if its control has been under that spot, with that meaning, for a moment. So the second half of a
// double tap does nothing, and nor does a tap aimed at a screen that somebody else has just changed.
// Whoever made the change is expecting it, so for them only the spot that they tapped is dead.

const DEAD_MS = 500;
const LONG_DEAD_MS = 2000; // for a control with `data-waits`, whose one tap replaces the game
const SAME_SPOT_PX = 48;
const ANSWERED_MS = 1000; // a change this soon after a tap is taken for its effect
const REMEMBERED_MS = 10000; // longer than a finger stays down
const CONTROLS = "dialog, button, a, label, input, select, summary, .picture";

/** The recent screens, oldest first: when each appeared, and where its controls were, by meaning. */
let screens = [];
let press = { at: 0 };
let lastTap = null;

/** A control's name, within the `data-scope` that says which moment of the game or which sheet it belongs to. */
function meaningOf(control) {
  const name = control.dataset.key ?? control.getAttribute("aria-label") ?? (control.matches("dialog, .picture") ? "" : control.textContent);
  return `${control.closest("[data-scope]")?.dataset.scope} ${control.tagName} ${name}`;
}

const wholeScreen = () => ({ left: 0, top: 0, right: innerWidth, bottom: innerHeight });

/** A tap on the backdrop arrives at the dialog, so a dialog's place is all that lies around it. */
const around = ({ left, top, right, bottom }) =>
  [{ right: left }, { bottom: top }, { left: right }, { top: bottom }].map((edge) => ({ ...wholeScreen(), ...edge }));

function places() {
  const sheet = document.querySelector("dialog[open]");
  const found = new Map();
  for (const control of (sheet ?? document).querySelectorAll(CONTROLS)) {
    const meaning = meaningOf(control);
    found.set(meaning, [...(found.get(meaning) ?? []), control.getBoundingClientRect()]);
  }
  return sheet ? found.set(meaningOf(sheet), around(sheet.getBoundingClientRect())) : found;
}

const shownSince = (time) => screens.filter((_, index) => (screens[index + 1]?.at ?? Infinity) > time);

function noteChange() {
  const at = performance.now();
  screens = [...shownSince(at - REMEMBERED_MS), { at, places: places() }];
}

/** Whoever scrolls or turns the phone has watched the controls move. */
function noteMove() {
  screens.at(-1).places = places();
}

/** Whether this screen came of the last tap, and the finger has since moved to another spot. */
function wasExpected(screen) {
  const last = lastTap?.press;
  if (!screen || !last || Math.hypot(press.x - last.x, press.y - last.y) < SAME_SPOT_PX) return false;
  return last.at <= screen.at && screen.at < Math.min(press.at, last.at + ANSWERED_MS);
}

function isSteady(control, meaning) {
  // Browsers give a fingertip's near miss to the control, so the spot is taken to be its nearest point.
  const box = control.tagName === "DIALOG" ? wholeScreen() : control.getBoundingClientRect();
  const x = Math.max(box.left + 2, Math.min(box.right - 2, press.x));
  const y = Math.max(box.top + 2, Math.min(box.bottom - 2, press.y));
  const covers = ({ left, right, top, bottom }) => left <= x && x <= right && top <= y && y <= bottom;
  const recent = shownSince(press.at - ("waits" in control.dataset ? LONG_DEAD_MS : DEAD_MS));
  return recent.every((screen, index) => screen.places.get(meaning)?.some(covers) || wasExpected(recent[index + 1]));
}

function judge(event) {
  const control = event.target.closest?.("label") ?? event.target.closest?.(CONTROLS);
  if (!control || !event.detail) return; // the keyboard and screen readers name their control
  const meaning = meaningOf(control);
  const doubled = lastTap?.meaning === meaning && lastTap.press !== press && press.at - lastTap.press.at < DEAD_MS;
  if (isSteady(control, meaning) && (!doubled || "repeats" in control.dataset)) {
    lastTap = { meaning, press };
  } else {
    event.preventDefault();
    event.stopPropagation();
    noteChange(); // a control that has moved unnoticed must not stay dead
  }
}

export function guardTaps() {
  noteChange();
  new MutationObserver(noteChange).observe(document.body, {
    subtree: true,
    childList: true,
    attributeFilter: ["class", "hidden", "open", "data-scope"],
  });
  addEventListener("scroll", noteMove, { capture: true, passive: true });
  addEventListener("resize", noteMove);
  addEventListener("animationend", noteMove);
  document.addEventListener("load", noteChange, true); // a picture can push the controls down
  addEventListener("pointerdown", ({ timeStamp, x, y }) => (press = { at: timeStamp, x, y }), true);
  addEventListener("click", judge, true);
  // A key that is held down would go on to press whatever gets the focus next.
  addEventListener("keydown", (event) => event.repeat && event.key === "Enter" && event.preventDefault(), true);
}
