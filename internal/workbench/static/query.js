// Keeps an answer with the input that it answers, so that no view can show it for another.

import { Failure } from "./api.js";

/** @typedef {{words: string, share?: number}} Stage */

/** @type {WeakMap<File, number>} */
const fileNumbers = new WeakMap();
let files = 0;

/** Is equal for inputs that are alike, and hold the very same files. @param {unknown} input */
export const keyOf = (input) =>
  JSON.stringify(input, (_, value) => {
    if (value instanceof File && !fileNumbers.has(value)) {
      fileNumbers.set(value, ++files);
    }
    return value instanceof File ? { file: fileNumbers.get(value) } : value;
  });

const retryDelays = [1000, 2000, 4000, 8000, 16_000];

/** @template Input, Reply */
export class Query {
  /** @type {{input: Input, key: string, reply: Reply, milliseconds: number} | undefined} the latest answer, which may be to an earlier input */
  last;
  /** @type {Failure | undefined} of the present input */
  failure;
  /** @type {Stage | undefined} */
  stage;

  /** @type {{input: Input, key: string} | undefined} */
  #wanted;
  #load;
  #onchange;
  #options;
  #timer = 0;
  #controller = new AbortController();

  /**
   * @param {(input: Input, signal: AbortSignal, report: (stage: Stage) => void) => Promise<Reply>} load
   * @param {() => void} onchange told of an answer, a failure or progress, but never from within `want`
   * @param {object} options
   * @param {number} [options.delay] of quiet before a call, in milliseconds
   * @param {boolean} [options.keepsPace] makes a call after each delay, quiet or not, so as to follow a slider
   * @param {boolean} [options.isCostly] means that only the user may repeat a call
   */
  constructor(load, onchange, options = {}) {
    this.#load = load;
    this.#onchange = onchange;
    this.#options = options;
  }

  /** The answer to the present input. */
  get reply() {
    return this.#wanted && this.#wanted.key === this.last?.key ? this.last.reply : undefined;
  }

  get isPending() {
    return this.#wanted !== undefined && this.reply === undefined && !this.failure;
  }

  /** Hangs up on any call for another input, which stops the server's work too. @param {Input | undefined} input */
  want(input) {
    const wanted = input === undefined ? undefined : { input, key: keyOf(input) };
    if (wanted?.key === this.#wanted?.key) {
      return;
    }
    const wasPending = this.isPending;
    [this.#wanted, this.failure, this.stage] = [wanted, undefined, undefined];
    if (this.isPending && wasPending && this.#options.keepsPace) {
      this.#timer ||= setTimeout(() => this.#call(0), this.#options.delay);
      return;
    }
    this.#stop();
    if (this.isPending) {
      this.#timer = setTimeout(() => this.#call(0), this.#options.delay);
    }
  }

  /** Starts afresh a call that has failed, or may have hung. */
  retry() {
    if (this.#wanted && this.reply === undefined) {
      this.failure = undefined;
      this.#call(0);
      this.#onchange();
    }
  }

  #stop() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    this.#controller.abort();
  }

  /** @param {number} failures so far */
  async #call(failures) {
    this.#stop();
    this.#controller = new AbortController();
    const [wanted, { signal }] = [this.#wanted, this.#controller];
    if (!wanted) {
      return;
    }
    const started = performance.now();
    try {
      const reply = await this.#load(wanted.input, signal, (stage) => {
        if (!signal.aborted) {
          this.stage = stage;
          this.#onchange();
        }
      });
      signal.throwIfAborted();
      [this.last, this.failure] = [{ ...wanted, reply, milliseconds: performance.now() - started }, undefined];
    } catch (error) {
      if (signal.aborted || wanted.key !== this.#wanted?.key) {
        return;
      }
      this.failure = Failure.of(error);
      if (this.failure.status === 0 && !this.#options.isCostly) {
        this.#callAgain(failures, signal);
      }
    }
    this.stage = undefined;
    this.#onchange();
  }

  /** @param {number} failures before this one @param {AbortSignal} signal */
  #callAgain(failures, signal) {
    addEventListener("online", () => this.#call(0), { signal });
    if (failures < retryDelays.length) {
      this.#timer = setTimeout(() => this.#call(failures + 1), retryDelays[failures]);
    }
  }
}
