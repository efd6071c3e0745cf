// Exports: those that the server writes, and pictures of the stage.
import { ask, current } from "./connection.js";
import { actions } from "./dom.js";
import { askDisclosure } from "./report_form.js";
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

/** @param {string} text
 * @param {string} [suffix] */
const asName = (text, suffix) =>
  `${
    text
      .match(/[\p{L}\p{N}_]+/gu)
      ?.join("-")
      .slice(0, 120) ?? "report"
  }${suffix}`;

/** @param {DOMStringMap} control
 * @param {string | null} extent What of the network it holds. */
function fileName({ suffix, table }, extent = `level ${current.place.level}`) {
  const title = current.shown?.title.replace(/\.\w+(\.gz)?\b| \(invented\)/g, "");
  return asName(`${title} ${table ?? extent}`, suffix);
}

/** @param {DOMStringMap} control
 * @param {Arguments} [disclosure] For a report, whose file must not be named after anybody. */
function write(control, disclosure) {
  const body = {
    suffix: control.suffix,
    place: current.place,
    table: "table" in control,
    directed: "directed" in control,
    disclosure,
  };
  return runTask(async (report, signal) => {
    report("Writing the file");
    const response = await ask("export", body, signal);
    const name = disclosure
      ? asName(String(disclosure.title), control.suffix)
      : fileName(control, response.headers.get("Extent"));
    download(await response.blob(), name);
  });
}

/** @param {HTMLElement} control */
async function writeReport({ dataset }) {
  let form = "";
  await runTask(async (report, signal) => {
    report("Finding who would be named");
    form = await (await ask("report-form", current.place, signal)).text();
  });
  const disclosure = form && (await askDisclosure(form));
  if (disclosure) await write(dataset, disclosure);
}

/** @param {Stage} stage */
export function startDownloads(stage) {
  actions.export = ({ dataset }) => write(dataset);
  actions.report = writeReport;
  actions.snapshot = ({ dataset }) =>
    runTask(async (report) => {
      report("Drawing the picture");
      download(
        dataset.suffix === ".svg" ? drawSvg(stage) : await drawPng(stage),
        fileName(dataset),
      );
    });
}
