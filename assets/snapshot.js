// The stage as an image: one SVG of level map, scene, legend and caption, and a PNG made from it.
import { current } from "./connection.js";
import { element } from "./dom.js";
import { summaryAt } from "./summary.js";
import { theme } from "./theme.js";

/** @import { Stage } from "./stage.js" */

const LINE = 20; // pixels for each line of the caption
const PNG_RATIO = 2;

/** @param {Element | null} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes */
function add(parent, tag, attributes, text = "") {
  const added = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) added.setAttribute(name, String(value));
  added.textContent = text.replace(/\p{Cc}/gu, " "); // XML has no way to write control characters
  parent?.append(added);
  return added;
}

/** @param {Element} svg
 * @param {{x: number, y: number, isSquare: boolean}} mark
 * @param {number} r
 * @param {Record<string, string | number>} paint */
function addMark(svg, { x, y, isSquare }, r, paint) {
  if (isSquare) add(svg, "rect", { x: x - r, y: y - r, width: 2 * r, height: 2 * r, ...paint });
  else add(svg, "circle", { cx: x, cy: y, r, ...paint });
}

/** A small network is all vectors. A large one has its level map under them.
 * @param {Element} svg
 * @param {Stage["scene"]} scene
 * @param {HTMLCanvasElement} map */
function addScene(svg, scene, map) {
  const [{ isWhole, heads, lines, discs }, { width, height }] = [scene.shapes(), scene.viewport];
  if (isWhole) add(svg, "rect", { width, height, fill: theme.stage });
  else add(svg, "image", { width, height, href: map.toDataURL() });
  for (const { from, to, colour, width, opacity } of lines.sort((a, b) => a.opacity - b.opacity)) {
    const look = { stroke: colour, "stroke-width": width, opacity: 0.7 * opacity ** 0.75 };
    add(svg, "path", { d: `M${from.x},${from.y}L${to.x},${to.y}`, ...look });
  }
  for (const { corners, colour: fill } of heads) {
    add(svg, "polygon", { points: corners.join(" "), fill });
  }
  for (const disc of discs) {
    const [{ x, y, radius, colour, ring, lineEnd }, stroke] = [disc, theme.text];
    if (lineEnd) add(svg, "polyline", { points: `${x},${y} ${lineEnd}`, stroke });
    if (disc.isRinged) addMark(svg, disc, radius + 3, { stroke, fill: "none", "stroke-width": 2 });
    addMark(svg, disc, radius, { stroke, fill: colour, "stroke-width": ring });
  }
  const labels = add(svg, "g", {
    "text-anchor": "middle",
    stroke: theme.stage,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  });
  for (const { x, y, label, labelShift, labelColour: fill, labelOutline } of discs) {
    const place = { x: x + labelShift[0], y: y + labelShift[1] + 4 };
    if (label) add(labels, "text", { ...place, fill, "stroke-width": 2 * labelOutline }, label);
  }
}

/** Copy the names and the legend from the page, each box and text to where it stands there.
 * @param {Element} svg */
function addOverlays(svg) {
  const origin = element("stage").getBoundingClientRect();
  /** @param {Element | Range} part */
  const boxOf = (part) => {
    const { left, top, width, height } = part.getBoundingClientRect();
    return { x: left - origin.left, y: top - origin.top, width, height };
  };
  for (const part of document.querySelectorAll("#names *, #key, #key :is(.swatch, .words)")) {
    const style = getComputedStyle(part);
    const box = boxOf(part);
    add(svg, "rect", {
      ...box,
      rx: Math.min(box.height / 2, parseFloat(style.borderRadius)),
      fill: part.matches("#key, #names > div") ? `${theme.stage}cc` : style.backgroundColor,
      stroke: style.borderColor,
      "stroke-width": parseFloat(style.borderWidth),
    });
    for (const text of [...part.childNodes].filter((node) => node instanceof Text)) {
      const range = new Range();
      range.selectNode(text);
      const { x, y, width, height } = boxOf(range);
      const font = { "font-size": style.fontSize, "font-weight": style.fontWeight };
      const end = { x: x + width, y: y + 0.8 * height, "text-anchor": "end" };
      add(svg, "text", { ...end, ...font, fill: style.color }, text.data.trim());
    }
  }
}

/** @param {Stage} stage */
export function drawSvg(stage) {
  const [{ shown, outline, place }, map] = [current, stage.maps.detail];
  if (!shown || !outline || !map) throw new Error("There is no picture yet.");
  const { width, height } = stage.scene.viewport;
  const caption = [shown.title, summaryAt(outline, place.level), ...shown.filters];
  const under = (caption.length + 0.6) * LINE;
  const svg = add(null, "svg", {
    width,
    height: height + under,
    "font-family": theme.font,
    "font-size": 12,
  });
  addScene(svg, stage.scene, map.canvas);
  addOverlays(svg);
  add(svg, "rect", { y: height, width, height: under, fill: theme.stage });
  caption.forEach((line, at) => {
    add(svg, "text", { x: 12, y: height + (at + 1) * LINE, fill: theme.text }, line);
  });
  return new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" });
}

/** @param {Stage} stage */
export async function drawPng(stage) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(drawSvg(stage)) });
  await image.decode();
  const canvas = new OffscreenCanvas(image.width * PNG_RATIO, image.height * PNG_RATIO);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return canvas.convertToBlob();
}
