// The light and dark themes, and their colours for what is drawn on canvases.
import { memory } from "./dom.js";

const chosenTheme = memory("localStorage", "theme");

export const theme = { name: "", stage: "", text: "", muted: "", accent: "", font: "" };

export function readTheme() {
  const style = getComputedStyle(document.documentElement);
  const values = Object.keys(theme).map((name) => [name, style.getPropertyValue(`--${name}`)]);
  Object.assign(theme, Object.fromEntries(values), {
    name: document.documentElement.dataset.theme,
  });
}

export function applyTheme(name = chosenTheme.recall() ?? "dark") {
  document.documentElement.dataset.theme = name;
  readTheme();
}

export function switchTheme() {
  const name = document.documentElement.dataset.theme === "dark" ? "light" : "dark";
  chosenTheme.keep(name);
  applyTheme(name);
}
