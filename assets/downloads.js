// Exports: those that the server writes, and pictures of the stage.
import { ask, current } from "./connection.js";
import { actions } from "./dom.js";
import { drawPng, drawSvg } from "./snapshot.js";
import { runTask } from "./status.js";

/** @import { Stage } from "./stage.js" */

/** @param {Blob} blob
 * @param {string} name */
function download(blob, name) {
  const link = Object.assign(document.createElement("a"), { download: name });
  link.href = URL.createObjectURL(blob);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

/** @param {DOMStringMap} control */
function fileName({ suffix, table }) {
  const title = current.shown?.title.replace(/\.\w+(\.gz)?\b| \(invented\)/g, "");
  const words = `${title} ${table ?? `level ${current.place.level}`}`.match(/[\p{L}\p{N}_]+/gu);
  return `${words?.join("-").slice(0, 120)}${suffix}`;
}

/** @param {Stage} stage */
export function startDownloads(stage) {
  actions.export = ({ dataset }) =>
    runTask(async (report, signal) => {
      const name = fileName(dataset);
      report(`Writing ${name}`);
      const body = { suffix: dataset.suffix, place: current.place, table: "table" in dataset };
      download(await (await ask("export", body, signal)).blob(), name);
    });
  actions.snapshot = ({ dataset }) =>
    runTask(async () => {
      download(
        dataset.suffix === ".svg" ? drawSvg(stage) : await drawPng(stage),
        fileName(dataset),
      );
    });
}
