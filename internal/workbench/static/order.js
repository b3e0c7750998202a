// Puts a fit's quantities in the order of its plots: what is common to all rows first, and Store 2 before Store 10.

/** @import { Summaries, Summary } from "./replies.js" */

/** @param {string} name */
export const variableOf = (name) => name.split("[", 1)[0] ?? name;

/** @param {string} variable @param {number} elements */
function tierOf(variable, elements) {
  if (variable.startsWith("r_") && elements > 1) {
    return 2;
  }
  return elements > 6 && !variable.startsWith("b_") ? 1 : 0;
}

/** @param {string} a @param {string} b */
const asText = (a, b) => (a < b ? -1 : Number(a > b));

/** @param {string[]} a @param {string[]} b runs of digits, and of anything else */
function byPieces(a, b) {
  const order = (/** @type {string} */ x, y = "") => (/^\d/.test(x) && /^\d/.test(y) ? +x - +y : asText(x, y));
  return a.map((piece, i) => order(piece, b[i])).find(Boolean) ?? a.length - b.length;
}

/** Labels that are not sorted as text are numbers or dates, and in order already. @param {[string, Summary][]} elements */
function naturally(elements) {
  const labels = elements.map(([name]) => name.slice(0, -1));
  if (labels.some((label, i) => asText(labels[i - 1] ?? "", label) > 0)) {
    return elements;
  }
  return elements
    .map((element, i) => ({ element, pieces: labels[i]?.match(/\d+(\.\d+)?|\D+/g) ?? [] }))
    .sort((a, b) => byPieces(a.pieces, b.pieces))
    .map(({ element }) => element);
}

/** @param {Summaries} summaries @returns {[string, Summary][]} */
export function inReadingOrder(summaries) {
  return [...Map.groupBy(Object.entries(summaries), ([name]) => variableOf(name))]
    .sort(([a, ofA], [b, ofB]) => tierOf(a, ofA.length) - tierOf(b, ofB.length))
    .flatMap(([, elements]) => naturally(elements));
}
