// A text area with line numbers and marked errors. It is transparent, over a copy of its text that carries them.

import { element } from "./dom.js";
import { errorNote } from "./figures.js";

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

export class Editor {
  input = element("textarea", { ariaLabel: "Model", spellcheck: false, autocapitalize: "off", autocomplete: "off" });
  #copy = element("div", { className: "copy", ariaHidden: "true" });
  #notes = element("div", { className: "notes", role: "status" });
  #written = "";

  root = element("div", {}, element("div", { className: "editor" }, this.#copy, this.input), this.#notes);

  constructor() {
    this.input.addEventListener("input", () => this.#draw([]));
    this.#draw([]);
  }

  get text() {
    return this.input.value;
  }

  /** Whether the text holds work of the user's, which must not be replaced unasked. */
  get isEdited() {
    return this.text !== this.#written && this.text.trim() !== "";
  }

  /** @param {string} text */
  write(text) {
    if (this.isEdited) {
      // Only this way keeps the user's text within reach of Undo.
      this.input.focus();
      this.input.select();
      document.execCommand("insertText", false, text);
    }
    if (this.text !== text) {
      this.input.value = text;
    }
    this.#written = this.text;
    this.input.dispatchEvent(new Event("input", { bubbles: true }));
  }

  /** Marks faults, and says what they are. @param {Fault[]} faults @param {Node[]} remarks to stand below them */
  report(faults, ...remarks) {
    const placed = faults.filter((fault) => fault.line && fault.pointer === "/model");
    this.input.ariaInvalid = String(placed.length > 0);
    this.#draw(placed.map((fault) => spanOf(this.text, fault)));
    const notes = faults.map((fault) => {
      const onclick = () => {
        const { start, end } = spanOf(this.text, fault);
        this.input.focus();
        this.input.setSelectionRange(start, end);
      };
      return errorNote(
        placed.includes(fault) ? element("button", { type: "button", onclick }, fault.detail) : fault.detail,
      );
    });
    this.#notes.replaceChildren(...notes, ...remarks);
  }

  /** @param {{start: number, end: number}[]} spans */
  #draw(spans) {
    const lines = document.createDocumentFragment();
    let offset = 0;
    for (const text of this.text.split("\n")) {
      const span = spans.find(({ start }) => start >= offset && start <= offset + text.length);
      const line = lines.appendChild(element("div", {}, text));
      if (span) {
        const [start, end] = [span.start - offset, span.end - offset];
        line.replaceChildren(text.slice(0, start), element("mark", {}, text.slice(start, end) || " "), text.slice(end));
      }
      offset += text.length + 1;
    }
    this.#copy.replaceChildren(lines);
  }
}
