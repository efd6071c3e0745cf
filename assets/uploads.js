// Sends chosen or dropped files to the server piece by piece, so that their size does not matter.
import { post, request, send } from "./connection.js";
import { actions } from "./dom.js";
import { runTask } from "./status.js";

/** A file, and its name with the folders that it was dropped in.
 * @typedef {{file: File, name: string}} Named */

/** @param {File} file
 * @returns {Named} */
const named = (file) => ({ file, name: file.webkitRelativePath || file.name });

/** A folder such as `.git` is large, and the reader would pass it over.
 * @param {string} name */
const isHidden = (name) => name.includes("/.");

/** @param {FileSystemEntry} entry
 * @returns {Promise<Named[]>} */
async function filesIn(entry) {
  const name = entry.fullPath.slice(1);
  if (isHidden(name)) return [];
  if (entry.isFile) {
    const own = /** @type {FileSystemFileEntry} */ (entry);
    return [{ file: await new Promise((done, fail) => own.file(done, fail)), name }];
  }
  const [reader, found] = [/** @type {FileSystemDirectoryEntry} */ (entry).createReader(), []];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const some = await new Promise((done, fail) => reader.readEntries(done, fail));
    if (!some.length) return found.flat();
    found.push(...(await Promise.all(some.map(filesIn))));
  }
}

/** The items can be looked at only while the event lasts. Those made by a script have no entry.
 * @param {DataTransfer} transfer */
async function droppedFiles(transfer) {
  const found = [...transfer.items].map((item) => {
    const [entry, file] = [item.webkitGetAsEntry(), item.getAsFile()];
    return entry?.isDirectory ? filesIn(entry) : file ? [named(file)] : [];
  });
  return (await Promise.all(found)).flat();
}

/** @param {Named[] | Promise<Named[]>} listing
 * @param {string} role */
const upload = (listing, role) =>
  runTask(async (report, signal) => {
    report("Listing the files");
    const files = (await listing).filter(({ name }) => !isHidden(name));
    const total = files.reduce((sum, { file }) => sum + file.size, 0);
    const keys = [];
    let sent = 0;
    for (const { file, name } of files) {
      report(`Uploading ${file.name}`, sent / (total || 1));
      const begun = await post("uploads", { name, size: file.size }, signal);
      const { key, pieceSize } = await begun.json();
      for (let from = 0; from < file.size; from += pieceSize) {
        const body = file.slice(from, from + pieceSize);
        await request(`uploads/${key}`, { method: "PUT", body, signal });
        report(`Uploading ${file.name}`, (sent += body.size) / total);
      }
      keys.push(key);
    }
    send("open_uploads", { keys, role });
  });

/** A hidden file field. The function returned opens it for a role.
 * @param {string} id
 * @param {boolean} webkitdirectory Whether it takes a folder. */
function chooser(id, webkitdirectory) {
  const properties = { id, type: "file", multiple: true, hidden: true, webkitdirectory };
  const field = Object.assign(document.createElement("input"), properties);
  document.body.append(field);
  let role = "network";
  const forget = () => ([field.value, role] = ["", "network"]);
  field.addEventListener("cancel", forget);
  field.addEventListener("change", () => {
    upload([...(field.files ?? [])].map(named), role);
    forget();
  });
  return (/** @type {HTMLElement} */ { dataset }) => {
    role = dataset.role ?? role;
    field.click();
  };
}

export function startUploads() {
  actions.choose = chooser("file-input", false);
  actions.chooseFolder = chooser("folder-input", true);

  /** @param {boolean} isShown */
  const showTarget = (isShown) => document.body.classList.toggle("dropping", isShown);
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    showTarget(true);
  });
  document.addEventListener("dragleave", (event) => event.relatedTarget || showTarget(false));
  document.addEventListener("drop", (event) => {
    if (!event.dataTransfer?.files.length) return;
    event.preventDefault();
    showTarget(false);
    upload(droppedFiles(event.dataTransfer), "network");
  });
}
