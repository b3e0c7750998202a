// A text area with line numbers and marked errors. It is transparent, over a copy of its text that carries them.

import { element, fill, setValue } from "./dom.js";

/** @import { Fault } from "./replies.js" */

/** Where a fault's word starts and ends. The server counts characters, not UTF-16 units. @param {string} text @param {Fault} fault */
function spanOf(text, { line = 1, column = 1 }) {
  const lines = text.split(/[\n\v\u0085\u2028\u2029]/);
  const characters = [...(lines[line - 1] ?? "")];
  const start = [...lines.slice(0, line - 1), characters.slice(0, column - 1).join("")].join("\n").length;
  const [word = ""] =
    characters
      .slice(column - 1)
      .join("")
      .match(/^([\p{L}\p{M}\p{N}_.]+|`[^`]*`|"[^"]*"|.)/u) ?? [];
  return { start, end: start + word.length };
}

/** The lines of a text, with the first of the spans in each marked. @param {string} whole @param {{start: number, end: number}[]} spans */
function markedLines(whole, spans) {
  const lines = document.createDocumentFragment();
  let offset = 0;
  for (const text of whole.split("\n")) {
    const span = spans.find(({ start }) => start >= offset && start <= offset + text.length);
    const line = lines.appendChild(element("div", {}, text));
    if (span) {
      const [start, end] = [span.start - offset, span.end - offset];
      line.replaceChildren(text.slice(0, start), element("mark", {}, text.slice(start, end) || " "), text.slice(end));
    }
    offset += text.length + 1;
  }
  return lines;
}

export class Editor {
  #input = element("textarea", { spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  #copy = element("div", { className: "copy", ariaHidden: "true" });

  root = element("div", { className: "editor" }, this.#copy, this.#input);

  /** @param {string} label @param {string} placeholder @param {(text: string) => void} onedit */
  constructor(label, placeholder, onedit) {
    Object.assign(this.#input, { ariaLabel: label, placeholder, oninput: () => onedit(this.#input.value) });
  }

  /** @param {string} text @param {Fault[]} faults that have a line in it */
  draw(text, faults) {
    setValue(this.#input, text);
    this.#input.ariaInvalid = String(faults.length > 0);
    const spans = () => faults.map((fault) => spanOf(text, fault));
    fill(this.#copy, [text, ...faults], () => [markedLines(text, spans())]);
  }

  /** @param {Fault} fault */
  goTo(fault) {
    const { start, end } = spanOf(this.#input.value, fault);
    this.#input.focus();
    this.#input.setSelectionRange(start, end);
  }
}
