// The ways to settle an open call: answer a question, send photos, or give the count.
// An answer or a count can end the round, so each is first chosen and then sent.
import { wholeCallSheet } from "./calling.js";
import { addDieSheet } from "./corrections.js";
import { h, redraw, region } from "./dom.js";
import { faceButtons, form, numberField } from "./inputs.js";
import { order, table } from "./link.js";
import { takePhoto } from "./photos.js";
import { closeUp } from "./picture.js";
import { icon } from "./pieces.js";
import { faceWord, t } from "./words.js";

function question(reveal, asked, revision) {
  const { text, answers, owner, key } = reveal.question;
  const faceAnswer = (face) => ({ face, do: "correct-die", details: { id: asked.id, face } });
  const choosing = form({ chosen: null }, ({ chosen }, set) => [
    asked && faceButtons((face) => set({ chosen: faceAnswer(face) }), { chosen: chosen?.face ?? null }),
    h("div", { class: "answers" },
      answers.map((answer) =>
        h("button", { "data-key": answer.label, "aria-pressed": String(answer === chosen), onclick: () => set({ chosen: answer }) }, answer.label)),
      h("button", { class: "primary", "data-key": "answer", disabled: !chosen, onclick: () => order(chosen.do, chosen.details) }, t("page-confirm"))),
  ]);
  return h("div", { class: "question stack" },
    h("div", { class: "row" }, asked && closeUp(reveal, asked, revision), h("h2", { class: "grow" }, text)),
    (asked || answers.length > 0) && h("div", { class: "acts" }, choosing),
    key === "hand-short" && h("button", { class: "acts", onclick: () => addDieSheet(reveal, { owner }) }, icon("plus"), t("page-add-die")));
}

function photoButtons({ wanted, dice, question }, game) {
  const next = game.players.find(({ name }) => name === (wanted.includes(question?.owner) ? question.owner : wanted[0]));
  const begun = next && dice.some(({ owner }) => owner === next.name);
  const button = (key, words, player) => h("button", { class: "photo", "data-key": key, onclick: () => takePhoto(player) }, icon("camera"), h("span", {}, words));
  return [
    next && button(`photo ${next.seat}`, t(begun ? "page-retake" : "page-photo-of", { name: next.name }), next),
    button("photo", t("page-use-photo")),
  ];
}

const waiting = ({ wanted, dice }) =>
  dice.length && wanted.length ? h("p", { class: "waiting" }, t("page-still-wanted", { names: wanted })) : h("h2", { class: "turn" }, t("page-watching"));

/** The count starts empty, and is kept while dice come into view and questions change. */
export function settlingCard() {
  let count = null;
  const send = () => give.disabled || order("count", { count });
  const give = h("button", { class: "primary grow", "data-key": "count", onclick: send }, t("page-give-count"));
  const field = numberField(t("page-count"), (typed) => {
    count = typed;
    show(table.state);
  }, send);
  const [asking, what, photos, held] = [h("div", {}), h("p", { class: "small quiet" }), h("div", { class: "stack" }), h("p", { class: "small quiet" })];
  const wrong = () => wholeCallSheet(table.state.game.call.kind, table.state.game.call.caller);
  const element = h("section", { class: "card stack" },
    asking,
    h("div", { class: "stack acts" }, what, h("div", { class: "row" }, field.element, give), photos,
      h("button", { class: "link", "data-key": "correct", onclick: wrong }, t("page-wrong-call"))),
    held);

  function show({ game, reveal, revision, held: holding }) {
    const [quantity, face] = reveal.bid;
    const asked = reveal.dice.find(({ id }) => id === reveal.question?.die);
    asking.dataset.scope = JSON.stringify([revision, reveal.question]);
    region(asking, [asking.dataset.scope, Boolean(asked), !reveal.question && [reveal.wanted, reveal.dice.length]], () =>
      (reveal.question ? question(reveal, asked, revision) : waiting(reveal)));
    redraw(what, t(game.matching.length > 1 ? "page-how-many-wild" : "page-how-many", { faces: faceWord(face, 2) }));
    field.show({ value: count, least: 0, most: game.in_play, start: quantity });
    give.disabled = count === null;
    region(photos, [reveal.wanted, reveal.dice.length, reveal.question, game.players], () => photoButtons(reveal, game));
    held.hidden = !holding || reveal.question?.key === "give-the-count";
    redraw(held, t("page-held"));
  }
  return { element, show };
}
