// The controls between calls. Only legal bids are offered, except when catching up, where any possible one is.
import { anyBid, bidPicker, pickerInSheet } from "./bid-picker.js";
import { callSheet, likelyQuantity } from "./calling.js";
import { h, redraw } from "./dom.js";
import { form, playerButtons } from "./inputs.js";
import { order, table } from "./link.js";
import { icon } from "./pieces.js";
import { playing } from "./seats.js";
import { closeAfter, openSheet } from "./sheet.js";
import { t } from "./words.js";

const bidLabel = (words) => t("page-bid", { bid: words });

function catchUpSheet() {
  const { game } = table.state;
  const said = { by: game.turn };
  const picker = bidPicker((bid) => closeAfter(order("bid", { bid, by: said.by })));
  picker.show({ offers: anyBid(likelyQuantity(table.state)), most: game.in_play, label: bidLabel });
  openSheet(t("page-catch-up"), [
    h("p", { class: "quiet small" }, t("page-catch-up-hint")),
    form(said, ({ by }, set) => playerButtons(t("page-bidder"), playing(game), by, (by) => set({ by }))),
    pickerInSheet(picker),
  ], { momentary: true });
}

function amendSheet() {
  const { game, choices } = table.state;
  const { bidder, bid } = game.bids.at(-1);
  const picker = bidPicker((bid) => closeAfter(order("amend-bid", { bid })), { bid });
  picker.show({ offers: choices.amend, most: game.in_play, label: bidLabel });
  openSheet(t("page-bid-of", { name: bidder }), pickerInSheet(picker), { momentary: true });
}

function callButtons({ game, calls }, me) {
  const button = (kind, style) =>
    h("button", {
      class: `${style} grow call`,
      "data-key": kind,
      title: calls[kind].barred,
      disabled: me === undefined ? Boolean(calls[kind].barred) : !calls[kind].callers.includes(me),
      onclick: () => callSheet(kind, me),
    }, t(`page-${kind}`));
  return [button("dudo", "danger"), game.rules.calza !== "off" && button("calza", "calza")];
}

function directionButton({ game, choices }) {
  const way = game.direction === "left" ? "right" : "left";
  return choices.direction && h("button", { class: "link", "data-key": "direction", onclick: () => order("direction", { way }) },
    icon(way), t(`page-send-${way}`));
}

const link = (key, onclick, disabled = false) => h("button", { class: "link", "data-key": key, disabled, onclick }, t(key));

/** With calls only, nothing is pressed until the call. */
export function callsOnlyCard() {
  const element = h("section", { class: "card stack acts calls-only" });
  const show = (state) => redraw(element,
    h("p", { class: "quiet" }, t("page-calls-only-hint")),
    h("div", { class: "row" }, callButtons(state)),
    state.choices.direction && h("div", { class: "row links" }, directionButton(state)));
  return { element, show };
}

/** A bid that is being chosen outlasts other people's bids, unless one of them logs that very bid. */
export function biddingCard() {
  const picker = bidPicker((bid) => order("bid", { bid }));
  const [heading, calls, links] = [h("h2", { class: "turn" }), h("div", { class: "row" }), h("div", { class: "row links" })];
  const element = h("section", { class: "card stack acts" },
    heading, picker.faces, h("div", { class: "row" }, picker.quantity, picker.button), calls, links);

  function show(state) {
    const { game, choices, simulated } = state;
    // The newcomer's name at a simulated table, or null while its cups are shaken.
    const me = simulated ? (simulated.human?.[0] ?? null) : undefined;
    const mine = !simulated || me === game.turn;
    const standing = game.bids.at(-1);
    if (standing && picker.holds(standing.bid)) picker.clear();
    redraw(heading, t(me === game.turn ? "page-your-turn" : "page-turn-of", { name: game.turn }));
    picker.show({
      offers: choices.faces.map((offer) => (mine ? offer : null)),
      most: game.in_play,
      odds: choices.odds,
      idle: !mine ? t("page-waiting") : choices.faces.some(Boolean) ? null : t("only-a-call"),
      label: bidLabel,
    });
    redraw(calls, callButtons(state, me));
    redraw(links, mine && !standing && directionButton(state),
      !simulated && [(standing || !choices.direction) && link("page-amend", amendSheet, !choices.amend), link("page-catch-up", catchUpSheet)]);
  }
  return { element, show };
}
