// Keeps the scene and the level maps on one viewport and one level, and asks for new frames.
import { Camera } from "./camera.js";
import { ask, current, onReply, sendPlace } from "./connection.js";
import { actions, element } from "./dom.js";
import { LevelMap, readFrame } from "./level_map.js";
import { startLights } from "./lights.js";
import { Names } from "./names.js";
import { Scene } from "./scene.js";
import { complain, pictureHasCome, setWaiting } from "./status.js";
import { switchTheme } from "./theme.js";

// Milliseconds without movement before a new map is asked for. Slow maps get the longer rest.
const [SHORTEST_REST, LONGEST_REST] = [20, 200];
const [LEGEND_LINE, LEGEND_MARGIN] = [18, 10]; // pixels
const TALK_TEXT = 1.5; // times the usual size of labels

/** @param {string} id */
const canvas = (id) => /** @type {HTMLCanvasElement} */ (element(id));

/** Where controls lie over the picture, in its pixels. The legend takes a strip at the bottom.
 * @returns {Bounds[]} */
function coveredBoxes() {
  const { x, y, width, height } = element("stage").getBoundingClientRect();
  const boxes = [...document.querySelectorAll("#changes > *, #look, #zoom-controls")]
    .map((control) => control.getBoundingClientRect())
    .filter((box) => box.width);
  const legend = Math.max(element("legend").offsetHeight, LEGEND_LINE) + LEGEND_MARGIN;
  return [
    [0, height - legend, width, height],
    ...boxes.map(
      (box) => /** @type {Bounds} */ ([box.left - x, box.top - y, box.right - x, box.bottom - y]),
    ),
  ];
}

export class Stage {
  /** `detail` matches the viewport. `overview` holds everything, and shows only while it does not.
   * @type {{detail?: LevelMap, overview?: LevelMap}} */
  maps = {};
  /** What is on show. `paint` is empty once the viewport has moved. */
  #has = { layout: "", paint: "", labels: "", overview: "", outline: "" };
  #isJump = false;
  #resting = 0;
  #rest = SHORTEST_REST;
  #drawnFor = "";
  #labelledAround = "";
  #isDrawing = false;
  /** Set while windows of time stand in for the frames. @type {number | null} */
  #windowLevel = null;
  #request = new AbortController();
  /** The signal of the frame that is on its way. @type {AbortSignal | null} */
  #fetching = null;
  /** Told when the picture moves under the pointer. */
  onMove = () => {};

  constructor() {
    this.scene = new Scene(element("graph"), () => this.#moved());
    this.names = new Names(element("names"));
    this.putOutLights = startLights(this.scene);
    const camera = (this.camera = new Camera(this.scene));
    Object.assign(actions, {
      fit: () => this.#jump(() => camera.fit()),
      zoomIn: () => camera.zoomBy(1.6),
      zoomOut: () => camera.zoomBy(1 / 1.6),
      theme: () => {
        switchTheme();
        this.#repaint();
      },
    });
    let windowSize = "";
    const refit = () => {
      this.scene.resize();
      camera.follow();
    };
    new ResizeObserver(() => {
      const before = windowSize;
      windowSize = `${innerWidth} ${innerHeight}`;
      if (windowSize === before) this.#jump(refit);
      else refit(); // the window's edge may still be in the user's hand
    }).observe(element("stage"));
    new ResizeObserver(() => this.#avoidControls()).observe(element("changes"));
    onReply(({ shown, job }, isNewPlace) =>
      shown ? this.#follow(shown, isNewPlace) : job || pictureHasCome(),
    );
  }

  /** One step of the slider. It asks the server nothing. */
  paint() {
    const level = this.#windowLevel ?? current.place.level;
    this.scene.paint(level);
    for (const map of Object.values(this.maps)) if (!map.canvas.hidden) map.paint(level);
  }

  /** @param {WindowFrame} frame */
  showWindow(frame) {
    this.#request.abort();
    clearTimeout(this.#resting);
    this.#setDrawing(false);
    this.#windowLevel = frame.window.slider;
    this.#show(frame, this.scene.viewport);
  }

  endWindows() {
    this.#windowLevel = null;
    this.#has.paint = "";
    this.#want(0);
  }

  get #textScale() {
    return current.shown?.isTalk ? TALK_TEXT : 1;
  }

  #repaint() {
    this.scene.restyle(this.#textScale);
    this.paint();
  }

  /** @param {Shown} shown
   * @param {boolean} isNewPlace */
  #follow({ keys, reveals, isDraft }, isNewPlace) {
    const has = this.#has;
    this.scene.resize(); // the parts of this reply may have taken some of the stage
    element("stage").dataset.draft = String(isDraft);
    if (keys.layout !== has.layout) {
      if (!isNewPlace) this.camera.carryOver();
      this.scene.clear();
      this.names.show([]);
      this.maps = {};
      canvas("level-map").hidden = canvas("overview-map").hidden = true;
      Object.assign(has, { layout: keys.layout, paint: "", overview: "" });
    }
    if (isNewPlace || reveals) this.camera.follow();
    if (isNewPlace && keys.outline === has.outline) this.paint();
    if (reveals) this.camera.reveal(reveals);
    if (keys.paint !== has.paint || keys.labels !== has.labels) this.#want(0);
  }

  /** A move that no other follows needs no rest before its map is asked for.
   * @param {() => void} move */
  #jump(move) {
    this.#isJump = true;
    move();
    this.#isJump = false;
  }

