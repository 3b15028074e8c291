// The history page. Its address names the screen: ?page=2, ?players, or ?game=ID#ROUND.
import { h, redraw, region } from "./dom.js";
import { gameScreen } from "./history-game.js";
import { gamesScreen, playersScreen } from "./history-lists.js";
import { arrow } from "./history-parts.js";
import { book, loadWords, t } from "./words.js";

const REDRAW_MS = 1000;
const asked = new URLSearchParams(location.search);
const [news, screen] = ["news", "screen"].map((id) => document.getElementById(id));
const [source, draw] = asked.has("game")
  ? [`games/${asked.get("game").replace(/\W/g, "") || "-"}`, gameScreen]
  : asked.has("players")
    ? ["players", playersScreen]
    : [`games?page=${encodeURIComponent(asked.get("page") ?? 1)}`, gamesScreen];

const load = async () => (await fetch(`/history/data/${source}`)).json();

function drawBar() {
  const tab = (href, key, current) => h("a", { class: "button plain", href, "aria-current": current && "page" }, t(key));
  const tabs = document.getElementById("tabs");
  tabs.setAttribute("aria-label", t("history-title"));
  redraw(tabs, tab("/history", "history-games", draw === gamesScreen), tab("/history?players", "history-players", draw === playersScreen),
    h("a", { class: "button", href: "/" }, arrow(-1), t("history-table")));
  document.title = `${t("history-title")} · Tabletop`;
}

function show({ pending = 0, unreadable = 0, ...data }) {
  region(screen, [data, pending > 0], () => draw(data, pending > 0));
  news.textContent = pending ? t("history-pending", { count: pending }) : unreadable ? t("history-left-out", { count: unreadable }) : "";
}

function fail(message) {
  news.textContent = "";
  redraw(screen, h("p", { class: "card error", role: "alert" }, message));
}

try {
  let [data] = await Promise.all([load(), loadWords()]);
  drawBar();
  // Games that have no summary yet arrive a batch at a time.
  for (let drawn = -Infinity; data.pending; data = await load()) {
    if (performance.now() - drawn < REDRAW_MS) continue;
    show(data);
    drawn = performance.now();
  }
  if (data.refused) fail(data.message);
  else show(data);
} catch (error) {
  fail(book.words["history-offline"] ?? "The table does not answer. / La mesa no responde.");
  throw error;
}
