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

function score({ verdict, bid: said, passer, dice, total }, beat) {
  if (!said) return passer && h("p", { class: "score" }, h("span", { class: "paso" }, t("page-paso")));
  const shown = verdict ? verdict.count.shown : total;
  const number = h("span", {}, shown);
  if (beat && shown) countUp(number, shown, beat);
  return h("div", { class: "score" },
    h("p", {}, h("span", { class: "eyebrow" }, t("page-the-bid")), bid(said)),
    (verdict || dice.length > 0) && h("p", { class: "found" }, h("span", { class: "eyebrow" }, t(`page-${verdict?.count.bound ?? "so-far"}`)),
      h("span", { class: "bid" }, number, h("span", { class: "times", "aria-hidden": "true" }, "×"), die(said[1]))));
}

const outcome = ({ count, outcome, result, change, sequel }) =>
  h("div", { class: "outcome" },
    h("h2", {}, count && h("span", { class: "unseen" }, `${count.words} `), outcome && `${outcome} `, h("span", { class: ["lose", "", "gain"][change + 1] }, result)),
    count?.in_doubt && h("p", { class: "called" }, count.in_doubt),
    sequel.length > 0 && h("p", { class: "sequel" }, sequel.join(" ")));

/** `fresh` is a verdict that has just fallen: only that is counted up, never a correction or a reload. */
export function revealCard(reveal, game, fresh) {
  const { verdict, passer } = reveal;
  const shown = verdict?.count?.shown ?? 0;
  const moving = fresh && !matchMedia("(prefers-reduced-motion: reduce)").matches;
  const beat = moving ? Math.min(BEAT_MS, COUNT_UP_MS / (shown || 1)) : 0;
  const tapped = (reading, spot) => !onlyWatches() && reveal.correctable && (reading ? dieSheet(reveal, reading) : addDieSheet(reveal, { spot }));
  const drawing = picture(reveal, countedDice(reveal, game), table.state.revision, tapped);
  const classes = ["reveal", moving && "fresh", !drawing && "bare"].filter(Boolean).join(" ");
  document.getElementById("stage").style.setProperty("--beat", `${beat}ms`);
  return h("section", { class: classes, "--count": shown },
    h("div", { class: drawing ? "ruling" : "ruling felt" },
      score(reveal, beat),
      h("div", { class: "words" },
        h("p", { class: "called" }, reveal.said),
        verdict ? outcome(verdict) : h("h2", {}, passer ? t("page-one-cup-up", { name: passer }) : t("page-cups-up")))),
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
