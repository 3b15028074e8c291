// The reveal's picture, with rings. Until the verdict it is a player's photo, or the open dice's crops and nothing else.
import { h, redraw, svg } from "./dom.js";
import { lensesFor } from "./lenses.js";
import { icon } from "./pieces.js";
import { t } from "./words.js";

const [TALLEST, WIDEST] = [1, 16 / 9]; // the frame on a phone
const MARGIN = 2.2; // die edges
const TAP_REACH = 1;
const PIPS_REACH = 0.54; // die edges from the centre to the far side of a corner pip

export const placed = (die) => !die.computers && die.x >= 0 && die.size > 0;

/** Each crop has an address of its own, or the browser would reuse another call's die of the same id. */
function backdrop(reveal, dice, revision) {
  if (reveal.picture) return svg("image", { href: reveal.picture });
  return dice.filter((die) => die.crop).map(({ id, x, y, crop }) =>
    svg("image", { class: "crop", href: `/api/crop/${id}?at=${revision}.${x}.${y}`, x: x - crop / 2, y: y - crop / 2, width: crop, height: crop }));
}

/** The box round the dice, as left, top, width and height. */
function extent(dice) {
  const margin = MARGIN * Math.max(...dice.map((die) => die.size));
  const span = (values) => [Math.min(...values) - margin, Math.max(...values) + margin];
  const [[left, right], [top, bottom]] = [span(dice.map((die) => die.x)), span(dice.map((die) => die.y))];
  return [left, top, right - left, bottom - top];
}

/** The part of the picture to show in a frame of this shape. A picture that cannot fill the frame is centred in it. */
function viewOf(dice, aspect, size) {
  const [left, top, wide, high] = extent(dice);
  const width = Math.max(wide, high * aspect);
  const start = (middle, length, whole) =>
    !whole ? middle - length / 2 : length > whole ? (whole - length) / 2 : Math.max(0, Math.min(whole - length, middle - length / 2));
  return [start(left + wide / 2, width, size?.[0]), start(top + high / 2, width / aspect, size?.[1]), width, width / aspect];
}

/** The direction, as a unit vector, in which a die has most room for its badge. */
function roomiestSide(die, dice) {
  const sides = [-1, -3, 1, 3, -2, 0, 2, 4].map((eighths) => [Math.cos((eighths * Math.PI) / 4), Math.sin((eighths * Math.PI) / 4)]);
  const room = ([dx, dy]) =>
    Math.min(1, ...dice.filter((other) => other !== die).map(({ x, y }) => Math.hypot(dx + (die.x - x) / die.size, dy + (die.y - y) / die.size)));
  return sides.reduce((best, side) => (room(side) > room(best) ? side : best));
}

/** Drawn for a die of edge 100. */
function ring(die, dice, turn, asked) {
  const kind = asked ? "asked" : die.doubtful ? "doubtful" : die.counts;
  if (!kind) return null;
  const [dx, dy] = roomiestSide(die, dice);
  return svg("g", { transform: `translate(${die.x} ${die.y}) scale(${die.size / 100})` },
    svg("g", { class: `ring ${kind}`, "--turn": turn },
      kind !== "doubtful" && [svg("circle", { class: "shade", r: 66 }), svg("circle", { r: 66, pathLength: 16 })],
      kind !== "match" && svg("text", { x: 86 * dx, y: 86 * dy + 22 }, kind === "wild" ? "★" : "?")));
}

/** Rings pass behind every die, so that none covers a neighbour's pips. */
function clearOfPips(dice) {
  const [x, y, width, height] = extent(dice);
  return svg("mask", { id: "clear-of-pips", maskUnits: "userSpaceOnUse", x, y, width, height },
    svg("rect", { x, y, width, height, fill: "#fff" }),
    dice.map((die) => svg("circle", { cx: die.x, cy: die.y, r: PIPS_REACH * die.size })));
}

let lensesOff = false;
let resizing = null;

/** `tapped(die, spot)` gets the die nearest the tap, or null on bare table. */
export function picture(reveal, counted, revision, tapped) {
  const dice = reveal.dice.filter(placed);
  if (!dice.length || !(reveal.picture || dice.some((die) => die.crop))) return null;
  const source = svg("g", { id: "dice-picture" }, backdrop(reveal, dice, revision));
  const scene = svg("g", {});
  const drawing = svg("svg", { class: "picture", "aria-hidden": "true" }, svg("defs", {}, source, clearOfPips(dice)), scene);
  const switcher = h("button", { class: "zoom square acts", "data-key": "zoom", onclick: switchLenses });

  const [, , wide, high] = extent(dice);
  let [aspect, size] = [Math.max(TALLEST, Math.min(WIDEST, wide / high)), reveal.size];
  const frame = h("div", { class: "frame felt", "--aspect": aspect }, drawing, switcher);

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
  const rings = (some) =>
    svg("g", { mask: "url(#clear-of-pips)" }, some.map((die) => ring(die, dice, counted.indexOf(die), reveal.marked.includes(die.id))));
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
    const box = viewOf(dice, aspect, size);
    // While cups are still coming up, lenses would jump about.
    const possible = reveal.verdict || reveal.marked.length ? lensesFor(dice, box) : [];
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
  resizing?.disconnect();
  resizing = new ResizeObserver(([{ contentRect: { width, height } }]) => {
    if (!height) return;
    aspect = width / height;
    show();
  });
  resizing.observe(frame);
  if (reveal.picture) {
    const whole = h("img", { src: reveal.picture });
    whole.addEventListener("load", () => {
      size = [whole.naturalWidth, whole.naturalHeight];
      show();
    });
  }
  show();
  return frame;
}

/** A die, or a spot on the table, enlarged. */
export function closeUp(reveal, spot, revision) {
  if (!placed(spot) || !(reveal.picture || spot.crop)) return null;
  const side = spot.crop ?? spot.size * (spot.id === undefined ? 4 : 2.4);
  return svg("svg", { class: "close-up", "aria-hidden": "true", viewBox: `${spot.x - side / 2} ${spot.y - side / 2} ${side} ${side}` },
    backdrop(reveal, [spot], revision),
    svg("circle", { cx: spot.x, cy: spot.y, r: Math.min(0.88 * spot.size, 0.47 * side) }));
}
