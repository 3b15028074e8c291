// The reveal: the dice, the count building up, and the verdict. Any die can be tapped and put right.
import { h } from "./dom.js";
import { faceButtons } from "./inputs.js";
import { order, table } from "./link.js";
import { closeUp, picture } from "./picture.js";
import { bid, die, icon } from "./pieces.js";
import { closeAfter, openSheet } from "./sheet.js";
import { who } from "./table.js";
import { faceWord, percent, t } from "./words.js";

const BEAT_MS = 170;
const COUNT_UP_MS = 1500;

export function dieAnswers(reading, done = (request) => request, chosen = undefined) {
  const correct = (face) => done(order("correct-die", { id: reading.id, face }));
  return [
    faceButtons(correct, { chosen }),
    h("button", { "data-key": "strike", onclick: () => correct(null) }, t("page-not-a-die")),
  ];
}

function dieSheet(reveal, reading) {
  openSheet(t("page-which-face"), [
    closeUp(reveal, reading, table.state.revision),
    dieAnswers(reading, closeAfter, reading.face),
  ], { momentary: true });
}

function addSheet(reveal, spot) {
  const place = spot ? { x: spot.x, y: spot.y } : {};
  openSheet(t("page-add-die"), [
    spot && closeUp(reveal, spot, table.state.revision),
    h("p", { class: "quiet" }, t("page-add-die-hint")),
    faceButtons((face) => closeAfter(order("add-die", { face, ...place }))),
  ], { momentary: true });
}

/** By owner, in the order that the cups are counted, where every owner is known. */
function hands(reveal, game) {
  const names = [...reveal.tally.map(([name]) => name), ...game.players.map(({ name }) => name)];
  const byFace = (a, b) => Boolean(b.counts) - Boolean(a.counts) || (a.counts === "wild") - (b.counts === "wild") || a.face - b.face;
  const dice = [...reveal.dice].sort(byFace);
  if (!dice.some(({ owner }) => owner)) return [[null, dice]];
  const owners = [...new Set([...names, ...dice.map(({ owner }) => owner)])];
  return owners.map((name) => [name, dice.filter(({ owner }) => owner === name)]).filter(([, own]) => own.length);
}

function tray(reveal, game, groups, counted) {
  const totals = new Map(reveal.tally);
  const button = (reading) =>
    h("button", {
      class: `seen ${reading.counts ?? "idle"}`,
      "--turn": counted.indexOf(reading),
      "data-key": `die-${reading.id}`,
      "aria-label": t(`page-die-${reading.counts ?? "idle"}`, { face: faceWord(reading.face) }),
      onclick: () => dieSheet(reveal, reading),
    }, die(reading.face));
  return h("div", { class: "tray" },
    groups.map(([name, dice]) =>
      h("div", { class: groups.length > 1 ? "cupful" : "cupful all", role: "group", "aria-label": name },
        name && h("p", { class: "row small" }, who(game, name), totals.has(name) && h("b", {}, `→ ${totals.get(name)}`)),
        h("div", { class: "dice" }, dice.map(button)))),
    h("p", { class: "row legend small quiet" },
      h("span", { class: "grow" }, t("page-tap-die"), counted.some(({ counts }) => counts === "wild") && [" ", h("span", {}, t("page-wild-legend"))]),
      h("button", { class: "link", "data-key": "add", onclick: () => addSheet(reveal) }, icon("plus"), t("page-add-die"))));
}

function countUp(number, total, beat) {
  let shown = 0;
  number.textContent = shown;
  const timer = setInterval(() => {
    number.textContent = ++shown;
    if (shown >= total) clearInterval(timer);
  }, beat);
}

function score(reveal, counted, beat) {
  const { verdict, bid: [quantity, face] } = reveal;
  const upTo = verdict?.unseen && verdict.count < quantity;
  const total = verdict ? verdict.count + (upTo ? verdict.unseen : 0) : counted.length;
  const number = h("span", {}, total);
  if (beat && total) countUp(number, total, beat);
  const label = !verdict ? "page-so-far" : upTo ? "page-at-most" : verdict.unseen ? "page-at-least" : "page-on-table";
  return h("div", { class: "score" },
    h("p", {}, h("span", { class: "eyebrow" }, t("page-the-bid")), bid(reveal.bid)),
    (verdict || reveal.dice.length > 0) && h("p", { class: "found" }, h("span", { class: "eyebrow" }, t(label)),
      h("span", { class: "bid" }, number, h("span", { class: "times", "aria-hidden": "true" }, "×"), die(face))));
}

/** `fresh` is a verdict that has just fallen: only that is counted up, never a correction or a reload. */
export function revealCard(reveal, game, fresh) {
  const { verdict } = reveal;
  const groups = hands(reveal, game);
  const counted = groups.flatMap(([, dice]) => dice).filter(({ counts }) => counts);
  const moving = fresh && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const beat = moving ? Math.min(BEAT_MS, COUNT_UP_MS / (verdict.count + verdict.unseen || 1)) : 0;
  const drawing = picture(reveal, counted, table.state.revision, (reading, spot) =>
    reading ? dieSheet(reveal, reading) : addSheet(reveal, spot));
  const classes = ["reveal", moving && "fresh", !drawing && "bare"].filter(Boolean).join(" ");
  return h("section", { class: classes, "--beat": `${beat}ms`, "--count": verdict?.count ?? 0 },
    drawing && h("div", { class: "frame felt" }, drawing),
    h("div", { class: drawing ? "ruling" : "ruling felt" },
      score(reveal, counted, beat),
      h("div", { class: "words" },
        h("p", { class: "called" }, reveal.said),
        verdict ? h("div", { class: "outcome" },
          h("h2", {}, h("span", { class: "unseen" }, `${verdict.counted} `), verdict.outcome, " ",
            h("span", { class: ["lose", "", "gain"][verdict.change + 1] }, verdict.result)),
          verdict.sequel.length > 0 && h("p", { class: "sequel" }, verdict.sequel.join(" ")))
        : h("h2", {}, t("page-cups-up")))),
    reveal.dice.length > 0 && tray(reveal, game, groups, counted));
}

export function oddsCard(odds, game) {
  const row = ({ bidder, bid: said, chance, knew_hand: knew }) =>
    h("li", {}, who(game, bidder), bid(said),
      h("span", { class: "meter", "--share": chance, "aria-hidden": "true" }),
      h("span", { class: "chance" }, percent(chance), !knew && odds.some((other) => other.knew_hand) && "*"));
  const known = odds.filter((said) => said.knew_hand).length;
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t("page-odds")),
    h("ol", { class: "trail odds" }, odds.map(row)),
    h("p", { class: "small quiet" }, t(known === odds.length ? "page-odds-own" : known ? "page-odds-mixed" : "page-odds-public")));
}
