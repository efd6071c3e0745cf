// A talk: the whole screen, and one key for the next step.
import { current, onReply, send } from "./connection.js";
import { actions } from "./dom.js";

/** @type {Record<string, number>} */
const TURNS = { ArrowRight: 1, PageDown: 1, " ": 1, ArrowLeft: -1, PageUp: -1 };

export function startTalk() {
  // A notebook's frame may not fill the screen; the talk then stays in it.
  actions.fillScreen = () => document.documentElement.requestFullscreen?.().catch(() => {});
  document.addEventListener("fullscreenchange", () => {
    if (!document.fullscreenElement && current.shown?.isTalk) send("end_talk");
  });
  document.addEventListener("keydown", (event) => {
    if (!current.shown?.isTalk || !TURNS[event.key] || event.shiftKey) return;
    event.preventDefault();
    send("step_talk", { by: TURNS[event.key] });
  });
  onReply(({ shown }) => {
    const hasEnded = document.body.classList.contains("talk") && !shown?.isTalk;
    document.body.classList.toggle("talk", Boolean(shown?.isTalk));
    if (hasEnded && document.fullscreenElement) document.exitFullscreen();
  });
}
