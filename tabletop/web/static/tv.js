// TV mode. Nobody scrolls a TV, so everything is scaled until it fits, and the menu shows only while it is wanted.
import { onlyWatches } from "./link.js";

const SMALLEST = 0.5;
const STEP = 0.04;
const MENU_SHOWN_MS = 5000;
let timer;

const overflows = () => ["stage", "side"].some((id) => {
  const column = document.getElementById(id);
  return column.scrollHeight > column.clientHeight + 1;
});

export function fitScreen() {
  const { style } = document.documentElement;
  style.removeProperty("--fit");
  if (!onlyWatches() || document.querySelector("dialog[open]")) return;
  for (let scale = 1 - STEP; scale >= SMALLEST && overflows(); scale -= STEP) style.setProperty("--fit", scale);
}

function stir() {
  if (!onlyWatches()) return;
  document.body.classList.toggle("stirred", true);
  clearTimeout(timer);
  timer = setTimeout(() => document.body.classList.remove("stirred"), MENU_SHOWN_MS);
}

for (const type of ["pointerdown", "pointermove", "keydown"]) addEventListener(type, stir);
addEventListener("resize", fitScreen);
new MutationObserver(fitScreen).observe(document.getElementById("sheet"), { attributeFilter: ["open"] });
