// Giving the box a home network. The password lives in its field alone, and goes with the sheet.
import { h } from "./dom.js";
import { get, post, whileBusy } from "./link.js";
import { openSheet } from "./sheet.js";
import { t } from "./words.js";

const AS_TYPED = { autocomplete: "off", autocapitalize: "none", autocorrect: "off", spellcheck: "false" };

function joinForm({ mode, name: current, nearby, host }) {
  const name = h("input", { type: "text", list: "networks", ...AS_TYPED });
  const password = h("input", { type: "password", ...AS_TYPED });
  const field = (key, input) => h("label", { class: "field" }, h("span", {}, t(key)), input);
  const show = (event) => (password.type = event.target.checked ? "text" : "password");

  async function join() {
    const taken = await post("/api/network", { name: name.value, password: password.value });
    if (!taken) return;
    openSheet(t("network-title"), [
      h("p", {}, h("strong", {}, t("network-press-ok"))),
      h("p", {}, t("network-then", { name: taken.name, host })),
      h("p", { class: "quiet" }, t("network-if-wrong")),
    ]);
  }

  return [
    h("p", {}, t(mode === "hotspot" ? "network-on-hotspot" : current ? "network-on-home" : "network-on-none", { name: current })),
    field("network-name", name),
    h("datalist", { id: "networks" }, nearby.map((value) => h("option", { value }))),
    field("network-password", password),
    h("label", { class: "setting" }, h("span", { class: "grow" }, t("network-show-password")),
      h("input", { type: "checkbox", role: "switch", onchange: show })),
    h("button", { class: "primary commit", onclick: join }, t("network-join")),
  ];
}

export async function networkSheet() {
  const network = await whileBusy(() => get("/api/network"));
  openSheet(t("network-title"), network ? joinForm(network) : h("p", {}, t("page-unreachable")));
}
