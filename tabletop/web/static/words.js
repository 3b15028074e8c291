// The catalogue, in the table's language.

/** {language, words, switches, presets, most_photo_mb}, once loaded. */
export const book = { words: {} };

export async function loadWords() {
  const response = await fetch("/api/words");
  if (!response.ok) throw new Error(`words: ${response.status}`);
  Object.assign(book, await response.json());
  document.documentElement.lang = book.language;
}

/** Fills in {name} and {count:die|dice}. Sentences that need more come ready from the server. */
export function t(key, details = {}) {
  return book.words[key].replace(/\{(\w+)(?::([^|}]*)\|([^}]*))?\}/g, (_, name, one, many) =>
    one === undefined ? details[name] : details[name] === 1 ? one : many,
  );
}

const listed = (key, index) => book.words[key].split("|")[index] ?? index;

export const faceWord = (face, quantity = 1) => listed(quantity === 1 ? "word-face" : "word-faces", face);

/** [4, 5] is "four fives". */
export const bidWords = ([quantity, face]) => `${listed("word-numbers", quantity)} ${faceWord(face, quantity)}`;

/** Only a certainty is shown as 0% or 100%. */
export function percent(chance) {
  const format = (share) => share.toLocaleString(book.language, { style: "percent" });
  if (chance > 0 && chance < 0.01) return `<${format(0.01)}`;
  return chance < 1 && chance > 0.99 ? `>${format(0.99)}` : format(chance);
}
