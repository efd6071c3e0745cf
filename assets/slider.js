// The level slider. Each step is painted here at once; the session moves when the hand rests.
import { current, onReply, sendPlace } from "./connection.js";
import { actions, element, isTyping } from "./dom.js";
import { reset } from "./morph.js";
import { followSlider } from "./parts.js";
import { isIdleBut, setWaiting } from "./status.js";
import { summaryAt } from "./summary.js";

const REST = 100; // milliseconds
/** @type {Record<string, number>} */
const STEPS = { ArrowLeft: -1, ArrowRight: 1 };

/** @param {() => void} paint Shows the level of the current place. */
export function startSlider(paint) {
  // Dash has no plain input, and its own range input reports every step to React.
  const slider = Object.assign(document.createElement("input"), {
    id: "level-slider",
    type: "range",
    min: "1",
    ariaLabel: "Level",
    disabled: true,
  });
  element("track").append(slider);
  let [resting, playing] = [0, 0];

  const levelCount = () => current.outline?.vertices.length ?? 1;

  function show() {
    const [{ outline }, { level }] = [current, current.place];
    if (!outline) return;
    slider.valueAsNumber = level;
    element("level-summary").textContent = slider.ariaValueText = summaryAt(outline, level);
    const along = (level - 1) / Math.max(levelCount() - 1, 1);
    for (const marker of element("level-axis").children) {
      /** @type {HTMLElement} */ (marker).style.transform = `translateX(${100 * along}%)`;
    }
  }

  function commit() {
    clearTimeout(resting);
    if (current.shown && current.place.level !== current.shown.level) sendPlace();
    setWaiting(slider, Boolean(playing));
  }

  function awaitRest() {
    clearTimeout(resting);
    setWaiting(slider, true);
    resting = setTimeout(commit, REST);
  }

  /** @param {number} wanted */
  function moveTo(wanted) {
    const level = Math.max(1, Math.min(wanted, levelCount()));
    if (!current.shown || level === current.place.level) return;
    current.place.level = level;
    show();
    paint();
    followSlider();
    for (const box of element("bounds").querySelectorAll("[aria-invalid]")) reset(box);
    if (!playing) awaitRest();
  }

  function stop() {
    if (!playing) return;
    cancelAnimationFrame(playing);
    playing = 0;
    element("play").ariaPressed = "false";
    commit();
  }

  /** The panels follow as fast as they can: a level is sent whenever they have caught up. */
  function play() {
    if (!current.outline) return;
    const { playTime } = current.outline;
    if (current.place.level === levelCount()) moveTo(1);
    const began = performance.now() - 1000 * (playTime[current.place.level - 2] ?? 0);
    const step = () => {
      playing = requestAnimationFrame(step);
      let { level } = current.place;
      while (1000 * playTime[level - 1] < performance.now() - began) level++;
      moveTo(level);
      if (current.place.level === levelCount()) stop();
      else if (isIdleBut(slider)) commit();
    };
    element("play").ariaPressed = "true";
    step();
  }

  /** @param {PointerEvent} event */
  function onChart(event) {
    if (event.buttons !== 1) return;
    const axis = element("level-axis").getBoundingClientRect();
    stop();
    moveTo(Math.round(1 + ((event.clientX - axis.left) / axis.width) * (levelCount() - 1)));
  }

  slider.addEventListener("input", () => moveTo(slider.valueAsNumber));
  slider.addEventListener("change", commit);
  slider.addEventListener("pointerdown", stop);
  slider.addEventListener("pointermove", (event) => event.buttons && awaitRest());
  element("level-chart").addEventListener("pointerdown", onChart);
  element("level-chart").addEventListener("pointermove", onChart);
  document.addEventListener("keydown", (event) => {
    const { key, shiftKey, altKey, metaKey, defaultPrevented } = event;
    if (!STEPS[key] || isTyping(event) || shiftKey || altKey || metaKey || defaultPrevented) return;
    event.preventDefault();
    stop();
    moveTo(current.place.level + STEPS[key]);
  });
  actions.play = () => (playing ? stop() : play());
  onReply((_, isNewPlace) => {
    if (!isNewPlace) return;
    stop();
    Object.assign(slider, { disabled: false, max: levelCount() });
    element("levels").classList.toggle("single", levelCount() === 1);
    show();
  });
}
