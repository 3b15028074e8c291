// The recap as a picture. The browser draws it, since a phone has a font for every name and a Pi may have none.
// Each part draws itself from `top` down, and returns where it ends.
import { card, COLOURS, crown, die, disc, SERIF, widthOf, wrap, write } from "./recap-shapes.js";

const [WIDTH, MARGIN, PAD, GAP] = [1080, 56, 36, 24];
const [LEFT, RIGHT, MIDDLE, INNER] = [MARGIN + PAD, WIDTH - MARGIN - PAD, WIDTH / 2, WIDTH - 2 * MARGIN];
const MEDALS = { 1: COLOURS.gold, 2: "#d9dee2", 3: "#d99a62" };
const ACCENTS = { bluff: "#ff9485", calza: "#7fe3ff", comeback: "#8fe6a8" };
const EYEBROW = { size: 25, weight: 700, colour: COLOURS.quiet };
const THROWN_DICE = [[5, 116, 250, 100, -0.35], [1, 250, 292, 68, 0.4], [6, 966, 256, 96, 0.3], [3, 836, 286, 66, -0.5]];

const panel = (pen, top, height) => card(pen, MARGIN, top, INNER, height, 28, COLOURS.card, COLOURS.line);

function felt(pen, height) {
  const light = pen.createRadialGradient(MIDDLE, 330, 60, MIDDLE, 330, Math.max(height, WIDTH));
  [[0, "#22946a"], [0.35, "#14603f"], [1, "#08261b"]].forEach((stop) => light.addColorStop(...stop));
  pen.fillStyle = light;
  pen.fillRect(0, 0, WIDTH, height);
  card(pen, 18, 18, WIDTH - 36, height - 36, 36, "transparent", "#f3c65c70");
}

function heading(pen, recap) {
  const centred = (text, y, style) => write(pen, text, MIDDLE, y, { align: "center", room: INNER, ...style });
  THROWN_DICE.forEach((thrown) => die(pen, ...thrown));
  centred(recap.heading, 96, { size: 54, weight: 700, family: SERIF });
  centred(recap.date, 156, { size: 32, room: 760 });
  if (!recap.champions) {
    centred(recap.feat, 390, { size: 54, family: SERIF });
    centred(recap.totals, 456, { size: 30 });
    return 510;
  }
  crown(pen, MIDDLE, 280, 190);
  const large = { size: 132, weight: 700, family: SERIF, colour: COLOURS.gold, room: INNER };
  const style = widthOf(pen, recap.champions, large) < 1.5 * INNER ? large : { ...large, size: 72 };
  const lines = style === large ? [recap.champions] : wrap(pen, recap.champions, style);
  lines.forEach((line, at) => centred(line, 445 + 84 * at, style));
  const below = 445 + 84 * lines.length;
  centred(recap.feat, below + 22, { size: 50, family: SERIF });
  centred(recap.totals, below + 86, { size: 30 });
  return below + 140;
}

/** Each game's number and winner, in as many rows as they need. */
function winners(pen, top, recap, labels) {
  const style = { size: 31, weight: 600, room: 420 };
  let [x, y] = [LEFT, top + 112];
  const chips = recap.winners.map((winner, at) => {
    const name = at === recap.final ? `${labels.final}: ${winner}` : winner;
    const width = Math.min(widthOf(pen, name, style), style.room) + 86;
    if (x + width > RIGHT) [x, y] = [LEFT, y + 68];
    x += width + 12;
    return { name, width, left: x - width - 12, middle: y };
  });
  const bottom = y + 28 + PAD;
  panel(pen, top, bottom - top);
  write(pen, labels["the-winners"].toUpperCase(), LEFT, top + 48, EYEBROW);
  chips.forEach(({ name, width, left, middle }, at) => {
    card(pen, left, middle - 28, width, 56, 28, "#ffffff17", at === recap.final ? COLOURS.gold : null);
    disc(pen, left + 28, middle, 21, COLOURS.card);
    write(pen, String(at + 1), left + 28, middle, { size: 24, weight: 700, colour: COLOURS.gold, align: "center", room: 34 });
    write(pen, name, left + 62, middle, style);
  });
  return bottom;
}

