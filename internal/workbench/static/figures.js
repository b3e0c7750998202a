// Lays summaries and warnings out. Digits follow the rule of the API's text tables, to which a test holds them.

import { button, element, scrolling, table } from "./dom.js";

/** @import { Fault, Figure, Summary, Warning } from "./replies.js" */

/** @param {number} x */
const magnitude = (x) => Math.floor(Math.log10(Math.abs(x)));

/** Rounds to the digit for 10^place. @param {Figure | undefined} x @param {number} place */
export function toPlace(x, place) {
  if (x === null || x === undefined) {
    return "-";
  }
  if (place >= -7 && Math.abs(x) < 1e10) {
    return x.toFixed(Math.max(0, -place)).replace(/^-(?=[0.]+$)/, "");
  }
  return x === 0 ? "0" : x.toExponential(Math.min(16, Math.max(0, magnitude(x) - place)));
}

/** Gives so many digits. A probability short of 1 never reads as 1. @param {Figure} x @param {number} digits */
export function figure(x, digits) {
  if (x === null || (Number.isInteger(x) && Math.abs(x) < 1e10)) {
    return toPlace(x, 0);
  }
  const place = magnitude(x) - digits + 1;
  if (x > 0.9 && x < 1) {
    return 1 - x < 1e-6 ? ">0.999999" : toPlace(x, Math.min(place, magnitude(1 - x)));
  }
  return toPlace(x, place);
}

/** A probability, which may have rounded to 1 although its complement is not 0. @param {number} p @param {number} complement */
export const chance = (p, complement) => figure(complement > 0 ? Math.min(p, 1 - Number.EPSILON) : p, 3);

/** To a hundredth of the spread, or a tenth if Monte Carlo error hides that. @param {Summary} s @returns {(x: Figure) => string} */
export function rounding({ sd, interval: { lower, upper }, mcse_mean }) {
  const spread = Math.min(((upper ?? NaN) - (lower ?? NaN)) / 4 || Infinity, sd || Infinity);
  if (spread === Infinity) {
    return (x) => figure(x, 6);
  }
  const finest = magnitude(spread) - 2;
  const place = mcse_mean ? Math.min(finest + 1, Math.max(finest, magnitude(mcse_mean))) : finest;
  const isPositive = (lower ?? -1) >= 0;
  return (x) => toPlace(x, isPositive && x && x > 0 ? Math.min(place, magnitude(x)) : place);
}

/** @param {number} share */
export const percent = (share) => `${Number((100 * share).toPrecision(10))}%`;

/** The answer comes first, since a narrow screen cuts off the last. @param {Summary} s @returns {Map<string, string>} its cells, by their headings */
function cellsOf(s) {
  const [round, { level, lower, upper }] = [rounding(s), s.interval];
  /** @type {Map<string, string>} */
  const cells = new Map();
  for (const { value, below, at, above } of s.thresholds ?? []) {
    cells.set(`P(>${value})`, chance(above, below + at));
  }
  cells.set("mean", round(s.mean));
  cells.set(percent((1 - level) / 2), round(lower)).set(percent((1 + level) / 2), round(upper));
  cells.set("50%", round(s.median)).set("sd", round(s.sd));
  if (s.rhat !== undefined) {
    cells.set("R-hat", toPlace(s.rhat, -3)).set("ESS bulk", toPlace(s.ess_bulk, 0));
    cells.set("ESS tail", toPlace(s.ess_tail, 0));
  }
  return cells;
}

/** @param {string} title of the names @param {[string, Summary][]} entries @param {number} most rows to start with @returns {HTMLElement} */
export function summaryTable(title, entries, most = 20) {
  const rows = entries.slice(0, most).map(([name, summary]) => ({ name, cells: cellsOf(summary) }));
  const headings = [...new Set(rows.flatMap(({ cells }) => [...cells.keys()]))];
  const lines = rows.map(({ name, cells }) => [name, ...headings.map((heading) => cells.get(heading) ?? "")]);
  const shown = element("div", { className: "summary" }, scrolling(`By ${title}`, table([title, ...headings], lines)));
  if (entries.length > most) {
    const showAll = () => shown.replaceWith(summaryTable(title, entries, Infinity));
    shown.append(button(`Show all ${entries.length} rows`, showAll));
  }
  return shown;
}

/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** @param {Warning[]} warnings */
export const warningNotes = (warnings) =>
  warnings.map(({ detail }) => element("p", { className: "note warning" }, element("b", {}, "Warning: "), detail));

/** @param {(Node | string)[]} words */
export const errorNote = (...words) => element("p", { className: "note error" }, ...words);

/** @param {Fault[]} faults */
export const faultNotes = (faults) => faults.map(({ detail }) => errorNote(detail));
