async () => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  const TARGET = 44, SLACK = 1.5, SMALLEST_TEXT = 8.5, SMALLEST_PICTURE = 150, WHOLE_WORDS = /(?<!\p{L})\p{L}{2,14}(?!\p{L})/gu;
  const root = document.querySelector("dialog[open]") ?? document.body;
  const onTv = root.classList.contains("watching") && innerWidth > innerHeight; // nobody scrolls it
  const faults = new Set();
  const name = (element) => `${element.tagName.toLowerCase()}.${element.classList} "${(element.textContent || element.value || element.ariaLabel || "").slice(0, 30)}"`;
  const faded = (element) => element !== root && (getComputedStyle(element).opacity === "0" || faded(element.parentElement));
  const shown = (element) => element.checkVisibility({ visibilityProperty: true }) && !faded(element) && !element.closest(".unseen, #toast, option, svg *");

  const parts = [];
  const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    if (!texts.currentNode.data.trim() || !shown(element)) continue;
    if (parseFloat(getComputedStyle(element).fontSize) < SMALLEST_TEXT) faults.add(`too small to read: ${name(element)}`);
    const range = document.createRange();
    range.selectNode(texts.currentNode);
    for (const { left, right, top, bottom, height } of range.getClientRects()) {
      parts.push({ element, left, right, top: top + height / 5, bottom: bottom - height / 5 }); // less the space between lines
    }
    for (const { 0: word, index } of range.getClientRects().length > 1 ? texts.currentNode.data.matchAll(WHOLE_WORDS) : []) {
      range.setStart(texts.currentNode, index);
      range.setEnd(texts.currentNode, index + word.length);
      if (new Set([...range.getClientRects()].map(({ top }) => Math.round(top))).size > 1) faults.add(`"${word}" is broken: ${name(element)}`);
    }
  }
  for (const element of [...root.querySelectorAll("button, .button, input, select, summary, img:not(.photo img), .die, .held, .plate, .frame")].filter(shown)) {
    const { left, right, top, bottom, height } = element.getBoundingClientRect();
    parts.push({ element, left, right, top, bottom });
    if (element.matches(".frame") && height < SMALLEST_PICTURE) faults.add("the picture has collapsed");
    if (element.matches("input:not([type=checkbox])") && element.scrollWidth > element.clientWidth + SLACK) faults.add(`cut off: ${name(element)}`);
    if (element.matches(".door .primary") && bottom > innerHeight) faults.add(`below the screen: ${name(element)}`);
    if (!element.matches("button, .button, input, select, summary")) continue;
    const target = (element.closest("label") ?? element).getBoundingClientRect();
    if (onTv) faults.add(`a control on the TV: ${name(element)}`);
    else if (Math.min(target.width, target.height) < TARGET - 0.5) faults.add(`too small to tap: ${name(element)}`);
  }

  for (const part of parts) {
    let scrolls = false;
    if (part.left < -SLACK || part.right > innerWidth + SLACK) faults.add(`off the screen: ${name(part.element)}`);
    for (let holder = part.element; holder && holder !== root.parentElement; holder = holder.parentElement) {
      const { overflowY, display } = getComputedStyle(holder);
      if (display === "contents" || (overflowY === "visible" && !holder.matches("button, .card, .board, .plate, .hand"))) continue;
      const box = holder.getBoundingClientRect();
      scrolls ||= overflowY === "auto" && !onTv;
      const sideways = part.left < box.left - SLACK || part.right > box.right + SLACK;
      if (sideways || (!scrolls && (part.top < box.top - SLACK || part.bottom > box.bottom + SLACK))) {
        faults.add(`cut off: ${name(part.element)} by ${holder.id || holder.className}`);
      }
      if (overflowY === "auto") [part.top, part.bottom] = [Math.max(part.top, box.top), Math.min(part.bottom, box.bottom)];
    }
  }

  const shared = (a, b, from, to) => Math.min(a[to], b[to]) - Math.max(a[from], b[from]);
  parts.forEach((a, index) => {
    for (const b of parts.slice(index + 1)) {
      if (shared(a, b, "left", "right") < SLACK || shared(a, b, "top", "bottom") < SLACK) continue;
      const nested = a.element.contains(b.element) || b.element.contains(a.element);
      if (!nested && !a.element.closest(".thrown")) faults.add(`${name(a.element)} overlaps ${name(b.element)}`);
    }
  });
  return [...faults];
}
