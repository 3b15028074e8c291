// The beginners' aid. Each figure says whose dice it knows.
import { percent, t } from "./words.js";

/** A function from a bid to its odds in words, or to nothing while the aid is off. */
export function aidOf({ choices, simulated }) {
  const [odds, key] = simulated?.odds ? [simulated.odds, "page-chance-own"] : [choices?.odds, "page-chance-blind"];
  return (bid) => odds?.[bid.join("x")] !== undefined && t(key, { chance: percent(odds[bid.join("x")]) });
}
