// Dudo and calza. The server says who may call, and whose bid that makes it.
import { anyBid, bidPicker, pickerInSheet } from "./bid-picker.js";
import { h, redraw } from "./dom.js";
import { playerButtons, select } from "./inputs.js";
import { order, table } from "./link.js";
import { bid } from "./pieces.js";
import { people, who } from "./seats.js";
import { closeAfter, openSheet } from "./sheet.js";
import { isolated, t } from "./words.js";

/** Where the search for an unlogged bid's quantity starts. */
export const likelyQuantity = ({ game, choices }) => game.bids.at(-1)?.bid[0] ?? choices?.faces[1]?.usual ?? 1;

/** The whole call: its caller and the bid that it was made on, whatever has been logged. */
export function wholeCallSheet(kind, caller = null) {
  const { game, calls } = table.state;
  const call = { kind, caller, bidder: null };
  const send = (said) => closeAfter(order("call", { ...call, bid: said }));
  const picker = bidPicker(send, { style: "danger", bid: game.bids.at(-1)?.bid });
  const callers = h("div", { class: "stack", tabindex: -1 });
  const kinds = Object.keys(calls).filter((kind) => !calls[kind].barred).map((kind) => [kind, t(`page-${kind}`)]);

  function change(changes) {
    Object.assign(call, changes);
    const bidders = calls[call.kind].bidders[call.caller] ?? [];
    if (!bidders.includes(changes.bidder)) call.bidder = bidders[0] ?? null;
    redraw(callers,
      game.call && kinds.length > 1 && select(t("page-call"), kinds, call.kind, (kind) => change({ kind })),
      playerButtons(t("page-caller"), people(game), call.caller, (caller) => change({ caller })),
      h("div", { class: "whose" }, bidders.length > 1
        ? select(t("page-bidder"), bidders.map((name) => [name, isolated(name)]), call.bidder, (bidder) => change({ bidder }))
        : h("h3", {}, call.bidder ? t("page-bid-of", { name: call.bidder }) : t("page-the-bid"))));
    picker.show({
      offers: anyBid(likelyQuantity(table.state)),
      most: game.in_play,
      idle: call.bidder ? null : t("page-pick-caller"),
      label: (words) => t("page-call-on", { call: t(`page-${call.kind}`), bid: words }),
    });
  }
  change({});
  const title = game.call ? t("page-real-call") : t("page-who-calls", { call: kind });
  openSheet(title, [callers, pickerInSheet(picker)], { momentary: true });
}

/**
 * A call shows the bid that it would be judged on, and confirms its caller: both expose an unlogged bid.
 * `me` is the only caller at a simulated table.
 */
export function callSheet(kind, me) {
  const { game, calls } = table.state;
  const standing = game.bids.at(-1);
  const passer = kind === "dudo" && game.passer;
  if (!standing && !passer) return wholeCallSheet(kind);
  const expected = calls[kind].callers;
  const pick = (caller) => (expected.includes(caller) ? closeAfter(order("call", { kind, caller })) : wholeCallSheet(kind, caller));
  const tag = ({ name }) => name === game.turn && h("span", { class: "tag" }, t("page-on-turn"));
  openSheet(t("page-who-calls", { call: kind }), [
    h("div", { class: "judged" },
      h("div", { class: "grow" }, h("h3", { class: "eyebrow" }, t(passer ? "page-pass-judged" : "page-judged-on")), who(game, passer || standing.bidder)),
      passer ? h("span", { class: "bid" }, t("page-paso")) : bid(standing.bid)),
    !me && h("button", { class: "link other-bid", onclick: () => wholeCallSheet(kind) }, t("page-not-last-bid")),
    playerButtons(t("page-caller"), people(game).filter(({ name }) => !me || name === me), undefined, pick, tag),
  ], { momentary: true });
}
