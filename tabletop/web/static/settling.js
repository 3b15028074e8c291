// The ways to settle an open call: answer a question, send photos, give the count, or judge a doubted pass by eye.
// A count can end the round, so it is first chosen and then sent.
import { directionButton } from "./bidding.js";
import { wholeCallSheet } from "./calling.js";
import { h, redraw, region } from "./dom.js";
import { numberField } from "./inputs.js";
import { order, table } from "./link.js";
import { takePhoto } from "./photos.js";
import { icon } from "./pieces.js";
import { questionBox } from "./questions.js";
import { faceWord, t } from "./words.js";

function photoButtons({ reveal: { wanted, dice, passer }, question, game }) {
  const next = game.players.find(({ name, computer }) => !computer && name === (question?.owner ?? wanted[0] ?? passer));
  const begun = next && dice.some(({ owner }) => owner === next.name);
  const button = (key, words, player) => h("button", { class: "photo", "data-key": key, onclick: () => takePhoto(player) }, icon("camera"), h("span", {}, words));
  return [
    next && button(`photo ${next.seat}`, t(begun ? "page-retake" : "page-photo-of", { name: next.name }), next),
    !passer && button("photo", t("page-use-photo")),
  ];
}

const waiting = ({ wanted, dice }) =>
  dice.length && wanted.length ? h("p", { class: "waiting" }, t("page-still-wanted", { names: wanted })) : h("h2", { class: "turn" }, t("page-watching"));

/** The count starts empty, and is kept while dice come into view and questions change. */
function countField() {
  let count = null;
  const send = () => give.disabled || order("count", { count });
  const give = h("button", { class: "primary grow", "data-key": "count", onclick: send }, t("page-give-count"));
  const field = numberField(t("page-count"), (typed) => {
    count = typed;
    show(table.state);
  }, send);
  const what = h("p", { class: "small quiet" });

  function show({ game, reveal }) {
    const [quantity, face] = reveal.bid;
    const computers = reveal.dice.filter((reading) => reading.computers).length;
    redraw(what, t(game.matching.length > 1 ? "page-how-many-wild" : "page-how-many", { faces: faceWord(face, 2) }),
      computers > 0 && ` ${t("page-count-real-cups", { count: reveal.computers_total })}`);
    field.show({ value: count, least: 0, most: game.in_play - computers, start: quantity - reveal.computers_total });
    give.disabled = count === null;
  }
  return { parts: [what, h("div", { class: "row" }, field.element, give)], show };
}

export function settlingCard({ reveal: { passer } }) {
  const counting = !passer && countField();
  const [asking, byEye, photos] = [h("div", {}), h("div", { class: "by-eye" }), h("div", { class: "stack" })];
  const [links, held] = [h("div", { class: "row links" }), h("p", { class: "small quiet" })];
  const wrong = () => wholeCallSheet(table.state.game.call.kind, table.state.game.call.caller);
  const element = h("section", { class: "card stack" }, asking, h("div", { class: "stack acts" }, counting ? counting.parts : byEye, photos, links), held);

  function show(state) {
    const { game, reveal, revision, question, pass_question: aboutPass } = state;
    const asked = reveal.dice.some(({ id }) => id === question?.die);
    asking.dataset.scope = JSON.stringify([revision, question]);
    region(asking, [asking.dataset.scope, asked, !question && [reveal.wanted, reveal.dice.length]], () => (question ? questionBox(question, state) : waiting(reveal)));
    if (counting) counting.show(state);
    else region(byEye, aboutPass, () => aboutPass && questionBox(aboutPass, state));
    region(photos, [reveal.wanted, reveal.dice.length, question, game.players], () => photoButtons(state));
    region(links, [game.may_turn, game.direction], () => [h("button", { class: "link", "data-key": "correct", onclick: wrong }, t("page-wrong-call")), directionButton(state)]);
    held.hidden = !state.held || question?.key === "give-the-count";
    redraw(held, t("page-held"));
  }
  return { element, show };
}
