// A phone as the camera: one photo of the whole table, one of each hand, or one of new dice.
import { h } from "./dom.js";
import { post, table } from "./link.js";
import { showError, showNews } from "./messages.js";
import { book, t } from "./words.js";

const PATIENCE_MS = 90000; // a minute to arrive, and a Pi's time to read it

// It outlives redraws, since a phone may take the page to sleep while its camera is open.
const chooser = h("input", { id: "photo", type: "file", accept: "image/*", capture: "environment", hidden: true, onchange: upload });
document.body.append(chooser);
let wanted = null;

/** Sends a photo to `path`, and then gives whether it was taken. If no photo is chosen, it never gives anything. */
export function choosePhoto(path) {
  return new Promise((sent) => {
    if (document.body.classList.contains("reading")) return;
    wanted = { path, sent };
    chooser.click();
  });
}

/** Of one player's hand, or with no player of every die in play. */
export async function takePhoto(player) {
  await choosePhoto(`/api/photo?${new URLSearchParams({ call: table.state.reveal.call, ...(player && { seat: player.seat }) })}`);
  for (const column of document.querySelectorAll("main, #side")) column.scrollTop = 0; // where any question about it is
}

async function upload() {
  const [file] = chooser.files;
  if (!file) return;
  const { path, sent } = wanted;
  if (file.size > book.most_photo_mb * 1e6) {
    showError(t("page-too-large", { limit: `${book.most_photo_mb} MB` }));
  } else {
    document.body.classList.add("reading");
    const reading = showNews(t("page-reading-photo"), { lasting: true });
    sent(await post(path, file, { patience: PATIENCE_MS }));
    reading.remove();
    document.body.classList.remove("reading");
  }
  chooser.value = "";
}
