// Seen whole, a table's dice are specks. A lens enlarges each heap, as near to where it lies as the others allow.

const SAME_HEAP = 3.2; // die edges between neighbours
const RIM = 1.25;
const LARGEST_DIE = 0.14; // of the frame's height
const LEAST_ZOOM = 1.35;
const MOST_HEAPS = 12;
const NUDGES = 60;

const apart = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);

function heaps(dice, edge) {
  let found = [];
  for (const die of dice) {
    const near = found.filter((heap) => heap.some((other) => apart(die, other) < SAME_HEAP * edge));
    found = [...found.filter((heap) => !near.includes(heap)), [...near.flat(), die]];
  }
  return found.map((heap) => {
    const middle = (values) => (Math.min(...values) + Math.max(...values)) / 2;
    const centre = { x: middle(heap.map(({ x }) => x)), y: middle(heap.map(({ y }) => y)) };
    return { ...centre, dice: heap, reach: Math.max(...heap.map((die) => apart(die, centre))) + RIM * edge };
  });
}

/** Push overlapping lenses apart inside the frame. Null if they do not come to rest. */
function arrange(found, zoom, [left, top, width, height]) {
  const gap = height / 40;
  const lenses = found.map((heap) => ({ heap, zoom, x: heap.x, y: heap.y, radius: heap.reach * zoom }));
  if (lenses.some(({ radius }) => 2 * (radius + gap) > Math.min(width, height))) return null;
  for (let nudge = 0; nudge < NUDGES; nudge++) {
    for (const lens of lenses) {
      const inset = lens.radius + gap;
      lens.x = Math.max(left + inset, Math.min(left + width - inset, lens.x));
      lens.y = Math.max(top + inset, Math.min(top + height - inset, lens.y));
    }
    let crowded = false;
    for (const [index, a] of lenses.entries()) {
      for (const b of lenses.slice(index + 1)) {
        const overlap = a.radius + b.radius + gap - apart(a, b);
        if (overlap < gap / 4) continue;
        crowded = true;
        const angle = Math.atan2(b.y - a.y, b.x - a.x);
        const [dx, dy] = [(Math.cos(angle) * overlap) / 2, (Math.sin(angle) * overlap) / 2];
        [a.x, a.y, b.x, b.y] = [a.x - dx, a.y - dy, b.x + dx, b.y + dy];
      }
    }
    if (!crowded) return lenses;
  }
  return null;
}

/** [{heap: {x, y, reach, dice}, x, y, radius, zoom}], or none where enlarging would gain little. */
export function lensesFor(dice, frame) {
  const edge = Math.max(...dice.map(({ size }) => size));
  const found = heaps(dice, edge);
  for (let zoom = (LARGEST_DIE * frame[3]) / edge; zoom >= LEAST_ZOOM && found.length <= MOST_HEAPS; zoom *= 0.94) {
    const lenses = arrange(found, zoom, frame);
    if (lenses) return lenses;
  }
  return [];
}
