// Practice against computer players, and with ?learn the guided game. The box keeps the game; this page sets its pace.
import { h, redraw } from "./dom.js";
import { form, select, stepper } from "./inputs.js";
import { giveUpAfter } from "./patience.js";
import { called, coachCard, controlsCard, lastWords, tableCard, verdictCard } from "./practice-table.js";
import { reviewCards } from "./review.js";
import { guardTaps } from "./taps.js";
import { PATIENCE_MS, book, loadWords, t } from "./words.js";

const THINKING_MS = 1600;
const RETRY_MS = 3000;
const [screen, refusal, tools, said] = ["screen", "refusal", "tools", "said"].map((id) => document.getElementById(id));

let state = null;
let choosing = false;
let sending = false;
let timer = null;
const setup = { level: "beginner", opponents: 2, dice: null, preset: "" };

async function request(message) {
  const post = message && { method: "POST", headers: { "content-type": "application/json" }, body: JSON.stringify(message) };
  try {
    return await (await fetch("/api/practice", { ...post, signal: giveUpAfter(PATIENCE_MS) })).json();
  } catch {
    return { refused: "unanswered", message: t("practice-unanswered") };
  }
}

async function send(message) {
  if (sending) return;
  sending = true;
  clearTimeout(timer);
  const answer = await request(message);
  sending = false;
  if (!answer.refused) {
    refusal.textContent = "";
    state = answer;
    if (message) choosing = false;
    return draw();
  }
  if (answer.refused === "stale" || answer.refused === "practice-gone") await send();
  else if (answer.refused === "unanswered") timer = setTimeout(send, RETRY_MS);
  else pace();
  if (answer.refused !== "stale") refusal.textContent = answer.message;
}

const order = (what, details) => send({ do: what, revision: state.game.revision, ...details });
const learn = () => send({ do: "learn" });

function choose(on) {
  choosing = on;
  refusal.textContent = "";
  draw();
}

function pace() {
  clearTimeout(timer);
  if (!choosing && state?.game?.computer_to_move) timer = setTimeout(() => order("go-on"), THINKING_MS);
}

const button = (key, onclick, style = "") => h("button", { class: style, "data-key": key, onclick }, t(key));
const setting = (label, control) => h("div", { class: "setting" }, h("span", { class: "grow" }, label), control);

function choices() {
  setup.dice ??= state.start_dice;
  const presets = [["", t("practice-tables-rules")], ...Object.keys(book.presets).map((name) => [name, t(`page-preset-${name}`)])];
  const fields = form(setup, ({ level, opponents, dice, preset }, set) =>
    h("div", {},
      select(t("practice-level"), book.levels.map((each) => [each, t(`level-${each}`)]), level, (level) => set({ level })),
      setting(t("practice-opponents"), stepper(t("practice-opponents"), opponents, 1, state.most_opponents, (opponents) => set({ opponents }))),
      setting(t("practice-dice"), stepper(t("practice-dice"), dice, 1, book.full_hand, (dice) => set({ dice }))),
      select(t("page-rules"), presets, preset, (preset) => set({ preset }))));
  return h("div", { class: "practice-choices" },
    h("section", { class: "card stack" }, h("h1", {}, t("lesson-title")), h("p", { class: "quiet" }, t("lesson-hint")), button("lesson-start", learn)),
    h("section", { class: "card stack" }, h("h1", {}, t("practice-title")), h("p", { class: "quiet" }, t("practice-hint")), fields,
      button("practice-start", () => send({ do: "start", ...setup, preset: setup.preset || null }), "primary big")));
}

function playing(game) {
  const next = game.over ? button(game.lesson ? "lesson-done" : "practice-again", () => choose(true), "primary big") : button("practice-next", () => order("go-on"), "primary big");
  return [
    h("div", { class: "practice-game" },
      tableCard(game),
      h("div", { class: "stack" },
        game.verdict ? verdictCard(game, game.lesson && coachCard(game.lesson), next) : [game.lesson && coachCard(game.lesson), controlsCard(game, order)])),
    game.review && reviewCards(game.review, (name) => called(game, name)),
  ];
}

function draw() {
  const game = choosing ? null : state.game;
  Object.assign(book.words, game?.words);
  book.bids = game?.bids ?? book.bids;
  document.title = `${t(game?.lesson ? "lesson-title" : "practice-title")} · Tabletop`;
  screen.dataset.scope = game?.revision ?? "choosing";
  redraw(screen, game ? playing(game) : choices());
  redraw(tools, game ? button("practice-leave", () => choose(true)) : state.game && !state.game.over && button("practice-back", () => choose(false)));
  said.textContent = game ? lastWords(game) : "";
  pace();
}

async function start() {
  await loadWords();
  guardTaps();
  if (!new URLSearchParams(location.search).has("learn")) return send();
  history.replaceState(null, "", location.pathname); // so that reloading the page does not start the lesson again
  return learn();
}

start();
