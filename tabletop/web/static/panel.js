// A picture of the panel. Its keys drive the mock pins, so holding one down does what it does on the box.
import { h, range } from "./dom.js";
import { post } from "./link.js";
import { icon } from "./pieces.js";
import { t } from "./words.js";

const RENEW_MS = 2000;
const SHORTEST_PRESS_MS = 70; // longer than the panel's debounce
let presses = Promise.resolve();

const pause = (ms) => new Promise((done) => setTimeout(done, ms));

function key(name, label, words = label) {
  let renewing = null;
  const send = (down) => (presses = presses.then(() => post("/api/press", { key: name, down })).then(() => down && pause(SHORTEST_PRESS_MS)));
  const press = () => {
    if (renewing) return;
    send(true);
    renewing = setInterval(() => (button.isConnected ? send(true) : release()), RENEW_MS);
  };
  const release = () => {
    if (!renewing) return;
    clearInterval(renewing);
    renewing = null;
    send(false);
  };
  const byKeyboard = (act) => (event) => {
    if (event.key !== " " && event.key !== "Enter") return;
    event.preventDefault();
    act();
  };
  const button = h("button", {
    class: `key key-${name}`,
    "aria-label": t("page-panel-key", { key: words }),
    onpointerdown: (event) => {
      button.setPointerCapture(event.pointerId);
      press();
    },
    onlostpointercapture: release,
    onblur: release,
    onkeydown: byKeyboard(press),
    onkeyup: byKeyboard(release),
    onclick: (event) => {
      if (event.detail) return;
      press(); // a screen reader clicks without pressing
      release();
    },
    oncontextmenu: (event) => event.preventDefault(),
  }, label);
  return button;
}

const lamp = (name, label, seat) =>
  h("span", { class: seat ? `lamp seat-${seat}` : `lamp lamp-${name}`, role: "img", "data-lamp": name, "data-label": label }, h("i", {}), seat ? null : label);

export function panelPicture() {
  return h("section", { class: "panel", "aria-label": t("page-panel") },
    h("div", { class: "panel-face" },
      h("img", { class: "oled", alt: t("page-display"), width: 128, height: 64 }),
      h("div", { class: "lamps" }, ["palifico", "lose", "gain"].map((name) => lamp(name, t(`page-lamp-${name}`)))),
      range(1, 6).map((seat) => lamp(`seat${seat}`, t("page-seat-n", { n: seat }), seat)),
      range(1, 6).map((digit) => key(String(digit), String(digit))),
      key("minus", "−", t("page-fewer")), key("plus", "+", t("page-more")),
      key("dudo", "DUDO"), key("calza", "CALZA"), key("undo", icon("undo"), t("page-undo")), key("ok", "OK")));
}

/** In place: redrawing would take a key from under the finger that holds it. */
export function lightPanel(element, { lights, display }) {
  const oled = element.querySelector(".oled");
  if (oled.src !== display) oled.src = display;
  for (const light of element.querySelectorAll("[data-lamp]")) {
    light.dataset.state = lights[light.dataset.lamp] ?? "off";
    light.setAttribute("aria-label", `${light.dataset.label}: ${t(`page-lamp-${light.dataset.state}`)}`);
  }
}
