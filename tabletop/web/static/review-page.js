// The review of a game at the real table, as /review?game=ID.
import { h, redraw } from "./dom.js";
import { giveUpAfter } from "./patience.js";
import { reviewCards } from "./review.js";
import { PATIENCE_MS, loadWords, t } from "./words.js";

async function show() {
  await loadWords();
  document.title = `${t("review-title")} · Tabletop`;
  redraw(document.getElementById("tools"), h("a", { class: "button", href: "/history" }, t("page-history")));
  const game = encodeURIComponent(new URLSearchParams(location.search).get("game") || "none");
  const answer = await fetch(`/api/review/${game}`, { signal: giveUpAfter(PATIENCE_MS) })
    .then((response) => response.json())
    .catch(() => ({ message: t("practice-unanswered") }));
  if (answer.players) redraw(document.getElementById("screen"), reviewCards(answer.players));
  else document.getElementById("refusal").textContent = answer.message;
}

show();
