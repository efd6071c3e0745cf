// The dialog in which the sender of a report chooses who is named and which words go out.
import { closest, element } from "./dom.js";

/** @param {ParentNode | null} holder
 * @param {string} selector */
const boxesIn = (holder, selector) =>
  /** @type {HTMLInputElement[]} */ ([...(holder?.querySelectorAll(selector) ?? [])]);

/** A group's box sets its members. Whoever is unticked is so in every group.
 * @param {Event} event */
function spread(event) {
  const [box, group] = [/** @type {HTMLInputElement} */ (event.target), closest(event, "fieldset")];
  if (group && !box.name) for (const each of boxesIn(group, "[name]")) each.checked = box.checked;
  else if (group && !box.checked) {
    for (const each of boxesIn(box.form, "fieldset [name]"))
      each.checked &&= each.value !== box.value;
  }
}

/** @param {HTMLElement} dialog */
function sumUp(dialog) {
  for (const group of dialog.querySelectorAll("fieldset")) {
    const [all, ...members] = boxesIn(group, "input");
    all.checked = members.some((each) => each.checked);
    all.indeterminate = all.checked && !members.every((each) => each.checked);
  }
  const named = new Set(boxesIn(dialog, "fieldset [name]:checked").map((each) => each.value));
  element("report-count").textContent = String(named.size || "nobody");
}

/** @param {string} html Escaped by the server's templates.
 * @returns {Promise<Arguments | null>} Python's `Disclosure`, or null if the user called it off. */
export async function askDisclosure(html) {
  const dialog = document.createElement("dialog");
  Object.assign(dialog, { id: "report-form", innerHTML: html });
  dialog.setAttribute("aria-labelledby", "report-heading");
  // The page behind must not take these for its own.
  for (const kind of ["keydown", "input", "submit"]) {
    dialog.addEventListener(kind, (event) => event.stopPropagation());
  }
  dialog.addEventListener("change", (event) => {
    spread(event);
    sumUp(dialog);
  });
  document.body.append(dialog);
  element("report-cancel").onclick = () => dialog.close();
  sumUp(dialog);
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve));
  const form = new FormData(dialog.querySelector("form") ?? undefined);
  const words = boxesIn(dialog, "[name=words]:checked").map((box) => [
    JSON.parse(box.value),
    box.closest(".words")?.querySelector("[contenteditable]")?.textContent,
  ]);
  dialog.remove();
  if (!dialog.returnValue) return null;
  return {
    title: form.get("title"),
    named: form.getAll("named"),
    featured: form.getAll("featured"),
    attributes: form.getAll("attributes"),
    words: Object.fromEntries(words),
    with_views: form.has("with_views"),
  };
}
