// Which part of the layout the window shows.
import { current } from "./connection.js";
import { isTyping } from "./dom.js";

/** @import { Scene } from "./scene.js" */

const MARGIN = { x: 40, y: 40 }; // room for labels, the filters and the legend
const READABLE = 16; // pixels per layout unit
const CLOSEST_FIT = 60;
/** @type {Record<string, Point>} */
const HEADINGS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

export class Camera {
  #isOurMove = false;
  /** @type {Bounds} */
  #bounds = [0, 0, 1, 1];

  /** @param {Scene} scene */
  constructor(scene) {
    this.scene = scene;
    document.addEventListener("keydown", (event) => {
      const step = HEADINGS[event.key];
      if (!step || !event.shiftKey || isTyping(event)) return;
      event.preventDefault();
      const [x, y, scale] = this.#middle();
      scene.lookAt(x + (80 * step[0]) / scale, y + (80 * step[1]) / scale, scale);
    });
  }

  /** @param {Bounds} bounds
   * @returns {[number, number, number]} The middle and the scale that show them. */
  #framing([left, top, right, bottom], margin = MARGIN, closest = CLOSEST_FIT) {
    const { width, height } = this.scene.viewport;
    const across = Math.max(width - 2 * margin.x, 50) / (right - left);
    const down = Math.max(height - 2 * margin.y, 50) / (bottom - top);
    return [(left + right) / 2, (top + bottom) / 2, Math.min(across, down, closest)];
  }

  #middle() {
    const { left, top, scale, width, height } = this.scene.viewport;
    return [left + width / 2 / scale, top + height / 2 / scale, scale];
  }

  /** Show what the place says, in a window of any size. */
  follow() {
    if (!current.shown) return;
    const [whole, { camera }] = [this.#framing(current.shown.bounds), current.place];
    this.#bounds = current.shown.bounds;
    this.#isOurMove = true;
    this.scene.limitZoom(whole[2]);
    this.scene.lookAt(...(camera ? this.#framing(camera, { x: 0, y: 0 }, Infinity) : whole));
    this.#isOurMove = false;
  }

  /** Look at the same part of a layout that has settled from its draft, and may differ in size. */
  carryOver() {
    const [from, to, { camera }] = [this.#bounds, current.shown?.bounds, current.place];
    if (camera && to) {
      const moved = camera.map((edge, at) => {
        const axis = at % 2;
        const along = (edge - from[axis]) / (from[axis + 2] - from[axis]);
        return to[axis] + along * (to[axis + 2] - to[axis]);
      });
      current.place.camera = /** @type {Bounds} */ (moved);
    }
    this.follow();
  }

  /** Write a move of the user's into the place. */
  record() {
    if (this.#isOurMove) return;
    const { left, top, scale, width, height } = this.scene.viewport;
    current.place.camera = [left, top, left + width / scale, top + height / scale];
  }

  fit() {
    current.place.camera = null;
    this.follow();
  }

  /** @param {number} factor */
  zoomBy(factor) {
    const [x, y, scale] = this.#middle();
    this.scene.lookAt(x, y, scale * factor);
  }

  /** Move to what was picked in a panel, if it is out of sight or too small to make out.
   * @param {Bounds} bounds */
  reveal(bounds) {
    const { left, top, scale, width, height } = this.scene.viewport;
    const [x, y, fitting] = this.#framing(bounds);
    const isInSight =
      bounds[0] + 1 > left &&
      bounds[2] - 1 < left + width / scale &&
      bounds[1] + 1 > top &&
      bounds[3] - 1 < top + height / scale;
    const comfortable = Math.min(fitting, READABLE);
    if (isInSight && scale > comfortable / 1.5) return;
    this.scene.lookAt(x, y, Math.min(fitting, Math.max(scale, comfortable)));
  }
}
