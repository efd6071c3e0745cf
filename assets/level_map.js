// The level map: a bitmap from the server, recoloured here for any level.
import { paletteAt } from "./colours.js";
import { theme } from "./theme.js";

/** @param {string} colour As #rrggbb. */
const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));

/** Unpack a frame; `explorer/drawing/frame.py` gives the format.
 * @param {ArrayBuffer} buffer
 * @returns {Frame} */
export function readFrame(buffer) {
  const length = new DataView(buffer).getUint32(0, true);
  const frame = JSON.parse(new TextDecoder().decode(new Uint8Array(buffer, 4, length)));
  if (frame.map) frame.map.pixels = new Uint32Array(buffer, 4 + length);
  return frame;
}

export class LevelMap {
  /** @type {Map<string, Uint32Array>} */
  #ramps = new Map();
  /** The colour that each style has on the canvas. @type {string[]} */
  #painted = [];
  #stage = "";

  /** @param {HTMLCanvasElement} canvas
   * @param {Frame} frame One that has a map. */
  constructor(canvas, frame) {
    const { map, palette } = /** @type {Required<Frame>} */ (frame);
    this.canvas = Object.assign(canvas, { width: map.view.width, height: map.view.height });
    this.context = /** @type {CanvasRenderingContext2D} */ (
      canvas.getContext("2d", { alpha: false })
    );
    this.image = this.context.createImageData(map.view.width, map.view.height);
    this.map = map;
    this.palette = palette;
  }

  /** The 256 shades from the stage's colour to `colour`.
   * @param {string} colour */
  #ramp(colour) {
    let ramp = this.#ramps.get(colour);
    if (!ramp) {
      const [from, to] = [channels(theme.stage), channels(colour)];
      const bytes = new Uint8ClampedArray(1024).fill(255);
      for (let shade = 0; shade < 256; shade++) {
        for (let at = 0; at < 3; at++) {
          bytes[4 * shade + at] = from[at] + ((to[at] - from[at]) * shade) / 255;
        }
      }
      this.#ramps.set(colour, (ramp = new Uint32Array(bytes.buffer)));
    }
    return ramp;
  }

  /** Repaint the styles whose colour differs at this level.
   * @param {number} slider */
  paint(slider) {
    const { start, pixels, entry, level, isBehind } = this.map;
    const target = new Uint32Array(this.image.data.buffer);
    let hasChanged = this.#stage !== theme.stage;
    if (hasChanged) {
      [this.#stage, this.#painted] = [theme.stage, []];
      this.#ramps.clear();
      target.fill(this.#ramp(theme.stage)[0]);
    }
    const colourOf = paletteAt(this.palette, slider);
    for (let style = 0; style < entry.length; style++) {
      const colour = colourOf(entry[style], level[style], isBehind[style]);
      if (colour === this.#painted[style]) continue;
      this.#painted[style] = colour;
      hasChanged = true;
      const shades = this.#ramp(colour);
      for (let at = start[style], end = start[style + 1]; at < end; at++) {
        target[pixels[at] >>> 8] = shades[pixels[at] & 255];
      }
    }
    if (hasChanged) this.context.putImageData(this.image, 0, 0);
    this.canvas.dataset.level = String(slider);
  }

  /** Slide and stretch the bitmap to where it belongs in another viewport.
   * @param {Viewport} viewport */
  place({ left, top, scale }) {
    const { view } = this.map;
    const shift = `${(view.left - left) * scale}px, ${(view.top - top) * scale}px`;
    this.canvas.style.transform = `translate(${shift}) scale(${scale / view.scale})`;
  }
}