  #moved() {
    if (!current.shown) return;
    this.camera.record();
    const { detail, overview } = this.maps;
    const { viewport } = this.scene;
    if (JSON.stringify(viewport) === this.#drawnFor) return;
    this.#drawnFor = "";
    this.onMove();
    this.putOutLights();
    this.names.place(viewport);
    const fits = this.#has.overview === current.shown.keys.paint && this.#windowLevel === null;
    if (overview?.canvas.hidden && fits) {
      overview.paint(current.place.level);
      overview.canvas.hidden = false;
    }
    for (const map of [detail, overview]) map?.place(viewport);
    this.#has.paint = "";
    // The server draws a frame to its end even if nobody waits, so moves must not pile them up.
    if (this.#fetching !== this.#request.signal) this.#want(this.#isJump ? 0 : this.#rest);
  }

  /** @param {number} delay */
  #want(delay) {
    if (this.#windowLevel !== null) return;
    this.#request.abort();
    const { signal } = (this.#request = new AbortController());
    this.#setDrawing(true);
    clearTimeout(this.#resting);
    this.#resting = setTimeout(async () => {
      await this.#refresh(signal).catch(complain);
      if (signal.aborted) return;
      this.#setDrawing(false);
      pictureHasCome();
      this.#avoidControls();
    }, delay);
  }

  /** Have the labels placed anew if a control has come over the picture, or has left it. */
  #avoidControls() {
    const hasChanged = this.#labelledAround && this.#labelledAround !== String(coveredBoxes());
    if (hasChanged && !this.#isDrawing) this.#want(0);
  }

  /** @param {boolean} isDrawing */
  #setDrawing(isDrawing) {
    setWaiting(this, (this.#isDrawing = isDrawing));
    const ofDraft = current.shown?.isDraft ? "This is a first sketch. It will settle soon." : "";
    element("drawing").textContent = ofDraft || (isDrawing ? "Drawing…" : "");
  }

  /** @param {Viewport | null} viewport Null for the whole picture.
   * @param {number} ratio Pixels of the map for each of the viewport; 0 for no map.
   * @param {AbortSignal} signal */
  async #fetch(viewport, ratio, signal) {
    const body = { viewport, ratio, textScale: this.#textScale, covered: coveredBoxes() };
    if (viewport) this.#labelledAround = String(body.covered);
    const frame = readFrame(await (await ask("frame", body, signal)).arrayBuffer());
    // The reply that is on its way will ask again.
    if (frame.keys.paint !== current.shown?.keys.paint) throw new DOMException("", "AbortError");
    return frame;
  }

  /** @param {AbortSignal} signal */
  async #refresh(signal) {
    const [{ viewport }, has, { shown }] = [this.scene, this.#has, current];
    this.#labelledAround = "";
    if (!shown || !viewport.width || !viewport.height) return;
    const needsMap = has.paint !== shown.keys.paint;
    const began = performance.now();
    this.#fetching = signal;
    const frame = await this.#fetch(viewport, needsMap ? devicePixelRatio : 0, signal).finally(
      () => {
        if (this.#fetching === signal) this.#fetching = null;
      },
    );
    this.#rest = Math.max(SHORTEST_REST, Math.min((performance.now() - began) / 4, LONGEST_REST));
    const hasMoved = JSON.stringify(viewport) !== JSON.stringify(this.scene.viewport);
    if (hasMoved) return this.#want(this.#rest);
    this.#show(frame, viewport);
    requestAnimationFrame(() => setTimeout(pictureHasCome));
    if (String(current.place.camera) !== String(shown.camera)) sendPlace();
    if (frame.map && !current.place.camera) this.#keepOverview(frame);
    // Nobody waits for this one, which shows only once the picture is moved.
    if (has.overview !== frame.keys.paint) {
      this.#fetch(null, 1, signal).then((whole) => this.#keepOverview(whole), complain);
    }
  }

  /** @param {Frame} whole */
  #keepOverview(whole) {
    this.maps.overview = new LevelMap(canvas("overview-map"), whole);
    this.#has.overview = whole.keys.paint;
  }

  /** @param {Frame} frame
   * @param {Viewport} viewport */
  #show(frame, viewport) {
    Object.assign(this.#has, frame.keys, { outline: current.shown?.keys.outline });
    this.scene.load(frame);
    this.names.show(frame.scene.names);
    this.names.place(viewport);
    element("names").classList.toggle("faint", frame.scene.hasForeground);
    if (frame.map) {
      this.maps.detail = new LevelMap(canvas("level-map"), frame);
      this.maps.detail.place(viewport);
      this.#drawnFor = JSON.stringify(viewport);
      canvas("level-map").hidden = false;
      canvas("overview-map").hidden = true;
      element("sampling").textContent = frame.map.note;
    }
    this.#repaint();
    element("legend").innerHTML = frame.legend; // escaped by the server's templates
  }
}
