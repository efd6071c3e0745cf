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

/** @param {Element} svg
 * @param {Stage} stage */
function addScene(svg, { scene }) {
  const { arrows, lines, discs } = scene.shapes();
  for (const { from, to, colour, width, heads } of arrows) {
    add(svg, "path", { d: `M${from}L${to}`, stroke: colour, "stroke-width": width });
    for (const head of heads) add(svg, "polygon", { points: head.join(" "), fill: colour });
  }
  for (const { from, to, colour, width } of lines) {
    const ends = { x1: from.x, y1: from.y, x2: to.x, y2: to.y };
    add(svg, "line", { ...ends, stroke: colour, "stroke-width": width });
  }
  for (const disc of discs) {
    const [{ radius, colour, ring }, stroke] = [disc, theme.text];
    if (disc.isRinged) addMark(svg, disc, radius + 3, { stroke, fill: "none", "stroke-width": 2 });
    addMark(svg, disc, radius, { stroke, fill: colour, "stroke-width": ring });
  }
  const labels = add(svg, "g", {
    "text-anchor": "middle",
    stroke: theme.stage,
    "stroke-width": 4,
    "stroke-linejoin": "round",
    "paint-order": "stroke",
  });
  for (const { x, y, label, labelShift, labelColour: fill } of discs) {
    if (label) add(labels, "text", { x: x + labelShift[0], y: y + labelShift[1] + 4, fill }, label);
  }
}

/** Copy the legend from the page, each entry to where it stands there.
 * @param {Element} svg */
function addLegend(svg) {
  const origin = element("stage").getBoundingClientRect();
  /** @param {Element} entry */
  const boxOf = (entry) => {
    const { left, top, width, height } = entry.getBoundingClientRect();
    return { x: left - origin.left, y: top - origin.top, width, height };
  };
  const legend = element("key");
  add(svg, "rect", { ...boxOf(legend), rx: 6, fill: theme.stage, opacity: 0.85 });
  for (const swatch of legend.querySelectorAll(".swatch")) {
    const [{ x, y, width }, style] = [boxOf(swatch), getComputedStyle(swatch)];
    const paint = {
      fill: style.backgroundColor,
      stroke: style.borderColor,
      "stroke-width": parseFloat(style.borderWidth),
    };
    const isSquare = swatch.classList.contains("square");
    addMark(svg, { x: x + width / 2, y: y + width / 2, isSquare }, width / 2, paint);
  }
  for (const words of legend.querySelectorAll(".words")) {
    const { x, y, height } = boxOf(words);
    add(svg, "text", { x, y: y + height / 2 + 4, fill: theme.muted }, words.textContent ?? "");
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
  add(svg, "image", { width, height, href: map.canvas.toDataURL() });
  addScene(svg, stage);
  addLegend(svg);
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
