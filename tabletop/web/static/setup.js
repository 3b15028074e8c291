// A new game: who sits where, who opens, and the rules.
import { diceSets, showing } from "./dice-sets.js";
import { h, range } from "./dom.js";
import { keepDraft, takeDraft } from "./draft.js";
import { form, select } from "./inputs.js";
import { get, order, table, whileBusy } from "./link.js";
import { showError } from "./messages.js";
import { icon, narrowName, token } from "./pieces.js";
import { rulesForm } from "./rules.js";
import { closeAfter, openSheet } from "./sheet.js";
import { book, isolated, t } from "./words.js";

const FEWEST_SEATS = 2;
const FIRST_SHOWN = 12;

const regulars = () => get("/history/data/regulars");
const levelOf = (name) => table.state.game?.players.find((player) => player.name === name)?.computer ?? null;
const isEmpty = (seat) => !seat.name.trim();
const emptySeats = (count) => range(1, count).map(() => ({ name: "" }));

const hasRoom = (seats) => seats.length < book.most_players || seats.some(isEmpty);

/** It takes the last empty seat, so that the people can go on filling the first. */
function withComputer(seats) {
  const names = range(1, book.most_players).map((n) => t("page-computer-n", { n }));
  const computer = { name: names.find((name) => !seats.some((seat) => seat.name === name)), computer: book.levels[1] };
  const free = seats.findLastIndex(isEmpty);
  return free < 0 ? [...seats, computer] : seats.map((seat, index) => (index === free ? computer : seat));
}

/** The people of the roster. A tap gives one the next seat, and another takes it away again. */
function rosterButtons({ people, last_table: last }, plan, change, leave) {
  const { seats } = plan;
  function tap(name, seat) {
    if (seat >= 0) return change({ seats: seats.filter((_, index) => index !== seat) });
    const free = seats.findIndex(isEmpty);
    seats[free < 0 ? seats.length : free] = { name, picked: true };
    return change({});
  }
  const full = !hasRoom(seats);
  const person = (name) => {
    const seat = seats.findIndex((taken) => taken.name.trim() === name);
    return h("button", { "data-key": `person ${name}`, "aria-pressed": String(seat >= 0), disabled: full && seat < 0, onclick: () => tap(name, seat) },
      seat < 0 ? h("span", { class: "token free" }) : token(seat + 1), narrowName(name, "grow"));
  };
  const hidden = plan.everyone ? 0 : people.length - FIRST_SHOWN;
  return [
    last.length >= FEWEST_SEATS && h("button", { class: "same-table", "data-key": "same", onclick: () => change({ seats: last.map((name) => ({ name, picked: people.includes(name), computer: levelOf(name) })) }) },
      t("page-same-table"), h("small", {}, last.map(isolated).join(", "))),
    people.length > 0 && [
      h("h3", { class: "eyebrow" }, t("page-tap-people")),
      h("div", { class: "people roster", role: "group", "aria-label": t("page-roster") }, (hidden > 0 ? people.slice(0, FIRST_SHOWN) : people).map(person)),
      h("div", { class: "row links" },
        hidden > 0 && h("button", { class: "link", onclick: () => change({ everyone: true }) }, t("page-more-people", { count: hidden })),
        h("a", { class: "button link", href: "/history?people", onclick: leave }, t("page-edit-people"))),
    ],
  ];
}

function seatRows({ seats }, change, nameOf, typed) {
  const toNextEmpty = (index) => (event) => {
    const next = seats.findIndex((seat, other) => other > index && isEmpty(seat));
    if (event.key !== "Enter" || event.isComposing || next < 0) return;
    event.preventDefault();
    document.querySelector(`[data-key="name-${next}"]`).focus();
  };
  const field = (seat, index) =>
    h("input", {
      class: "grow", value: seat.name, autocomplete: "off", dir: "auto", "data-key": `name-${index}`,
      placeholder: t("page-player-n", { n: index + 1 }), "aria-label": t("page-player-n", { n: index + 1 }),
      onkeydown: toNextEmpty(index),
      oninput: (event) => typed(seat, event.target.value),
    });
  const level = (seat) =>
    h("label", { class: "grow row level" }, narrowName(seat.name, "grow"),
      h("select", { "data-key": `level ${seat.name}`, onchange: (event) => (seat.computer = event.target.value) },
        book.levels.map((level) => h("option", { value: level, selected: level === seat.computer }, t(`level-${level}`)))));
  const moveUp = (seat, index) => {
    seats.splice(index - 1, 2, seat, seats[index - 1]);
    change({});
  };
  return seats.map((seat, index) =>
    h("div", { class: "row seated" }, token(index + 1),
      seat.computer ? level(seat) : seat.picked ? narrowName(seat.name, "grow") : field(seat, index),
      h("button", { class: "plain square", disabled: !index, "data-key": `up ${nameOf(seat)}`, "aria-label": t("page-move-up", { name: nameOf(seat) }), onclick: () => moveUp(seat, index) }, icon("up")),
      h("button", {
        class: "plain square", disabled: isEmpty(seat) && seats.length <= FEWEST_SEATS, "aria-label": t("page-remove", { name: nameOf(seat) }),
        onclick: () => change({ seats: seats.filter((other) => other !== seat) }),
      }, icon("close"))));
}

