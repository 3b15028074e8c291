// A phone as the camera: one photo of the whole table, or one of each hand.
import { h } from "./dom.js";
import { post, table } from "./link.js";
import { showError, showNews } from "./messages.js";
import { book, t } from "./words.js";

const PATIENCE_MS = 90000; // a minute to arrive, and a Pi's time to read it

// It outlives redraws, since a phone may take the page to sleep while its camera is open.
const chooser = h("input", { id: "photo", type: "file", accept: "image/*", capture: "environment", hidden: true, onchange: upload });
document.body.append(chooser);
let wanted = null;

/** Of one player's hand, or with no player of every die in play. */
export function takePhoto(player) {
  if (document.body.classList.contains("reading")) return;
  wanted = { call: table.state.reveal.call, ...(player && { seat: player.seat }) };
  chooser.click();
}

async function upload() {
  const [file] = chooser.files;
  if (!file) return;
  if (file.size > book.most_photo_mb * 1e6) {
    showError(t("page-too-large", { limit: `${book.most_photo_mb} MB` }));
  } else {
    document.body.classList.add("reading");
    const reading = showNews(t("page-reading-photo"), { lasting: true });
    await post(`/api/photo?${new URLSearchParams(wanted)}`, file, { patience: PATIENCE_MS });
    reading.remove();
    document.body.classList.remove("reading");
    for (const column of document.querySelectorAll("main, #side")) column.scrollTop = 0; // where any question about it is
  }
  chooser.value = "";
}
