// Fills the page's parts with the HTML that Python renders for them.
import { drawCharts } from "./charts.js";
import { ask, current, onReply } from "./connection.js";
import { element } from "./dom.js";
import { morph } from "./morph.js";
import { complain, firstPicture, setWaiting } from "./status.js";

const FOLLOWS_SLIDER = "scores";
const PACE = 28; // least milliseconds between two rankings, which leaves the frames to the picture
const TELL_OF_LEVEL = ["details", "hierarchy", "drawer"]; // these wait until the hand rests
// These are scrolled into view when they appear.
const SOUGHT = "#set-list, #shares-chart, :is(#communities, #drawer) tr[aria-current=true]";
/** @param {Element} sought */
const identityOf = (sought) => sought.id || sought.getAttribute("data-arguments");

/** The key of what each slow part shows. @type {Map<string, string>} */
const shownKeys = new Map();
const underWay = new Set();
/** @type {string[]} */
let slowParts = [];

/** @param {string} name
 * @param {string} html
 * @param {number} askedAt */
function fill(name, html, askedAt) {
  const holder = element(name);
  const before = [...holder.querySelectorAll(SOUGHT)].map(identityOf);
  morph(holder, html, askedAt);
  for (const sought of holder.querySelectorAll(SOUGHT)) {
    if (!before.includes(identityOf(sought))) sought.scrollIntoView({ block: "nearest" });
  }
  drawCharts(holder);
}

/** Whether the slider is ahead of the session. */
const hasMoved = () => current.shown !== null && current.shown.level !== current.place.level;

/** Dim the slow parts that no longer hold: after a command, or while the slider moves. */
function markStale() {
  for (const name of slowParts) {
    const holder = element(name);
    const isOld = shownKeys.get(name) !== current.key;
    const isStale = String(hasMoved() ? TELL_OF_LEVEL.includes(name) : isOld);
    if (holder.ariaBusy !== isStale) holder.ariaBusy = isStale;
  }
}

/** The scores come for whichever level the slider has reached when the last ones have arrived. */
export function followSlider() {
  markStale();
  if (slowParts.includes(FOLLOWS_SLIDER)) catchUp(FOLLOWS_SLIDER);
}

/** One request at a time for each part. The server cuts short the work that is out of date.
 * @param {string} name */
async function catchUp(name) {
  if (underWay.has(name)) return;
  underWay.add(name);
  setWaiting(name, true);
  await firstPicture;
  const place = () => (name === FOLLOWS_SLIDER ? current.place : null);
  const need = () => `${replies} ${place()?.level}`;
  let wanted;
  do {
    wanted = need();
    const askedAt = performance.now();
    try {
      const { key, html } = await (await ask(`parts/${name}`, place())).json();
      if (!slowParts.includes(name)) break;
      fill(name, html, askedAt);
      shownKeys.set(name, key);
    } catch (error) {
      complain(/** @type {Error} */ (error));
    }
    if (name === FOLLOWS_SLIDER && hasMoved()) {
      await new Promise((go) => setTimeout(go, askedAt + PACE - performance.now()));
    }
  } while (wanted !== need() && slowParts.includes(name));
  underWay.delete(name);
  markStale();
  setWaiting(name, false);
}

let replies = 0; // that asked for the slow parts anew

/** Show the server's values again, in fields whose text it has now taken. */
export function refreshParts() {
  replies++;
  for (const name of slowParts) catchUp(name);
}

onReply((reply) => {
  for (const [name, html] of Object.entries(reply.parts)) {
    fill(name, html, performance.now());
    shownKeys.delete(name);
  }
  for (const panel of document.querySelectorAll("[role=tabpanel]")) {
    panel.toggleAttribute("hidden", panel.id !== `${reply.panel}-panel`);
  }
  slowParts = reply.slowParts;
  if (slowParts.some((name) => shownKeys.get(name) !== reply.key)) refreshParts();
  markStale();
});
