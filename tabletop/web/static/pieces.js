// Dice, cups and icons. Each is hidden from screen readers or labelled in words.
import { h, svg } from "./dom.js";
import { bidWords } from "./words.js";

const [LOW, MID, HIGH] = [27, 50, 73];
const TWO = [[HIGH, LOW], [LOW, HIGH]];
const FOUR = [...TWO, [LOW, LOW], [HIGH, HIGH]];
const PIPS = [[], [[MID, MID]], TWO, [...TWO, [MID, MID]], FOUR, [...FOUR, [MID, MID]], [...FOUR, [LOW, MID], [HIGH, MID]]];

/** One em wide. */
export const die = (face) =>
  svg("svg", { class: `die face-${face}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    PIPS[face].map(([cx, cy]) => svg("circle", { cx, cy, r: face === 1 ? 16 : 9.3 })));

/** [4, 5] as "4 × ⚄". */
export const bid = (said) =>
  h("span", { class: "bid", role: "img", "aria-label": bidWords(said) },
    String(said[0]), h("span", { class: "times" }, "×"), die(said[1]));

const LONG_WORD = 12;

/** A name for a narrow place. With a long word in it, it is set tighter, so that the word stays whole. */
export function narrowName(name, kind = "") {
  const tight = name.split(/[ -]/).some((word) => word.length > LONG_WORD);
  return h("bdi", { class: tight ? `${kind} tight` : kind }, name);
}

/** A seat's colour, always with its number. */
export const token = (seat) => h("span", { class: `token seat-${seat}`, "aria-hidden": "true" }, seat);

const CUP = "M27 13 C27 5 73 5 73 13 L83 80 Q88 82 87 87 C85 99 15 99 13 87 Q12 82 17 80 Z";
const SHADE = [[0, "#000", 0.45], [0.2, "#fff", 0.1], [0.32, "#fff", 0.38], [0.5, "#fff", 0], [0.55, "#000", 0], [1, "#000", 0.55]];
let cups = 0;

/** An upturned cup, one em wide, with a seat's number or another mark on it. */
export function cup(seat, mark = seat) {
  const id = `cup-shade-${cups++}`;
  const band = (d, width, more) => svg("path", { d, fill: "none", stroke: "#1d140c", "stroke-width": width, ...more });
  return svg("svg", { class: `cup seat-${seat}`, viewBox: "0 0 100 100", "aria-hidden": "true" },
    svg("linearGradient", { id },
      SHADE.map(([offset, colour, opacity]) => svg("stop", { offset, "stop-color": colour, "stop-opacity": opacity }))),
    svg("ellipse", { cx: 55, cy: 91, rx: 43, ry: 10, opacity: 0.32 }),
    svg("path", { d: CUP, fill: "currentColor" }),
    band("M17 80 C24 90 76 90 83 80", 2, { opacity: 0.45 }),
    band("M19 71 L25 79 L31 73 L37 82 L43 75 L50 83 L57 75 L63 82 L69 73 L75 79 L81 71", 1.8, { opacity: 0.4 }),
    band("M26 22 C32 29 68 29 74 22", 1.4, { opacity: 0.45, "stroke-dasharray": "3 2.5" }),
    svg("path", { d: CUP, fill: `url(#${id})` }),
    svg("ellipse", { cx: 50, cy: 13, rx: 23, ry: 6, fill: "currentColor" }),
    svg("ellipse", { cx: 50, cy: 13, rx: 23, ry: 6, fill: "#fff", opacity: 0.3 }),
    svg("text", { x: 50, y: 62 }, mark));
}

const ICONS = {
  undo: "M9 5 4 10l5 5M4 10h10a5 5 0 0 1 0 10h-3",
  redo: "M15 5l5 5-5 5M20 10H10a5 5 0 0 0 0 10h3",
  again: "M4 5h16v11h-9l-4 4v-4H4zM8 9h8M8 12h5",
  keys: "M4 4h16v16H4zM8 8h8M8 12h.01M12 12h.01M16 12h.01M8 16h.01M12 16h.01M16 16h.01",
  left: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 14",
  right: "M4 4v5h5M4.5 9A8 8 0 1 1 4 14",
  league: "M7 4h10v6a5 5 0 0 1-10 0zM7 6H4c0 3 1 5 3 5M17 6h3c0 3-1 5-3 5M12 15v5M8 20h8",
  forget: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  menu: "M4 6h16M4 12h16M4 18h16",
  close: "M6 6l12 12M18 6 6 18",
  minus: "M5 12h14",
  plus: "M5 12h14M12 5v14",
  up: "M12 19V5M6 11l6-6 6 6",
  camera: "M3 8h4l2-3h6l2 3h4v11H3zM12 9.5a3.5 3.5 0 1 0 .01 0",
  history: "M5 20v-8M12 20V4M19 20V9",
  players: "M9 4a3.5 3.5 0 1 0 .01 0M2 20c0-8 14-8 14 0M16 4.5c4 1 4 5.5 0 6.5M19 15c2 1 3 2.5 3 5",
  rules: "M12 6C10 4 6 4 3 5v14c3-1 7-1 9 1 2-2 6-2 9-1V5c-3-1-7-1-9 1v14",
  reroll: "M20 4v5h-5M19.5 9A8 8 0 1 0 20 14",
  enlarge: "M10 3a7 7 0 1 0 .01 0M15 15l6 6M7 10h6M10 7v6",
  shrink: "M10 3a7 7 0 1 0 .01 0M15 15l6 6M7 10h6",
  phone: "M7 3h10v18H7zM11 18h2",
  screen: "M3 5h18v12H3zM8 21h8M12 17v4",
  flag: "M5 21V4M5 4h13l-3 4 3 4H5",
  computer: "M5 8h14v11H5zM12 8V4M9 12v1.5M15 12v1.5M2 12v3M22 12v3",
  learn: "M12 3a9 9 0 1 0 .01 0M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 .9-1 1.7M12 17h.01",
  dice: "M4 4h16v16H4zM8.5 8.5h.01M12 12h.01M15.5 15.5h.01",
  power: "M12 3v9M7 6.5a8 8 0 1 0 10 0",
};

export const icon = (name) =>
  svg("svg", { class: "icon", viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));
