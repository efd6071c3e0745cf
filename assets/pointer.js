// The pointer on the picture: hover, click, Shift for a lasso, and dragging a vertex.
import { ask, current, send } from "./connection.js";
import { element } from "./dom.js";
import { inPixels } from "./scene.js";
import { setWaiting } from "./status.js";
import { theme } from "./theme.js";

/** @import { Stage } from "./stage.js" */

/** @typedef {{path: Point[], isLasso: boolean, hasMoved: boolean, isOver?: boolean, vertex?: string | null}} Press */

const SLACK = 4; // pixels that a click may wander

/** @param {Stage} stage */
export function startPointer(stage) {
  const [graph, tip] = [element("graph"), element("tip")];
  const overlay = /** @type {HTMLCanvasElement} */ (element("gesture"));
  /** @type {Press | null} */
  let press = null;
  /** Where the pointer is, in pixels of the stage. @type {Point | null} */
  let pointer = null;
  let isAsking = false;

  /** @param {MouseEvent} event
   * @returns {Point} */
  function pointOf({ clientX, clientY }) {
    const { left, top } = graph.getBoundingClientRect();
    return [clientX - left, clientY - top];
  }

  /** @param {Point} point */
  function inLayout([x, y]) {
    const { left, top, scale } = stage.scene.viewport;
    return { x: left + x / scale, y: top + y / scale, scale };
  }

  /** @param {Point} point
   * @returns {Promise<Hover | null>} */
  const hoverAt = (point) =>
    ask("hover", inLayout(point)).then(
      async (response) => (await response.json()).hover,
      () => null, // the pulse says when the server has gone
    );

  /** @param {Hover | null} hover */
  function showTip(hover) {
    tip.hidden = !hover;
    graph.classList.toggle("pointing", Boolean(hover?.isVertex));
    if (!hover) return;
    tip.innerHTML = hover.html; // escaped by the server's templates
    const { width, height } = stage.scene.viewport;
    const [x, y] = inPixels(hover.position, stage.scene.viewport);
    const across = Math.max(4, Math.min(x + 12, width - tip.offsetWidth - 4));
    const isLow = y + 16 + tip.offsetHeight > height;
    tip.style.transform = `translate(${across}px, ${isLow ? y - 12 - tip.offsetHeight : y + 12}px)`;
  }

  async function followPointer() {
    if (isAsking || !current.shown) return;
    isAsking = true;
    for (let asked = null; pointer && pointer !== asked; ) {
      const hover = await hoverAt((asked = pointer));
      showTip(pointer && !press ? hover : null);
    }
    isAsking = false;
  }

  /** @param {Point[]} path */
  function drawLasso(path) {
    Object.assign(overlay, { width: path.length && graph.clientWidth, height: graph.clientHeight });
    const context = /** @type {CanvasRenderingContext2D} */ (overlay.getContext("2d"));
    Object.assign(context, { strokeStyle: theme.accent, fillStyle: `${theme.accent}22` });
    for (const point of path) context.lineTo(...point);
    context.closePath();
    context.fill("evenodd");
    context.stroke();
  }

  /** @param {Press | null} press */
  function dragVertex(press) {
    if (!press?.vertex || !press.hasMoved) return;
    const { x, y } = inLayout(press.path[press.path.length - 1]);
    send("drag", { vertex: press.vertex, x, y }, press);
  }

  graph.addEventListener("pointerdown", async (event) => {
    press = null; // a second finger makes it a pinch
    if (event.button !== 0 || !event.isPrimary || !current.shown) return;
    press = { path: [pointOf(event)], isLasso: event.shiftKey, hasMoved: false };
    const mine = press;
    showTip(null);
    stage.scene.allowPanning(false); // until we know that no vertex is under it
    if (mine.isLasso) return;
    setWaiting(mine, true);
    const hover = await hoverAt(mine.path[0]);
    setWaiting(mine, false);
    if (press !== mine && !mine.isOver) return;
    mine.vertex = hover?.draggable;
    dragVertex(mine);
    if (!mine.isOver) stage.scene.allowPanning(!mine.vertex);
    else if (mine.hasMoved && !mine.vertex) {
      // The hand was quicker than the server.
      const [from, to] = [mine.path[0], mine.path[mine.path.length - 1]];
      stage.scene.panBy(to[0] - from[0], to[1] - from[1]);
    }
  });

  window.addEventListener("pointermove", (event) => {
    if (!press) return;
    const [[x, y], point] = [press.path[0], pointOf(event)];
    press.path.push(point);
    press.hasMoved ||= Math.hypot(point[0] - x, point[1] - y) > SLACK;
    if (press.isLasso && press.hasMoved) drawLasso(press.path);
    dragVertex(press);
  });

  /** @param {PointerEvent} event */
  function release(event) {
    stage.scene.allowPanning(true);
    if (!press) return;
    const { path, isLasso, hasMoved } = press;
    press.isOver = event.type === "pointerup";
    press = null;
    drawLasso([]);
    if (event.type === "pointercancel") return;
    if (!hasMoved) send("click", { ...inLayout(path[0]), adds: isLasso });
    else if (isLasso) send("lasso", { corners: path.map(inLayout).map(({ x, y }) => [x, y]) });
  }
  window.addEventListener("pointerup", release);
  window.addEventListener("pointercancel", release);

  graph.addEventListener("dblclick", async (event) => {
    const vertex = (await hoverAt(pointOf(event)))?.draggable;
    if (vertex) send("put_back", { vertex });
  });

  graph.addEventListener("pointermove", (event) => {
    pointer = event.buttons ? null : pointOf(event);
    followPointer();
  });
  stage.onMove = () => showTip((pointer = null));
  graph.addEventListener("pointerleave", stage.onMove);
}
