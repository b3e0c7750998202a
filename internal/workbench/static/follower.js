/** Keeps a task up with a stream of changes. Runs never overlap, and the last request is always followed by one. */
export class Follower {
  #delay;
  #task;
  #timer = 0;
  #isQueued = false;
  #last = Promise.resolve();

  /** @param {number} delay of quiet, in milliseconds, before a run @param {() => Promise<void>} task */
  constructor(delay, task) {
    this.#delay = delay;
    this.#task = task;
  }

  request = () => {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#queue(), this.#delay);
  };

  /** Cuts the delay short, and waits until no run is owed. */
  async settled() {
    for (let awaited; this.#timer || awaited !== this.#last; await awaited) {
      if (this.#timer) {
        this.#queue();
      }
      awaited = this.#last;
    }
  }

  #queue() {
    clearTimeout(this.#timer);
    this.#timer = 0;
    if (!this.#isQueued) {
      this.#isQueued = true;
      this.#last = this.#last.then(() => {
        this.#isQueued = false;
        return this.#task().catch(reportError);
      });
    }
  }
}
