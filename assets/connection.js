// Talks to the server. Commands go one at a time and in order; each reply tells the whole page.
import { element, memory } from "./dom.js";
import { complain, isIdleBut, notify, setWaiting, showTask } from "./status.js";

const GONE =
  "Density Explorer has stopped or was restarted. Open the address that it printed last.";
const [PULSE, DRAFT_PULSE] = [1000, 200]; // milliseconds between checks for news

/** @typedef {{name: string, values: Arguments, source: unknown, settle: ((ok: boolean) => void)[]}} Command */

/** What the page has been told, and the place that the browser has moved to since. */
export const current = {
  key: "",
  /** @type {Shown | null} */ shown: null,
  /** @type {Outline | null} */ outline: null,
  /** @type {Place} */ place: { revision: -1, level: 1, camera: null },
};

/** @type {Command[]} */
const queue = [];
/** @type {((reply: Reply, isNewPlace: boolean) => void)[]} */
const listeners = [];
let session = "";
let isSending = false;

/** Fetch a path under the page's own address. A failure is thrown with a readable message.
 * @param {string} path
 * @param {RequestInit} options */
export async function request(path, options) {
  const response = await fetch(path, options).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(GONE);
  });
  if (response.status === 204) throw new DOMException("A later request took over.", "AbortError");
  if (response.status === 403) throw new Error(GONE);
  if (!response.ok) throw new Error(await response.text());
  return response;
}

/** @param {string} path
 * @param {unknown} body
 * @param {AbortSignal} [signal] */
export const post = (path, body, signal) =>
  request(path, { method: "POST", body: JSON.stringify(body), signal });

/** Ask this tab's session.
 * @type {typeof post} */
export const ask = (path, body, signal) => post(`sessions/${session}/${path}`, body, signal);

/** @param {(reply: Reply, isNewPlace: boolean) => void} listener */
export const onReply = (listener) => listeners.push(listener);

/** Run a function that Python declares with `@command`.
 * @param {string} name
 * @param {Arguments} values
 * @param {unknown} [source] Of commands that wait in a row from one source, the last is enough.
 * @returns {Promise<boolean>} Whether it worked, once any job that it began has ended. */
export function send(name, values = {}, source = undefined) {
  return new Promise((resolve) => {
    const replaced = source && queue.at(-1)?.source === source ? queue.pop() : undefined;
    queue.push({ name, values, source, settle: [...(replaced?.settle ?? []), resolve] });
    if (!isSending) sendAll();
  });
}

/** Tell the server where the slider and the camera have come to rest. */
export const sendPlace = () => send("refresh", {}, current);

async function sendAll() {
  setWaiting(queue, (isSending = true));
  /** @type {Command["settle"]} */
  const awaitingJob = [];
  /** @type {Reply["job"]} */
  let job = null;
  while (queue.length || job) {
    const command = queue.shift() ?? { name: "refresh", values: {}, settle: [] };
    const reply = await exchange(command.name, command.values).catch(complain);
    const isOk = Boolean(reply && !reply.error);
    job = reply?.job ?? null;
    const cancel = () => send("take_back", { revision: current.place.revision });
    showTask(queue, job && { ...job, cancel });
    if (isOk && job) awaitingJob.push(...command.settle);
    else for (const settle of command.settle) settle(isOk);
    if (!job) for (const settle of awaitingJob.splice(0)) settle(isOk);
  }
  setWaiting(queue, (isSending = false));
}

/** @param {string} name
 * @param {Arguments} values */
async function exchange(name, values) {
  const { shown, place } = current;
  const body = { name, arguments: values, place, outlineKey: shown?.keys.outline ?? null };
  /** @type {Reply} */
  const reply = await (await ask("command", body)).json();
  if (reply.error || reply.notice) notify(reply.error || reply.notice, Boolean(reply.error));
  else if (name !== "refresh") notify("");
  const isNewPlace = Boolean(reply.shown && reply.shown.revision !== place.revision);
  if (reply.shown && isNewPlace) {
    const { revision, level, camera } = reply.shown;
    current.place = { revision, level, camera };
  }
  current.key = reply.key;
  current.shown = reply.shown;
  current.outline = reply.shown?.outline ?? current.outline;
  for (const listener of listeners) listener(reply, isNewPlace);
  return reply;
}

/** News comes from another tab of the same case, or from a layout that has settled. */
async function takePulse() {
  const { isCompiling, key } = await (await ask("pulse", isIdleBut(null))).json();
  element("compiling").hidden = !(isCompiling && current.shown);
  if (key !== current.key && !isSending) sendPlace();
}

/** Go on from this tab's session before a reload, or from the one that the address names. */
export async function connect() {
  const last = memory("sessionStorage", `session${location.search}`); // one for each frame
  const origins = [last.recall(), new URLSearchParams(location.search).get("view")];
  session = (await (await post("sessions", origins)).json()).key;
  last.keep(session);
  addEventListener("pagehide", ({ persisted }) => {
    if (!persisted) navigator.sendBeacon(`sessions/${session}/close`);
  });
  sendPlace();
  for (let waited = 0; ; waited += DRAFT_PULSE) {
    await new Promise((go) => setTimeout(go, DRAFT_PULSE));
    if (current.shown?.isDraft || waited % PULSE === 0) await takePulse().catch(complain);
  }
}
