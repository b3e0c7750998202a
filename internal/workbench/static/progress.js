// Words the progress of a fit.

import { watch } from "./api.js";

/** @import { FormCall } from "./api.js" */
/** @import { Stage } from "./query.js" */
/** @import { Progress } from "./replies.js" */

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

/**
 * @template Reply
 * @param {FormCall & {width?: number}} call @param {AbortSignal} signal @param {(stage: Stage) => void} report
 * @returns {Promise<Reply>}
 */
export function watchFit(call, signal, report) {
  const [count, chains] = [chainCounter(), Number(call.form.chains ?? 4)];
  return watch(call, signal, (progress) => {
    const again = (progress.try ?? 1) > 1 ? `, try ${progress.try}` : "";
    report(
      progress.chain
        ? { words: `sampling${again}`, share: count(progress) / chains }
        : { words: progress.phase + again },
    );
  });
}
