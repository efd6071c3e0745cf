// Paints the report's pictures from the frames that it holds, and follows its slider.
import { element } from "../dom.js";
import { LevelMap, readFrame } from "../level_map.js";
import { summaryAt } from "../summary.js";
import { readTheme } from "../theme.js";

/** Show a figure at its own level.
 * @param {HTMLCanvasElement} canvas
 * @returns {Promise<(level: number) => void>} What shows it at another. */
async function startPicture(canvas) {
  const packed = Uint8Array.from(atob(canvas.dataset.frame ?? ""), (each) => each.charCodeAt(0));
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const buffer = await new Response(stream).arrayBuffer();
  const map = new LevelMap(canvas, readFrame(buffer));
  const figure = /** @type {HTMLElement} */ (canvas.closest("figure"));
  const show = (/** @type {number} */ level) => {
    map.paint(level);
    for (const label of figure.querySelectorAll(".picture > span")) {
      label.classList.toggle("muted", Number(label.getAttribute("data-level")) > level);
    }
  };
  show(Number(canvas.dataset.level));
  return show;
}

readTheme();
/** @type {Outline} */
const outline = JSON.parse(element("outline").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (element("level-slider"));
const [showMain] = await Promise.all([...document.querySelectorAll("canvas")].map(startPicture));

function follow() {
  showMain(slider.valueAsNumber);
  element("level-summary").textContent = summaryAt(outline, slider.valueAsNumber);
}
slider.addEventListener("input", follow);
follow();
