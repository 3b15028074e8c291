// The recap's page. Its address may name the night and the language: ?night=2025-03-07&language=es.
import { h, redraw } from "./dom.js";
import { load } from "./history-link.js";
import { drawRecap } from "./recap-picture.js";

const asked = new URLSearchParams(location.search);
const [links, screen] = ["links", "screen"].map((id) => document.getElementById(id));

const withAsked = (name, value) => `?${new URLSearchParams({ ...Object.fromEntries(asked), [name]: value })}`;

/** A page served over plain HTTP has no navigator.clipboard. */
function copy(element) {
  getSelection().selectAllChildren(element);
  return document.execCommand("copy");
}

/** Only a page opened on the box itself may share a file. */
async function shareButton(canvas, name, text, label) {
  if (!navigator.canShare) return null;
  const files = [new File([await new Promise((resolve) => canvas.toBlob(resolve))], name, { type: "image/png" })];
  const onclick = () => navigator.share({ files, text }).catch(() => null); // it rejects when the sender backs out
  return navigator.canShare({ files }) && h("button", { onclick }, label);
}

async function sheet(recap, labels) {
  const canvas = drawRecap(recap, labels);
  const [picture, name] = [canvas.toDataURL("image/png"), `perudo-${recap.night}.png`];
  const chat = h("pre", { class: "chat card" }, recap.text.trimEnd());
  const status = h("p", { class: "quiet small", role: "status" }, labels.hint);
  const onclick = () => copy(chat) && (status.textContent = labels.copied);
  return [
    h("div", { class: "stack whole" },
      h("div", { class: "row actions" },
        h("a", { class: "button primary", href: picture, download: name }, labels.save),
        h("button", { onclick }, labels.copy),
        await shareButton(canvas, name, recap.text, labels.share)),
      status),
    h("img", { src: picture, alt: `${recap.heading}. ${recap.date}. ${recap.champions} ${recap.feat}.` }),
    chat,
  ];
}

async function show({ language, labels, earlier, later, recap }) {
  document.documentElement.lang = language;
  document.title = `${labels.title} · Tabletop`;
  const other = language === "en" ? "es" : "en";
  redraw(links,
    h("a", { class: "button plain", href: withAsked("language", other), lang: other }, labels["other-language"]),
    h("a", { class: "button", href: "/history?league" }, labels.back));
  const night = (date, label) => date && h("a", { class: "button", href: withAsked("night", date) }, label);
  redraw(screen,
    h("h1", { class: "whole" }, labels.title),
    recap ? await sheet(recap, labels) : h("p", { class: "card whole" }, labels.none),
    h("nav", { class: "row actions whole" }, night(earlier, labels.earlier), night(later, labels.later)));
}

const fail = (message) => redraw(screen, h("p", { class: "card error whole", role: "alert" }, message));

try {
  const data = await load("recap", asked);
  await (data.refused ? fail(data.message) : show(data));
} catch (error) {
  fail("The table does not answer. / La mesa no responde.");
  throw error;
}
