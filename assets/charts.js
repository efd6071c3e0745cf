// Draws the Plotly figures that parts carry as `data-figure`, and relays brushes and clicks.
import { send } from "./connection.js";
import { complain, setWaiting } from "./status.js";

const CONFIG = { displayModeBar: false, showTips: false, doubleClick: false, responsive: true };

/** The JSON that each element shows. @type {WeakMap<Element, string>} */
const drawn = new WeakMap();
/** @type {Set<HTMLElement>} */
const charts = new Set();

/** @type {Promise<unknown> | undefined} */
let loading;

/** Plotly holds the page up while it loads, so it comes only once a chart needs it. */
const loadPlotly = () =>
  (loading ??= new Promise((onload) => {
    const script = document.createElement("script");
    document.head.append(Object.assign(script, { src: window._dashPlotlyJSURL, onload }));
  }));

/** @param {any} chart An element that Plotly has drawn into. */
function relay(chart) {
  chart.on("plotly_selected", (/** @type {any} */ selection) => {
    if (!selection?.range) return;
    send(chart.dataset.relays, { ends: selection.range.x });
    window.Plotly.relayout(chart, { selections: [] });
  });
  chart.on("plotly_click", (/** @type {any} */ { points: [{ customdata }] }) => {
    if (customdata) send(chart.dataset.relays, customdata);
  });
}

/** @param {HTMLElement} chart */
async function draw(chart) {
  setWaiting(chart, true);
  await loadPlotly();
  const figure = chart.dataset.figure ?? "";
  if (chart.isConnected && drawn.get(chart) !== figure) {
    drawn.set(chart, figure);
    const { data, layout } = JSON.parse(figure);
    await window.Plotly.react(chart, data, layout, CONFIG).catch(complain);
    if (!charts.has(chart) && chart.dataset.relays) relay(chart);
    charts.add(chart);
  }
  setWaiting(chart, false);
}

/** @param {HTMLElement} holder */
export function drawCharts(holder) {
  for (const chart of charts) {
    if (!chart.isConnected && charts.delete(chart)) window.Plotly.purge(chart);
  }
  for (const chart of holder.querySelectorAll("[data-figure]")) {
    if (chart instanceof HTMLElement && drawn.get(chart) !== chart.dataset.figure) draw(chart);
  }
}
