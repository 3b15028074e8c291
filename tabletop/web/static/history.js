// The history page. Its address names the screen: ?page=2, ?game=ID#ROUND, ?league, ?players, ?people or ?backup.
import { h, redraw } from "./dom.js";
import "./here.js";
import { backupScreen } from "./history-backup.js";
import { gameScreen } from "./history-game.js";
import { leagueScreen } from "./history-league.js";
import { load } from "./history-link.js";
import { gamesScreen, playersScreen } from "./history-lists.js";
import { arrow } from "./history-parts.js";
import { peopleScreen } from "./history-people.js";
import { guardTaps } from "./taps.js";
import { book, loadWords, t } from "./words.js";

const asked = new URLSearchParams(location.search);
const [news, screen] = ["news", "screen"].map((id) => document.getElementById(id));
const TABS = [
  { source: "games", href: "/history", title: "history-games", draw: gamesScreen },
  { source: "league", href: "/history?league", title: "league-title", draw: leagueScreen },
  { source: "players", href: "/history?players", title: "history-players", draw: playersScreen },
  { source: "people", href: "/history?people", title: "roster-title", draw: peopleScreen },
  { source: "backup", href: "/history?backup", title: "backup-title", draw: backupScreen },
];
const { source, draw } = asked.has("game")
  ? { source: `games/${asked.get("game").replace(/\W/g, "") || "-"}`, draw: gameScreen }
  : TABS.findLast((tab) => tab === TABS[0] || asked.has(tab.source));

function drawBar() {
  const tabs = document.getElementById("tabs");
  tabs.setAttribute("aria-label", t("history-title"));
  redraw(tabs,
    TABS.map((tab) => h("a", { class: "button plain", href: tab.href, "aria-current": tab.source === source && "page" }, t(tab.title))),
    h("a", { class: "button back", href: "/", "aria-label": t("history-table") }, arrow(-1), h("span", null, t("history-table"))));
  document.title = `${t("history-title")} · Tabletop`;
}

function report({ pending, unreadable }) {
  news.textContent = pending ? t("history-pending", { count: pending }) : unreadable ? t("history-left-out", { count: unreadable }) : "";
}

function fail(message) {
  news.textContent = "";
  redraw(screen, h("p", { class: "card error", role: "alert" }, message));
}

function show(data) {
  if (data.refused) return fail(data.message);
  report(data);
  redraw(screen, draw(data));
}

guardTaps();
try {
  const [first] = await Promise.all([load(source, asked), loadWords()]);
  drawBar();
  show(first);
  if (first.pending) {
    // Games that have no summary yet are read a batch at a time, by the one request that costs nothing else.
    for (let batch = first; batch.pending; batch = await load("games")) report(batch);
    show(await load(source, new URLSearchParams(location.search)));
  }
} catch (error) {
  fail(book.words["history-offline"] ?? "The table does not answer. / La mesa no responde.");
  throw error;
}
