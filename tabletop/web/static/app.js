// The live page: each part is redrawn when the facts that it shows have changed.
import { aidOf } from "./aid.js";
import { biddingCard, callsOnlyCard, uncalledCard } from "./bidding.js";
import { mayAllow } from "./calibrate.js";
import { h, redraw, region } from "./dom.js";
import { isFilming } from "./filming.js";
import { handsCard } from "./hands.js";
import { invitationToWatch, inviteButton } from "./invitations.js";
import { ask, connect, device, follow, hangUp, onlyWatches, order, table } from "./link.js";
import { menuSheet } from "./menu.js";
import { lightPanel, panelPicture } from "./panel.js";
import { icon } from "./pieces.js";
import { questionBox } from "./questions.js";
import { oddsCard, revealCard } from "./reveal.js";
import { diceInPlay } from "./seats.js";
import { settlingCard } from "./settling.js";
import { newGameSheet, resumeNewGame } from "./setup.js";
import { updateSheet } from "./sheet.js";
import { followStandings } from "./standings.js";
import { bidTrail, felt, lobby, ownHand, palificoBanner } from "./table.js";
import { tallyCard } from "./tally.js";
import { guardTaps } from "./taps.js";
import { fitScreen } from "./tv.js";
import { tellUndone, undoButtons } from "./undo.js";
import { announce, voiceNeedsTap } from "./voice.js";
import { winnerBanner, winnerCard } from "./winning.js";
import { t } from "./words.js";

const ROOM_FOR_PANEL = matchMedia("(min-width: 54em) and (min-height: 47em) and (min-aspect-ratio: 5 / 4)");
const NO_DICE = { dice: [], tally: [] };
const part = (id, facts, build) => region(document.getElementById(id), facts, build);
const hasDrawnPanel = ({ panel }) => Boolean(panel && !panel.real);
const showsPanel = (state) => hasDrawnPanel(state) && device.has("panel", ROOM_FOR_PANEL.matches) && !onlyWatches();
let callWasOpen = false;
let lastMoment = null;
let controls = {};

function tools(state) {
  const tool = (name, label, more) => h("button", { class: "plain square acts", "data-key": label, "aria-label": t(label), title: t(label), ...more }, icon(name));
  return [
    h("span", { class: "row", "data-scope": state.revision }, undoButtons(state.undo)),
    tool("again", "page-say-again", { disabled: !state.game, onclick: () => ask("say-again") }),
    hasDrawnPanel(state) && tool("keys", "page-panel", { "aria-pressed": String(showsPanel(state)), onclick: () => device.set("panel", !showsPanel(state)) }),
    tool("menu", "page-menu", { class: "plain square", onclick: menuSheet }),
  ];
}

function notices(state) {
  const notice = (text, ...actions) => h("div", { class: "notice" }, h("p", { class: "grow" }, text), h("div", { class: "row" }, actions));
  const action = (key, onclick) => h("button", { class: "acts", onclick }, t(key));
  const close = (key) => action(key, () => ask("close-live-view"));
  const actions = {
    "live-view-asked": () => [mayAllow(state) && action("page-allow", () => ask("allow-live-view")), close("page-refuse")],
    "live-view-open": () => close("page-close"),
    "page-power-asked": () => [table.host && action("page-power-off", () => ask("power-off")), action("page-refuse", () => ask("stay-on"))],
  };
  if (!table.online) return notice(t("page-offline"));
  return [
    voiceNeedsTap() && notice(t("page-voice-needs-tap"), h("button", {}, t("page-voice-start"))), // any tap will do
    state.from_another_day && notice(t("page-another-day"), action("page-resume", () => ask("resume")), action("page-new-game", newGameSheet)),
    state.news && notice(state.news, action("page-that-is-wrong", () => order("undo"))),
    state.notices.map((shown) => (isFilming(shown) ? h("p", { class: "filming" }, shown.text) : notice(shown.text, actions[shown.key]?.()))),
  ];
}

function drawStage(state) {
  const { game, game_id: id, reveal, uncalled, question, choices, simulated, revision } = state;
  const showsWin = onlyWatches() && game?.winner;
  const fresh = callWasOpen && Boolean(reveal?.verdict);
  const shown = [reveal, uncalled, game?.call && revision, onlyWatches()];
  part("banner", [game?.palifico && game.rules, showsWin && [game.leaders, state.placings]], () => (showsWin ? winnerBanner(state) : game?.palifico && palificoBanner(game)));
  part("table", [game, Boolean(reveal ?? uncalled), choices?.odds, simulated?.odds], () => (!game ? lobby() : !reveal && !uncalled && felt(game, aidOf(state))));
  part("reveal", shown, () => (reveal ? revealCard(reveal, game, fresh) : uncalled && tallyCard(uncalled)));
  part("hands", (reveal ?? uncalled) && [shown, game, question?.owner], () => (reveal ?? uncalled) && handsCard(reveal ?? NO_DICE, game, question?.owner));
  callWasOpen = Boolean(game?.call);
  const moment = `${id} ${game?.roll} ${callWasOpen} ${Boolean(uncalled)}`;
  if (moment !== lastMoment) for (const column of document.querySelectorAll("main, #stage, #side")) column.scrollTop = 0;
  lastMoment = moment;
}

