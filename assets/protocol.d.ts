// What the page and the server say to each other. `explorer/app/routes.py` has the other end.

/** Left, top, right and bottom, in layout units. */
type Bounds = [number, number, number, number];
type Point = [number, number];
type Arguments = Record<string, unknown>;

/** The point (left, top) of the layout is the window's corner; a unit is `scale` pixels. */
interface Viewport {
  left: number;
  top: number;
  scale: number;
  width: number;
  height: number;
}

/** What the browser moves by itself. A null camera shows everything. */
interface Place {
  revision: number;
  level: number;
  camera: Bounds | null;
}

/** The answer to every command: `explorer/app/replies.py`. */
interface Reply {
  error: string;
  notice: string;
  job: { stage: string; fraction: number | null } | null;
  /** Changes with anything that a part may show. */
  key: string;
  panel: string;
  /** HTML by the id of its element. */
  parts: Record<string, string>;
  slowParts: string[];
  shown: Shown | null;
}

/** The open network. Its place counts only if the revision is new. */
interface Shown extends Place {
  reveals: Bounds | null; // what was picked, if the camera is to find it
  /** Whether a final layout will follow. */
  isDraft: boolean;
  isTalk: boolean;
  title: string;
  filters: string[];
  bounds: Bounds;
  /** Null if the page has it already. */
  outline: Outline | null;
  keys: FrameKeys & { outline: string };
}

/** A new `layout` moves the vertices, a new `paint` needs a new map, and `labels` only a scene. */
interface FrameKeys {
  layout: string;
  paint: string;
  labels: string;
}

/** The chain, with an entry for each level: `explorer/viewmodel/outline.py`. */
interface Outline {
  noun: [string, string];
  vertices: number[];
  edges: number[];
  clusters: number[];
  density: number[];
  digits: number[];
  /** The second at which Play leaves the level. */
  playTime: number[];
}

/** One viewport at all levels: `explorer/drawing/frame.py`. */
interface Frame {
  inks: Inks;
  scene: SceneData;
  map?: MapData;
  legend: string;
  hasScores: boolean;
  keys: FrameKeys;
}

/** One window of time while it plays: `explorer/viewmodel/playing.py`. */
interface WindowFrame extends Frame {
  map: MapData;
  window: {
    /** The level at which it is to be painted. */
    slider: number;
    /** Where it begins and ends on the time chart, from 0 to 1. */
    along: [number, number];
    caption: string;
    /** In seconds, until the next. */
    pause: number;
    isLast: boolean;
  };
}

/** `Inks` in `explorer/drawing/paint.py`. */
interface Inks {
  colour: string[];
  until: number[];
  heir: number[];
  tints: boolean;
  hasForeground: boolean;
}

/** Tone i owns `pixels` from `start[i]` to `start[i + 1]`, each `place << 8 | shade`. */
interface MapData {
  view: Viewport;
  level: number[];
  ink: number[];
  isBackground: boolean[];
  start: number[];
  edgeStride: number;
  pixels: Uint32Array;
}

interface SceneElements {
  number: number[];
  level: number[];
  ink: number[];
  isBackground: boolean[];
}

/** The elements that Cytoscape holds: `explorer/drawing/scene.py`. */
interface SceneData {
  isWhole: boolean;
  /** Whether there is room to label what the slider has not reached. */
  roomy: boolean;
  vertices: SceneElements & {
    id: string[];
    position: Point[];
    diameter: number[];
    isPicked: boolean[];
    isRinged: boolean[];
    isSquare: boolean[];
    label: string[];
    offset: Point[];
  };
  edges: SceneElements & { source: number[]; target: number[] };
  /** In place of the edges. Each has a width in pixels for either way, 0 if nothing went so. */
  arrows: (SceneData["edges"] & { from: Point[]; to: Point[]; width: [number, number][] }) | null;
}

/** What lies under the pointer: `explorer/viewmodel/hovering.py`. */
interface Hover {
  html: string;
  /** Otherwise it is an arrow. */
  isVertex: boolean;
  position: Point;
  /** The id of the vertex, if a press may move it. */
  draggable: string | null;
}

interface Window {
  Plotly: any;
  _dashPlotlyJSURL: string;
}
