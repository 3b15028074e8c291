// The roster: adding, renaming and merging people.
import { h, redraw } from "./dom.js";
import { editButton, editForm, editTick, load, unanswered } from "./history-link.js";
import { arrow, named, nameField, when } from "./history-parts.js";
import { t } from "./words.js";

const field = (label, control, action) =>
  h("div", { class: "action" }, h("label", { class: "field" }, label, control), h("button", null, action));

function editors(person, people, changed) {
  const name = nameField(person.name);
  const others = people.filter((other) => other !== person);
  const into = h("select", { required: true }, h("option", { value: "" }), others.map((other) => h("option", { value: other.id }, other.name)));
  return [
    editForm(() => ({ do: "rename", person: person.id, name: name.value }),
      () => changed(t("roster-renamed", { name: person.name, other: name.value.trim() })),
      field(t("roster-name"), name, t("roster-rename"))),
    others.length > 0 && editForm(() => ({ do: "merge", person: person.id, into: into.value }),
      () => changed(t("roster-merged", { name: person.name, other: into.selectedOptions[0].text })),
      field(t("roster-same-as"), into, t("roster-merge"))),
    person.merged.map((other) =>
      editForm(() => ({ do: "separate", person: other.id }),
        () => changed(t("roster-separated", { name: other.name, other: person.name })),
        h("div", { class: "action" }, h("p", null, t("roster-also", other)), h("button", null, t("roster-separate"))))),
    editTick(t("roster-offered"), !person.hidden, (offered) => ({ do: "hide", person: person.id, hidden: !offered })),
    person.deletable && editButton(t("roster-delete"), { do: "delete-person", person: person.id, deleted: true }, () => changed(t("roster-deleted", person))),
  ];
}

function card(person, people, changed) {
  const body = h("div", { class: "stack" });
  const played = person.games
    ? t("roster-played", { count: person.games, day: when(person.last_played, { dateStyle: "medium" }) })
    : t("roster-never-played");
  // Each card lists everyone else, so only one that is opened is filled.
  const ontoggle = () => body.firstChild || redraw(body, editors(person, people, changed));
  return h("li", null,
    h("details", { class: "card person", name: "person", ontoggle },
      h("summary", null,
        h("span", { class: "grow" },
          h("strong", null, named(person.name)),
          h("span", { class: "quiet small" }, played, person.hidden && ` · ${t("roster-hidden")}`),
          person.merged.map((other) => h("span", { class: "quiet small" }, t("roster-also", other)))),
        arrow(1)),
      body));
}

export function peopleScreen(data) {
  const [list, said] = [h("ul", { class: "game-cards persons" }), h("p", { class: "said", role: "status" })];
  const bin = h("section", { class: "stack" });
  const wayBack = (person) =>
    editForm(() => ({ do: "delete-person", person: person.id, deleted: false }), () => changed(t("roster-added", person)),
      h("div", { class: "card action" }, h("p", null, named(person.name)), h("button", null, t("roster-undelete"))));
  function draw({ people, deleted }) {
    redraw(list, people.map((person) => card(person, people, changed)));
    redraw(bin, deleted.length > 0 && [h("h2", { class: "night" }, t("roster-deleted-people")), deleted.map(wayBack)]);
  }
  async function changed(words) {
    const fresh = await load("people").catch(unanswered);
    said.textContent = fresh.message ?? words;
    if (!fresh.refused) draw(fresh);
  }
  const name = nameField("");
  async function added() {
    await changed(t("roster-added", { name: name.value.trim() }));
    name.value = "";
  }
  draw(data);
  return [
    h("h1", null, t("roster-title")),
    h("div", { class: "card halves" },
      h("p", { class: "quiet" }, t("roster-hint")),
      editForm(() => ({ do: "add", name: name.value }), added, field(t("roster-new"), name, t("roster-add")))),
    list,
    bin,
    said,
  ];
}
