// A finger inside the page, for sweeping over every control: a round trip for each part of each tap would take minutes.
{
  const until = async (condition) => {
    await null; // the page notes its changes first
    for (const deadline = Date.now() + 30000; !condition(); await new Promise((later) => setTimeout(later, 10))) {
      if (Date.now() > deadline) throw new Error(`it never came about: ${condition}`);
    }
  };
  let landed = null;
  document.addEventListener("click", (event) => {
    const { target, detail } = event;
    if (target.type === "file") return event.preventDefault();
    const control = target.closest("button, dialog, .picture");
    if (detail && control) landed = "repeats" in control.dataset ? "stepped" : "acted";
  }, true);

  window.finger = {
    waitFor: (revision) => until(() => document.querySelector("main")?.dataset.scope?.endsWith(`.${revision}`)),

    /** Opens a sheet by its keys, and gives the middle of the control at `index`, or null if there are no more. */
    async aim(opening, within, index) {
      await until(() => !document.body.classList.contains("busy"));
      const dialog = document.querySelector("dialog");
      if (dialog.open) await new Promise((closed) => (dialog.addEventListener("close", closed, { once: true }), dialog.close()));
      for (const key of opening) document.querySelector(`[data-key="${key}"]`).click();
      await new Promise(requestAnimationFrame);
      const control = [...document.querySelector(within).querySelectorAll("button:enabled, .picture")].filter((part) => part.checkVisibility())[index];
      if (!control) return null;
      control.scrollIntoView({ block: "center" });
      dispatchEvent(new Event("scroll"));
      const { x, y, width, height } = control.getBoundingClientRect();
      return { clientX: x + width / 2, clientY: y + height / 2 };
    },

    /** Whether the tap reached a control: "acted", "stepped" for one that is meant to be tapped again, or null. */
    async tap(spot, afterMs) {
      [landed, window.nextTapMs] = [null, afterMs];
      const target = document.elementFromPoint(spot.clientX, spot.clientY);
      for (const type of target.closest("a, :disabled") ? [] : ["pointerdown", "click"]) {
        target.dispatchEvent(new PointerEvent(type, { ...spot, detail: 1, bubbles: true, cancelable: true }));
      }
      await until(() => !document.body.classList.contains("busy"));
      return landed;
    },
  };
}
