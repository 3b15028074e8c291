// What the recap's picture is drawn with: text that fits its room, cards, dice and a crown.

export const COLOURS = { ink: "#f8f1df", quiet: "#b4c8bb", gold: "#f3c65c", dark: "#2a1c05", card: "#06170fb8", line: "#ffffff24" };
export const SERIF = '"Iowan Old Style", "Palatino Linotype", Palatino, Georgia, "Noto Serif", "DejaVu Serif", serif';
export const SANS = 'system-ui, "Segoe UI", Roboto, "Liberation Sans", sans-serif';

const [LOW, HIGH] = [-0.23, 0.23];
const TWO = [[HIGH, LOW], [LOW, HIGH]];
const FOUR = [...TWO, [LOW, LOW], [HIGH, HIGH]];
const PIPS = [[], [[0, 0]], TWO, [...TWO, [0, 0]], FOUR, [...FOUR, [0, 0]], [...FOUR, [LOW, 0], [HIGH, 0]]];
const CROWN = "M4 18 3 7l5.5 4.5L12 5l3.5 6.5L21 7l-1 11zM4 19.2h16v1.6H4z";

const setFont = (pen, { size, weight = 400, family = SANS }) => (pen.font = `${weight} ${size}px ${family}`);

export function widthOf(pen, text, style) {
  setFont(pen, style);
  return pen.measureText(text).width;
}

/** One line, with its middle at `y`. It is set smaller, and then narrower, where it would outgrow `style.room`. */
export function write(pen, text, x, y, style) {
  const { size, room = 10000, colour = COLOURS.ink, align = "left" } = style;
  const fitted = size * Math.max(0.55, Math.min(1, room / widthOf(pen, text, style)));
  setFont(pen, { ...style, size: fitted });
  Object.assign(pen, { fillStyle: colour, textAlign: align, textBaseline: "alphabetic" });
  pen.fillText(text, x, y + 0.35 * fitted, room);
}

/** The lines that a paragraph breaks into. */
export function wrap(pen, text, style) {
  const lines = [];
  for (const word of text.split(" ")) {
    const longer = `${lines[lines.length - 1]} ${word}`;
    if (lines.length && widthOf(pen, longer, style) <= style.room) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

export function card(pen, x, y, width, height, radius, fill, outline) {
  pen.beginPath();
  pen.moveTo(x + radius, y);
  pen.arcTo(x + width, y, x + width, y + height, radius);
  pen.arcTo(x + width, y + height, x, y + height, radius);
  pen.arcTo(x, y + height, x, y, radius);
  pen.arcTo(x, y, x + width, y, radius);
  Object.assign(pen, { fillStyle: fill, strokeStyle: outline ?? "transparent", lineWidth: 2 });
  pen.fill();
  pen.stroke();
}

export function disc(pen, x, y, radius, fill) {
  pen.beginPath();
  pen.arc(x, y, radius, 0, 2 * Math.PI);
  pen.fillStyle = fill;
  pen.fill();
}

/** With its middle at x and y. Face 0 is a die still under its cup. */
export function die(pen, face, x, y, size, turn = 0) {
  pen.save();
  pen.translate(x, y);
  pen.rotate(turn);
  const side = (drop, fill) => card(pen, -size / 2, size * (drop - 0.5), size, size, 0.21 * size, fill);
  side(0.14, "#00000040");
  side(0.07, "#b3a17a");
  side(0, "#fbf4e2");
  if (!face) write(pen, "?", 0, 0, { size: 0.7 * size, weight: 700, colour: "#b3a17a", align: "center" });
  for (const [across, down] of PIPS[face]) {
    disc(pen, across * size, down * size, size * (face === 1 ? 0.16 : 0.093), face === 1 ? "#c22f27" : "#221a14");
  }
  pen.restore();
}

export function crown(pen, x, y, size) {
  pen.save();
  pen.translate(x - size / 2, y - size / 2);
  pen.scale(size / 24, size / 24);
  pen.fillStyle = COLOURS.gold;
  pen.fill(new Path2D(CROWN));
  pen.restore();
}
