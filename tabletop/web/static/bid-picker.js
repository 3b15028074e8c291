// Choosing a bid: a face, a quantity, and the button that sends them.
import { h, range, redraw } from "./dom.js";
import { faceButtons, numberField } from "./inputs.js";
import { bidWords, faceWord, t } from "./words.js";

/** When catching up, any bid that the dice in play allow. */
export const anyBid = (usual) => range(1, 6).map(() => ({ least: 1, usual, unsuggested: true }));

/**
 * `show({offers, most, label, idle, aid})` draws it. `offers` has, for each face, the least quantity and the one to
 * suggest, or null. `label(words)` words the button, which says `idle` while there is nothing to send.
 * A quantity that somebody gave stays as it is. Only a suggested one follows the face.
 */
export function bidPicker(send, { style = "primary", bid: [quantity, face] = [null, null] } = {}) {
  const draft = { quantity, face, given: quantity !== null };
  const faces = h("div", { tabindex: -1 });
  const button = h("button", { class: `${style} grow send`, "data-key": "send", onclick: submit });
  const field = numberField(t("page-quantity"), (quantity) => change({ quantity, given: quantity !== null }), submit);
  let setting;

  function change(changes) {
    Object.assign(draft, changes);
    show(setting);
  }

  function submit() {
    if (!button.disabled) send([draft.quantity, draft.face]);
  }

  /** Why the draft cannot be sent, in a few words. */
  function lack({ offers, most, idle }) {
    const offer = offers[draft.face - 1];
    if (idle || !offer) return idle ?? t("page-pick-face");
    if (draft.quantity === null) return t("page-pick-quantity");
    if (draft.quantity < offer.least) return t("page-least-bid", { bid: bidWords([offer.least, draft.face]) });
    return draft.quantity > most ? t("page-most-bid", { count: most }) : null;
  }

  function show(changed) {
    setting = changed;
    const { offers, most, label, aid } = setting;
    const open = offers.filter(Boolean);
    const pick = (face) => change({ face, quantity: draft.given || offers[face - 1].unsuggested ? draft.quantity : offers[face - 1].usual });
    redraw(faces, faceButtons(pick, {
      chosen: draft.face,
      allowed: (face) => offers[face - 1],
      under: !open[0]?.unsuggested && ((face) => (offers[face - 1] ? `${offers[face - 1].usual}×` : "–")),
      label: (face) => faceWord(face, 2),
    }));
    const least = offers[draft.face - 1]?.least ?? Math.min(most, ...open.map((offer) => offer.least));
    field.show({ value: draft.quantity, least, most, start: open.at(-1)?.usual ?? least, disabled: !open.length });
    const lacking = lack(setting);
    const chance = !lacking && aid?.([draft.quantity, draft.face]);
    button.disabled = Boolean(lacking);
    redraw(button, lacking ?? label(bidWords([draft.quantity, draft.face])), chance && h("small", {}, chance));
  }

  return {
    faces,
    quantity: field.element,
    button,
    show,
    holds: ([quantity, face]) => draft.quantity === quantity && draft.face === face,
    clear: () => Object.assign(draft, { quantity: null, face: null, given: false }),
  };
}

/** The picker as the foot of a sheet, where it stays in view however many players there are above it. */
export function pickerInSheet(picker) {
  picker.button.classList.add("commit");
  return h("footer", { class: "picker" }, picker.faces, picker.quantity, picker.button);
}
