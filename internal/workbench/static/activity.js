// Shows that a query is at work, or why it has failed.

import { button, element, setText } from "./dom.js";
import { errorNote, faultNotes } from "./figures.js";

/** @import { Failure } from "./api.js" */
/** @import { Stage } from "./query.js" */

/** @typedef {{failure: Failure | undefined, retry: () => void}} Retriable */

/** A failure that may pass comes with a way to try again. @param {Retriable} query */
export function failureNotes(query) {
  const { failure } = query;
  if (failure?.mayPass) {
    const again = button("Try again", () => query.retry());
    return [errorNote(`${failure.message} `, again)];
  }
  return faultNotes(failure?.faults ?? []);
}

/** Shows only after a moment, so that a prompt answer brings no flicker. @param {() => void} askAgain */
export const waitingNote = (askAgain) =>
  element("p", { className: "working" }, "Waiting for the server… ", button("Ask again", askAgain));

/** A progress bar with a way to cancel, by Esc too. */
export class Activity {
  #bar = element("progress", { ariaLabel: "Progress" });
  #words = element("span", { className: "hint", role: "status" });
  #cancel;
  /** @type {Element | null} what had the focus when the work began */
  #opener = null;

  root = element("div", { className: "running", hidden: true }, this.#words, this.#bar);

  /** @param {() => void} oncancel */
  constructor(oncancel) {
    this.#cancel = this.root.appendChild(button("Cancel", oncancel));
  }

  /** @param {string | undefined} doing such as "Fitting", or nothing at rest @param {Stage | undefined} stage */
  draw(doing, stage) {
    if (doing && this.root.hidden) {
      this.#opener = document.activeElement;
    } else if (!doing && document.activeElement === this.#cancel && this.#opener instanceof HTMLElement) {
      this.#opener.focus();
    }
    this.root.hidden = !doing;
    setText(this.#words, doing ? `${doing}${stage ? `: ${stage.words}` : ""}…` : "");
    if (stage?.share === undefined) {
      this.#bar.removeAttribute("value");
    } else {
      this.#bar.value = stage.share;
    }
  }
}

addEventListener("keydown", ({ key }) => {
  for (const cancel of key === "Escape" ? document.querySelectorAll(".running button") : []) {
    if (cancel instanceof HTMLElement && cancel.checkVisibility()) {
      cancel.click();
    }
  }
});
