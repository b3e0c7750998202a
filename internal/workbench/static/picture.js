// Shows a plot from the server as an image, in which nothing can run.

import { svg } from "./api.js";
import { download, element } from "./dom.js";

const [leastWidth, usualWidth] = [280, 720];
const scrollBar = 20; // one that comes or goes is no reason to draw again

/** Follows the room that there is for a plot. */
export class PlotWidth {
  /** @type {number | undefined} the width to ask for, or nothing if the usual one fits */
  value;
  #container;

  /** @param {HTMLElement} container @param {() => void} onchange */
  constructor(container, onchange) {
    this.#container = container;
    // Drawing may resize the container, which an observer must not do within its own turn.
    new ResizeObserver(() => this.measure() && setTimeout(onchange)).observe(container);
  }

  /** @returns {boolean} whether it has changed */
  measure() {
    const room = this.#container.clientWidth;
    const width = Math.min(usualWidth, Math.max(leastWidth, room));
    if (room === 0 || Math.abs(width - (this.value ?? usualWidth)) <= scrollBar) {
      return false;
    }
    this.value = width < usualWidth ? width : undefined;
    return true;
  }
}

export class Picture {
  #image = element("img", { className: "plot", hidden: true });
  /** @type {string | undefined} */
  #text;

  root = element("div", { className: "frame" }, this.#image);

  /** @param {string | undefined} text of the SVG @param {string} description */
  draw(text, description) {
    if (text !== this.#text && text !== undefined) {
      const before = this.#image.src;
      this.#image.src = URL.createObjectURL(new Blob([text], { type: svg }));
      URL.revokeObjectURL(before);
    }
    this.#text = text;
    Object.assign(this.#image, { alt: description, hidden: text === undefined });
  }

  save() {
    if (this.#text !== undefined) {
      download("plot.svg", new Blob([this.#text], { type: svg }));
    }
  }
}
