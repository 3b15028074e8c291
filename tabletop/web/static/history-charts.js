// The two charts. Each names its series beside them, and says the same in words to a screen reader.
import { h, range, svg } from "./dom.js";
import { token } from "./pieces.js";
import { t } from "./words.js";

const [COLUMN, DIE, TOP] = [10, 3, 6];
const FEWEST_COLUMNS = 24;

/** A row for each player, with a pile of their dice for each round. `choose` is told the round that is tapped. */
export function courseChart(course, chosen, choose) {
  const [width, floor] = [Math.max(course[0].dice.length, FEWEST_COLUMNS) * COLUMN, TOP + 5 * DIE];
  const pile = (dice, change, at) => {
    const [x, top] = [at * COLUMN, floor - dice * DIE];
    return svg("g", { class: at + 1 === chosen ? "pile chosen" : "pile", onclick: () => choose(at + 1) },
      svg("rect", { class: "lane", x, width: COLUMN, height: floor + 1 }),
      range(1, dice).map((die) => svg("rect", { x: x + 1.2, y: floor - die * DIE, width: COLUMN - 2.4, height: DIE - 0.7, rx: 0.7 })),
      change !== 0 && svg("path", { class: "change", d: change < 0 ? `M${x + 2} ${top - 5}h6l-3 4z` : `M${x + 2} ${top - 1}h6l-3-4z` }));
  };
  const row = ({ name, seat, dice, changes }) => [
    h("span", { class: "who" }, token(seat), h("span", null, name)),
    svg("svg", { class: `seat-${seat}`, viewBox: `0 0 ${width} ${floor + 1}`, role: "img", "aria-label": t("history-course-of", { name, dice: dice.join(", ") }) },
      dice.map((held, at) => pile(held, changes[at], at))),
  ];
  return h("div", { class: "course" }, course.map(row));
}

/** Whole numbers from 0 to at least `most`, in at most five round steps. */
function ticks(most) {
  const step = range(0, 6).flatMap((power) => [1, 2, 5].map((lead) => lead * 10 ** power)).find((size) => most / size <= 5);
  return range(0, Math.ceil(most / step)).map((count) => count * step);
}

const [LEFT, RIGHT, HIGH, LOW, LABEL] = [30, 240, 12, 200, 15];
const DASHES = ["none", "7 4", "0.1 5", "10 4 0.1 4", "3 4"];

/** Each leader's wins so far. `course` is [games finished, [wins of each name]]. */
export function raceChart({ names, course }) {
  const [games, totals] = course.at(-1);
  const levels = ticks(totals[0]);
  const x = (played) => LEFT + ((RIGHT - LEFT) * played) / games;
  const y = (wins) => LOW - ((LOW - HIGH) * wins) / levels.at(-1);
  const labels = [];
  for (const [at, wins] of totals.entries()) labels.push(Math.max(y(wins), (labels.at(-1) ?? -LABEL) + LABEL, HIGH + at * LABEL));
  const labelY = (at) => Math.min(labels[at], LOW - (names.length - 1 - at) * LABEL);
  const short = (name) => ([...name].length > 10 ? `${[...name].slice(0, 9).join("")}…` : name);
  const line = (name, at) =>
    svg("g", { class: `racer seat-${[3, 2, 1, 4, 6][at]}` },
      svg("polyline", { points: course.map(([played, wins]) => `${x(played)},${y(wins[at])}`).join(" "), "stroke-dasharray": DASHES[at] }),
      svg("polyline", { points: `${RIGHT + 9},${labelY(at)} ${RIGHT + 28},${labelY(at)}`, "stroke-dasharray": DASHES[at] }),
      svg("circle", { cx: RIGHT, cy: y(totals[at]), r: 3 }),
      svg("text", { x: RIGHT + 34, y: labelY(at) + 4 }, `${totals[at]} ${short(name)}`));
  const words = names.map((name, at) => t("history-race-of", { name, count: totals[at] })).join("; ");
  return svg("svg", { class: "race", viewBox: "0 0 380 238", role: "img", "aria-label": words },
    levels.map((wins) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y(wins), y2: y(wins) }),
      svg("text", { x: LEFT - 6, y: y(wins) + 4, "text-anchor": "end" }, String(wins)),
    ]),
    ticks(games).filter((played) => played <= games).map((played) => svg("text", { x: x(played), y: LOW + 16, "text-anchor": "middle" }, String(played))),
    svg("text", { x: (LEFT + RIGHT) / 2, y: LOW + 33, "text-anchor": "middle" }, t("history-race-games")),
    names.map(line).reverse());
}
