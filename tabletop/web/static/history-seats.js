// Who played a game: its placings, the names put to its seats, and whether it counts in the league.
import { h } from "./dom.js";
import { editForm, editTick, load } from "./history-link.js";
import { named, nameField } from "./history-parts.js";
import { t } from "./words.js";

function naming(game) {
  const known = h("datalist", { id: "known-people" });
  const inputs = game.seats.map((seat) => nameField(seat.nobody ? "" : seat.name, { list: known.id, required: false }));
  const names = () => Object.fromEntries(game.seats.map((seat, at) => [seat.played_as, inputs[at].value]));
  async function ontoggle() {
    const { people = [] } = await load("regulars").catch(() => ({}));
    known.replaceChildren(...people.map((name) => h("option", { value: name })));
  }
  return h("details", { class: "naming", ontoggle },
    h("summary", { class: "button" }, t(game.seats.some((seat) => seat.nobody) ? "history-name-seats" : "history-change-seats")),
    editForm(() => ({ do: "name-seats", game: game.id, names: names() }), () => location.reload(),
      h("p", { class: "quiet small" }, t("history-name-seats-hint")),
      h("div", { class: "seat-fields" }, game.seats.map((seat, at) => h("label", { class: "field" }, named(seat.played_as), inputs[at]))),
      known,
      h("button", { class: "primary" }, t("history-save"))));
}

export function seatsCard(game) {
  const seat = ({ name, played_as, nobody }, at) =>
    h("li", { class: nobody && "quiet" },
      game.winner && h("span", { class: "place" }, at + 1),
      h("span", null, named(name), name !== played_as && [" ", h("span", { class: "quiet small" }, t("history-played-as", { name: played_as }))]));
  return h("section", { class: "card stack" },
    h("h2", { class: "eyebrow" }, t(game.winner ? "history-placings" : "history-who-played")),
    h("ol", { class: "placings" }, game.seats.map(seat)),
    naming(game),
    game.simulated
      ? h("p", { class: "quiet small" }, t("history-simulated"))
      : editTick(t("history-in-league"), !game.left_out, (counts) => ({ do: "leave-out", game: game.id, left_out: !counts })));
}
