// The only file that touches Cytoscape. It owns the elements; Dash's `elements` prop stays empty.
import { paletteAt } from "./colours.js";
import { theme } from "./theme.js";

const UNIT = 20; // Cytoscape's coordinates per layout unit
const CLOSEST = 90; // pixels per layout unit
const SQUARE_SIDE = 0.886; // of the diameter of a disc of the same area, as in the level map
const RINGED_FROM = 2.5; // pixels of radius, from which a vertex of the newest layer has a ring
const ON_DISC = "#0d1118"; // the colour of text that lies on its vertex

/** @typedef {object} Item An element with what decides its look.
 * @property {Record<string, any>} data
 * @property {{x: number, y: number}} [position] Only a vertex has one.
 * @property {string[]} marks The classes that hold at every level.
 * @property {any} [element]
 * @property {string} [look] */

/** @type {(point: Point, viewport: Viewport) => Point} */
export const inPixels = ([x, y], { left, top, scale }) => [(x - left) * scale, (y - top) * scale];

/** @param {Record<string, any>} vertex */
const discSize = ({ radius, isSquare }) => 2 * radius * UNIT * (isSquare ? SQUARE_SIDE : 1);
/** @param {number} zoom */
const ringWidth = (zoom) => Math.min(2, Math.max(0.8, zoom * UNIT * 0.11)) / zoom;

/** Sizes are given in screen pixels, at the zoom that was when the element was last styled.
 * @param {number} textScale */
