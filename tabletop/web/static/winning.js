// The end of a game: who won, how the others came, and what to play next.
import { h, range } from "./dom.js";
import { cup } from "./pieces.js";
import { seatOf } from "./seats.js";
import { newGameSheet, rematch } from "./setup.js";
import { t } from "./words.js";

const confetti = () =>
  h("div", { class: "confetti", "aria-hidden": "true" }, range(0, 17).map((n) => h("i", { class: `seat-${(n % 6) + 1}`, "--n": n, "--wait": (n * 7) % 11 })));

export function winnerCard({ game, game_id: id, unnamed }) {
  return h("section", { class: "card stack won" },
    confetti(),
    cup(seatOf(game, game.winner), "★"),
    h("h2", {}, game.win),
    h("div", { class: "row acts" },
      game.players.length > 1 && h("button", { class: "primary grow", "data-waits": true, onclick: () => rematch(game) }, t("page-rematch")),
      h("button", { class: "grow", onclick: newGameSheet }, t("page-new-game"))),
    h("div", { class: "row links acts" },
      h("a", { class: "button link", href: `/review?game=${id}` }, t("review-title")),
      unnamed && h("a", { class: "button link", href: `/history?game=${id}` }, t("page-name-players"))));
}

/** On a screen for the room, the win comes first and largest. */
export function winnerBanner({ game, placings }) {
  const others = placings.filter((name) => !game.leaders.includes(name));
  return h("section", { class: "card won champion felt" },
    confetti(),
    cup(seatOf(game, game.winner), "★"),
    h("div", {}, h("h2", {}, game.win), others.length > 0 && h("p", {}, t("page-ahead-of", { names: others }))));
}
