// The names of communities, which lie on the picture and move with it.
import { inPixels } from "./scene.js";

export class Names {
  /** @type {SceneData["names"]} */
  #names = [];

  /** @param {HTMLElement} holder */
  constructor(holder) {
    this.holder = holder;
  }

  /** @param {SceneData["names"]} names */
  show(names) {
    this.#names = names;
    this.holder.replaceChildren();
    for (const { text, size, colour } of names) {
      const [number, ...words] = text.split(" ");
      const name = this.holder.appendChild(document.createElement("div"));
      name.style.cssText = `font-size: ${size}px; --colour: ${colour}`;
      name.append(Object.assign(document.createElement("b"), { textContent: number }));
      name.append(` ${words.join(" ")}`);
    }
  }

  /** @param {Viewport} viewport */
  place(viewport) {
    this.#names.forEach(({ position }, at) => {
      const [x, y] = inPixels(position, viewport).map(Math.round);
      /** @type {HTMLElement} */ (this.holder.children[at]).style.transform =
        `translate(${x}px, ${y}px)`;
    });
  }
}