function styleSheet(textScale) {
  const { stage, text, muted, font } = theme;
  /** @type {(pixels: number) => (node: any) => number} */
  const px = (pixels) => (node) => pixels / node.cy().zoom();
  const size = (/** @type {any} */ node) => discSize(node.data());
  const rules = {
    core: { "active-bg-opacity": 0, "outside-texture-bg-opacity": 0 },
    node: {
      width: size,
      height: size,
      "background-color": "data(colour)",
      "border-color": text,
      label: "data(label)",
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
    edge: { "curve-style": "haystack", "line-color": "data(colour)", events: "no" },
    "node.highlighted, node.picked": { color: text },
    "node.inscribed": { color: text, "text-outline-width": 0 },
    "node.inscribed[?isBright]": { color: ON_DISC },
    "node.inscribed[!isBright]": { color: "#ffffff" },
    "node[?isSquare]": { shape: "rectangle" },
    "node.layer": { "border-width": (/** @type {any} */ node) => ringWidth(node.cy().zoom()) },
    "node.background": { "border-width": 0 },
    "node.ringed": { "outline-width": px(2), "outline-offset": px(3), "outline-color": text },
  };
  return Object.entries(rules).map(([selector, style]) => ({ selector, style }));
}

/** Whether dark text reads better on a colour than white does.
 * @param {string} colour As #rrggbb. */
function isBright(colour) {
  const [red, green] = [1, 3].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return red + 3 * green > 480;
}

/** One of the things of which `columns` has an array for each property.
 * @param {object} columns
 * @param {number} at
 * @returns {Record<string, any>} */
const rowOf = (columns, at) =>
  Object.fromEntries(Object.entries(columns).map(([name, values]) => [name, values[at]]));

/** @param {SceneData} scene */
function itemsOf({ vertices, edges }) {
  /** @type {Map<string, Item>} */
  const items = new Map();
  vertices.position.forEach(([x, y], at) => {
    const { id, labelAt, ...data } = rowOf(vertices, at);
    const offset = labelAt ? [labelAt[0] - x, labelAt[1] - y] : [0, 0];
    const marks = {
      named: data.label,
      inscribed: data.label && Math.hypot(...offset) < data.radius / 2,
      picked: data.isPicked,
      ringed: data.isRinged,
      background: data.isBehind,
    };
    items.set(`v${data.number}`, {
      data: { ...data, vertex: id, offset },
      position: { x: x * UNIT, y: y * UNIT },
      marks: Object.entries(marks).flatMap(([mark, holds]) => (holds ? [mark] : [])),
    });
  });
  edges.source.forEach((_, at) => {
    const [source, target] = [`v${edges.source[at]}`, `v${edges.target[at]}`];
    items.set(source + target, { data: { ...rowOf(edges, at), source, target }, marks: [] });
  });
  return items;
}

export class Scene {
  /** @type {Map<string, Item>} */
  #items = new Map();
  /** @type {Frame | null} */
  #frame = null;
  #styleKey = "";
  #slider = 0;

  /** @param {any} container The element of the Dash component.
   * @param {() => void} onMove */
  constructor(container, onMove) {
    const cy = (this.cy = container._cyreg.cy);
    // dash-cytoscape would echo each of these into its props and diff every element.
    cy.off("add remove dragfree resize viewport tapstart tap mouseover mouseout");
    // Without these listeners, an element is restyled only once it is drawn or hit.
    cy.off("dirty.* style.*");
    Object.assign(cy.renderer(), {
      wheelSensitivity: 0.35,
      drawLayeredElements: this.#draw.bind(this),
    });
    cy.on("viewport", onMove);
  }

  /** Cytoscape needs a frame for some 500 elements, so the plain ones are left to the map.
   * @param {CanvasRenderingContext2D} context */
  #draw(context) {
    const [renderer, zoom] = [this.cy.renderer(), this.cy.zoom()];
    for (const { corners, colour } of this.#heads()) {
      context.fillStyle = colour;
      context.beginPath();
      for (const [x, y] of corners) context.lineTo(x * UNIT, y * UNIT);
      context.fill();
    }
    context.strokeStyle = theme.text;
    /** @type {any[]} */
    const drawnByCytoscape = [];
    for (const { data, position, element } of this.#items.values()) {
      if (!position) break; // the edges come last
      const { x, y } = position;
      context.beginPath();
      if (data.label || data.isRinged) drawnByCytoscape.push(element);
      if (data.lineEnd) {
        context.lineWidth = 0.7 / zoom;
        context.moveTo(x, y);
        context.lineTo(data.lineEnd[0] * UNIT, data.lineEnd[1] * UNIT);
        context.stroke();
      } else if (!data.label && data.level === this.#slider && !data.isBehind) {
        const size = discSize(data);
        context.lineWidth = ringWidth(zoom);
        if (data.isSquare) context.rect(x - size / 2, y - size / 2, size, size);
        else context.arc(x, y, size / 2, 0, 2 * Math.PI);
        if (size * zoom >= 2 * RINGED_FROM) context.stroke();
      }
    }
    for (const element of drawnByCytoscape.reverse()) {
      element.cleanStyle();
      renderer.recalculateRenderedStyle(element);
      renderer.drawElement(context, element);
    }
  }

  #heads() {
    if (!this.#frame?.scene.heads) return [];
    const { corners, entry, level } = this.#frame.scene.heads;
    const colourOf = paletteAt(this.#frame.palette, this.#slider);
    return corners.map((each, at) => ({
      corners: each,
      colour: colourOf(entry[at], level[at], false),
    }));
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
      const gone = [...old].filter(([id]) => !wanted.has(id));
      this.cy.collection(gone.map(([, item]) => item.element)).remove();
      const fresh = [...wanted].filter(([id]) => !old.has(id));
      this.cy.add(
        fresh.map(([id, { data, position }]) => ({
          data: { id, colour: theme.muted, ...data },
          position: position && { ...position },
        })),
      );
      for (const [id, item] of wanted) {
        item.element = this.cy.getElementById(id);
        Object.assign(item.element.data(), item.data);
        const [here, was] = [item.position, old.get(id)];
        if (!here)
          item.look = was?.look; // only a vertex needs styling anew for this zoom
        else if (here.x !== was?.position?.x || here.y !== was.position.y) {
          item.element.position(here);
        }
      }
    });
    [this.#items, this.#frame] = [wanted, frame];
  }

  /** @param {number} textScale */
  restyle(textScale) {
    const key = theme.name + textScale;
    if (key !== this.#styleKey) this.cy.style(styleSheet(textScale));
    this.#styleKey = key;
  }

  /** @param {number} slider */
  paint(slider) {
    if (!this.#frame) return;
    this.#slider = slider;
    const colourOf = paletteAt(this.#frame.palette, slider);
    this.cy.batch(() => {
      for (const item of this.#items.values()) {
        const { data, position, marks } = item;
        const colour = colourOf(data.entry, data.level, data.isBehind);
        const classes = data.level <= slider ? ["highlighted"] : [];
        if (position && data.level === slider) classes.push("layer");
        if (item.look === colour + classes.length) continue;
        item.look = colour + classes.length;
        // As `data(key, value)`, without its events.
        Object.assign(item.element.data(), { colour, isBright: isBright(colour) });
        item.element.classes([...marks, ...classes]).updateStyle();
      }
    });
    this.cy.forceRender();
  }

  /** All that the scene holds, in screen pixels. */
  shapes() {
    const { viewport } = this;
    /** @type {(element: any, name: string) => number} */
    const length = (element, name) => element.numericStyle(name) * this.cy.zoom();
    const elements = [...this.#items.values()].map((item) => item.element).reverse();
    return {
      isWhole: Boolean(this.#frame?.scene.isWhole),
      heads: this.#heads().map(({ corners, colour }) => ({
        corners: corners.map((corner) => inPixels(corner, viewport)),
        colour,
      })),
      lines: elements
        .filter((each) => each.isEdge())
        .map((edge) => ({
          ...edge.data(),
          from: edge.source().renderedPosition(),
          to: edge.target().renderedPosition(),
        })),
      discs: elements
        .filter((each) => each.isNode())
        .map((node) => ({
          ...node.data(),
          ...node.renderedPosition(),
          radius: length(node, "width") / 2,
          ring: length(node, "border-width"),
          lineEnd: node.data("lineEnd") && inPixels(node.data("lineEnd"), viewport),
          labelShift: ["x", "y"].map((axis) => length(node, `text-margin-${axis}`)),
          labelColour: node.style("color"),
          labelOutline: length(node, "text-outline-width"),
        })),
    };
  }
}
