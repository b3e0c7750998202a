// Says, over the page, what became of something that the user did. Nothing moves to make room for it.

import { button, element, fill } from "./dom.js";

export class Toast {
  root = element("div", { className: "toast", role: "status", hidden: true });

  /** @param {string | undefined} words @param {{[label: string]: () => void}} actions */
  draw(words, actions) {
    this.root.hidden = words === undefined;
    fill(this.root, [words], () => [
      element("span", {}, words ?? ""),
      ...Object.entries(actions).map(([label, act]) => button(label, act)),
    ]);
  }
}
