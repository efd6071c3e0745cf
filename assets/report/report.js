// The report's slider: it repaints the one frame that the file holds.
import { element } from "../dom.js";
import { LevelMap, readFrame } from "../level_map.js";
import { samplingNote, summaryAt } from "../summary.js";
import { readTheme } from "../theme.js";

/** @type {{frame: string, outline: Outline, viewport: Viewport}} */
const data = JSON.parse(element("report-data").textContent ?? "");
const packed = Uint8Array.from(atob(data.frame), (letter) => letter.charCodeAt(0));
const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
const frame = /** @type {Required<Frame>} */ (readFrame(await new Response(stream).arrayBuffer()));
const { left, top, scale, width, height } = data.viewport;
const { vertices, roomy } = frame.scene;
const slider = /** @type {HTMLInputElement} */ (element("level-slider"));

readTheme();
const map = new LevelMap(
  /** @type {HTMLCanvasElement} */ (element("level-map")),
  frame.map,
  frame.inks,
);
element("legend").innerHTML = frame.legend; // escaped by the templates
element("sampling").textContent = samplingNote(frame.map);

const labels = vertices.label.map((text, at) => {
  const label = Object.assign(document.createElement("span"), { textContent: text });
  const [x, y] = vertices.position[at].map((value, axis) => value + vertices.offset[at][axis]);
  label.style.left = `${(100 * (x - left) * scale) / width}%`;
  label.style.top = `${(100 * (y - top) * scale) / height}%`;
  map.canvas.after(label);
  return label;
});

function show() {
  const level = slider.valueAsNumber;
  map.paint(level);
  labels.forEach((label, at) => {
    label.hidden = vertices.level[at] > level && !roomy;
    label.classList.toggle("muted", vertices.level[at] > level);
  });
  element("level-summary").textContent = summaryAt(data.outline, level);
}
slider.addEventListener("input", show);
show();
