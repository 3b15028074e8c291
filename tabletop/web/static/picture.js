// The reveal's picture, with rings. Until the verdict it is made of the open dice's crops and nothing else.
import { h, redraw, svg } from "./dom.js";
import { lensesFor } from "./lenses.js";
import { icon } from "./pieces.js";
import { t } from "./words.js";

const ASPECT = 16 / 9;
const MARGIN = 2.2; // die edges
const TAP_REACH = 1;

export const placed = (die) => die.x >= 0 && die.size > 0;

/** Each crop has an address of its own, or the browser would reuse another call's die of the same id. */
function backdrop(reveal, dice, revision) {
  if (reveal.picture) return svg("image", { href: reveal.picture });
  return dice.filter((die) => die.crop).map(({ id, x, y, crop }) =>
    svg("image", { class: "crop", href: `/api/crop/${id}?at=${revision}.${x}.${y}`, x: x - crop / 2, y: y - crop / 2, width: crop, height: crop }));
}

/** The part of the picture that holds the dice, so that they are as large as they can be. */
function frame(dice, [pictureWidth, pictureHeight]) {
  const margin = MARGIN * Math.max(...dice.map((die) => die.size));
  const span = (values) => [Math.min(...values) - margin, Math.max(...values) + margin];
  const [[left, right], [top, bottom]] = [span(dice.map((die) => die.x)), span(dice.map((die) => die.y))];
  const width = Math.min(pictureWidth, Math.max(right - left, (bottom - top) * ASPECT));
  const height = Math.min(pictureHeight, Math.max(bottom - top, width / ASPECT));
  const start = (middle, length, whole) => Math.max(0, Math.min(whole - length, middle - length / 2));
  return [start((left + right) / 2, width, pictureWidth), start((top + bottom) / 2, height, pictureHeight), width, height];
}

function ring(die, turn, asked) {
  const kind = asked ? "asked" : die.counts;
  if (!kind) return null;
  return svg("g", { transform: `translate(${die.x} ${die.y}) scale(${die.size / 100})` },
    svg("g", { class: `ring ${kind}`, "--turn": turn },
      svg("circle", { class: "shade", r: 74 }),
      svg("circle", { r: 74, pathLength: 16 }),
      kind !== "match" && svg("text", { x: 60, y: -38 }, asked ? "?" : "★")));
}

let lensesOff = false;

/** `tapped(die, spot)` gets the die nearest the tap, or null on bare table. */
export function picture(reveal, counted, revision, tapped) {
  const dice = reveal.dice.filter(placed);
  if (!dice.length || !(reveal.picture || dice.some((die) => die.crop))) return null;
  const source = svg("g", { id: "dice-picture" }, backdrop(reveal, dice, revision));
  const scene = svg("g", {});
  const drawing = svg("svg", { class: "picture", "aria-hidden": "true" }, svg("defs", {}, source), scene);
  const switcher = h("button", { class: "zoom", "data-key": "zoom", onclick: switchLenses });

  function switchLenses() {
    lensesOff = !lensesOff;
    show();
  }

  function tap({ clientX, clientY, currentTarget }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(currentTarget.getScreenCTM().inverse());
    const away = (die) => Math.hypot(die.x - x, die.y - y) / die.size;
    const nearest = dice.reduce((best, die) => (away(die) < away(best) ? die : best));
    tapped(away(nearest) < TAP_REACH ? nearest : null, { x: Math.max(0, x), y: Math.max(0, y), size: nearest.size });
  }
  const rings = (some) => some.map((die) => ring(die, counted.indexOf(die), die.id === reveal.question?.die));
  const lens = ({ heap, x, y, zoom }, index) => {
    const disc = (more) => svg("circle", { cx: heap.x, cy: heap.y, r: heap.reach, ...more });
    return svg("g", { transform: `translate(${x} ${y}) scale(${zoom}) translate(${-heap.x} ${-heap.y})`, onclick: tap },
      svg("clipPath", { id: `lens-${index}` }, disc()),
      disc({ class: "glass" }),
      svg("use", { href: "#dice-picture", "clip-path": `url(#lens-${index})` }),
      disc({ class: "rim" }),
      rings(heap.dice));
  };

  function show() {
    const box = frame(dice, reveal.size ?? [Infinity, Infinity]);
    // While cups are still coming up, lenses would jump about.
    const possible = reveal.verdict || reveal.question ? lensesFor(dice, box) : [];
    const lenses = lensesOff ? [] : possible;
    drawing.setAttribute("viewBox", box.join(" "));
    switcher.hidden = !possible.length;
    switcher.title = t(lenses.length ? "page-whole-picture" : "page-enlarge");
    redraw(switcher, icon(lenses.length ? "shrink" : "enlarge"));
    const [x, y, width, height] = box;
    redraw(scene, lenses.length
      ? [reveal.picture && svg("use", { class: "dimmed", href: "#dice-picture", onclick: switchLenses }), lenses.map(lens)]
      : svg("g", { onclick: tap }, svg("rect", { x, y, width, height, fill: "transparent" }), svg("use", { href: "#dice-picture" }), rings(dice)));
  }
  show();
  return [drawing, switcher];
}

/** A die, or a spot on the table, enlarged. */
export function closeUp(reveal, spot, revision) {
  if (!placed(spot) || !(reveal.picture || spot.crop)) return null;
  const side = spot.crop ?? spot.size * (spot.id === undefined ? 4 : 2.4);
  return svg("svg", { class: "close-up", "aria-hidden": "true", viewBox: `${spot.x - side / 2} ${spot.y - side / 2} ${side} ${side}` },
    backdrop(reveal, [spot], revision),
    svg("circle", { cx: spot.x, cy: spot.y, r: Math.min(0.88 * spot.size, 0.47 * side) }));
}
