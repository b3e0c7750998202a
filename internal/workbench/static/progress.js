// Runs one long call at a time, with a progress bar and a way to cancel it.

import { faultsOf } from "./api.js";
import { button, element } from "./dom.js";
import { faultNotes } from "./figures.js";

/** @import { Fault, Progress } from "./replies.js" */

/**
 * Returns a function from each event to the chains' worth of work that is done. Four times a second, the server
 * reports the running chains in order. They start in order too, so an earlier one that goes unreported has ended.
 */
function chainCounter() {
  let [attempt, previous, started, left, done] = [0, 0, 0, 0, 0];
  return (/** @type {Progress} */ { try: now = 0, chain = 0, iteration = 0, iterations = 1 }) => {
    if (now !== attempt) {
      [attempt, started, left, done] = [now, 0, 0, 0];
    } else if (chain <= previous) {
      [done, left] = [started - left, 0];
    }
    [previous, started, left] = [chain, Math.max(started, chain), left + 1 - iteration / iterations];
    return done;
  };
}

export class Runner {
  #bar = element("progress", { ariaLabel: "Progress" });
  #words = element("span", { className: "hint", role: "status" });
  #cancel = button("Cancel", () => this.cancel());
  #running = element("div", { className: "running", hidden: true }, this.#bar, this.#cancel);
  #notes = element("div", { role: "alert" });
  #controller = new AbortController();

  root = element("div", { className: "runner" }, this.#running, this.#words, this.#notes);

  /** Hanging up stops the server's work too. */
  cancel() {
    this.#controller.abort();
  }

  /** Takes down what the last task left. */
  clear() {
    this.#notes.replaceChildren();
    if (this.#running.hidden) {
      this.#show("");
    }
  }

  /**
   * Cancels any earlier task, runs this one, and shows its faults.
   * @param {string} doing such as "Fitting"
   * @param {number} chains
   * @param {(signal: AbortSignal, onprogress: (progress: Progress) => void) => Promise<void>} task
   */
  async run(doing, chains, task) {
    this.cancel();
    const [controller, count, opener] = [new AbortController(), chainCounter(), document.activeElement];
    this.#controller = controller;
    addEventListener("keydown", ({ key }) => key === "Escape" && this.#running.checkVisibility() && this.cancel(), {
      signal: controller.signal,
    });
    this.clear();
    this.#show(`${doing}…`);
    this.#running.hidden = false;
    /** @type {Fault[]} */
    let faults = [];
    try {
      const cancelled = new Promise((resolve) => controller.signal.addEventListener("abort", resolve));
      const done = task(controller.signal, (progress) => {
        const again = (progress.try ?? 1) > 1 ? `, try ${progress.try}` : "";
        const share = progress.chain ? count(progress) / chains : undefined;
        this.#show(`${doing}: ${progress.chain ? "sampling" : progress.phase}${again}…`, share);
      });
      await Promise.race([done, cancelled]);
    } catch (error) {
      faults = controller.signal.aborted ? [] : faultsOf(error);
    }
    if (controller === this.#controller) {
      if (document.activeElement === this.#cancel && opener instanceof HTMLElement) {
        opener.focus();
      }
      this.#running.hidden = true;
      this.#show(controller.signal.aborted ? "Cancelled." : "");
      this.#notes.replaceChildren(...faultNotes(faults));
    }
  }

  /** @param {string} words @param {number} [share] */
  #show(words, share) {
    if (this.#words.textContent !== words) {
      this.#words.textContent = words; // or a screen reader would repeat them
    }
    if (share === undefined) {
      this.#bar.removeAttribute("value");
    } else {
      this.#bar.value = share;
    }
  }
}