/** With no call open, the camera may still have a question. A reveal that nobody called asks who lost. */
function drawQuestion(state) {
  const asked = state.game?.turn && !state.game.call && (state.question ?? (state.uncalled && state.ending));
  const scope = JSON.stringify([state.revision, asked]);
  document.getElementById("asking").dataset.scope = scope;
  part("asking", asked && scope, () => asked && h("section", { class: state.question ? "card" : "card acts" }, questionBox(asked, state)));
}

function cardFor({ game, uncalled, preferences, simulated }) {
  if (!game?.turn) return null;
  if (game.call) return settlingCard;
  if (uncalled) return uncalledCard;
  return preferences.calls_only && !simulated ? callsOnlyCard : biddingCard;
}

/** A card lasts as long as what it is for, and with it whatever has been chosen or typed in it. */
function drawControls(state) {
  const { game, simulated } = state;
  const make = cardFor(state);
  const purpose = JSON.stringify([state.game_id, game?.roll, game?.call && state.reveal.bid, game?.winner && [game, state.unnamed, onlyWatches()], state.wording]);
  if (controls.make !== make || controls.purpose !== purpose) {
    controls = { make, purpose, card: make?.(state) };
    redraw(document.getElementById("controls"), controls.card?.element ?? (game?.winner && !onlyWatches() && winnerCard(state)));
  }
  const facts = JSON.stringify([state.revision, game, state.reveal, state.question, state.ending, state.choices, state.thinking, state.held, simulated]);
  if (controls.facts !== facts) controls.card?.show(state);
  controls.facts = facts;
}

function drawSide(state) {
  const { game, reveal, simulated, panel, address } = state;
  const prompt = panel?.prompt.filter((line) => line !== state.question?.text) ?? [];
  const odds = reveal?.verdict?.odds;
  document.getElementById("prompt").classList.toggle("unseen", showsPanel(state)); // its display says the same
  part("prompt", prompt, () => prompt.length > 0 && h("section", { class: "card prompt" }, h("h2", { class: "eyebrow" }, t("page-panel-says")), prompt.map((line) => h("p", {}, line))));
  part("hand", [game, simulated, onlyWatches()], () => simulated && !onlyWatches() && game?.turn && ownHand(game, simulated.human));
  drawQuestion(state);
  drawControls(state);
  part("bids", [game?.bids, game?.players, odds], () => (odds?.length ? oddsCard(odds, game) : game?.bids.length > 0 && bidTrail(game)));
  part("invite", [address, table.watch_code, onlyWatches()], () =>
    address && h("section", { class: "card stack" }, onlyWatches() ? invitationToWatch(address) : inviteButton()));
  part("panel", showsPanel(state), () => showsPanel(state) && panelPicture());
  if (showsPanel(state)) lightPanel(document.getElementById("panel"), panel);
}

function draw() {
  const { state } = table;
  const { game } = state;
  document.body.classList.toggle("watching", onlyWatches());
  document.body.classList.toggle("offline", !table.online);
  document.body.dataset.moment = !game ? "lobby" : game.winner ? "won" : game.call ? "call" : state.reveal ? "verdict" : state.uncalled ? "uncalled" : "bidding";
  document.querySelector("main").dataset.scope = state.revision;
  if (table.may_play) import("./here.js");
  updateSheet(state);
  part("club", [onlyWatches(), state.preferences.club], () => h("bdi", {}, (onlyWatches() && state.preferences.club) || "Tabletop"));
  part("in-play", game?.turn && game.in_play, () => game?.turn && diceInPlay(game));
  part("tools", [state.revision, state.undo, hasDrawnPanel(state), showsPanel(state)], () => tools(state));
  part("notices", [table.online, state.news, state.notices, state.from_another_day, mayAllow(state), voiceNeedsTap()], () => notices(state));
  drawStage(state);
  drawSide(state);
  followStandings(state);
  tellUndone(state);
  announce(state);
  fitScreen();
  if (!onlyWatches()) resumeNewGame();
}

// A sleeping phone's line may be dead without knowing it, and a browser has only six lines to share among its tabs.
document.addEventListener("visibilitychange", () => (document.hidden ? device.has("voice") || hangUp() : connect()));
addEventListener("online", connect);
guardTaps();
follow(draw);
