// Shows a plot from the server as an image, in which nothing can run.

import { svg } from "./api.js";
import { download, element } from "./dom.js";

const [leastWidth, usualWidth] = [280, 720];

/** The width to ask for, or nothing if the usual one fits. @param {HTMLElement} container */
export function plotWidth({ clientWidth }) {
  return clientWidth > 0 && clientWidth < usualWidth ? Math.max(leastWidth, clientWidth) : undefined;
}

export class Picture {
  root = element("img", { className: "plot", hidden: true });
  /** @type {Blob | undefined} */
  #contents;

  /** @param {string} text of the SVG @param {string} description */
  show(text, description) {
    const before = this.root.src;
    this.#contents = new Blob([text], { type: svg });
    Object.assign(this.root, { src: URL.createObjectURL(this.#contents), alt: description, hidden: false });
    URL.revokeObjectURL(before);
  }

  clear() {
    [this.#contents, this.root.hidden] = [undefined, true];
  }

  save() {
    if (this.#contents) {
      download("plot.svg", this.#contents);
    }
  }
}
