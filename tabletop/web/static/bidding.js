// Bidding and calling. Only legal bids are offered, except when catching up, where any possible one is.
import { h, range } from "./dom.js";
import { faceButtons, form, playerButtons, select, stepper } from "./inputs.js";
import { order } from "./link.js";
import { closeAfter, openSheet } from "./sheet.js";
import { playing } from "./table.js";
import { bidWords, faceWord, percent, t } from "./words.js";

const ANY = range(1, 6).map(() => ({ least: 1 }));

/** `offers` has, for each face, the least quantity and the one to suggest, or null. */
function bidPicker(game, offers, { quantity = null, face = null }, set, beside) {
  const offer = (face) => offers[face - 1];
  const suggest = offers !== ANY;
  return [
    faceButtons((face) => set({ face, quantity: suggest ? offer(face).usual : quantity }), {
      chosen: face,
      allowed: offer,
      under: suggest && ((face) => (offer(face) ? `${offer(face).usual}×` : "–")),
      label: (face) => faceWord(face, 2),
    }),
    h("div", { class: "row" },
      stepper(t("page-quantity"), quantity, offer(face)?.least, game.in_play, (quantity) => set({ quantity })),
      beside),
  ];
}

const before = (game, name) => {
  const players = playing(game);
  return players.at(players.findIndex((player) => player.name === name) - 1).name;
};

/** Where the search for an unlogged bid starts. */
const likelyBid = (game, choices) => game.bids.at(-1)?.bid ?? [choices.faces[1].usual, 2];

/** Who really called, and on what. This is how unlogged bids are caught up with at a call. */
export function correctCallSheet(game, kind, caller, [quantity, face] = game.bids.at(-1).bid) {
  const standing = game.bids.at(-1);
  const kinds = (game.rules.calza === "off" ? ["dudo"] : ["dudo", "calza"]).map((kind) => [kind, t(`page-${kind}`)]);
  openSheet(t("page-real-call"), form({ kind, caller, quantity, face }, (call, set) => {
    const said = [call.quantity, call.face];
    const answers = call.kind === "dudo" || game.rules.calza === "on-turn" || !standing || standing.bidder === call.caller;
    const bidder = answers ? before(game, call.caller) : standing.bidder;
    const send = () => closeAfter(order("call", { kind: call.kind, caller: call.caller, bid: said }));
    return [
      kinds.length > 1 && select(t("page-call"), kinds, call.kind, (kind) => set({ kind })),
      h("h3", { class: "eyebrow" }, t("page-caller")),
      playerButtons(t("page-caller"), playing(game), call.caller, (caller) => set({ caller })),
      h("h3", { class: "eyebrow" }, t("page-bid-of", { name: bidder })),
      bidPicker(game, ANY, call, set,
        h("button", { class: "danger grow", "data-key": "send", onclick: send },
          t("page-call-on", { call: t(`page-${call.kind}`), bid: bidWords(said) }))),
    ];
  }), { momentary: true });
}

/** A call always confirms its caller: that is what exposes an unlogged bid. */
function callSheet(game, choices, kind) {
  const standing = game.bids.at(-1);
  const expected = !standing ? [] : kind === "dudo" ? [game.turn] : choices.calza;
  const correct = (caller) => correctCallSheet(game, kind, caller, likelyBid(game, choices));
  const pick = (caller) => (expected.includes(caller) ? closeAfter(order("call", { kind, caller })) : correct(caller));
  const tag = ({ name }) => standing && name === game.turn && h("span", { class: "tag" }, t("page-on-turn"));
  const players = playing(game).filter(({ name }) => kind === "dudo" || !standing || expected.includes(name));
  openSheet(t("page-who-calls", { call: kind }), [
    h("p", { class: "quiet" },
      standing ? t(`page-${kind}-hint`, { name: standing.bidder, bid: bidWords(standing.bid) }) : t("page-no-bid-logged")),
    playerButtons(t("page-caller"), players, undefined, pick, tag),
    standing && h("button", { class: "link", onclick: () => correct(game.turn) }, t("page-not-last-bid")),
  ], { momentary: true });
}

function catchUpSheet(game, [quantity, face]) {
  openSheet(t("page-catch-up"), form({ by: game.turn, quantity, face }, (said, set) => {
    const send = () => closeAfter(order("bid", { bid: [said.quantity, said.face], by: said.by }));
    return [
      h("p", { class: "quiet" }, t("page-catch-up-hint")),
      playerButtons(t("page-bidder"), playing(game), said.by, (by) => set({ by })),
      bidPicker(game, ANY, said, set,
        h("button", { class: "primary grow", "data-key": "send", onclick: send },
          t("page-bid", { bid: bidWords([said.quantity, said.face]) }))),
    ];
  }), { momentary: true });
}

function amendSheet(game, offers) {
  const { bidder, bid: [quantity, face] } = game.bids.at(-1);
  openSheet(t("page-bid-of", { name: bidder }), form({ quantity, face }, (said, set) => {
    const send = () => closeAfter(order("amend-bid", { bid: [said.quantity, said.face] }));
    return bidPicker(game, offers, said, set,
      h("button", { class: "primary grow", "data-key": "send", onclick: send },
        t("page-bid", { bid: bidWords([said.quantity, said.face]) })));
  }), { momentary: true });
}

/**
 * Drawn afresh, with nothing chosen, at every change of the game: a second person's tap on the same bid logs nothing.
 * `me` is the newcomer's name at a simulated table (null while the cups are shaken), and undefined at a real one.
 */
export function biddingControls(game, choices, me) {
  const real = me === undefined;
  const mine = real || me === game.turn;
  const standing = game.bids.at(-1);
  const call = (kind, allowed, style) =>
    h("button", {
      class: `${style} grow call`,
      "data-key": kind,
      disabled: !allowed,
      onclick: () => (real ? callSheet(game, choices, kind) : order("call", { kind, caller: me })),
    }, t(`page-${kind}`));
  const picker = form({}, (said, set) => {
    const chosen = said.face && [said.quantity, said.face];
    const chance = chosen && choices.odds?.[chosen.join("x")];
    const idle = !mine ? "page-waiting" : choices.faces.some(Boolean) ? "page-pick-face" : "only-a-call";
    return bidPicker(game, mine ? choices.faces : choices.faces.map(() => null), said, set,
      h("button", { class: "primary grow send", "data-key": "send", disabled: !chosen, onclick: () => order("bid", { bid: chosen }) },
        chosen ? t("page-bid", { bid: bidWords(chosen) }) : t(idle),
        chance != null && h("small", {}, t("page-chance", { chance: percent(chance) }))));
  });
  // Under a reveal, a phone shows the faces but not yet the button that sends the bid.
  picker.addEventListener("click", () => picker.scrollIntoView({ block: "nearest" }));
  return h("section", { class: "card stack acts" },
    h("h2", { class: "turn" }, t(me === game.turn ? "page-your-turn" : "page-turn-of", { name: game.turn })),
    picker,
    h("div", { class: "row" },
      call("dudo", real || (mine && standing), "danger"),
      game.rules.calza !== "off" && call("calza", real ? !standing || choices.calza.length : choices.calza.includes(me), "calza")),
    real && h("div", { class: "row links" },
      h("button", { class: "link", "data-key": "amend", disabled: !standing, onclick: () => amendSheet(game, choices.amend) }, t("page-amend")),
      h("button", { class: "link", "data-key": "catch-up", onclick: () => catchUpSheet(game, likelyBid(game, choices)) }, t("page-catch-up"))));
}
