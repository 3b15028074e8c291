// The menu.
import { calibrationSheet } from "./calibrate.js";
import { diceSheet } from "./dice-sets.js";
import { h, region } from "./dom.js";
import { select, toggle } from "./inputs.js";
import { inviteButton, joinSheet, screensSheet } from "./invitations.js";
import { ask, device, onlyWatches, order, post, table } from "./link.js";
import { icon } from "./pieces.js";
import { playersSheet } from "./players.js";
import { rulesSheet } from "./rules.js";
import { newGameSheet } from "./setup.js";
import { confirmSheet, openSheet } from "./sheet.js";
import { canSpeak, setVoice } from "./voice.js";
import { t } from "./words.js";

const LANGUAGES = [["en", "English"], ["es", "Español"]];

const item = (picture, key, onclick, enabled = true) => h("button", { "data-key": key, disabled: !enabled, onclick }, icon(picture), t(key));
const page = (picture, key, href) => h("a", { class: "button", href }, icon(picture), t(key));

function setTvMode(on) {
  device.set("watching", on);
  if (location.pathname === "/tv") location.assign("/");
}

const deviceSettings = () =>
  h("div", {}, h("h3", { class: "eyebrow" }, t("page-this-device")),
    canSpeak && toggle(t("page-device-voice"), device.has("voice"), setVoice),
    table.may_play && toggle(t("page-watch-only"), onlyWatches(), setTvMode));

const watcherItems = () => [
  h("div", { class: "menu" }, table.may_play ? inviteButton() : item("players", "page-become-player", joinSheet)),
  deviceSettings(),
];

function items(state) {
  const playing = Boolean(state.game?.turn);
  const prefer = (changes) => post("/api/prefer", changes);
  const { language, muted, aid, recording, calls_only: callsOnly } = state.preferences;
  return [
    h("div", { class: "menu" },
      item("plus", "page-new-game", newGameSheet),
      item("players", "page-players", playersSheet, Boolean(state.game)),
      item("rules", "page-rules", rulesSheet, playing),
      item("reroll", "page-reroll", () => confirmSheet(t("page-reroll"), t("page-reroll-hint"), () => order("reroll")), playing),
      item("flag", "page-end-now", () => confirmSheet(t("page-end-now"), t("page-end-now-hint"), () => order("end-now")), playing),
      page("history", "page-history", "/history"),
      page("league", "page-league", "/history?league"),
      page("computer", "practice-title", "/practice"),
      page("learn", "lesson-title", "/practice?learn"),
      item("camera", "page-calibrate", calibrationSheet),
      item("dice", "page-dice-sets", diceSheet),
      inviteButton(),
      item("screen", "page-screens", screensSheet),
      state.can_power_off && item("power", "page-power-off", () => confirmSheet(t("page-power-off"), t(table.host ? "page-power-off-hint" : "page-power-off-ask-hint"), () => ask("power-off")))),
    h("div", {}, h("h3", { class: "eyebrow" }, t("page-whole-table")),
      select(t("page-language"), LANGUAGES, language, (language) => prefer({ language })),
      toggle(t("page-calls-only"), callsOnly, (on) => prefer({ calls_only: on })),
      toggle(t("page-box-voice"), !muted, (on) => prefer({ muted: !on })),
      toggle(t("page-aid"), aid, (aid) => prefer({ aid })),
      toggle(t("page-recording"), recording, (recording) => prefer({ recording })),
      h("p", { class: "small quiet" }, t("page-recording-hint"))),
    deviceSettings(),
  ];
}

export function menuSheet() {
  const body = h("div", { class: "stack" });
  const update = (state) => {
    region(body, [state.preferences, Boolean(state.game), Boolean(state.game?.turn), onlyWatches()], () => (onlyWatches() ? watcherItems() : items(state)));
    document.getElementById("sheet-title").textContent = t("page-menu");
  };
  openSheet(t("page-menu"), body, { update, tall: !onlyWatches() });
}
