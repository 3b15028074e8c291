// Each player's hand at a reveal: the dice that are known, the running total, and whose are still wanted.
import { addDieSheet, dieSheet } from "./corrections.js";
import { h } from "./dom.js";
import { onlyWatches } from "./link.js";
import { takePhoto } from "./photos.js";
import { die, icon } from "./pieces.js";
import { heldDice, tagOf, who } from "./seats.js";
import { faceWord, t } from "./words.js";

const byFace = (a, b) => Boolean(b.counts) - Boolean(a.counts) || (a.counts === "wild") - (b.counts === "wild") || a.face - b.face;

const diceOf = (reveal, name) => reveal.dice.filter(({ owner }) => owner === name).sort(byFace);
const nobodys = (reveal, game) => reveal.dice.filter(({ owner }) => !game.players.some(({ name }) => name === owner)).sort(byFace);

/** The dice that count, in the order in which they are counted. */
export function countedDice(reveal, game) {
  const names = new Set([...reveal.tally.map(([name]) => name), ...game.players.map(({ name }) => name)]);
  return [...[...names].flatMap((name) => diceOf(reveal, name)), ...nobodys(reveal, game)].filter(({ counts }) => counts);
}

/** `asked` is whose hand a question is about. */
export function handsCard(reveal, game, asked) {
  const { verdict } = reveal;
  const totals = new Map(reveal.tally);
  const counted = countedDice(reveal, game);
  const loose = nobodys(reveal, game);
  const watching = onlyWatches();
  const seen = (reading) => {
    const kind = reading.counts ?? "idle";
    const looks = { class: `seen ${reading.doubtful ? "doubtful" : reveal.bid || reading.counts ? kind : ""}`, "--turn": counted.indexOf(reading) };
    return watching || !reveal.correctable || reading.computers
      ? h("span", { ...looks, role: "img", "aria-label": faceWord(reading.face) }, die(reading.face))
      : h("button", {
        ...looks, "data-key": `die-${reading.id}`, "aria-label": t(`page-die-${kind}`, { face: faceWord(reading.face) }),
        onclick: () => dieSheet(reveal, reading),
      }, die(reading.face));
  };

  // At the end a TV has room for the last hands only.
  const isShown = ({ name, dice }) => !(watching && game.winner) || dice > 0 || name === verdict?.player;

  function hand(player) {
    const { name } = player;
    const dice = diceOf(reveal, name);
    const change = verdict?.player === name ? verdict.change : 0;
    const wanted = reveal.wanted?.includes(name);
    const short = reveal.correctable && dice.length > 0 && dice.length < player.dice - (verdict?.spare ? 0 : change);
    const classes = ["hand", `seat-${player.seat}`, !player.dice && "out", asked === name && "asked"].filter(Boolean);
    return h("li", { class: classes.join(" "), role: "group", "aria-label": name },
      h("div", { class: "row" }, who(game, name),
        h("span", { class: "marks" },
          change !== 0 && h("b", { class: `change ${change < 0 ? "lose" : "gain"}` }, change < 0 ? "−1" : "+1"),
          tagOf(game, player),
          wanted && reveal.dice.length > 0 && h("span", { class: "tag wanted" }, t("page-wanted")),
          heldDice(game, player),
          totals.has(name) && h("b", { class: "total", title: t("page-so-far") }, `→ ${totals.get(name)}`)),
        game.call && player.dice > 0 && !player.computer && (reveal.passer ?? name) === name && h("button", {
          class: "plain square acts photo", "data-key": `photo ${player.seat}`,
          "aria-label": t(dice.length ? "page-retake" : "page-photo-of", { name }), onclick: () => takePhoto(player),
        }, icon("camera"))),
      dice.length > 0 && h("div", { class: "dice" }, dice.map(seen),
        short && h("button", { class: "seen missing acts", "aria-label": t("page-add-die-of", { name }), onclick: () => addDieSheet(reveal, { owner: name }) }, icon("plus"))));
  }

  return h("section", { class: "hands" },
    loose.length > 0 && h("div", { class: "dice loose" }, loose.map(seen)),
    reveal.correctable && reveal.dice.some(({ computers }) => !computers) && h("p", { class: "row legend small quiet acts" },
      h("span", { class: "grow" }, t("page-tap-die"), counted.some(({ counts }) => counts === "wild") && [" ", h("span", {}, t("page-wild-legend"))]),
      h("button", { class: "link", "data-key": "add", onclick: () => addDieSheet(reveal) }, icon("plus"), t("page-add-die"))),
    h("ol", { "aria-label": t("page-seats") }, game.players.filter(isShown).map(hand)));
}
