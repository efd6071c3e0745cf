// What the page says of itself: a notice, the progress of long tasks, and whether it is at rest.
import { actions, element } from "./dom.js";

/** @typedef {{stage: string, fraction: number | null, cancel: () => unknown}} Task */

/** @type {Map<unknown, Task>} */
const tasks = new Map();
const unsettled = new Set();

/** @type {(value?: unknown) => void} */
export let pictureHasCome;
/** The network comes first: the panels would compete with it for the processor. */
export const firstPicture = new Promise((resolve) => (pictureHasCome = resolve));

/** @param {string} message An empty one closes the notice.
 * @param {boolean} isError */
export function notify(message, isError = true) {
  element("notice-text").textContent = message;
  element("notice").hidden = !message;
  element("notice").classList.toggle("error", isError);
}

/** Show why a task failed, unless it was called off.
 * @param {Error} error */
export function complain(error) {
  if (error.name !== "AbortError") notify(error.message);
}

/** `<body data-settled>` is "true" while no part of the page waits for anything.
 * @param {unknown} owner
 * @param {boolean} isWaiting */
export function setWaiting(owner, isWaiting) {
  if (isWaiting) unsettled.add(owner);
  else unsettled.delete(owner);
  const settled = String(!unsettled.size);
  if (document.body.dataset.settled !== settled) document.body.dataset.settled = settled;
}

/** Whether only `owner` waits, if anything does.
 * @param {unknown} owner */
export const isIdleBut = (owner) => [...unsettled].every((other) => other === owner);

/** The card shows the latest of the tasks under way.
 * @param {unknown} owner
 * @param {Task | null} task Null ends it. */
export function showTask(owner, task) {
  if (task) tasks.set(owner, task);
  else tasks.delete(owner);
  setWaiting(tasks, tasks.size > 0);
  const latest = [...tasks.values()].at(-1);
  element("progress").hidden = !latest;
  if (!latest) return;
  element("progress-stage").textContent = latest.stage;
  if (latest.fraction === null) element("progress-bar").removeAttribute("value");
  else element("progress-bar").setAttribute("value", String(latest.fraction));
}

/** Do work that the user can cancel, and show why it failed if it does.
 * @param {(report: (stage: string, fraction?: number) => void, signal: AbortSignal) => Promise<unknown>} work */
export async function runTask(work) {
  const control = new AbortController();
  /** @type {(stage: string, fraction?: number) => void} */
  const report = (stage, fraction) =>
    showTask(control, { stage, fraction: fraction ?? null, cancel: () => control.abort() });
  notify("");
  await work(report, control.signal).catch(complain);
  showTask(control, null);
}

actions.dismiss = () => notify("");
actions.cancel = () => [...tasks.values()].at(-1)?.cancel();
