// The sign that games are being filmed, for the screens that do not show the table's notices.
import { h, region } from "./dom.js";

export const isFilming = ({ key }) => key === "recording";

export function showFilming(element, { notices }) {
  const notice = notices.find(isFilming);
  region(element, notice, () => notice && h("p", { class: "filming" }, notice.text));
}
