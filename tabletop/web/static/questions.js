// A question and its answers. One that could settle a call or end the game is first chosen and then confirmed.
import { addDieSheet } from "./corrections.js";
import { h } from "./dom.js";
import { faceButtons, form } from "./inputs.js";
import { order, table } from "./link.js";
import { closeUp } from "./picture.js";
import { die, icon, narrowName, token } from "./pieces.js";
import { playing, seatOf } from "./seats.js";
import { closeAfter, openSheet } from "./sheet.js";
import { t } from "./words.js";

const mayEndGame = (game) => playing(game).length === 2 && playing(game).some(({ dice, spares }) => dice + spares === 1);

/** `send(command, details)` gets the answer. `reading` is the die whose face is wanted, if any. */
function answers(question, { game, reading, confirmed, send }) {
  const give = (answer) => (answer.id ? send("answer", { id: answer.id }) : send("correct-die", { id: reading.id, face: answer.face }));
  const [players, faces] = [question.answers.filter(({ name }) => name), question.answers.filter(({ face }) => face)];
  const others = question.answers.filter(({ name, face }) => !name && !face);
  let folded = { open: false };
  return form({ chosen: null }, ({ chosen }, set) => {
    const pick = (answer) => (confirmed ? set({ chosen: answer }) : give(answer));
    const button = (answer, ...looks) =>
      h("button", {
        "data-key": answer.label, "aria-label": answer.label, "aria-pressed": confirmed && String(answer === chosen), onclick: () => pick(answer),
      }, looks.length ? looks : answer.label);
    const rest = others.map((answer) => button(answer));
    const folds = players.length > 0 && rest.length > 1;
    folded = folds && h("details", { open: folded.open }, h("summary", {}, t("page-something-else")), h("div", { class: "answers" }, rest));
    return [
      reading && faceButtons((face) => pick({ face }), { chosen: chosen?.face ?? null }),
      players.length > 0 && h("div", { class: "people" }, players.map((answer) => button(answer, token(seatOf(game, answer.name)), narrowName(answer.name, "grow")))),
      faces.length > 0 && [h("p", { class: "small quiet" }, t("page-leave-one-out")), h("div", { class: "faces" }, faces.map((answer) => button(answer, die(answer.face))))],
      folded,
      (confirmed || !folds) && h("div", { class: "answers" }, !folds && rest,
        confirmed && h("button", { class: "primary", "data-key": "answer", disabled: !chosen, onclick: () => give(chosen) }, t("page-confirm"))),
    ];
  });
}

/** With no call open the round is over already, so one tap says how it ended. */
export function questionBox(question, { game, reveal, revision }) {
  const reading = reveal?.dice.find(({ id }) => id === question.die);
  const confirmed = Boolean(game.call) || mayEndGame(game);
  return h("div", { class: "question stack" },
    h("div", { class: "row" }, reading && closeUp(reveal, reading, revision), h("h2", { class: "grow" }, question.text)),
    question.answers.length > 0 && h("div", { class: "acts" }, answers(question, { game, reading, confirmed, send: order })),
    question.wants_die && h("button", { class: "acts", onclick: () => addDieSheet(reveal, { owner: question.owner }) }, icon("plus"), t("page-add-die")));
}

/** Ending a round that nobody called, when the camera has not seen it end. */
export function endingSheet() {
  const { game, ending } = table.state;
  const send = (what, details) => closeAfter(order(what, details));
  openSheet(ending.text, [h("p", { class: "small quiet" }, t("page-ending-hint")), answers(ending, { game, confirmed: false, send })], { momentary: true });
}
