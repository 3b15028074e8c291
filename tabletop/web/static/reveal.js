// The reveal: the picture, the count building up, and the verdict.
import { addDieSheet, dieSheet } from "./corrections.js";
import { h } from "./dom.js";
import { countedDice } from "./hands.js";
import { onlyWatches, table } from "./link.js";
import { picture } from "./picture.js";
import { bid, die } from "./pieces.js";
import { who } from "./seats.js";
import { percent, t } from "./words.js";

const BEAT_MS = 170;
const COUNT_UP_MS = 1500;

function countUp(number, total, beat) {
  let shown = 0;
  number.textContent = shown;
  const timer = setInterval(() => {
    number.textContent = ++shown;
    if (shown >= total) clearInterval(timer);
  }, beat);
}

function score(reveal, beat) {
  const { verdict, bid: [, face] } = reveal;
  const total = verdict ? verdict.shown : reveal.total;
  const number = h("span", {}, total);
  if (beat && total) countUp(number, total, beat);
  return h("div", { class: "score" },
    h("p", {}, h("span", { class: "eyebrow" }, t("page-the-bid")), bid(reveal.bid)),
    (verdict || reveal.dice.length > 0) && h("p", { class: "found" }, h("span", { class: "eyebrow" }, t(`page-${verdict?.bound ?? "so-far"}`)),
      h("span", { class: "bid" }, number, h("span", { class: "times", "aria-hidden": "true" }, "×"), die(face))));
}

/** `fresh` is a verdict that has just fallen: only that is counted up, never a correction or a reload. */
export function revealCard(reveal, game, fresh) {
  const { verdict } = reveal;
  const counted = countedDice(reveal, game);
  const moving = fresh && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const beat = moving ? Math.min(BEAT_MS, COUNT_UP_MS / (verdict.shown || 1)) : 0;
  const tapped = (reading, spot) => onlyWatches() || (reading ? dieSheet(reveal, reading) : addDieSheet(reveal, { spot }));
  const drawing = picture(reveal, counted, table.state.revision, tapped);
  const classes = ["reveal", moving && "fresh", !drawing && "bare"].filter(Boolean).join(" ");
  document.getElementById("stage").style.setProperty("--beat", `${beat}ms`);
  return h("section", { class: classes, "--count": verdict?.shown ?? 0 },
    h("div", { class: drawing ? "ruling" : "ruling felt" },
      score(reveal, beat),
      h("div", { class: "words" },
        h("p", { class: "called" }, reveal.said),
        verdict ? h("div", { class: "outcome" },
          h("h2", {}, h("span", { class: "unseen" }, `${verdict.counted} `), verdict.outcome, " ",
            h("span", { class: ["lose", "", "gain"][verdict.change + 1] }, verdict.result)),
          verdict.sequel.length > 0 && h("p", { class: "sequel" }, verdict.sequel.join(" ")))
        : h("h2", {}, t("page-cups-up")))),
    drawing);
}

export function oddsCard(odds, game) {
  const row = ({ bidder, bid: said, chance, knew_hand: knew }) =>
    h("li", {}, who(game, bidder), bid(said),
      h("span", { class: "chance" }, percent(chance), !knew && odds.some((other) => other.knew_hand) && "*",
        h("span", { class: "meter", "--share": chance, "aria-hidden": "true" })));
  const known = odds.filter((said) => said.knew_hand).length;
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t("page-odds")),
    h("ol", { class: "trail odds" }, odds.map(row)),
    h("p", { class: "small quiet" }, t(known === odds.length ? "page-odds-own" : known ? "page-odds-mixed" : "page-odds-public")));
}
