// A finger inside the page, for sweeping over every control: a round trip for each part of each tap would take minutes.
{
  const CONTROLS = "button:enabled, a, label, :is(input, select):enabled:not(label *), summary, .picture";
  const until = async (condition) => {
    await null; // the page notes its changes first
    for (const deadline = Date.now() + 30000; !condition(); await new Promise((later) => setTimeout(later, 4))) {
      if (Date.now() > deadline) throw new Error(`it never came about: ${condition}`);
    }
  };
  let [sent, underWay, landed, spot] = [0, 0, null, null];
  const realFetch = fetch;
  window.fetch = (path, request) => {
    if (path === "/api/hold") return Promise.resolve(new Response(null, { status: 204 })); // the camera may rule at any time
    if (!/api.(do|ask|prefer)/.test(path)) return realFetch(path, request);
    [sent, underWay] = [sent + 1, underWay + 1];
    return realFetch(path, request).finally(() => underWay--);
  };
  const settled = () => until(() => !underWay && !document.body.classList.contains("busy"));
  const nameOf = (control) => control.ariaLabel ?? (control.matches("dialog") ? "outside" : control.textContent);

  // The page's guard listens on the window, so only a tap that it lets through arrives here.
  document.addEventListener("click", (event) => {
    const control = event.target.closest(`${CONTROLS}, dialog`);
    if (event.target.type === "file" || control?.matches("a")) event.preventDefault();
    if (event.detail && control) landed = { name: nameOf(control), repeats: "repeats" in control.dataset };
  }, true);

  async function tap(afterMs) {
    [landed, window.nextTapMs] = [null, afterMs];
    const target = document.elementFromPoint(spot.clientX, spot.clientY);
    for (const type of target.closest(":disabled") ? [] : ["pointerdown", "click"]) {
      target.dispatchEvent(new PointerEvent(type, { ...spot, detail: 1, bubbles: true, cancelable: true }));
    }
    await settled();
    return landed;
  }

  async function closeSheet() {
    const dialog = document.querySelector("dialog[open]");
    if (dialog) await new Promise((closed) => (dialog.addEventListener("close", closed, { once: true }), dialog.close()));
    await settled();
  }

  async function tapAgain(hastyMs) {
    const second = await tap(hastyMs);
    await closeSheet();
    return second;
  }

  window.finger = {
    waitFor: (revision) => until(() => document.querySelector("main")?.dataset.scope?.endsWith(`.${revision}`)),

    /** Taps the keys of `opening`, and aims at the control at `index`. A sheet's last is what lies outside it. */
    async aim(opening, within, index) {
      const { device } = await import("/static/link.js");
      await closeSheet();
      for (const [name, on] of Object.entries(device.settings)) if (on) device.set(name, false);
      localStorage.clear();
      for (const key of opening) {
        await until(() => document.querySelector(`[data-key="${key}"]:enabled`));
        [...document.querySelectorAll(`[data-key="${key}"]`)].at(-1).click();
        await settled();
      }
      // Pictures move the controls as they arrive.
      const has = (part) => document.querySelector(part);
      await until(() => !has(".calibration") || (has(".calibration select") && has(".live-view img").naturalWidth));
      if (has(".frame, .calibration")) await new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn)));
      const controls = [...document.querySelector(within).querySelectorAll(CONTROLS)].filter((part) => part.checkVisibility());
      window.nextTapMs = 3000; // whatever changes from now on is not the effect of this finger's last tap
      dispatchEvent(new PointerEvent("pointerdown"));
      if (index >= controls.length) return (spot = index === controls.length && within === "dialog" && { clientX: 5, clientY: 5 });
      controls[index].scrollIntoView({ block: "center" });
      dispatchEvent(new Event("scroll"));
      const { x, y, width, height } = controls[index].getBoundingClientRect();
      return (spot = { clientX: x + width / 2, clientY: y + height / 2 });
    },

    tapAgain,

    /** What each tap reached. There is no `second` yet if the first asked the table for something. */
    async tapTwice(hastyMs) {
      const before = sent;
      const first = await tap(1000);
      const sheet = document.querySelector("dialog[open] h2")?.textContent;
      return { first, sheet, ...(sent === before && { second: await tapAgain(hastyMs) }) };
    },
  };
}
