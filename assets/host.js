// In an embedded view, keeps the level, the pick and the scope equal to the host app's stores.
import { ask, current, onReply, send } from "./connection.js";
import { complain } from "./status.js";

const NAMES = ["scope", "level", "picked"]; // in this order, since a scope resets the other two
const LOOK = 50; // milliseconds between looks at the stores

/** @param {string} component The id that the host gave to `explorer.embed`. */
export function joinHost(component) {
  document.body.classList.add("embedded");
  const { dash_clientside, dash_component_api } = /** @type {any} */ (parent);
  if (!dash_component_api || parent === window) return;
  /** @param {string} name */
  const stored = (name) => dash_component_api.getLayout(`${component}-${name}`)?.props.data;

  /** What each store held when we last read or wrote it. @type {Record<string, unknown>} */
  const known = { level: 1 };
  let [toldKey, isBusy] = ["", false];

  /** @param {unknown} one
   * @param {unknown} other */
  const isSame = (one, other) => JSON.stringify(one ?? []) === JSON.stringify(other ?? []);
  const changedByHost = () =>
    NAMES.filter((name) => stored(name) !== known[name] && !isSame(stored(name), known[name]));

  async function exchange() {
    for (const name of changedByHost()) {
      known[name] = stored(name);
      toldKey = ""; // the view may refuse or correct the value
      await send("select", { name, value: known[name] ?? null });
    }
    if (toldKey === current.key) return;
    const key = current.key;
    const selection = await (await ask("selection", {})).json();
    if (changedByHost().length) return;
    toldKey = key;
    for (const name of NAMES.filter((each) => !isSame(selection[each], known[each]))) {
      known[name] = selection[name];
      dash_clientside.set_props(`${component}-${name}`, { data: selection[name] });
    }
  }

  async function keepUp() {
    if (isBusy || !current.shown) return;
    isBusy = true;
    await exchange().catch(complain);
    isBusy = false;
  }

  onReply(keepUp);
  setInterval(keepUp, LOOK);
}
