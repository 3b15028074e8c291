// One game, a round at a time.
import { h, redraw, svg } from "./dom.js";
import { courseChart } from "./history-charts.js";
import { arrow, downloads, gameName, meter, named, outcome, when } from "./history-parts.js";
import { deletedCard, seatsCard } from "./history-seats.js";
import { bid, die, token } from "./pieces.js";
import { faceWord, percent, t } from "./words.js";

const mark = (round, face) => (face === round.face ? "counts" : round.matching.includes(face) ? "counts wild" : "");

/** The part of a picture that holds the dice, three wide to two high where the picture allows. */
function framing(dice, width, height) {
  if (!dice.length) return [0, 0, width, height];
  const margin = 2 * Math.max(...dice.map((seen) => seen.size));
  const [xs, ys] = [dice.map((seen) => seen.x), dice.map((seen) => seen.y)];
  const [wide, high] = [xs, ys].map((places) => Math.max(...places) - Math.min(...places) + 2 * margin);
  const size = [Math.min(width, Math.max(wide, high * 1.5)), Math.min(height, Math.max(high, wide / 1.5))];
  const start = (places, length, limit) => Math.max(0, Math.min(limit - length, (Math.max(...places) + Math.min(...places) - length) / 2));
  return [start(xs, size[0], width), start(ys, size[1], height), ...size];
}

function picture(game, round) {
  const enlarge = (event) => {
    const [box, enlarged] = [frame.getBoundingClientRect(), frame.getAttribute("aria-pressed") !== "true"];
    const tapped = event.detail > 0; // a key press has no place
    if (enlarged) frame.style.setProperty("--at", tapped ? `${event.clientX - box.left}px ${event.clientY - box.top}px` : "center");
    frame.setAttribute("aria-pressed", enlarged);
  };
  const frame = h("button", { class: "photo", title: t("history-enlarge"), "aria-pressed": "false", onclick: enlarge });
  const ring = ({ x, y, size, face }) =>
    mark(round, face) && ["edge", mark(round, face)].map((kind) =>
      svg("circle", { class: kind, cx: x, cy: y, r: size * 0.78, pathLength: 16, "stroke-width": size * (kind === "edge" ? 0.24 : 0.13) }));
  const onload = () => {
    const [x, y, width, height] = framing(round.dice, image.naturalWidth, image.naturalHeight);
    const shares = { left: -x / width, top: -y / height, zoom: image.naturalWidth / width, shape: width / height };
    for (const [name, share] of Object.entries(shares)) frame.style.setProperty(`--${name}`, share);
    const rings = svg("svg", { viewBox: `${x} ${y} ${width} ${height}`, "aria-hidden": "true" }, round.dice.map(ring));
    frame.append(h("span", null, image, rings));
  };
  const onerror = () => frame.replaceWith(h("p", { class: "quiet small" }, t("history-no-picture")));
  const image = h("img", { alt: t("history-picture"), onload, onerror, src: `/history/data/games/${game.id}/${round.number}.jpg` });
  return frame;
}

function hands(round) {
  const known = round.hands.length > 0 || round.other_faces.length > 0;
  const hand = (label, faces) =>
    h("li", null, h("span", { class: "who" }, label),
      h("span", { class: "faces", role: "img", "aria-label": faces.map((face) => faceWord(face)).join(", ") },
        faces.map((face) => h("span", { class: `shown ${mark(round, face)}` }, die(face)))));
  const unseen = round.unseen > 0 && h("p", { class: "small" }, t("history-unseen", { count: round.unseen }));
  if (!known && round.counted === null) return null;
  if (!known) {
    return h("div", { class: "given felt" },
      unseen && h("strong", null, t(round.bound === "at most" ? "history-at-most" : "history-at-least")), bid([round.counted, round.face]), unseen || h("p", { class: "small" }, t("history-count-given")));
  }
  const key = (kind, word) => h("span", { class: "row" }, h("span", { class: `shown swatch ${kind}` }), t(word));
  return [
    h("ul", { class: round.other_faces.length ? "shown-hands pooled" : "shown-hands" },
      round.hands.map(({ name, seat, faces }) => hand([token(seat), named(name)], faces)),
      round.other_faces.length > 0 && hand(t(round.hands.length ? "history-other-dice" : "history-dice"), round.other_faces)),
    round.face && h("p", { class: "ring-key row quiet small", "aria-hidden": "true" },
      key("counts", "history-counts"), round.matching.length > 1 && key("counts wild", "history-wild")),
    unseen,
  ];
}

