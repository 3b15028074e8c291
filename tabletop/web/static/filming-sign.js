// Puts the filming sign on a page that does not follow the game.
import { h } from "./dom.js";
import { showFilming } from "./filming.js";

const CHECK_MS = 10000;
const sign = h("div", { role: "status" });
document.querySelector("main").prepend(sign);

async function check() {
  const response = await fetch("/api/state").catch(() => null);
  if (response?.ok) showFilming(sign, await response.json());
}

check();
setInterval(() => document.hidden || check(), CHECK_MS);
