// Plays through time: asks for one window after another, and shows each on the stage.
import { ask, send } from "./connection.js";
import { actions, closest, element } from "./dom.js";
import { readFrame } from "./level_map.js";
import { complain, setWaiting } from "./status.js";

/** @import { Stage } from "./stage.js" */

/** @param {HTMLElement} parent
 * @param {{id?: string, className?: string}} properties */
const addDiv = (parent, properties = {}) =>
  parent.appendChild(Object.assign(document.createElement("div"), properties));

/** @param {Stage} stage */
export function startTimePlay(stage) {
  const band = addDiv(
    addDiv(element("filter-panel"), { id: "time-window", className: "on-time-chart" }),
  );
  const caption = addDiv(element("changes"), { id: "window-caption", className: "floating" });
  /** @type {AbortController | null} */
  let playing = null;
  /** The number of the window on show. @type {number | null} */
  let shown = null;

  /** @param {number} number
   * @param {AbortSignal} signal */
  async function fetchWindow(number, signal) {
    const { viewport } = stage.scene;
    const response = await ask("window", { number, viewport, ratio: devicePixelRatio }, signal);
    return /** @type {WindowFrame} */ (readFrame(await response.arrayBuffer()));
  }

  /** The server draws each window while the one before is on show.
   * @param {AbortSignal} signal */
  async function play(signal) {
    let due = 0;
    for (let number = 0, next = fetchWindow(0, signal); ; number++) {
      const frame = await next;
      const { along, pause, isLast } = frame.window;
      await new Promise((go) => setTimeout(go, due - performance.now()));
      if (signal.aborted) return;
      due = performance.now() + 1000 * pause;
      if (!isLast) next = fetchWindow(number + 1, signal);
      stage.showWindow(frame);
      shown = number;
      caption.textContent = frame.window.caption;
      Object.assign(band.style, { left: `${100 * along[0]}%`, right: `${100 - 100 * along[1]}%` });
      if (isLast) return;
    }
  }

  async function start() {
    const mine = (playing = new AbortController());
    setWaiting(mine, true);
    caption.textContent = "Preparing to play…";
    Object.assign(band.style, { left: "0", right: "100%" });
    document.body.classList.add("time-plays");
    await play(mine.signal).catch(complain);
    if (playing === mine) stop();
  }

  async function stop() {
    const [mine, number] = [playing, shown];
    if (!mine) return;
    mine.abort();
    playing = shown = null;
    if (number !== null) await send("keep_window", { number });
    if (!playing) {
      document.body.classList.remove("time-plays");
      stage.endWindows();
    }
    setWaiting(mine, false);
  }

  actions.playTime = () => (playing ? stop() : start());
  // Whatever else the user does is about the window on show, so that becomes the period first.
  for (const type of ["pointerdown", "keydown"]) {
    const onAct = (/** @type {Event} */ event) => {
      const key = event instanceof KeyboardEvent ? event.key : "Enter";
      if (!(closest(event, "#play-time") && ["Enter", " "].includes(key))) stop();
    };
    document.addEventListener(type, onAct, true);
  }
}
