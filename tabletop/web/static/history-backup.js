// The copy off the card: downloading a backup, and bringing one in.
import { h, redraw } from "./dom.js";
import { load, unanswered } from "./history-link.js";
import { when } from "./history-parts.js";
import { t } from "./words.js";

const standing = ({ downloaded, since }) => [
  h("p", null, h("strong", null, downloaded ? t("backup-last", { day: when(downloaded, { dateStyle: "long", timeStyle: "short" }) }) : t("backup-never"))),
  since > 0 && h("p", null, t("backup-since", { count: since })),
];

/** Runs `request` with the button off, and shows the lines that it gives, or its refusal. */
async function working(button, said, request) {
  button.disabled = true;
  redraw(said, h("p", { class: "quiet" }, t("backup-working")));
  const { report = [], message } = await request().catch(unanswered);
  redraw(said, report.map((line) => h("p", null, line)), message && h("p", { class: "error" }, message));
  button.disabled = false;
}

async function download() {
  const response = await fetch("/history/backup/download", { method: "POST" });
  if (!response.ok) return response.json();
  const [, name] = response.headers.get("content-disposition").match(/filename="(.+)"/);
  const href = URL.createObjectURL(await response.blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60000);
  return {};
}

export function backupScreen(data) {
  const [status, saved, brought] = [0, 1, 2].map(() => h("div", { class: "stack", role: "status" }));
  async function refresh() {
    const fresh = await load("backup").catch(unanswered);
    if (!fresh.refused) redraw(status, standing(fresh));
  }
  const keep = h("button", { class: "primary", onclick: () => working(keep, saved, download).then(refresh) }, t("backup-download"));
  const own = h("input", { type: "checkbox" });
  const file = h("input", { type: "file", hidden: true, onchange: () => file.files[0] && working(choose, brought, upload).then(refresh) });
  const choose = h("button", { onclick: () => file.click() }, t("backup-choose"));
  async function upload() {
    const [body] = file.files;
    file.value = "";
    return (await fetch(`/history/backup/upload${own.checked ? "?roster" : ""}`, { method: "POST", body })).json();
  }
  redraw(status, standing(data));
  return [
    h("h1", null, t("backup-title")),
    h("div", { class: "halves" },
      h("section", { class: "card stack" }, h("h2", null, t("backup-keep")), h("p", { class: "quiet" }, t("backup-why")), status, keep, saved),
      h("section", { class: "card stack" },
        h("h2", null, t("backup-bring")),
        h("p", { class: "quiet" }, t("backup-bring-how")),
        h("label", { class: "tick" }, own, h("span", null, t("backup-with-roster"))),
        choose, file, brought)),
    h("p", { class: "quiet small" }, t("backup-version", data)),
  ];
}
