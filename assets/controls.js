// Relays the page's controls by their attributes.
//   data-command="name"     runs that Python command: on a click, or when a field is changed
//   data-arguments='{...}'  its arguments. A field adds its value under its name, a form all of its
//   data-live               the field is sent with every keystroke
//   data-clears             the field is emptied as it is sent, ready for the next entry
//   data-enter="name"       the command for Enter in a live field
//   data-adds               a click with Shift passes `adds`
//   data-repeats            each of several quick clicks counts, here or on anything inside
//   data-action="name"      runs that entry of `actions`, in the browser
import { current, send, sendPlace } from "./connection.js";
import { actions, closest, element, isTyping } from "./dom.js";
import { edited, reset } from "./morph.js";
import { refreshParts } from "./parts.js";
import { notify } from "./status.js";

/** @typedef {HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement} Field */

const FIELDS = "input[name], select[name], textarea[name]";
/** @type {Record<string, number>} */
const ROW_STEPS = { arrowup: -1, arrowdown: 1 };
/** Fields with text that has not been sent. @type {WeakSet<Element>} */
const unsent = new WeakSet();

/** @param {HTMLElement} control */
const argumentsOf = (control) => JSON.parse(control.dataset.arguments ?? "{}");
/** @param {Event} event */
const fieldOf = (event) => /** @type {Field | null} */ (closest(event, FIELDS));
/** @param {Field} field */
const entryOf = (field) =>
  "checked" in field && field.type === "checkbox" ? field.checked : field.value;

/** Text that the server refuses stays, and is marked. Other controls show what holds again.
 * @param {HTMLElement} control A field, or a form. */
async function submit(control) {
  const fields = /** @type {Field[]} */ (
    control.matches(FIELDS) ? [control] : [...control.querySelectorAll(FIELDS)]
  );
  const values = Object.fromEntries(fields.map((field) => [field.name, entryOf(field)]));
  for (const field of fields) unsent.delete(field);
  const cleared = fields.filter((field) => "clears" in field.dataset);
  for (const field of cleared) reset(field);
  const source = "live" in control.dataset ? control : undefined;
  const isOk = await send(
    control.dataset.command ?? "",
    { ...argumentsOf(control), ...values },
    source,
  );
  for (const field of cleared.filter((each) => !isOk && !each.value)) {
    field.value = String(values[field.name]);
    edited.set(field, Infinity);
  }
  for (const field of fields.filter((each) => entryOf(each) === values[each.name])) {
    if (!edited.has(field) || unsent.has(field)) continue;
    if (isOk || field.matches("select, [type=checkbox]")) edited.set(field, performance.now());
    else field.ariaInvalid = "true";
  }
  refreshParts();
  if (!control.closest("[role=tabpanel]")) sendPlace();
}

/** Send a field that the user has finished with. A form goes as one, or waits for its button.
 * @param {Field | null} field
 * @param {EventTarget | null} [next] What has the focus now. */
function commit(field, next = null) {
  const control = field?.closest("[data-command]");
  if (!field || !(control instanceof HTMLElement) || control.querySelector("[type=submit]")) return;
  if (next instanceof Node && control.contains(next)) return;
  if ([field, ...control.querySelectorAll(FIELDS)].some((each) => unsent.has(each)))
    submit(control);
}

/** @param {Event} event */
function onInput(event) {
  const field = fieldOf(event);
  if (!field) return;
  edited.set(field, Infinity);
  unsent.add(field);
  field.ariaInvalid = null;
  if ("live" in field.dataset || field.matches("select, [type=checkbox]")) commit(field);
}

/** @param {(menu: Element) => boolean} [stays] */
function closeMenus(stays = () => false) {
  const menus = [...document.querySelectorAll("details.menu[open]")].filter((m) => !stays(m));
  for (const menu of menus) menu.removeAttribute("open");
  return menus.length > 0;
}

/** @param {MouseEvent} event */
function onClick(event) {
  const control = closest(event, `:is([data-command], [data-action]):not(form, ${FIELDS})`);
  closeMenus((menu) => menu === closest(event, "details.menu") && !control);
  if (!control) return;
  const { action, command } = control.dataset;
  if (action) actions[action](control);
  const adds = event.shiftKey && "adds" in control.dataset ? { adds: true } : {};
  // A double click acts once: the first may have put something else under the pointer.
  const isEcho = event.detail > 1 && !control.closest("[data-repeats]");
  if (command && !isEcho) send(command, { ...argumentsOf(control), ...adds });
}

/** Escape takes back one thing, the nearest first.
 * @param {Field | null} field */
function onEscape(field) {
  if (closeMenus()) return;
  if (field && edited.has(field) && !("live" in field.dataset)) {
    unsent.delete(field);
    reset(field);
    notify("");
  } else if (!element("notice").hidden) notify("");
  else if (current.shown?.isTalk) send("end_talk");
  else if (element("matches").firstElementChild) send("change", { query: "" });
  else if (field) field.blur();
  else if (current.shown) send("pick", { ids: [] });
}

/** Up and down go from row to row of a list, and from the search box into its matches.
 * @param {KeyboardEvent} event
 * @param {number} step */
function walkRows(event, step) {
  const row = closest(event, "tr[data-command], #search");
  if (!row) return;
  const holder = closest(event, "#top") ?? row.parentElement ?? row;
  const rows = [...holder.querySelectorAll("#search, tr[data-command]")];
  const next = rows[rows.indexOf(row) + step];
  const target = next?.querySelector("button:not(.twist)") ?? next;
  if (target instanceof HTMLElement) target.focus();
  event.preventDefault();
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  const [field, key] = [fieldOf(event), event.key.toLowerCase()];
  if (key === "escape") onEscape(field);
  else if (key in ROW_STEPS && !event.shiftKey) walkRows(event, ROW_STEPS[key]);
  else if (key === "f" && !field && !event.ctrlKey && !event.metaKey && !event.altKey) {
    element("focus-button")?.click();
  } else if ((key === "enter" || key === " ") && closest(event, "g[role=button]")) {
    event.preventDefault();
    event.target?.dispatchEvent(new MouseEvent("click", { bubbles: true }));
  } else if (key === "enter" && field instanceof HTMLInputElement && !event.isComposing) {
    if (field.ariaInvalid) unsent.add(field);
    commit(field);
    if (field.dataset.enter) send(field.dataset.enter);
  } else if ((event.ctrlKey || event.metaKey) && (key === "z" || key === "y")) {
    // In a text that is being written, the keys undo the typing.
    if (isTyping(event) && field && (edited.has(field) || "live" in field.dataset)) return;
    event.preventDefault();
    send(key === "y" || event.shiftKey ? "redo" : "undo");
  }
}

export function startControls() {
  document.addEventListener("click", onClick);
  document.addEventListener("input", onInput);
  document.addEventListener("focusout", (event) => {
    if (document.hasFocus()) commit(fieldOf(event), event.relatedTarget);
  });
  document.addEventListener("keydown", onKey);
  document.addEventListener("submit", (event) => {
    event.preventDefault();
    if (event.target instanceof HTMLFormElement && event.submitter) submit(event.target);
  });
}
