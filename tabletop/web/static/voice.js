// What changed, for screen readers and, where this device has asked for it, aloud.
import { h, redraw } from "./dom.js";
import { device } from "./link.js";
import { showNews } from "./messages.js";
import { book, t } from "./words.js";

const SETTLE_MS = 350; // a bid is often adjusted just after it is made
const SPOKEN_NOTICES = /^(live-view|recording)/;
export const canSpeak = "speechSynthesis" in window;
let heard, warned, timer;

function speak(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = book.language;
  // Some voices live on their maker's servers, and the table may have no internet.
  const local = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(book.language));
  if (local) utterance.voice = local;
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function setVoice(on) {
  device.set("voice", on);
  clearTimeout(timer);
  if (on) speak(t("page-voice-on")); // phones only let a page speak if it first does so on a tap
  else speechSynthesis.cancel();
}

export function announce({ said, notices }) {
  const first = heard === undefined;
  const lines = first || said.id === heard ? [] : said.lines;
  const warnings = first ? [] : notices.filter(({ key }) => SPOKEN_NOTICES.test(key) && !warned.includes(key));
  [heard, warned] = [said.id, notices.map(({ key }) => key)];
  if (lines.length && said.again) showNews(lines.join(" "));
  else if (lines.length) redraw(document.getElementById("said"), h("p", {}, lines.join(" ")));
  const aloud = [...warnings.map(({ text }) => text), ...lines].join(" ");
  if (!aloud || !canSpeak || !device.has("voice")) return;
  clearTimeout(timer);
  timer = setTimeout(speak, SETTLE_MS, aloud);
}
