// The menu, and the invitation for other devices.
import { calibrationSheet } from "./calibrate.js";
import { h, region } from "./dom.js";
import { select, toggle } from "./inputs.js";
import { ask, device, order, post } from "./link.js";
import { icon } from "./pieces.js";
import { playersSheet } from "./players.js";
import { rulesSheet } from "./rules.js";
import { newGameSheet } from "./setup.js";
import { confirmSheet, openSheet } from "./sheet.js";
import { canSpeak, setVoice } from "./voice.js";
import { t } from "./words.js";

const LANGUAGES = [["en", "English"], ["es", "Español"]];

export const invitation = ({ address, code }) =>
  h("div", { class: "invitation" },
    h("img", { src: `/api/invite.svg?for=${encodeURIComponent(address + code)}`, alt: t("page-qr") }),
    h("div", {}, h("p", { class: "small quiet" }, t("page-invite-hint")), h("p", {}, address.replace("http://", "")), h("p", { class: "code" }, code)));

function items(state) {
  const playing = Boolean(state.game?.turn);
  const item = (picture, key, onclick, enabled = true) => h("button", { "data-key": key, disabled: !enabled, onclick }, icon(picture), t(key));
  const prefer = (changes) => post("/api/prefer", changes);
  const invite = () => openSheet(t("page-invite"), state.invite ? invitation(state.invite) : h("p", {}, t("page-invite-none")));
  const { language, muted, aid, recording, calls_only: callsOnly } = state.preferences;
  return [
    h("div", { class: "menu" },
      item("plus", "page-new-game", newGameSheet),
      item("players", "page-players", playersSheet, Boolean(state.game)),
      item("rules", "page-rules", rulesSheet, playing),
      item("reroll", "page-reroll", () => confirmSheet(t("page-reroll"), t("page-reroll-hint"), () => order("reroll")), playing),
      h("a", { class: "button", href: "/history" }, icon("history"), t("page-history")),
      h("a", { class: "button", href: "/history?league" }, icon("league"), t("page-league")),
      item("camera", "page-calibrate", calibrationSheet),
      item("forget", "page-forget-dice", () => confirmSheet(t("page-forget-dice"), t("page-forget-dice-hint"), () => ask("forget-dice"))),
      item("phone", "page-invite", invite),
      state.can_power_off && item("power", "page-power-off", () => confirmSheet(t("page-power-off"), t("page-power-off-hint"), () => ask("power-off")))),
    h("div", {}, h("h3", { class: "eyebrow" }, t("page-whole-table")),
      select(t("page-language"), LANGUAGES, language, (language) => prefer({ language })),
      toggle(t("page-calls-only"), callsOnly, (on) => prefer({ calls_only: on })),
      toggle(t("page-box-voice"), !muted, (on) => prefer({ muted: !on })),
      toggle(t("page-aid"), aid, (aid) => prefer({ aid })),
      toggle(t("page-recording"), recording, (recording) => prefer({ recording })),
      h("p", { class: "small quiet" }, t("page-recording-hint"))),
    h("div", {}, h("h3", { class: "eyebrow" }, t("page-this-device")),
      canSpeak && toggle(t("page-device-voice"), device.has("voice"), setVoice),
      toggle(t("page-watch-only"), device.has("watching"), (on) => device.set("watching", on))),
  ];
}

export function menuSheet() {
  const body = h("div", { class: "stack" });
  const update = (state) => {
    region(body, [state.preferences, Boolean(state.game), Boolean(state.game?.turn), state.invite], () => items(state));
    document.getElementById("sheet-title").textContent = t("page-menu");
  };
  openSheet(t("page-menu"), body, { update, tall: true });
}
