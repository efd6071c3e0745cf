// Small helpers for the page's elements and the browser's storage.

/** @param {string} id */
export const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** The element that an event happened to, or its nearest ancestor that matches.
 * @param {Event} event
 * @param {string} selector
 * @returns {HTMLElement | null} */
export const closest = ({ target }, selector) =>
  target instanceof Element ? target.closest(selector) : null;

/** Whether keys go into a text.
 * @param {Event} event */
export const isTyping = (event) =>
  Boolean(closest(event, "textarea, input:not([type=range], [type=checkbox])"));

/** A value that outlasts a reload. In a notebook's frame a browser may deny storage.
 * @param {"localStorage" | "sessionStorage"} storage
 * @param {string} name */
export function memory(storage, name) {
  const key = `density-explorer-${name}`;
  /** @param {(store: Storage) => string | null | void} use */
  const ifAllowed = (use) => {
    try {
      return use(window[storage]) ?? null;
    } catch {
      return null;
    }
  };
  return {
    recall: () => ifAllowed((store) => store.getItem(key)),
    keep: (/** @type {string} */ value) => ifAllowed((store) => store.setItem(key, value)),
  };
}

/** What a control with `data-action` runs in the browser. Each module adds its own.
 * @type {Record<string, (control: HTMLElement) => unknown>} */
export const actions = {};
