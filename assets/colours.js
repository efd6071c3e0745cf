// The colour of anything at any level, for the level map and the scene alike.
import { theme } from "./theme.js";

/** @typedef {(ink: number, level: number, isBackground: boolean) => string} Palette */

/** @param {string} colour As #rrggbb. */
export const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** @param {string} from
 * @param {string} to
 * @param {number} share */
export function mix(from, to, share) {
  const end = channels(to);
  const mixed = channels(from).map((value, at) => Math.round(value + (end[at] - value) * share));
  return `#${mixed.map((value) => value.toString(16).padStart(2, "0")).join("")}`;
}

/** @type {Map<string, Record<"lit" | "newest" | "later" | "litBehind" | "laterBehind", string>>} */
const variants = new Map();

/** @param {string} colour
 * @param {number} tint How much of its colour is kept by what the slider has not reached. */
function variantsOf(colour, tint) {
  const key = colour + theme.stage + tint;
  const found = variants.get(key) ?? {
    lit: colour,
    newest: mix(colour, theme.text, 0.3),
    later: mix(mix(theme.faint, theme.stage, tint && tint < 0.5 ? 0.4 : 0), colour, tint),
    litBehind: mix(theme.stage, colour, 0.3),
    laterBehind: mix(theme.stage, theme.faint, 0.4),
  };
  variants.set(key, found);
  return found;
}

/** @param {Inks} inks
 * @param {number} slider The level that it stands at.
 * @returns {Palette} */
export function paletteAt({ colour, until, heir, tints, hasForeground }, slider) {
  const tint = hasForeground ? 0.65 : tints ? 0.38 : 0;
  /** @type {ReturnType<typeof variantsOf>[]} */
  const table = [];
  for (let ink = 0; ink < colour.length; ink++) {
    table.push(
      until[ink] && until[ink] <= slider ? table[heir[ink]] : variantsOf(colour[ink], tint),
    );
  }
  return (ink, level, isBackground) => {
    if (isBackground) return level <= slider ? table[ink].litBehind : table[ink].laterBehind;
    return level < slider
      ? table[ink].lit
      : level === slider
        ? table[ink].newest
        : table[ink].later;
  };
}
