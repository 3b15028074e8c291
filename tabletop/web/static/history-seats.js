// Who played a game: its placings, the names put to its seats, and whether it counts in the league.
import { h } from "./dom.js";
import { editButton, editForm, editTick, load } from "./history-link.js";
import { named, nameField, tag } from "./history-parts.js";
import { t } from "./words.js";

function naming(game) {
  const known = h("datalist", { id: "known-people" });
  const seats = game.seats.filter((seat) => !seat.computer);
  const inputs = seats.map((seat) => nameField(seat.nobody ? "" : seat.name, { list: known.id, required: false }));
  const names = () => Object.fromEntries(seats.map((seat, at) => [seat.played_as, inputs[at].value]));
  async function ontoggle() {
    const { people = [] } = await load("regulars").catch(() => ({}));
    known.replaceChildren(...people.map((name) => h("option", { value: name })));
  }
  return h("details", { class: "naming", ontoggle },
    h("summary", { class: "button" }, t(game.seats.some((seat) => seat.nobody) ? "history-name-seats" : "history-change-seats")),
    editForm(() => ({ do: "name-seats", game: game.id, names: names() }), () => location.reload(),
      h("p", { class: "quiet small" }, t("history-name-seats-hint")),
      h("div", { class: "seat-fields" }, seats.map((seat, at) => h("label", { class: "field" }, named(seat.played_as), inputs[at]))),
      known,
      h("button", { class: "primary" }, t("history-save"))));
}

export function seatsCard(game) {
  const seat = ({ name, played_as, nobody, place, computer }) =>
    h("li", { class: nobody && "quiet" },
      place && h("span", { class: "place" }, place),
      h("span", null, named(name), computer && tag("history-computer"), name !== played_as && [" ", h("span", { class: "quiet small" }, t("history-played-as", { name: played_as }))]));
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t(game.winner ? "history-placings" : "history-who-played")),
    h("ol", { class: "placings" }, game.seats.map(seat)),
    game.ended && h("p", { class: "quiet small" }, t("history-ended")),
    naming(game),
    game.simulated
      ? h("p", { class: "quiet small" }, t("history-simulated"))
      : editTick(t(game.seats.some((each) => each.computer) ? "history-with-computers" : "history-in-league"), !game.left_out, (counts) => ({ do: "leave-out", game: game.id, left_out: !counts })),
    !game.deleted && deleting(game));
}

const deleting = (game) =>
  editButton(t(game.deleted ? "history-undelete" : "history-delete"), { do: "delete-game", game: game.id, deleted: !game.deleted }, () => {
    scrollTo(0, 0); // where the way back is
    location.reload();
  });

export const deletedCard = (game) => game.deleted && h("section", { class: "card action" }, h("p", null, t("history-is-deleted")), deleting(game));
