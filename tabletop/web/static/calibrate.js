// Aiming and calibrating the camera, on the live view. The server decides whether that view is open.
import { h, range, redraw, region } from "./dom.js";
import { form, select, stepper } from "./inputs.js";
import { ask, post, table } from "./link.js";
import { openSheet } from "./sheet.js";
import { book, faceWord, t } from "./words.js";

const FRAME_MS = 400;
const AIM_MS = 800;
const CALIBRATING_MS = 120000;
const SMALLEST_ZONE = 0.02;
const USUAL_PLAYERS = 4;

/** Whether this page may let the live view open: only the host's, and only with no panel to press. */
export const mayAllow = (state) => table.host && !state.panel?.real;

const inset = ([left, top, right, bottom]) => [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(" ");

/** `choice` gets a discard zone only when one is drawn or cleared, so that the server keeps the old one otherwise. */
function liveView(choice) {
  const image = h("img", { alt: t("page-live-view"), draggable: "false" });
  const rings = h("div", {});
  const zone = h("div", { class: "zone", hidden: true, role: "img", "aria-label": t("page-discards") });
  const trouble = h("p", { class: "quiet", role: "status" });
  const clear = h("button", { class: "link", hidden: true, onclick: () => mark(null) }, t("page-clear-zone"));
  let from = null;

  function showZone(area) {
    zone.hidden = clear.hidden = !area;
    if (area) zone.style.inset = inset(area);
  }
  function mark(area) {
    choice.discard_zone = area;
    showZone(area);
  }
  function show(aim) {
    redraw(rings, aim.seats.map(({ area, inside }) => h("div", { class: inside ? "seat-ring" : "seat-ring cropped", "--inset": inset(area) })));
    if (!("discard_zone" in choice)) showZone(aim.discard_zone);
  }
  function at(event) {
    const box = image.getBoundingClientRect();
    return [(event.x - box.left) / box.width, (event.y - box.top) / box.height].map((share) => Math.min(1, Math.max(0, share)));
  }
  function drag(event) {
    if (!from) return;
    const to = at(event);
    const area = [Math.min, Math.max].flatMap((edge) => [edge(from[0], to[0]), edge(from[1], to[1])]);
    if (Math.min(area[2] - area[0], area[3] - area[1]) > SMALLEST_ZONE) mark(area);
  }
  const view = h("div", {
    class: "live-view",
    onpointerdown: (event) => {
      from = at(event);
      view.setPointerCapture(event.pointerId);
    },
    onpointermove: drag,
    onlostpointercapture: () => (from = null),
  }, image, rings, zone);

  const next = (wait = FRAME_MS) => setTimeout(() => image.isConnected && (image.src = `/api/live.jpg?at=${Date.now()}`), wait);
  image.addEventListener("load", () => {
    view.hidden = false;
    redraw(trouble);
    next();
  });
  image.addEventListener("error", () => {
    view.hidden = true;
    redraw(trouble, t("page-no-picture"));
    next(5 * FRAME_MS);
  });
  next(0);
  return { show, clear: () => redraw(rings), picture: [view, trouble], zoneHint: h("div", {}, h("p", { class: "small quiet" }, t("page-zone-hint")), clear) };
}

const adviceList = (lines) => h("ul", { class: "advice" }, lines.map((line) => h("li", {}, line)));

function aimFacts(aim, players) {
  const inside = aim.seats.filter((seat) => seat.inside).length;
  const fact = (good, words) => h("span", { class: good ? "aim-fact" : "aim-fact wanting" }, good ? "✓ " : "✗ ", words);
  return [
    fact(inside >= players && inside === aim.seats.length, t("page-aim-inside", { inside, players: Math.max(players, aim.seats.length) })),
    aim.die_px && fact(aim.large_enough, t("page-aim-size", { px: aim.die_px })),
  ];
}

function steps(state) {
  const choice = {};
  const wanted = { players: state.game?.players.length ?? USUAL_PLAYERS };
  const view = liveView(choice);
  const facts = h("p", { class: "aim-facts" });
  const advice = h("div", {});
  const emblem = h("div", {});
  const result = h("div", { class: "stack", role: "status" });
  const faces = [["", t("page-emblem-auto")], ...range(1, 6).map((face) => [String(face), faceWord(face)])];

  async function follow() {
    if (!facts.isConnected) return;
    const { players } = wanted;
    const aim = await post("/api/aim", { players }, { quiet: true, patience: CALIBRATING_MS });
    if (aim) {
      view.show(aim);
      region(emblem, aim.emblem, () =>
        select(t("page-emblem"), faces, String(aim.emblem ?? ""), (face) => (choice.emblem = Number(face) || null)));
      redraw(facts, aimFacts(aim, players));
      const untold = aim.advice.filter((line) => !result.textContent.includes(line));
      redraw(advice, aim.advice.length ? adviceList(untold) : t("page-aim-good"));
    } else {
      for (const part of [facts, advice]) redraw(part); // they were true of a picture that the camera no longer gives
      view.clear();
    }
    setTimeout(follow, AIM_MS);
  }
  setTimeout(follow);

  const calibrate = async ({ currentTarget: button }) => {
    button.disabled = true;
    redraw(result, h("p", { class: "quiet" }, t("page-calibrating")));
    const answer = await post("/api/calibrate", choice, { patience: CALIBRATING_MS });
    button.disabled = false;
    if (answer?.saved) delete choice.discard_zone; // from now on the saved zone is shown, which a pile may have marked
    redraw(result, answer && [
      h("h3", { class: answer.saved ? "gain" : "lose" }, t(answer.saved ? "page-calibrated" : "page-not-calibrated")),
      adviceList(answer.advice),
    ]);
    result.scrollIntoView({ block: "nearest" });
  };
  return h("div", { class: "calibration" },
    h("div", { class: "stack" }, view.picture, facts, view.zoneHint),
    h("div", { class: "stack" },
      h("p", {}, t("page-calibrate-hint")),
      form(wanted, ({ players }, set) =>
        h("div", { class: "setting" }, h("span", { class: "grow" }, t("page-aim-players")),
          stepper(t("page-aim-players"), players, 2, book.most_players, (players) => set({ players })))),
      emblem,
      h("button", { class: "primary", onclick: calibrate }, t("page-calibrate-now")),
      result,
      advice));
}

export function calibrationSheet() {
  const body = h("div", { class: "stack" });
  const screens = {
    open: steps,
    asked: (state) => [
      h("p", { role: "status" }, t(mayAllow(state) ? "page-allow-hint" : state.panel?.real ? "page-allow-at-box" : "page-ask-host")),
      mayAllow(state) && h("button", { class: "primary", onclick: () => ask("allow-live-view") }, t("page-allow")),
    ],
    closed: () => [
      h("p", {}, t("page-live-view-hint")),
      h("button", { class: "primary", onclick: () => ask("open-live-view") }, t("page-open-live-view")),
    ],
  };
  openSheet(t("page-calibrate"), body, {
    wide: true,
    update: (state) => region(body, state.live_view, () => screens[state.live_view](state)),
    onClose: () => table.state.live_view !== "closed" && ask("close-live-view"),
  });
}
