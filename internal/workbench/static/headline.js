// Says an exact answer in words.

import { chance, percent, rounding } from "./figures.js";

/** @import { Contest, Route } from "./gallery.js" */
/** @import { Arm, Comparison, Summary, Update } from "./replies.js" */

/** @typedef {{headline: string, detail: string, entries: [string, Summary][]}} Description */

/** @param {Update} reply @param {string} subject @returns {Description} */
function describeUpdate({ posterior, predictive, summary }, subject) {
  const entries = Object.entries(summary);
  const sentences = entries.slice(0, 1).flatMap(([, s]) => {
    const round = (/** @type {number | null} */ x) => (Number.isInteger(x) ? String(x) : rounding(s)(x));
    const { level, lower, upper } = s.interval;
    return [
      `${subject} is about ${round(s.median)} (${percent(level)} interval: ${round(lower)} to ${round(upper)}).`,
      ...(s.thresholds ?? []).map((t) => `It is above ${t.value} with probability ${chance(t.above, t.below + t.at)}.`),
    ];
  });
  const { family, ...parameters } = predictive ?? posterior;
  const values = Object.entries(parameters).map(
    ([name, x]) => `${name} ${typeof x === "number" ? +x.toPrecision(6) : x}`,
  );
  const detail = `${predictive ? "Prediction" : "Posterior"}: ${family.replaceAll("_", " ")} with ${values.join(", ")}.`;
  return { headline: sentences.join(" "), detail, entries };
}

/** @param {number | null} ratio */
function change(ratio) {
  if (ratio === null || ratio >= 3) {
    return ratio === null ? "any amount more" : `${Number(ratio.toPrecision(2)).toLocaleString("en")} times as much`;
  }
  const points = 100 * Math.abs(ratio - 1);
  return `${points < 1 ? Number(points.toPrecision(1)) : Math.round(points)}% ${ratio < 1 ? "less" : "more"}`;
}

/** @param {Arm} arm */
const typical = ({ summary }) => Object.values(summary)[0]?.median ?? Number.NaN;

/** With as many digits as tell them apart, within reason. @param {Arm} variant @param {Arm} control @param {Contest} contest */
function against(variant, control, { quantity }) {
  const pairs = [2, 3].map((digits) => [quantity(typical(variant), digits), quantity(typical(control), digits)]);
  return (pairs.find(([a, b]) => a !== b) ?? pairs[0])?.join(" against ");
}

/** @param {Arm} control @param {Arm} variant @param {Contest} contest */
function describeContest(control, variant, contest) {
  const [sure, level] = [0.95, 0.55];
  const [leader, other] = variant.prob_best > control.prob_best ? [variant, control] : [control, variant];
  const isLevel = leader.prob_best < level;
  const ratio = variant.vs_control?.summary.ratio;
  let headline = `“${variant.name}” ${contest.verb} ${against(variant, control, contest)}`;
  if (ratio) {
    const { level, lower, upper } = ratio.interval;
    const size = isLevel ? "about the same" : `about ${change(ratio.median)}`;
    headline += `: ${size} (${percent(level)} interval: ${change(lower)} to ${change(upper)})`;
  }
  const odds = `“${leader.name}” is better with probability ${chance(leader.prob_best, 1)}`;
  const loss = Math.max(leader.expected_loss ?? 0, isLevel ? (other.expected_loss ?? 0) : 0);
  const cost = loss < 1e-7 ? "next to nothing" : contest.loss(loss);
  const verdict = isLevel ? "Neither is ahead" : leader.prob_best < sure ? `It is too early to tell: ${odds}` : odds;
  return {
    headline: `${headline}.`,
    detail: `${verdict}. The expected loss from choosing ${isLevel ? "either" : "it"} is ${cost}.`,
  };
}

/** @param {Update | Comparison} reply @param {Route} route @returns {Description} */
export function describe(reply, { subject = "It", contest }) {
  if (!("arms" in reply)) {
    return describeUpdate(reply, subject);
  }
  const entries = reply.arms.flatMap(({ name, summary, vs_control }) =>
    Object.entries({ ...summary, ...vs_control?.summary }).map(
      ([quantity, s]) => /** @type {[string, Summary]} */ ([`${name}: ${quantity}`, s]),
    ),
  );
  const [control, variant] = reply.arms;
  const words =
    control && variant && contest ? describeContest(control, variant, contest) : { headline: "", detail: "" };
  return { ...words, entries };
}
