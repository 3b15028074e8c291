// Calibration, on the live view. The server decides whether that view is open.
import { h, redraw, region } from "./dom.js";
import { faceButtons, form } from "./inputs.js";
import { ask, post, table } from "./link.js";
import { openSheet } from "./sheet.js";
import { t } from "./words.js";

const FRAME_MS = 400;
const SMALLEST_ZONE = 0.02;

/** Whether this page may let the live view open: only the host's, and only with no panel to press. */
export const mayAllow = (state) => table.host && !state.panel?.real;

function liveView(choice) {
  const image = h("img", { alt: t("page-live-view"), draggable: "false" });
  const zone = h("div", { class: "zone", hidden: true }, t("page-discards"));
  const trouble = h("p", { class: "quiet", role: "status" });
  const clear = h("button", { class: "link", hidden: true, onclick: () => mark(null) }, t("page-clear-zone"));
  let from = null;

  function mark(area) {
    choice.discard_zone = area;
    zone.hidden = clear.hidden = !area;
    if (area) zone.style.inset = [area[1], 1 - area[2], 1 - area[3], area[0]].map((share) => `${share * 100}%`).join(" ");
  }
  function at(event) {
    const box = image.getBoundingClientRect();
    return [(event.x - box.left) / box.width, (event.y - box.top) / box.height].map((share) => Math.min(1, Math.max(0, share)));
  }
  function drag(event) {
    if (!from) return;
    const to = at(event);
    const area = [Math.min, Math.max].flatMap((edge) => [edge(from[0], to[0]), edge(from[1], to[1])]);
    mark(Math.min(area[2] - area[0], area[3] - area[1]) > SMALLEST_ZONE ? area : null);
  }
  const view = h("div", {
    class: "live-view",
    onpointerdown: (event) => {
      from = at(event);
      view.setPointerCapture(event.pointerId);
    },
    onpointermove: drag,
    onlostpointercapture: () => (from = null),
  }, image, zone);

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
  return h("div", { class: "stack" }, view, trouble, h("p", { class: "small quiet" }, t("page-zone-hint"), clear));
}

function steps(choice) {
  const advice = h("div", { class: "stack", role: "status" });
  const calibrate = async ({ currentTarget: button }) => {
    button.disabled = true;
    redraw(advice, h("p", { class: "quiet" }, t("page-calibrating")));
    const answer = await post("/api/calibrate", choice);
    button.disabled = false;
    redraw(advice, answer && [
      h("h3", { class: answer.saved ? "gain" : "lose" }, t(answer.saved ? "page-calibrated" : "page-not-calibrated")),
      h("ul", { class: "advice" }, answer.advice.map((line) => h("li", {}, line))),
    ]);
    advice.scrollIntoView({ block: "nearest" });
  };
  return h("div", { class: "calibration" }, liveView(choice),
    h("div", { class: "stack" },
      h("p", {}, t("page-calibrate-hint")),
      h("p", { class: "small quiet" }, t("page-emblem")),
      form(choice, ({ emblem }, set) => faceButtons((emblem) => set({ emblem }), { chosen: emblem })),
      h("button", { class: "primary", onclick: calibrate }, t("page-calibrate-now")),
      advice));
}

export function calibrationSheet() {
  const body = h("div", { class: "stack" });
  const choice = { emblem: 1, discard_zone: null };
  const screens = {
    open: () => steps(Object.assign(choice, { discard_zone: null })),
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
