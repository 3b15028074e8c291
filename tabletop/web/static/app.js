// The live page: each part is redrawn when the facts that it shows have changed.
import { biddingControls } from "./bidding.js";
import { mayAllow } from "./calibrate.js";
import { h, region } from "./dom.js";
import "./here.js";
import { ask, connect, device, follow, hangUp, order, table } from "./link.js";
import { invitation, menuSheet } from "./menu.js";
import { lightPanel, panelPicture } from "./panel.js";
import { icon } from "./pieces.js";
import { oddsCard, revealCard } from "./reveal.js";
import { settlingControls } from "./settling.js";
import { newGameSheet } from "./setup.js";
import { updateSheet } from "./sheet.js";
import { bidTrail, felt, lobby, ownHand, palificoBanner, winnerCard } from "./table.js";
import { announce, canSpeak, setVoice } from "./voice.js";
import { t } from "./words.js";

const part = (id, facts, build) => region(document.getElementById(id), facts, build);
let callWasOpen = false;

// The second click of a double click would take back a second step.
const undo = (event) => event.detail < 2 && order("undo");

function tools(state) {
  const tool = (name, label, more) => h("button", { class: "plain square", "data-key": label, "aria-label": t(label), title: t(label), ...more }, icon(name));
  const speaking = device.has("voice");
  return [
    h("button", { class: "plain acts", "data-key": "undo", disabled: !state.can_undo, onclick: undo }, icon("undo"), h("span", { class: "roomy" }, t("page-undo"))),
    canSpeak && tool(speaking ? "voice" : "silent", "page-device-voice", { "aria-pressed": String(speaking), onclick: () => setVoice(!speaking) }),
    h("a", { class: "button plain square", href: "/history", "aria-label": t("page-history"), title: t("page-history") }, icon("history")),
    tool("menu", "page-menu", { onclick: menuSheet }),
  ];
}

function notices(state, waiting) {
  const notice = (text, ...actions) => h("div", { class: "notice" }, h("p", { class: "grow" }, text), actions);
  const action = (key, onclick) => h("button", { onclick }, t(key));
  const close = (key) => action(key, () => ask("close-live-view"));
  const actions = {
    "live-view-asked": () => [mayAllow(state) && action("page-allow", () => ask("allow-live-view")), close("page-refuse")],
    "live-view-open": () => close("page-close"),
  };
  if (!table.online) return notice(t("page-offline"));
  return [
    state.from_another_day && notice(t("page-another-day"), action("page-resume", () => ask("resume")), action("page-new-game", newGameSheet)),
    state.notices.map(({ key, text }) => notice(text, actions[key]?.())),
    waiting && notice(t("page-held")),
  ];
}

function drawStage({ game, reveal, choices, revision }) {
  part("banner", game?.palifico && game.rules, () => game?.palifico && palificoBanner(game));
  part("table", [game, Boolean(reveal), reveal?.verdict, choices?.odds], () => (game ? felt(game, reveal, choices?.odds) : lobby()));
  const fresh = callWasOpen && Boolean(reveal?.verdict);
  part("reveal", [reveal, game?.call && revision], () => reveal && revealCard(reveal, game, fresh));
  if (fresh) scrollTo(0, 0);
  callWasOpen = Boolean(game?.call);
}

function drawSide({ game, reveal, choices, revision, simulated, panel, invite }) {
  const me = simulated ? (simulated.human?.[0] ?? null) : undefined;
  const asked = reveal?.dice.find(({ id }) => id === reveal.question?.die);
  const prompt = panel?.prompt.filter((line) => line !== reveal?.question?.text) ?? [];
  const odds = reveal?.verdict?.odds;
  const drawn = panel && !panel.real;
  document.getElementById("prompt").classList.toggle("unseen", Boolean(drawn)); // its display says the same
  part("prompt", prompt, () => prompt.length > 0 && h("section", { class: "card prompt" }, h("h2", { class: "eyebrow" }, t("page-panel-says")), prompt.map((line) => h("p", {}, line))));
  part("hand", [game, simulated], () => simulated && game?.turn && ownHand(game, simulated.human));
  part("controls", [revision, game, choices, me, reveal?.question, reveal?.offers_ok, asked], () =>
    game && (game.winner ? winnerCard(game) : game.call ? settlingControls(game, reveal, revision) : biddingControls(game, choices, me)));
  part("bids", [game?.bids, game?.players, odds], () => (odds?.length ? oddsCard(odds, game) : game?.bids.length > 0 && bidTrail(game)));
  part("panel", [Boolean(drawn), table.host], () => drawn && panelPicture());
  if (drawn) lightPanel(document.getElementById("panel"), panel);
  part("invite", invite, () => invite && h("section", { class: "card" }, invitation(invite)));
}

function draw() {
  const { state } = table;
  const waiting = state.held && Boolean(state.game?.call);
  document.body.classList.toggle("watching", device.has("watching"));
  document.body.classList.toggle("offline", !table.online);
  document.body.classList.toggle("simulated", Boolean(state.simulated));
  document.body.dataset.moment = !state.game ? "lobby" : state.game.call ? "call" : state.reveal ? "verdict" : "bidding";
  updateSheet(state);
  part("tools", [state.can_undo, device.has("voice")], () => tools(state));
  part("notices", [table.online, state.notices, state.from_another_day, waiting, mayAllow(state)], () => notices(state, waiting));
  drawStage(state);
  drawSide(state);
  announce(state);
}

// A sleeping phone's line may be dead without knowing it, and a browser has only six lines to share among its tabs.
document.addEventListener("visibilitychange", () => (document.hidden ? device.has("voice") || hangUp() : connect()));
addEventListener("online", connect);
follow(draw);
