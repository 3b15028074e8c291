// Bringing in other devices. Whatever is left on show only lets people watch: the players' code has to be asked for.
import { h } from "./dom.js";
import { post, table } from "./link.js";
import { icon } from "./pieces.js";
import { closeAfter, openSheet } from "./sheet.js";
import { book, t } from "./words.js";

const invitation = (address, code, kind) =>
  h("div", { class: "invitation" },
    h("img", { src: `/api/invite.svg?${kind}=${encodeURIComponent(address + code)}`, alt: t(`page-qr-${kind}`) }),
    h("div", {}, h("p", { class: "small quiet" }, t(`page-invite-${kind}`)), h("p", {}, address.replace("http://", "")), h("p", { class: "code" }, code)));

export const invitationToWatch = (address) => invitation(address, table.watch_code, "watch");

export function inviteSheet() {
  const { address, code } = table.state;
  openSheet(t("page-invite"), address ? invitation(address, code, "play") : h("p", {}, t("page-invite-none")));
}

export const inviteButton = () => h("button", { "data-key": "page-invite", onclick: inviteSheet }, icon("phone"), t("page-invite"));

/** The addresses for a TV and for a stream, and the club's name that both show. */
export function screensSheet() {
  const { address, preferences } = table.state;
  const club = h("input", { value: preferences.club, maxlength: book.longest_club_name, dir: "auto", autocomplete: "off" });
  const screen = (path) =>
    h("div", {}, h("p", { class: "small quiet" }, t(`page-screen-${path}`)),
      h("a", { class: "button link address", href: `/${path}` }, address ? `${address}/${path}?code=${table.watch_code}` : `${location.origin}/${path}`));
  openSheet(t("page-screens"), [
    h("label", { class: "field" }, t("page-club"), club),
    screen("tv"),
    screen("overlay"),
    address && invitationToWatch(address),
    h("button", { class: "primary commit", onclick: () => closeAfter(post("/api/prefer", { club: club.value.trim() })) }, t("page-save")),
  ]);
}

/** A watcher becomes a player by giving the players' code. */
export function joinSheet() {
  const code = h("input", { autocomplete: "off", autocapitalize: "characters", spellcheck: "false", maxlength: 12 });
  openSheet(t("page-become-player"), [
    h("label", { class: "field" }, t("page-players-code"), code),
    h("button", { class: "primary commit", onclick: () => location.assign(`/?code=${encodeURIComponent(code.value)}`) }, t("page-join-button")),
  ]);
}
