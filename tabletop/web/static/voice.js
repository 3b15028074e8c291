// What changed, for screen readers and, where this device has asked for it, aloud.
import { h, redraw } from "./dom.js";
import { device } from "./link.js";
import { showNews } from "./messages.js";
import { book, t } from "./words.js";

const SETTLE_MS = 350; // a bid is often adjusted just after it is made
const SPOKEN_NOTICES = /^(live-view|recording)/;
export const canSpeak = "speechSynthesis" in window;
let heard, warned, timer;
let mayStartSpeech = false;

function allowSpeech() {
  mayStartSpeech = true;
  device.set("voice", true);
}

function speak(text) {
  const utterance = new SpeechSynthesisUtterance(text);
  utterance.lang = book.language;
  // Some voices live on their maker's servers, and the table may have no internet.
  const local = speechSynthesis.getVoices().find((voice) => voice.localService && voice.lang.startsWith(book.language));
  if (local) utterance.voice = local;
  utterance.onstart = () => voiceNeedsTap() && allowSpeech(); // a kiosk's browser needs no tap
  speechSynthesis.cancel();
  speechSynthesis.speak(utterance);
}

export function setVoice(on) {
  clearTimeout(timer);
  if (on) {
    speak(t("page-voice-on"));
    allowSpeech();
  } else {
    speechSynthesis.cancel();
    device.set("voice", false);
  }
}

/** A browser lets a page speak only once it has done so on a tap, and forgets that at each reload. */
export const voiceNeedsTap = () => canSpeak && device.has("voice") && !mayStartSpeech;

for (const type of ["click", "keydown"]) addEventListener(type, () => book.language && voiceNeedsTap() && setVoice(true));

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
