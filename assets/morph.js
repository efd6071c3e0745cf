// Changes a part of the page into new HTML in place, so that focus, scrolling and typing survive.

/** Fields whose text the user has changed. One follows the server again with HTML that was asked
 * for after its time here, which is infinite until the server has taken the text.
 * @type {WeakMap<Element, number>} */
export const edited = new WeakMap();

// What was typed or ticked is no attribute, so such an element can differ from its equal.
const HOLDS_TYPING = "input, select, textarea, :has(input, select, textarea)";

/** Elements are the same if their tags, ids and `data-key`s are.
 * @param {Node} node */
const identityOf = (node) =>
  node instanceof Element
    ? `${node.nodeName}#${node.id} ${node.getAttribute("data-key")}`
    : node.nodeName;

/** @param {Element} holder
 * @param {string} html Escaped by the server's templates.
 * @param {number} askedAt */
export function morph(holder, html, askedAt) {
  const template = Object.assign(document.createElement("template"), { innerHTML: html });
  morphChildren(holder, template.content, askedAt);
}

/** @param {Node} parent
 * @param {Node} model
 * @param {number} askedAt */
function morphChildren(parent, model, askedAt) {
  const spare = Map.groupBy([...parent.childNodes], identityOf);
  const wanted = [...model.childNodes].map((node) => {
    const old = spare.get(identityOf(node))?.shift();
    if (old) morphNode(old, node, askedAt);
    return old ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  // Moving an element would take its focus, so the others are put around it.
  wanted.reduceRight((/** @type {ChildNode | null} */ next, node) => {
    const isInPlace = node.parentNode === parent && node.nextSibling === next;
    if (!isInPlace && !node.contains(document.activeElement)) parent.insertBefore(node, next);
    else
      while (next && node.nextSibling && node.nextSibling !== next) node.before(node.nextSibling);
    return node;
  }, null);
}

/** @param {Node} node
 * @param {Node} model
 * @param {number} askedAt */
function morphNode(node, model, askedAt) {
  if (!(node instanceof Element && model instanceof Element)) {
    if (node.nodeValue !== model.nodeValue) node.nodeValue = model.nodeValue;
    return;
  }
  if (node.isEqualNode(model) && !node.matches(HOLDS_TYPING)) return;
  const isChart = model.hasAttribute("data-figure"); // Plotly owns its class and its children
  for (const name of node.getAttributeNames()) {
    const isOurs = isChart || name === "open" || name === "aria-invalid";
    if (!isOurs && !model.hasAttribute(name)) node.removeAttribute(name);
  }
  for (const { name, value } of model.attributes) {
    if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  }
  const follows = (edited.get(node) ?? 0) <= askedAt;
  const typed = node instanceof HTMLSelectElement ? node.value : "";
  if (!isChart) morphChildren(node, model, askedAt);
  if (follows) reset(node);
  else if (node instanceof HTMLSelectElement) node.value = typed;
}

/** Show in a field what the server last said that it holds.
 * @param {Element} field */
export function reset(field) {
  edited.delete(field);
  field.removeAttribute("aria-invalid");
  if (field instanceof HTMLSelectElement) {
    field.selectedIndex = Math.max(
      0,
      [...field.options].findIndex((o) => o.defaultSelected),
    );
  } else if (field instanceof HTMLInputElement && field.type === "checkbox") {
    field.checked = field.defaultChecked;
  } else if (field instanceof HTMLInputElement || field instanceof HTMLTextAreaElement) {
    if (field.value !== field.defaultValue) field.value = field.defaultValue;
  }
}
