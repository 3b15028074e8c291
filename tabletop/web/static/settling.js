// The ways to settle an open call: answer the camera's question, send a photo, or give the count.
import { correctCallSheet } from "./bidding.js";
import { h, redraw } from "./dom.js";
import { form, stepper } from "./inputs.js";
import { order, post, table, tell } from "./link.js";
import { closeUp } from "./picture.js";
import { icon } from "./pieces.js";
import { dieAnswers } from "./reveal.js";
import { book, faceWord, t } from "./words.js";

// It outlives redraws, since a phone may take the page to sleep while its camera is open.
const chooser = h("input", { id: "photo", type: "file", accept: "image/*", capture: "environment", hidden: true, onchange: upload });
const photoLabel = h("span", {});
const photoButton = h("button", { "data-key": "photo", onclick: choose }, icon("camera"), photoLabel);
let photoOf = null;
let draft = {};
document.body.append(chooser);

function choose() {
  photoOf = table.state.revision;
  chooser.click();
}

function reading(busy) {
  photoButton.disabled = busy;
  redraw(photoLabel, t(busy ? "page-reading-photo" : "page-use-photo"));
}

async function upload() {
  const [file] = chooser.files;
  if (!file) return;
  if (file.size > book.most_photo_mb * 1e6) tell(t("page-too-large", { limit: `${book.most_photo_mb} MB` }));
  else {
    reading(true);
    await post(`/api/photo?revision=${photoOf}`, file);
    reading(false);
  }
  chooser.value = "";
}

function question({ question, dice, offers_ok: offersOk, ...reveal }, revision) {
  const asked = dice.find(({ id }) => id === question.die);
  return h("div", { class: "question stack" },
    h("div", { class: "row" }, asked && closeUp(reveal, asked, revision), h("h2", { class: "grow" }, question.text)),
    asked && dieAnswers(asked),
    offersOk && h("button", { class: "primary", "data-key": "ok", onclick: () => order("trust-camera") }, t("page-ok")));
}

export function settlingControls(game, reveal, revision) {
  const [quantity, face] = reveal.bid;
  if (draft.revision !== revision) draft = { revision, count: quantity };
  reading(photoButton.disabled);
  const what = t(game.wild && face !== 1 ? "page-how-many-wild" : "page-how-many", { faces: faceWord(face, 2) });
  return h("section", { class: "card stack" },
    reveal.question ? question(reveal, revision) : h("h2", { class: "turn" }, t("page-watching")),
    h("div", { class: "stack acts" },
      h("p", { class: "small quiet" }, what),
      form(draft, ({ count }, set) =>
        h("div", { class: "row" },
          stepper(what, count, 0, game.in_play, (count) => set({ count })),
          h("button", { class: "primary grow", "data-key": "count", onclick: () => order("count", { count }) }, t("page-give-count")))),
      photoButton,
      h("button", { class: "link", "data-key": "correct", onclick: () => correctCallSheet(game, game.call.kind, game.call.caller) },
        t("page-wrong-call"))));
}
