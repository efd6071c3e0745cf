// The only file that touches Cytoscape. It owns the elements; Dash's `elements` prop stays empty.
import { arrowsIn, drawArrows } from "./arrows.js";
import { mix, paletteAt } from "./colours.js";
import { theme } from "./theme.js";

/** @import { Arrow } from "./arrows.js" */

const UNIT = 20; // Cytoscape's coordinates per layout unit
const FEW = 400; // elements that Cytoscape draws well within a frame
const CLOSEST = 90; // pixels per layout unit
const SQUARE_SIDE = 0.886; // of the diameter of a disc of the same area, as in the level map

/** @typedef {object} Item An element with what decides its look.
 * @property {Record<string, any>} data
 * @property {{x: number, y: number}} [position] Only a vertex has one.
 * @property {string[]} marks The classes that hold at every level.
 * @property {number} ink
 * @property {boolean} isBackground
 * @property {any} [element]
 * @property {string} [content]
 * @property {string} [look]
 * @property {boolean} [isUnderArrow] Whether its disc in the map may be covered.
 * @property {boolean} [isLayer]
 * @property {boolean} [isDrawn] */

/** @type {(vertex: Record<string, any>, zoom: number) => number} */
const discSize = ({ diameter, isSquare }, zoom) =>
  Math.max(diameter * UNIT, 3 / zoom) * (isSquare ? SQUARE_SIDE : 1);
/** @param {number} zoom */
const ringWidth = (zoom) => Math.min(2, Math.max(0.6, zoom * UNIT * 0.11)) / zoom;

/** Sizes are given in screen pixels, and so hold for one zoom.
 * @param {number} zoom
 * @param {boolean} roomy
 * @param {number} textScale */
