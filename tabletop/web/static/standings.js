// Tonight's standings, between games.
import { h, region } from "./dom.js";
import { get } from "./link.js";
import { narrowName } from "./pieces.js";
import { computerMark } from "./seats.js";
import { fitScreen } from "./tv.js";
import { t } from "./words.js";

const MOST_ROWS = 12;
const REFRESH_MS = 15000; // people are named, merged and left out on another page
const element = document.getElementById("standings");
let moment = null;

function card({ rows, event }) {
  const row = ({ place, name, computer, games, wins, points }) =>
    h("tr", {}, h("td", {}, place), h("th", { scope: "row" }, computer && computerMark(t("page-computer")), narrowName(name)), [games, wins, points].map((figure) => h("td", {}, figure)));
  return h("table", { class: "card standings" },
    h("thead", {}, h("tr", {},
      h("th", { colspan: 2, scope: "col" }, h("h2", {}, event ? h("bdi", {}, event) : t("history-tonight"))),
      ["history-played", "history-wins", "history-points"].map((key) => h("th", { class: "eyebrow", scope: "col" }, t(key))))),
    h("tbody", {}, rows.slice(0, MOST_ROWS).map(row)));
}

async function refresh() {
  const asked = moment;
  const tonight = asked ? await get(`/history/data/tonight?offset=${new Date().getTimezoneOffset()}`) : { rows: [] };
  if (asked !== moment || !tonight) return;
  region(element, [tonight.rows, tonight.event], () => tonight.rows.length > 0 && card(tonight));
  fitScreen();
  if (tonight.pending) refresh(); // games that have no summary yet arrive a batch at a time
}

export function followStandings({ game, revision, preferences, from_another_day: old }) {
  const now = !game || game.winner || old ? `${revision} ${preferences.language}` : null;
  if (now === moment) return;
  moment = now;
  refresh();
}

setInterval(() => moment && !document.hidden && refresh(), REFRESH_MS);
