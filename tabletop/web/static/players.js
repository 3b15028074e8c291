// The players of a game: names, hands, seats, leaving and joining. Nothing changes until Save, and then in one step.
import { h, redraw } from "./dom.js";
import { stepper } from "./inputs.js";
import { order, table } from "./link.js";
import { icon, token } from "./pieces.js";
import { closeAfter, closeSheet, openSheet } from "./sheet.js";
import { book, t } from "./words.js";

// A row of the draft is {was, name, dice, leaves}: `was` is the player as the game has them, or null for a newcomer.
const rowOf = (player) => ({ was: player, name: player.name, dice: player.dice, leaves: false });

/** The draft over a game that has changed meanwhile: only what was edited here is kept. */
function rebased(rows, players) {
  const renamed = (was, player) => was.seat === player.seat && !players.some(({ name }) => name === was.name);
  const seated = players.map((player) => {
    const row = rows.find(({ was }) => was && (was.name === player.name || renamed(was, player))) ?? rowOf(player);
    const kept = (field) => (row[field] === row.was[field] ? player[field] : row[field]);
    return { ...row, was: player, name: kept("name"), dice: kept("dice") };
  });
  return [...seated, ...rows.filter(({ was }) => !was)];
}

/** In an order in which nobody is left alone at the table halfway through. */
function changesOf(rows, players) {
  const seated = rows.filter(({ was }) => was);
  const staying = rows.filter(({ leaves }) => !leaves);
  const renames = seated.filter(({ was, name }) => name.trim() !== was.name).map(({ was, name }) => ({ do: "rename", name: was.name, to: name }));
  const hands = staying.filter(({ was, dice }) => was && dice !== was.dice).sort((a, b) => b.dice - a.dice)
    .map(({ name, dice }) => ({ do: "set-hand", name, dice }));
  const leaves = seated.filter(({ leaves }) => leaves).map(({ name }) => ({ do: "leave", name }));
  const lastSeated = staying.findLast(({ was }) => was) ?? seated.at(-1);
  const joins = staying.flatMap(({ was, name, dice }, index) => (was ? [] : { do: "join", name, dice, after: (staying[index - 1] ?? lastSeated).name }));
  const moved = seated.some(({ was }, index) => was.seat !== players[index].seat);
  const reseat = moved ? [{ do: "reseat", names: staying.map(({ name }) => name) }] : [];
  return [...renames, ...(rows.length > book.most_players ? [...leaves, ...joins] : [...joins, ...leaves]), ...hands, ...reseat];
}

export function playersSheet() {
  const list = h("div", { class: "stack", tabindex: -1 });
  let { game } = table.state;
  let rows = game.players.map(rowOf);

  const changing = (change) => (value) => {
    change(value);
    draw();
  };

  function leavingWords({ dice }) {
    const playingOn = rows.filter((row) => !row.leaves && row.dice > 0);
    return t(!dice ? "page-leaves" : playingOn.length < 2 ? "page-leaves-game-ends" : "page-leaves-round");
  }

  function playerRow(row, index) {
    const { was } = row;
    const name = was?.name ?? t("page-newcomer");
    const key = was?.seat ?? `new ${index}`;
    const mayMove = index > 0 && !(was && rows[index - 1].was && game.under_way);
    const remove = () => (was ? (row.leaves = !row.leaves) : rows.splice(index, 1));
    return h("div", { class: row.leaves ? "player-row leaves" : "player-row", role: "group", "aria-label": name },
      was ? token(was.seat) : h("span", { class: "token free" }),
      h("input", {
        value: row.name, dir: "auto", autocomplete: "off", "data-key": `name ${key}`, disabled: row.leaves,
        placeholder: t("page-name"), "aria-label": t(was ? "page-name" : "page-newcomer-name"),
        oninput: (event) => (row.name = event.target.value),
      }),
      !game.winner && h("div", { class: "row" },
        row.leaves ? h("p", { class: "small lose" }, leavingWords(was))
          : stepper(t("page-dice-of", { name }), row.dice, was ? 0 : 1, book.full_hand, changing((dice) => (row.dice = dice))),
        h("button", {
          class: "plain square", "data-key": `up ${key}`, disabled: !mayMove, "aria-label": t("page-move-up", { name }),
          onclick: changing(() => rows.splice(index - 1, 2, row, rows[index - 1])),
        }, icon("up")),
        h("button", { class: "plain square", "data-key": `remove ${key}`, "aria-label": t(row.leaves ? "page-keep" : "page-remove", { name }), onclick: changing(remove) },
          icon(row.leaves ? "undo" : "close"))));
  }

  function add() {
    rows.push({ was: null, name: "", dice: Math.min(...game.players.map(({ dice }) => dice || Number(game.rules["start-dice"]))), leaves: false });
    draw();
    [...list.querySelectorAll("input")].at(-1).focus();
  }

  function draw() {
    const room = !game.winner && rows.filter(({ leaves }) => !leaves).length < book.most_players;
    redraw(list, rows.map(playerRow), room && h("button", { onclick: add }, icon("plus"), t("page-add-player")));
  }

  function update(state) {
    if (!state.game || state.game_id !== gameId) return closeSheet();
    const facts = ({ players, winner }) => JSON.stringify([players, winner]);
    const changed = facts(state.game) !== facts(game);
    ({ game } = state);
    if (!changed) return undefined; // a bid does not disturb a name that is being typed
    rows = rebased(rows, game.players);
    return draw();
  }

  function save() {
    const changes = changesOf(rows, game.players);
    return changes.length ? closeAfter(order("arrange", { changes })) : closeSheet();
  }
  const gameId = table.state.game_id;
  draw();
  openSheet(t("page-players"), [
    !game.winner && h("p", { class: "small quiet" }, t("page-players-hint")),
    list,
    h("button", { class: "primary commit", onclick: save }, t("page-save")),
  ], { update, tall: true });
}
