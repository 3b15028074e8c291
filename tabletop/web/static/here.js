// An open page gives the box the date, which a Pi forgets.
const EVERY_MS = 60000;

function report() {
  if (document.hidden) return;
  const body = JSON.stringify({ now: Date.now() / 1000 });
  fetch("/api/here", { method: "POST", headers: { "content-type": "application/json" }, body }).catch(() => null);
}

report();
setInterval(report, EVERY_MS);
document.addEventListener("visibilitychange", report);
