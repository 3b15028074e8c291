// The league's forms: a season, an event with its final, and a result by hand.
import { h, range } from "./dom.js";
import { editButton, editForm, load } from "./history-link.js";
import { gameName, nameField, opener } from "./history-parts.js";
import { book, t } from "./words.js";

const field = (key, control, details) => h("label", { class: "field" }, t(key, details), control);
const save = () => h("button", { class: "primary" }, t("history-save"));

function seasonForm(season, saved) {
  const name = nameField(season.name, { name: "name" });
  const [first, last] = ["first", "last"].map((end) => h("input", { type: "date", name: end, value: season[end], required: true }));
  const message = () => ({ do: "season", season: season.id, name: name.value, first: first.value, last: last.value });
  return editForm(message, () => saved(message()),
    field("roster-name", name), h("div", { class: "dates" }, field("league-from", first), field("league-to", last)), save());
}

/** `show` turns to a season by its id, or with "" to the current one. */
export function seasonForms(shown, seasons, tonight, show) {
  async function made() {
    const { seasons: now = [] } = await load("league").catch(() => ({}));
    show(now.find((season) => !seasons.some((known) => known.id === season.id))?.id ?? "");
  }
  const deleting = (season, label) =>
    editButton(label, { do: "delete-season", season: season.id, deleted: !season.deleted }, () => show(season.deleted ? season.id : ""));
  return [
    shown && opener(t("league-change-season"), () => [seasonForm(shown, () => show(shown.id)), deleting(shown, t("league-delete-season"))]),
    opener(t("league-new-season"), () => [
      seasonForm({ name: "", first: tonight, last: `${tonight.slice(0, 4)}-12-31` }, made),
      seasons.filter((season) => season.deleted).map((season) => deleting(season, t("league-undelete-season", season))),
    ]),
  ];
}

export function eventForm(night, done) {
  const name = nameField(night.event ?? "", { name: "name", required: false });
  const option = (game) => h("option", { value: game.id, selected: game.id === night.final }, `${gameName(game)} · ${t("history-won", { name: game.winners })}`);
  const final = h("select", { name: "final" }, h("option", { value: "" }, t("league-no-final")), night.played.map(option));
  return editForm(() => ({ do: "event", night: night.night, name: name.value, final: final.value || null }), done,
    h("p", { class: "quiet small" }, t("league-event-hint")), field("roster-name", name), field("league-final", final), save());
}

/** One more place opens whenever the last has been filled in. */
export function resultForm(shown, tonight, done) {
  const night = h("input", { type: "date", name: "night", value: shown, max: tonight, required: true });
  const known = h("datalist", { id: "known-people" });
  load("regulars").then(({ people = [] }) => known.replaceChildren(...people.map((name) => h("option", { value: name }))), () => {});
  const names = range(1, book.most_players).map((place) =>
    nameField("", { list: known.id, required: place <= 2, oninput: () => places[place]?.removeAttribute("hidden") }));
  const places = names.map((name, at) => h("div", { hidden: at > 1 }, field("league-place", name, { place: at + 1 })));
  const placings = () => names.map((name) => name.value.trim()).filter(Boolean);
  return editForm(() => ({ do: "result", night: night.value, placings: placings() }), () => done(night.value),
    h("p", { class: "quiet small" }, t("league-result-hint")), field("league-night", night), h("div", { class: "seat-fields" }, places), known, save());
}
