// The two kinds of chart. Each names its series beside them, and says the same in words to a screen reader.
import { h, range, svg } from "./dom.js";
import { named } from "./history-parts.js";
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
    h("span", { class: "who" }, token(seat), named(name)),
    svg("svg", { class: `seat-${seat}`, viewBox: `0 0 ${width} ${floor + 1}`, role: "img", "aria-label": t("history-course-of", { name, dice: dice.join(", ") }) },
      dice.map((held, at) => pile(held, changes[at], at))),
  ];
  return h("div", { class: "course" }, course.map(row));
}

/** Whole numbers that reach from `least` to `most`, in at most six round steps. */
export function ticks(least, most) {
  const step = range(0, 6).flatMap((power) => [1, 2, 5].map((lead) => lead * 10 ** power)).find((size) => (most - least) / size <= 5);
  const first = Math.floor(least / step);
  return range(first, Math.max(Math.ceil(most / step), first + 1)).map((count) => count * step);
}

const [LEFT, RIGHT, HIGH, LOW] = [38, 372, 10, 200];
const DASHES = ["none", "7 4", "0.1 5", "10 4 0.1 4", "3 4"];

const stroke = (at, points, more = "") =>
  svg("polyline", { class: `line line-${at + 1} ${more}`, points, "stroke-dasharray": DASHES[at % DASHES.length] });

/** A sample of a chart's line, for its legend. */
export const lineKey = (at) => svg("svg", { class: "line-key", viewBox: "0 0 28 8", "aria-hidden": "true" }, stroke(at, "2,4 26,4"));

/** Each of `lines` has a value or null for each of `xs`. `marks` are [x, label], and the line `chosen` stands out. */
export function lineChart({ xs, lines, marks, words, chosen = -1 }) {
  const values = lines.flat().filter((value) => value !== null);
  const levels = ticks(Math.min(...values), Math.max(...values));
  const x = (along) => LEFT + ((RIGHT - LEFT) * along) / xs.at(-1);
  const y = (value) => LOW - ((LOW - HIGH) * (value - levels[0])) / (levels.at(-1) - levels[0]);
  const line = (at) =>
    stroke(at, lines[at].flatMap((value, step) => (value === null ? [] : `${x(xs[step])},${y(value)}`)).join(" "), chosen < 0 ? "" : at === chosen ? "chosen" : "faint");
  const anchor = (along) => (along === 0 ? "start" : along > 0.93 * xs.at(-1) ? "end" : "middle");
  const order = [...lines.keys()].reverse().sort((one, other) => (one === chosen) - (other === chosen));
  return svg("svg", { class: "chart", viewBox: "0 0 380 222", role: "img", "aria-label": words },
    levels.map((value) => [
      svg("line", { x1: LEFT, x2: RIGHT, y1: y(value), y2: y(value) }),
      svg("text", { x: LEFT - 6, y: y(value) + 4, "text-anchor": "end" }, String(value)),
    ]),
    marks.map(([along, label]) => svg("text", { x: x(along), y: LOW + 17, "text-anchor": anchor(along) }, label)),
    order.map(line));
}
