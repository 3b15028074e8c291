// The controls between calls. Only legal bids are offered, except when catching up, where any possible one is.
import { aidOf } from "./aid.js";
import { anyBid, bidPicker, pickerInSheet } from "./bid-picker.js";
import { callSheet, likelyQuantity } from "./calling.js";
import { h, redraw } from "./dom.js";
import { form, playerButtons } from "./inputs.js";
import { order, table } from "./link.js";
import { icon } from "./pieces.js";
import { endingSheet } from "./questions.js";
import { people, playing } from "./seats.js";
import { closeAfter, openSheet } from "./sheet.js";
import { t } from "./words.js";

const bidLabel = (words) => t("page-bid", { bid: words });

/** A pass that was not logged in its turn. */
function passerSheet() {
  const { game, choices } = table.state;
  const passers = people(game).filter(({ name }) => choices.passers.includes(name));
  openSheet(t("page-who-passed"), playerButtons(t("page-who-passed"), passers, undefined, (by) => closeAfter(order("paso", { by }))), { momentary: true });
}

const mayHavePassed = ({ game, choices }) => people(game).some(({ name }) => choices.passers.includes(name));

/** With `answering`, it is the bid that this computer player has to answer. */
function catchUpSheet(answering) {
  const { game, calls } = table.state;
  const bidders = people(game);
  const said = { by: answering ? calls.dudo.bidders[answering][0] : (bidders.find(({ name }) => name === game.turn) ?? bidders[0]).name };
  const picker = bidPicker((bid) => closeAfter(order("bid", { bid, by: said.by })));
  picker.show({ offers: anyBid(likelyQuantity(table.state)), most: game.in_play, label: bidLabel });
  openSheet(answering ? t("page-bid-of", { name: said.by }) : t("page-catch-up"), [
    !answering && h("p", { class: "quiet small" }, t("page-catch-up-hint")),
    !answering && form(said, ({ by }, set) => playerButtons(t("page-bidder"), bidders, by, (by) => set({ by }))),
    mayHavePassed(table.state) && link("page-was-a-pass", passerSheet),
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

const passButton = ({ game }, more) => game.rules.paso !== "off" && h("button", { class: "call paso", "data-key": "paso", ...more }, t("page-paso"));

/** A direction that was not given in time can be given until the verdict. */
export function directionButton({ game }) {
  const way = game.direction === "left" ? "right" : "left";
  return game.may_turn && h("button", { class: "link", "data-key": "direction", onclick: () => order("direction", { way }) },
    icon(way), t(game.under_way ? `page-went-${way}` : `page-send-${way}`));
}

const link = (key, onclick, disabled = false) => h("button", { class: "link", "data-key": key, disabled, onclick }, t(key));
const catchUpLink = ({ game }) => link("page-catch-up", () => catchUpSheet(), !people(game).length);
const endingLink = ({ ending }) => ending && link("page-say-who-lost", endingSheet);

/** A computer player hears nothing, so it has to be told the bid of a person who sits before it. */
function computerButtons({ game, calls, thinking }) {
  const followsPerson = ({ name, computer }) => computer && people(game).some((person) => person.name === calls.dudo.bidders[name][0]);
  if (thinking) return h("h2", { class: "turn" }, t("page-thinking", { name: thinking }));
  return playing(game).filter(followsPerson).map(({ name }) =>
    h("button", { class: "primary", "data-key": `answer ${name}`, onclick: () => catchUpSheet(name) }, t("page-bid-to", { name })));
}

/** With calls only, nothing is pressed until the call. */
export function callsOnlyCard() {
  const element = h("section", { class: "card stack acts calls-only" });
  const show = (state) => redraw(element,
    h("p", { class: "quiet" }, t("page-calls-only-hint")),
    computerButtons(state),
    h("div", { class: "row" }, callButtons(state), passButton(state, { disabled: !mayHavePassed(state), onclick: passerSheet })),
    h("div", { class: "row links" }, directionButton(state), endingLink(state)));
  return { element, show };
}

/** Every cup is up and nobody has logged the call. It can still be entered, and is judged on these dice. */
export function uncalledCard() {
  const element = h("section", { class: "card stack acts" });
  const show = (state) => redraw(element,
    h("p", { class: "small quiet" }, t("page-enter-the-call")),
    h("div", { class: "row" }, callButtons(state)),
    h("div", { class: "row links" }, catchUpLink(state)));
  return { element, show };
}

/** A bid that is being chosen outlasts other people's bids, unless one of them logs that very bid. */
export function biddingCard() {
  const picker = bidPicker((bid) => order("bid", { bid }));
  const [heading, calls, links] = [h("h2", { class: "turn" }), h("div", { class: "row" }), h("div", { class: "row links" })];
  const element = h("section", { class: "card stack acts" },
    heading, picker.faces, h("div", { class: "row" }, picker.quantity, picker.button), calls, links);

  function show(state) {
    const { game, choices, simulated, thinking } = state;
    // The newcomer's name at a simulated table, or null while its cups are shaken.
    const me = simulated ? (simulated.human?.[0] ?? null) : undefined;
    const mine = !thinking && (!simulated || me === game.turn);
    const standing = game.bids.at(-1);
    if (standing && picker.holds(standing.bid)) picker.clear();
    redraw(heading, t(thinking ? "page-thinking" : game.missed ? "page-next-bid" : me === game.turn ? "page-your-turn" : "page-turn-of", { name: game.turn }));
    picker.show({
      offers: choices.faces.map((offer) => (mine ? offer : null)),
      most: game.in_play,
      aid: aidOf(state),
      idle: !mine ? t("page-waiting") : choices.faces.some(Boolean) ? null : t("only-a-call"),
      label: bidLabel,
    });
    redraw(calls, callButtons(state, me),
      passButton(state, { title: choices.pass_barred, disabled: !mine || Boolean(choices.pass_barred), onclick: () => order("paso") }));
    const turning = directionButton(state);
    redraw(links, mine && !game.under_way && turning,
      !simulated && [(standing || !turning) && link("page-amend", amendSheet, !choices.amend), catchUpLink(state), game.under_way && turning, endingLink(state)]);
  }
  return { element, show };
}