function bids(round) {
  const row = (said) =>
    h("li", null,
      h("span", { class: "who" }, token(said.seat), named(said.bidder)),
      h("span", { class: "odds-of" },
        bid(said.bid),
        meter(said.chance, said.bluff ? "bluffed" : said.knew_hand ? "" : "public"),
        h("span", { class: "chance" }, percent(said.chance),
          !said.knew_hand && h("span", { class: "unseen" }, ` ${t("history-public")}`)),
        said.knew_hand ? h("span", { class: "bluff" }, said.bluff && t("history-bluff")) : h("span", { class: "starred", "aria-hidden": "true" }, "*")));
  return h("section", { class: "card stack odds" },
    h("h3", { class: "eyebrow" }, t("history-bids")),
    h("ol", null, round.bids.map(row)),
    round.passes.map((name) => h("p", null, t("history-passed", { name }))),
    round.spares.map(([name, count]) => h("p", { class: "quiet small" }, t("history-spares", { name, count }))),
    round.unlogged_bids && h("p", { class: "quiet small" }, t(round.bids.length ? "history-unlogged" : "history-no-bids")),
    round.bids.some((said) => said.knew_hand) && h("p", { class: "quiet small" }, t("history-odds-own")),
    round.bids.some((said) => !said.knew_hand) && h("p", { class: "quiet small" }, t("history-odds-public")));
}

const verdict = (round) => [
  h("p", null, round.call),
  round.count && h("p", { class: "counted" }, round.count),
  h("p", null, h("strong", { class: round.change < 0 ? "lost" : "gained" }, round.result), " ", round.sequel),
  round.overruled.length > 0 && h("div", { class: "overruled" },
    h("h3", { class: "eyebrow" }, t("history-overruled")), round.overruled.map((words) => h("p", null, words))),
];

function overruledRounds(game) {
  const marked = game.rounds.filter((round) => round.overruled.length);
  return marked.length > 0 && h("nav", { class: "overruled-rounds", "aria-label": t("history-overruled-rounds") },
    h("span", { class: "eyebrow" }, t("history-overruled-rounds")),
    marked.map(({ number }) => h("a", { class: "button", href: `#${number}` }, number)));
}

export function gameScreen(game) {
  const heading = h("header", { class: "game-heading" },
    h("div", null,
      h("p", { class: "eyebrow" }, `${gameName(game)} · ${when(game.started, { dateStyle: "medium", timeStyle: game.by_hand ? undefined : "short" })}`),
      h("h1", { class: "outcome" }, outcome(game.winners))));
  const exported = downloads(t("history-export"), `games/${game.id}`, ["txt", "csv", "json"]);
  if (game.by_hand) return [deletedCard(game), heading, seatsCard(game)];
  if (!game.rounds.length) return [deletedCard(game), heading, h("p", { class: "card" }, t("history-no-rounds")), game.winner && seatsCard(game), exported];

  const [title, ruling, shown, odds, chart] = [h("h2"), h("div", { class: "ruled" }), h("div", { class: "stack" }), h("div"), h("div")];
  const stepper = (way, key) => h("button", { class: "square", "data-repeats": true, "aria-label": t(key), onclick: () => choose(chosen + way) }, arrow(way));
  const [back, forth] = [stepper(-1, "history-previous"), stepper(1, "history-next")];
  const slider = h("input", {
    type: "range", min: 1, max: game.rounds.length, "aria-label": t("history-choose-round"), oninput: () => choose(Number(slider.value)),
  });
  let chosen = 0;

  function choose(number) {
    const round = game.rounds[Math.min(Math.max(number, 1), game.rounds.length) - 1];
    if (round.number === chosen) return;
    slider.value = chosen = round.number;
    back.setAttribute("aria-disabled", chosen === 1); // a disabled button would drop the keyboard's focus
    forth.setAttribute("aria-disabled", chosen === game.rounds.length);
    redraw(title, t("history-round", { number: chosen, rounds: game.rounds.length }), " ",
      h("span", { class: "eyebrow" }, t("history-in-play", { count: round.in_play }), round.palifico && ` · ${t("history-palifico")}`));
    redraw(ruling, verdict(round));
    redraw(shown, round.pictured && picture(game, round), hands(round));
    redraw(odds, bids(round));
    redraw(chart, courseChart(game.course, chosen, choose));
    remember();
  }

  // Safari refuses a hundred changes of address in quick succession, which a held arrow key would make.
  let timer;
  function remember() {
    clearTimeout(timer);
    timer = setTimeout(() => history.replaceState(null, "", `#${chosen}`), 350);
  }

  const addressed = () => choose(Number.parseInt(location.hash.slice(1), 10) || 1);
  addEventListener("hashchange", addressed);
  addEventListener("keydown", (event) => {
    const way = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (way && !event.target.matches("input") && !event.altKey && !event.metaKey) choose(chosen + way);
  });
  addressed();
  ruling.setAttribute("aria-live", "polite");
  heading.append(h("div", { class: "stepper" }, back, title, forth, slider));
  // Where names are wanted, they come first.
  const [seats, wanted] = [seatsCard(game), game.winner && game.seats.some((seat) => seat.nobody)];
  return [
    deletedCard(game),
    wanted && seats,
    heading,
    overruledRounds(game),
    h("div", { class: "halves" },
      h("section", { class: "card stack reveal-card" }, ruling, shown),
      h("div", { class: "stack" }, odds,
        h("section", { class: "card stack" },
          h("h3", { class: "eyebrow" }, t("history-course")), chart, h("p", { class: "quiet small", "aria-hidden": "true" }, t("history-course-key"))),
        game.winner && h("a", { class: "button", href: `/review?game=${game.id}` }, t("review-title")),
        !wanted && seats,
        exported)),
  ];
}
