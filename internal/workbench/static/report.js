// Lays out the parts of a fit that never change: its verdict and its tables.

import { element } from "./dom.js";
import { summaryTable, toPlace, warningNotes } from "./figures.js";
import { inReadingOrder, variableOf } from "./order.js";

/** @import { Fit, Summary } from "./replies.js" */

/** @param {Fit} fit */
function verdict({ method, diagnostics: d, observations }) {
  if (d.converged && observations.length === 0) {
    const cause = "No outcome of the model is in the data, so nothing has been learnt.";
    return element("p", { className: "note verdict warning" }, element("b", {}, "These are only the priors. "), cause);
  }
  const ess = Math.min(d.min_ess_bulk ?? 0, d.min_ess_tail ?? 0);
  const sampled = `Worst R-hat ${toPlace(d.max_rhat, -3)}, least effective sample size ${toPlace(ess, 0)}, divergences ${d.divergences}.`;
  const how =
    method === "nuts" ? sampled : method === "exact" ? "It needed no chains." : "It is a quadratic approximation.";
  const words = d.converged ? "The fit converged. " : "The fit did NOT converge, so do not rely on its figures. ";
  return element("p", { className: `note verdict ${d.converged ? "good" : "error"}` }, element("b", {}, words), how);
}

/** @param {string} className @param {string} title @param {string} names @param {[string, Summary][]} entries */
const titled = (className, title, names, entries) =>
  entries.length > 0 ? [element("section", { className }, element("h3", {}, title), summaryTable(names, entries))] : [];

/** What comes above the plot. @param {Fit} fit */
export function findings(fit) {
  const title = `Answers to your questions, over the ${fit.predictions ? "new" : "fitted"} rows`;
  return [
    verdict(fit),
    ...warningNotes(fit.warnings),
    ...titled("answers", title, "question", inReadingOrder(fit.derived ?? {})),
  ];
}

/**
 * Names rows by a few columns that tell them apart, and says what they share, if the text is plain enough to split.
 * @param {string} text @param {number} count
 */
function describeRows(text, count) {
  const lines = text.trim().split("\n");
  const separator = /[\t;]/.test(lines[0] ?? "") ? /[\t;]/ : /,(?=[^"]*(?:"[^"]*"[^"]*)*$)/; // a comma outside quotes
  const [header = [], ...rows] = lines.map((line) => line.split(separator).map((cell) => cell.replaceAll('"', "")));
  const isPlain = rows.length === count && rows.every((cells) => cells.length === header.length);
  /** @param {string[]} cells @param {number[]} columns */
  const joined = (cells, columns) => columns.map((column) => cells[column]).join(", ");
  const distinct = (/** @type {number[]} */ columns) => new Set(rows.map((cells) => joined(cells, columns))).size;
  const all = isPlain ? [...header.keys()] : [];
  const varying = all.filter((column) => distinct([column]) > 1 || count === 1);
  const candidates = [varying.slice(0, 1), varying.slice(0, 3), ...varying.map((column) => [column])];
  const naming = candidates.find((columns) => columns.length > 0 && distinct(columns) === count);
  return {
    given: header,
    title: naming ? joined(header, naming) : "row",
    nameOf: (/** @type {number} */ row) => (naming ? joined(rows[row] ?? [], naming) : `${row + 1}`),
    shared: all.filter((i) => !naming?.includes(i) && distinct([i]) === 1).map((i) => `${header[i]} = ${rows[0]?.[i]}`),
  };
}

/** What comes below it. @param {Fit} fit @param {string} newRows */
export function tables({ summary, predictions = [], observations }, newRows) {
  const { given, title, nameOf, shared } = describeRows(newRows, predictions.length);
  // A predictor that is modelled to fill its gaps is an outcome too, but one that the rows give is not what was asked for.
  const modelled = observations.map(({ name }) => name);
  const unknown = modelled.filter((name) => !given.includes(name));
  const outcomes = unknown.length > 0 ? unknown : modelled;
  const predicted = predictions.flatMap((row, i) => {
    const entries = Object.entries(row).filter(
      ([name]) => outcomes.length === 0 || outcomes.includes(variableOf(name)),
    );
    return entries.map(
      ([name, s]) => /** @type {[string, Summary]} */ ([entries.length > 1 ? `${nameOf(i)}: ${name}` : nameOf(i), s]),
    );
  });
  const where = shared.length > 0 ? `, where ${shared.join(", ")}` : "";
  return [
    ...titled("predictions", `Predictions of ${outcomes.join(", ") || "the new rows"}${where}`, title, predicted),
    ...titled("parameters", "Parameters", "quantity", inReadingOrder(summary)),
  ];
}