function styleSheet(zoom, roomy, textScale) {
  const { stage, text, muted, font } = theme;
  const px = (/** @type {number} */ pixels) => pixels / zoom;
  const size = (/** @type {any} */ node) => discSize(node.data(), zoom);
  const rules = {
    core: { "active-bg-opacity": 0, "outside-texture-bg-opacity": 0 },
    node: {
      width: size,
      height: size,
      "background-color": "data(colour)",
      label: roomy ? "data(label)" : "",
      color: muted,
      "font-family": font,
      "font-size": px(12 * textScale),
      "text-valign": "center",
      "text-margin-x": (/** @type {any} */ node) => node.data("offset")[0] * UNIT,
      "text-margin-y": (/** @type {any} */ node) => node.data("offset")[1] * UNIT,
      "text-outline-color": stage,
      "text-outline-width": px(2),
      events: "no", // the server knows every vertex, so it decides what the pointer is on
    },
    edge: { "curve-style": "haystack", width: px(1), "line-color": "data(colour)", events: "no" },
    "node.highlighted, node.picked": { label: "data(label)", color: text },
    "node[?isSquare]": { shape: "rectangle" },
    "node.named": { "z-index": 1 },
    "node.layer": { "border-width": ringWidth(zoom), "border-color": text },
    "node.background": { "border-width": 0 },
    "node.ringed": {
      "outline-width": px(2),
      "outline-offset": px(3),
      "outline-color": text,
      "z-index": 2,
    },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

/** @param {SceneData} scene */
function itemsOf({ vertices, edges, arrows }) {
  const ends = new Set(arrows ? [...arrows.source, ...arrows.target] : []);
  const areFew = vertices.number.length <= FEW / 4;
  /** @type {Map<string, Item>} */
  const items = new Map();
  vertices.number.forEach((number, at) => {
    const [label, [x, y]] = [vertices.label[at], vertices.position[at]];
    const marks = {
      named: label,
      picked: vertices.isPicked[at],
      ringed: vertices.isRinged[at],
      background: vertices.isBackground[at],
    };
    const [offset, diameter, level] = [
      vertices.offset[at],
      vertices.diameter[at],
      vertices.level[at],
    ];
    items.set(`v${number}`, {
      data: {
        vertex: vertices.id[at],
        label,
        offset,
        diameter,
        level,
        isSquare: vertices.isSquare[at],
      },
      position: { x: x * UNIT, y: y * UNIT },
      marks: Object.entries(marks).flatMap(([mark, holds]) => (holds ? [mark] : [])),
      isUnderArrow: ends.has(number) || (areFew && ends.size > 0),
      ink: vertices.ink[at],
      isBackground: vertices.isBackground[at],
    });
  });
  edges.number.forEach((_, at) => {
    const [source, target] = [`v${edges.source[at]}`, `v${edges.target[at]}`];
    items.set(source + target, {
      data: { source, target, level: edges.level[at] },
      marks: [],
      ink: edges.ink[at],
      isBackground: edges.isBackground[at],
    });
  });
  return items;
}

export class Scene {
  /** @type {Map<string, Item>} */
  #items = new Map();
  /** @type {Frame | null} */
  #frame = null;
  #styleKey = "";
  /** @type {(arrow: Arrow) => string} */
  #arrowColour = () => theme.faint;

  /** @param {any} container The element of the Dash component.
   * @param {() => void} onMove */
  constructor(container, onMove) {
    const cy = (this.cy = container._cyreg.cy);
    // dash-cytoscape would echo each of these into its props and diff every element.
    cy.off("add remove dragfree resize viewport tapstart tap mouseover mouseout");
    // Without these listeners, an element is restyled only once it is drawn or hit.
    cy.off("dirty.* style.*");
    Object.assign(cy.renderer(), {
      textureOnViewport: true,
      wheelSensitivity: 0.35,
      drawLayeredElements: this.#draw.bind(this),
    });
    cy.on("viewport", onMove);
  }

  /** Cytoscape needs a frame for some 500 elements, so the plain ones are left to the map.
   * @param {CanvasRenderingContext2D} context
   * @param {any[]} elements */
  #draw(context, elements) {
    const [renderer, zoom] = [this.cy.renderer(), this.cy.zoom()];
    const pan = this.cy.pan();
    context.save();
    context.transform(1 / zoom, 0, 0, 1 / zoom, -pan.x / zoom, -pan.y / zoom); // to screen pixels
    drawArrows(context, this.#arrows(), this.#arrowColour);
    context.restore();
    Object.assign(context, { strokeStyle: theme.text, lineWidth: ringWidth(zoom) });
    for (const item of this.#items.values()) {
      const { isLayer, isDrawn, isBackground, position, data } = item;
      if (!(isLayer || item.isUnderArrow) || isDrawn || isBackground || !position) continue;
      const [{ x, y }, size] = [position, discSize(data, zoom)];
      context.beginPath();
      if (data.isSquare) context.rect(x - size / 2, y - size / 2, size, size);
      else context.arc(x, y, size / 2, 0, 2 * Math.PI);
      if (item.isUnderArrow) {
        context.fillStyle = item.element.data("colour");
        context.fill();
      }
      if (isLayer) context.stroke();
    }
    for (const element of elements) {
      if (!this.#items.get(element.id())?.isDrawn) continue;
      element.cleanStyle();
      renderer.recalculateRenderedStyle(element);
      renderer.drawElement(context, element);
    }
  }

  #arrows() {
    return arrowsIn(this.#frame?.scene.arrows ?? null, this.viewport);
  }

  /** @returns {Viewport} */
  get viewport() {
    const [pan, zoom] = [this.cy.pan(), this.cy.zoom()];
    const scale = zoom * UNIT;
    const size = { width: this.cy.width(), height: this.cy.height() };
    return { left: -pan.x / scale, top: -pan.y / scale, scale, ...size };
  }

  /** Put the layout's point (x, y) in the middle of the window.
   * @type {(x: number, y: number, scale: number) => void} */
  lookAt(x, y, scale) {
    const { cy } = this;
    const zoom = Math.max(cy.minZoom(), Math.min(scale / UNIT, cy.maxZoom()));
    const pan = { x: cy.width() / 2 - x * zoom * UNIT, y: cy.height() / 2 - y * zoom * UNIT };
    cy.viewport({ zoom, pan });
  }

  /** @param {number} fittedScale */
  limitZoom(fittedScale) {
    this.cy.zoomRange({ min: fittedScale / 2 / UNIT, max: CLOSEST / UNIT });
  }

  /** @param {boolean} isAllowed */
  allowPanning(isAllowed) {
    this.cy.userPanningEnabled(isAllowed);
  }

  /** @type {(x: number, y: number) => void} */
  panBy(x, y) {
    this.cy.panBy({ x, y });
  }

  resize() {
    this.cy.resize();
  }

  clear() {
    this.cy.elements().remove();
    this.#items.clear();
    this.#frame = null;
  }

  /** Hold the elements of a frame, keeping those that are here already.
   * @param {Frame} frame */
  load(frame) {
    const [wanted, old] = [itemsOf(frame.scene), this.#items];
    this.cy.batch(() => {
      this.cy.remove(
        this.cy.elements().filter((/** @type {any} */ each) => !wanted.has(each.id())),
      );
      const fresh = [...wanted].filter(([id]) => !old.has(id));
      this.cy.add(
        fresh.map(([id, { data, position }]) => ({
          data: { id, colour: theme.faint, ...data },
          position: position && { ...position },
        })),
      );
      for (const [id, item] of wanted) {
        item.element = this.cy.getElementById(id);
        item.content = JSON.stringify([item.data, item.position, item.marks]);
        if (old.get(id)?.content === item.content) item.look = old.get(id)?.look;
        else if (old.has(id)) {
          Object.assign(item.element.data(), item.data);
          if (item.position) item.element.position(item.position);
        }
      }
    });
    this.cy.forceRender();
    [this.#items, this.#frame] = [wanted, frame];
  }

  /** @param {number} textScale */
  restyle(textScale) {
    const roomy = Boolean(this.#frame?.scene.roomy);
    const key = [this.cy.zoom(), roomy, theme.stage, textScale].join();
    if (key !== this.#styleKey) this.cy.style(styleSheet(this.cy.zoom(), roomy, textScale));
    this.#styleKey = key;
  }

  /** @param {number} slider */
  paint(slider) {
    if (!this.#frame || !this.#items.size) return;
    const { inks, scene } = this.#frame;
    const colourOf = paletteAt(inks, slider);
    const drawsAll = scene.isWhole && !scene.arrows && this.#items.size <= FEW;
    /** @type {Record<string, string>} */
    const softened = {}; // so that discs stand out from the arrows that end in them
    this.#arrowColour = ({ ink, level }) => {
      const colour = colourOf(ink, level <= slider ? 0 : level, false);
      return (softened[colour] ??= mix(theme.stage, colour, 0.8));
    };
    this.cy.batch(() => {
      for (const item of this.#items.values()) {
        const { data, position, marks } = item;
        const isLit = data.level <= slider;
        item.isLayer = data.level === slider && Boolean(position);
        const hasLabel = data.label && (isLit || scene.roomy);
        item.isDrawn = (drawsAll && !item.isBackground) || hasLabel || marks.includes("ringed");
        const colour = colourOf(
          item.ink,
          data.level - Number(data.level === slider),
          item.isBackground,
        );
        const look = colour + isLit + item.isLayer;
        if (look === item.look) continue;
        item.look = look;
        // As `data(key, value)`, without its events.
        item.element.data().colour = position || isLit ? colour : mix(theme.stage, colour, 0.55);
        const classes = item.isLayer ? ["highlighted", "layer"] : isLit ? ["highlighted"] : [];
        item.element.classes([...marks, ...classes]).updateStyle();
      }
    });
  }

  /** The elements that are drawn over the map, in screen pixels, back to front. */
  shapes() {
    /** @type {(element: any, name: string) => number} */
    const length = (element, name) => element.numericStyle(name) * this.cy.zoom();
    const shown = [...this.#items.values()].filter((item) => !item.isBackground);
    const elements = shown.map((item) => item.element);
    elements.sort((one, other) => one.style("z-index") - other.style("z-index"));
    return {
      arrows: this.#arrows().map((arrow) => ({ ...arrow, colour: this.#arrowColour(arrow) })),
      lines: elements
        .filter((each) => each.isEdge())
        .map((edge) => ({
          from: edge.source().renderedPosition(),
          to: edge.target().renderedPosition(),
          colour: edge.style("line-color"),
          width: length(edge, "width"),
        })),
      discs: elements
        .filter((each) => each.isNode())
        .map((node) => ({
          ...node.renderedPosition(),
          radius: length(node, "width") / 2,
          colour: node.style("background-color"),
          ring: length(node, "border-width"),
          isSquare: node.data("isSquare"),
          isRinged: node.hasClass("ringed"),
          label: node.style("label"),
          labelShift: ["x", "y"].map((axis) => length(node, `text-margin-${axis}`)),
          labelColour: node.style("color"),
        })),
    };
  }
}