export const newGameSheet = () => openNewGame(null);

/** New game opens again, as it was left, on coming back from the roster. */
export function resumeNewGame() {
  const draft = takeDraft();
  if (draft) openNewGame(draft);
}

/** Somebody who has been renamed or merged meanwhile must not come back under the old name, so their seat is emptied. */
const stillOnRoster = (seats, { people }) => seats.map((seat) => (seat.picked && !seat.computer && !people.includes(seat.name) ? { name: "" } : seat));

async function openNewGame(draft) {
  const [known, dice] = (await whileBusy(() => Promise.all([regulars(), table.state.simulated ? null : diceSets()]))) ?? [];
  const roster = known ?? { people: [], last_table: [] };
  const { game } = table.state;
  const rules = { ...(draft?.rules ?? game?.next_rules ?? game?.rules ?? book.presets.perudo) };
  const taken = draft ? stillOnRoster(draft.seats, roster) : emptySeats(roster.people.length ? FEWEST_SEATS : 3);
  const plan = { seats: taken, starter: taken[draft?.starter] ?? null, everyone: false };
  const nameOf = (seat) => seat.name.trim() || t("page-player-n", { n: plan.seats.indexOf(seat) + 1 });

  const players = form(plan, (_, change) => {
    const { seats } = plan;
    seats.push(...emptySeats(FEWEST_SEATS - seats.length));
    if (!seats.includes(plan.starter)) plan.starter = null;
    const starter = select(t("page-who-opens"),
      [["-1", t("page-by-chance")], ...seats.map((seat, index) => [String(index), isolated(nameOf(seat))])],
      String(seats.indexOf(plan.starter)), (index) => (plan.starter = seats[index] ?? null));
    const typed = (seat, name) => {
      seat.name = name;
      starter.querySelectorAll("option")[seats.indexOf(seat) + 1].textContent = isolated(nameOf(seat));
    };
    const add = () => {
      change({ seats: [...seats, { name: "" }] });
      [...players.querySelectorAll("input")].at(-1).focus();
    };
    return [
      rosterButtons(roster, plan, change, () => keepDraft({ seats, rules, starter: seats.indexOf(plan.starter) })),
      h("p", { class: "quiet small" }, t("page-seating-hint")),
      seatRows(plan, change, nameOf, typed),
      h("div", { class: "row adding" },
        seats.length < book.most_players && h("button", { onclick: add }, icon("plus"), t("page-add-player")),
        hasRoom(seats) && h("button", { "data-key": "computer", onclick: () => change({ seats: withComputer(seats) }) }, icon("computer"), t("page-add-computer"))),
      starter,
    ];
  });
  let replaced = table.state.game_id;
  function start() {
    if (replaced === table.state.game_id) {
      const computers = plan.seats.map((seat) => seat.computer ?? null);
      return closeAfter(order("start", { names: plan.seats.map(nameOf), computers, rules, starter: plan.starter && nameOf(plan.starter) }));
    }
    replaced = table.state.game_id;
    return showError(t("page-just-started"));
  }
  openSheet(t("page-new-game"), [
    game && !game.winner && h("p", { class: "small warning" }, t("page-replaces-game")),
    players,
    dice?.wants_showing && showing(),
    rulesForm(rules, { newGame: true }),
    h("button", { class: "primary commit", onclick: start }, t("page-start")),
  ], { tall: true });
}

/** The roster's names for the last table, which follow renames and merges. */
export async function rematch(game) {
  const names = (await whileBusy(regulars))?.last_table ?? game.players.map(({ name }) => name);
  if (table.state.game.winner) order("start", { names, computers: names.map(levelOf), rules: game.rules });
}
