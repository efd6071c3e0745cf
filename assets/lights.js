// Lights the vertices of an element with `data-lights`, while it is pointed at or has the focus.
import { ask, current } from "./connection.js";
import { closest, element } from "./dom.js";
import { inPixels } from "./scene.js";
import { theme } from "./theme.js";

/** @import { Scene } from "./scene.js" */

const PAUSE = 40; // milliseconds; a pointer that only passes over a row lights nothing
const FEW = 30; // so few vertices are drawn larger, and ringed
const VEIL = 0.72;

/** @param {HTMLCanvasElement} canvas
 * @param {Lights} lights
 * @param {Viewport} viewport */
function draw(canvas, { position, radius, colour, edges }, viewport) {
  const { width, height } = viewport;
  Object.assign(canvas, { width: width * devicePixelRatio, height: height * devicePixelRatio });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.scale(devicePixelRatio, devicePixelRatio);
  Object.assign(context, { fillStyle: theme.stage, strokeStyle: theme.text, globalAlpha: VEIL });
  context.fillRect(0, 0, width, height);

  context.globalAlpha = Math.min(0.6, 4 / Math.sqrt(edges.length));
  for (const [from, to] of edges) {
    context.moveTo(...inPixels(from, viewport));
    context.lineTo(...inPixels(to, viewport));
  }
  context.stroke();

  context.globalAlpha = 1;
  const points = position.map((point) => inPixels(point, viewport));
  const areFew = points.length <= FEW;
  points.forEach(([x, y], at) => {
    context.fillStyle = colour[at];
    context.beginPath();
    context.arc(x, y, Math.max(radius[at], areFew ? 3.5 : 1.2), 0, 2 * Math.PI);
    context.fill();
    if (areFew) context.stroke();
  });
  drawMarker(context, points, radius, viewport);
}

/** A ring around vertices that lie close together. If they are out of view, it is at the edge.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 * @param {number[]} radius
 * @param {Viewport} viewport */
function drawMarker(context, points, radius, { width, height }) {
  const [x, y] = [0, 1].map((axis) => points.reduce((sum, p) => sum + p[axis], 0) / points.length);
  const reach = Math.max(...points.map((p, at) => Math.hypot(p[0] - x, p[1] - y) + radius[at]));
  if (reach > height / 8) return;
  Object.assign(context, { strokeStyle: theme.accent, lineWidth: 2.5 });
  context.beginPath();
  const [column, row] = [Math.max(0, Math.min(x, width)), Math.max(0, Math.min(y, height))];
  context.arc(column, row, reach + 14, 0, 2 * Math.PI);
  context.stroke();
}

/** @param {Scene} scene
 * @returns {() => void} What puts the lights out. */
export function startLights(scene) {
  const canvas = /** @type {HTMLCanvasElement} */ (element("lights"));
  let request = new AbortController();
  /** The value of `data-lights` that was last pointed at. @type {string | undefined} */
  let wanted;

  function putOut() {
    request.abort();
    canvas.classList.remove("lit");
  }

  /** @param {Event} event */
  async function follow(event) {
    const named = closest(event, "[data-lights]")?.dataset.lights;
    if (named === wanted) return;
    wanted = named;
    if (!named || !current.shown) return putOut();
    request.abort();
    const { signal } = (request = new AbortController());
    await new Promise((go) => setTimeout(go, PAUSE));
    /** @type {Lights | null} */
    const lights = await ask("lights", [...JSON.parse(named), scene.viewport.scale], signal)
      .then((response) => response.json())
      .catch(() => null); // its row may be gone by now, and nobody asked for a message
    if (signal.aborted) return;
    if (!lights?.position.length) return putOut();
    draw(canvas, lights, scene.viewport);
    canvas.classList.add("lit");
  }

  document.addEventListener("pointermove", follow);
  document.addEventListener(
    "focusin",
    (event) => closest(event, ":focus-visible") && follow(event),
  );
  document.documentElement.addEventListener("pointerleave", follow);
  for (const type of ["click", "input"]) document.addEventListener(type, putOut);
  return putOut;
}
