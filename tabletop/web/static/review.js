// Each player's best and worst call.
import { h } from "./dom.js";
import { die } from "./pieces.js";
import { faceWord, percent, t } from "./words.js";

/** Dice in a row, with a line under those that count. */
export const handOf = (faces, matching = []) =>
  h("span", { class: "hand-of", role: "img", "aria-label": faces.map((face) => faceWord(face)).join(", ") },
    faces.map((face) => h("span", { class: matching.includes(face) && "counts" }, die(face))));

const reviewedCall = (title, call) =>
  h("div", { class: "reviewed" },
    h("h3", { class: "eyebrow" }, title),
    h("p", {}, h("strong", {}, call.said), " ",
      h("span", { class: call.right ? "was-right" : "was-wrong" }, t(call.right ? "review-right" : "review-wrong"))),
    call.hand && handOf(call.hand, call.matching),
    h("p", {}, t(call.hand ? "review-odds" : "review-public-odds", { chance: percent(call.chance), in_play: call.in_play })),
    h("span", { class: "odds-bar", "--share": call.chance }),
    h("p", { class: "small quiet" }, call.expert));

export const reviewCards = (players, called = (name) => name) =>
  h("section", { class: "review" },
    h("h2", {}, t("review-title")),
    h("p", { class: "small quiet" }, t("review-hint")),
    h("div", { class: "review-cards" },
      players.map(({ name, best, worst }) =>
        h("article", { class: "card stack" },
          h("h2", {}, h("bdi", {}, called(name))),
          best ? reviewedCall(t(worst ? "review-best" : "review-only"), best) : h("p", { class: "quiet" }, t("review-no-calls")),
          worst && reviewedCall(t("review-worst"), worst)))));
