// A talk: the whole screen, and one key for the next step.
import { current, onReply, send } from "./connection.js";
import { actions, element } from "./dom.js";

/** @type {Record<string, number>} */
const TURNS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };
/** @type {Record<string, number>} */
const LEVELS = { ArrowUp: 1, ArrowDown: -1 };

/** @param {number} by */
function moveSlider(by) {
  const slider = /** @type {HTMLInputElement} */ (element("level-slider"));
  slider.valueAsNumber += by;
  slider.dispatchEvent(new Event("input"));
}

export function startTalk() {
  // A notebook's frame may not fill the screen; the talk then stays in it.
  actions.fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && current.shown?.isTalk) send("end_talk");
  });
  document.addEventListener("keydown", (event) => {
    const { key, shiftKey, altKey, metaKey, repeat } = event;
    if (!current.shown?.isTalk || !(TURNS[key] || LEVELS[key]) || shiftKey || altKey || metaKey)
      return;
    event.preventDefault();
    if (LEVELS[key]) moveSlider(LEVELS[key]);
    // A key that is held a moment too long must not run through the talk.
    else if (!repeat) send("step_talk", { by: TURNS[key] });
  });
  onReply(({ shown }) => {
    const hasEnded = document.body.classList.contains("talk") && !shown?.isTalk;
    document.body.classList.toggle("talk", Boolean(shown?.isTalk));
    if (hasEnded && document.fullscreenElement) document.exitFullscreen();
  });
}
