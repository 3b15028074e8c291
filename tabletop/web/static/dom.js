// Building elements. Strings only ever become text nodes, so a player's name is never markup.

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (value === false || value == null) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (name.startsWith("--")) element.style.setProperty(name, value); // the CSP allows no style attribute
    else element.setAttribute(name, value === true ? "" : value);
  }
  element.append(...present(children));
  return element;
}

const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

/** h("p", {class: "quiet", onclick, "--x": 3}, "text", [more], null) */
export const h = (tag, attributes, ...children) => fill(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/** Replace an element's children. The keyboard's focus moves to the new child with the same data-key. */
export function redraw(element, ...children) {
  const focused = element.contains(document.activeElement) && document.activeElement;
  element.replaceChildren(...present(children));
  if (!focused || focused.isConnected) return;
  const heirs = [...element.querySelectorAll("[data-key]:not(:disabled)")];
  const heir = heirs.find((child) => child.dataset.key === focused.dataset.key);
  (heir ?? element.closest("[tabindex]"))?.focus({ preventScroll: true });
  if (heir && focused.selectionStart != null) heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

const drawn = new WeakMap();

/** Redraw only when `facts` change, so that animations, pictures and half-made choices survive other news. */
export function region(element, facts, build) {
  const key = JSON.stringify([document.documentElement.dataset.wording, facts]);
  if (drawn.get(element) === key) return;
  drawn.set(element, key);
  redraw(element, build());
}

export const range = (from, to) => Array.from({ length: Math.max(0, to - from + 1) }, (_, step) => from + step);
