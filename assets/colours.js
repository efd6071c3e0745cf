// The colour of anything at any level, for the level map and the scene alike.
import { theme } from "./theme.js";

/** @param {Palette} palette
 * @param {number} slider The level that it stands at.
 * @returns {(entry: number, level: number, isBehind: boolean) => string} */
export function paletteAt({ shades, firstLevels, merges }, slider) {
  const byState = shades[theme.name][firstLevels.findLastIndex((first) => first <= slider)];
  const plain = [...byState[0].keys()];
  for (const [colour, level, heir] of merges) plain.push(level <= slider ? plain[heir] : colour);
  return (entry, level, isBehind) =>
    byState[2 * Number(isBehind) + Number(level > slider)][plain[entry]];
}
