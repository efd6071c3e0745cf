// Fills the page's parts with the HTML that Python renders for them.
import { drawCharts } from "./charts.js";
import { ask, current, onReply } from "./connection.js";
import { element } from "./dom.js";
import { morph } from "./morph.js";
import { complain, firstPicture, setWaiting } from "./status.js";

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
  const chosen = () => holder.querySelector("tr[aria-current=true]");
  const before = chosen()?.getAttribute("data-arguments");
  morph(holder, html, askedAt);
  const row = chosen();
  if (row?.closest(".scrolls") && row.getAttribute("data-arguments") !== before) {
    row.scrollIntoView({ block: "nearest" });
  }
  drawCharts(holder);
}

/** Dim the slow parts that no longer hold: after a command, or while the slider moves. */
export function markStale() {
  const hasMoved = current.shown !== null && current.shown.level !== current.place.level;
  for (const name of slowParts) {
    const isStale = String(hasMoved || shownKeys.get(name) !== current.key);
    if (element(name).ariaBusy !== isStale) element(name).ariaBusy = isStale;
  }
}

/** One request at a time for each part. The server cuts short the work that is out of date.
 * @param {string} name */
async function catchUp(name) {
  if (underWay.has(name)) return;
  underWay.add(name);
  setWaiting(name, true);
  await firstPicture;
  let wanted;
  do {
    wanted = replies;
    const askedAt = performance.now();
    try {
      const { key, html } = await (await ask(`parts/${name}`, {})).json();
      if (!slowParts.includes(name)) break;
      fill(name, html, askedAt);
      shownKeys.set(name, key);
    } catch (error) {
      complain(/** @type {Error} */ (error));
    }
  } while (wanted !== replies && slowParts.includes(name));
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
