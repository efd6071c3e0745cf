// Sends chosen or dropped files to the server piece by piece, so that their size does not matter.
import { post, request, send } from "./connection.js";
import { actions } from "./dom.js";
import { runTask } from "./status.js";

/** @param {File[]} files
 * @param {string} role */
const upload = (files, role) =>
  runTask(async (report, signal) => {
    const total = files.reduce((sum, file) => sum + file.size, 0);
    const keys = [];
    let sent = 0;
    for (const file of files) {
      report(`Uploading ${file.name}`, sent / (total || 1));
      const begun = await post("uploads", { name: file.name, size: file.size }, signal);
      const { key, pieceSize } = await begun.json();
      for (let from = 0; from < file.size; from += pieceSize) {
        const body = file.slice(from, from + pieceSize);
        await request(`uploads/${key}`, { method: "PUT", body, signal });
        report(`Uploading ${file.name}`, (sent += body.size) / total);
      }
      keys.push(key);
    }
    if (keys.length) send("open_uploads", { keys, role });
  });

export function startUploads() {
  const chooser = Object.assign(document.createElement("input"), {
    id: "file-input",
    type: "file",
    multiple: true,
    hidden: true,
  });
  document.body.append(chooser);
  let role = "network";
  const forget = () => ([chooser.value, role] = ["", "network"]);
  chooser.addEventListener("cancel", forget);
  chooser.addEventListener("change", () => {
    upload([...(chooser.files ?? [])], role);
    forget();
  });
  actions.choose = ({ dataset }) => {
    role = dataset.role ?? role;
    chooser.click();
  };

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
    upload([...event.dataTransfer.files], "network");
  });
}
