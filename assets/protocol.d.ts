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
  palette: Palette;
  scene: SceneData;
  map?: MapData;
  legend: string;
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

/** `Palette` in `explorer/drawing/colours.py`. */
interface Palette {
  /** By theme, contrast, state and plain colour. */
  shades: Record<string, string[][][]>;
  /** The level from which each contrast holds. */
  firstLevels: number[];
  /** The entries after the plain colours: a colour, the level at which it ends, and its heir. */
  merges: [number, number, number][];
}

/** What decides the colours of some things. An `entry` is one of the palette's. */
interface Looks {
  level: number[];
  entry: number[];
  /** Behind a picked set. */
  isBehind: boolean[];
}

/** Style i owns `pixels` from `start[i]` to `start[i + 1]`, each `place << 8 | shade`. */
interface MapData extends Looks {
  view: Viewport;
  start: number[];
  /** Says so if edges were left out. */
  note: string;
  pixels: Uint32Array;
}

/** What lies above the map: `explorer/drawing/scene.py`. Only sizes of type and lines are pixels. */
interface SceneData {
  isWhole: boolean;
  hasForeground: boolean;
  vertices: Looks & {
    number: number[];
    id: string[];
    position: Point[];
    radius: number[];
    isPicked: boolean[];
    isRinged: boolean[];
    isSquare: boolean[];
    label: string[];
    labelAt: (Point | null)[];
    /** Of the line to a label that lies far from its vertex. */
    lineEnd: (Point | null)[];
  };
  edges: Looks & { source: number[]; target: number[]; width: number[]; opacity: number[] };
  /** Of the arrows. */
  heads: (Looks & { corners: Point[][] }) | null;
  /** Of communities. Each text begins with the number. */
  names: { text: string; position: Point; size: number; colour: string }[];
}

/** The vertices that an element of the page stands for: `explorer/viewmodel/hovering.py`. */
interface Lights {
  position: Point[];
  /** In pixels. */
  radius: number[];
  colour: string[];
  edges: [Point, Point][];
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
