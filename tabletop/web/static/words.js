// The catalogue, in the table's language.
import { giveUpAfter } from "./patience.js";

/** How long any request may take, unless it is known to be slow. */
export const PATIENCE_MS = 8000;

/** What /api/words gives, once loaded. */
export const book = { words: {} };

export async function loadWords() {
  const response = await fetch("/api/words", { signal: giveUpAfter(PATIENCE_MS) });
  if (!response.ok) throw new Error(`words: ${response.status}`);
  Object.assign(book, await response.json());
  document.documentElement.lang = book.language;
  document.documentElement.dataset.wording = book.wording;
}

/** Keeps a right-to-left name from reordering the sentence around it. */
export const isolated = (text) => (new RegExp(book.reordering, "u").test(text) ? `\u2068${String(text).replace(/[\u2066-\u2069]/g, "")}\u2069` : text);

/** Fills in {name} and {count:die|dice}, and a list with commas. Sentences that need more come ready from the server. */
export function t(key, details = {}) {
  return book.words[key].replace(/\{(\w+)(?::([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) =>
    one === undefined ? [details[name]].flat().map(isolated).join(", ") : details[name] === 1 ? one : many,
  );
}

const listed = (key, index) => book.words[key].split("|")[index] ?? index;

export const faceWord = (face, quantity = 1) => listed(quantity === 1 ? "word-face" : "word-faces", face);

/** [4, 5] is "four fives". */
export const bidWords = ([quantity, face]) => book.bids[face - 1][quantity] ?? `${quantity} ${faceWord(face, quantity)}`;

/** Only a certainty is shown as 0% or 100%. */
export function percent(chance) {
  const format = (share) => share.toLocaleString(book.language, { style: "percent" });
  if (chance > 0 && chance < 0.01) return `<${format(0.01)}`;
  return chance < 1 && chance > 0.99 ? `>${format(0.99)}` : format(chance);
}