function table(pen, top, recap, labels) {
  const rows = recap.table;
  const [first, step] = [top + 112, rows.length > 6 ? 58 : 68];
  const bottom = first + step * (rows.length - 0.5) + 20;
  const columns = { games: RIGHT - 380, wins: RIGHT - 215, points: RIGHT - 55 };
  panel(pen, top, bottom - top);
  write(pen, labels[recap.final === null ? "the-table" : "by-the-final"].toUpperCase(), LEFT, top + 48, EYEBROW);
  for (const [key, x] of Object.entries(columns)) {
    write(pen, labels[key].toUpperCase(), x, top + 48, { ...EYEBROW, size: 22, align: "center", room: 150 });
  }
  rows.forEach((row, at) => {
    const [y, medal, leads] = [first + step * at, MEDALS[row.place], row.place === 1];
    const style = { size: 35, weight: leads ? 700 : 500, colour: leads ? COLOURS.gold : COLOURS.ink };
    if (at % 2 === 0) card(pen, LEFT - 16, y - step / 2, RIGHT - LEFT + 32, step, 14, "#ffffff0d");
    disc(pen, LEFT + 22, y, 22, medal ?? "transparent");
    write(pen, String(row.place), LEFT + 22, y, { size: 26, weight: 700, align: "center", colour: medal ? COLOURS.dark : COLOURS.quiet });
    const isComputer = recap.computers.includes(at);
    write(pen, row.name, LEFT + 64, y, { ...style, room: columns.games - LEFT - (isComputer ? 180 : 110) });
    if (isComputer) write(pen, labels.computer, columns.games - 48, y, { ...EYEBROW, size: 22, align: "right" });
    for (const [key, x] of Object.entries(columns)) write(pen, String(row[key]), x, y, { ...style, align: "center" });
  });
  return bottom;
}

function diceInARow(pen, faces, x, y, size) {
  faces.forEach((face, at) => die(pen, face, x + (at - (faces.length - 1) / 2) * size * 1.16, y, size));
}

/** The bid over the bidder's dice, or the winner's few dice over the leader's many. */
function illustration(pen, { bid, hand, hands }, x, y, labels) {
  const caption = (text, middle) => write(pen, text, x, middle, { size: 23, align: "center", colour: COLOURS.quiet });
  if (hands) {
    diceInARow(pen, Array(hands[0]).fill(0), x, y - 54, 48);
    caption(labels.against, y + 6);
    diceInARow(pen, Array(hands[1]).fill(0), x, y + 54, 40);
    return;
  }
  const [level, times] = [hand.length ? y - 48 : y, `${bid[0]}×`];
  const style = { size: 76, weight: 700 };
  const left = x - (widthOf(pen, times, style) + 88) / 2;
  write(pen, times, left, level, style);
  die(pen, bid[1], 2 * x - left - 38, level - 2, 76, 0.08);
  if (hand.length) caption(labels["their-cup"], y + 22);
  diceInARow(pen, hand, x, y + 66, 40);
}

function moment(pen, top, told, labels) {
  const room = RIGHT - LEFT - 280;
  const style = { size: 30, room };
  const lines = wrap(pen, told.story, style);
  const height = Math.max(240, 168 + 40 * lines.length);
  panel(pen, top, height);
  write(pen, told.title.toUpperCase(), LEFT, top + 48, { ...EYEBROW, colour: ACCENTS[told.kind] });
  write(pen, told.name, LEFT, top + 100, { size: 50, weight: 700, family: SERIF, room });
  lines.forEach((line, at) => write(pen, line, LEFT, top + 158 + 40 * at, style));
  illustration(pen, told, RIGHT - 120, top + height / 2, labels);
  return top + height;
}

function parts(pen, recap, labels) {
  let top = heading(pen, recap);
  if (recap.table.length) top = table(pen, top, recap, labels) + GAP;
  if (recap.winners.length > 1 || !recap.champions) top = winners(pen, top, recap, labels) + GAP;
  for (const told of recap.moments) top = moment(pen, top, told, labels) + GAP;
  write(pen, labels.signature, MIDDLE, top + 22, { size: 26, family: SERIF, align: "center", colour: COLOURS.quiet });
  return top + 84;
}

/** A canvas 1080 pixels wide, and as tall as the night needs. */
export function drawRecap(recap, labels) {
  const canvas = Object.assign(document.createElement("canvas"), { width: WIDTH, height: 1 });
  const pen = canvas.getContext("2d");
  canvas.height = Math.ceil(parts(pen, recap, labels)); // the first time only measures
  felt(pen, canvas.height);
  parts(pen, recap, labels);
  return canvas;
}
