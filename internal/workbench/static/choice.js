// The columns that a regression is drafted from, and what becomes of that choice when the table changes.

/** @import { Form } from "./api.js" */
/** @import { Draft } from "./replies.js" */

/**
 * @typedef {object} Choice
 * @property {string[]} columns the table's when it was made, or none if that was another table
 * @property {string} outcome
 * @property {string[]} predictors
 * @property {string[]} groups those of the predictors that are pooled
 * @property {string} family empty, as the next two may be, for the server to settle
 * @property {string} event
 * @property {string} horizon
 */

/** The server's guess, as a choice to go on from. @param {Draft | undefined} draft @param {string[]} columns @returns {Choice} */
export function choiceOf(draft, columns) {
  const { outcome = "", predictors = [], groups = [] } = draft ?? {};
  return { columns, outcome, predictors, groups, family: "", event: "", horizon: "" };
}

/**
 * Follows a renamed column by its place, and forgets a deleted one. Another table must have every column that was chosen.
 * @param {Choice} choice @param {string[]} columns @returns {Choice | undefined}
 */
export function carriedTo(choice, columns) {
  /** @param {string} name @returns {string[]} */
  const now = (name) => {
    const inItsPlace = columns.length === choice.columns.length ? columns[choice.columns.indexOf(name)] : undefined;
    if (columns.includes(name)) {
      return [name];
    }
    return inItsPlace === undefined || choice.columns.includes(inItsPlace) ? [] : [inItsPlace];
  };
  const [[outcome], predictors] = [now(choice.outcome), choice.predictors.flatMap(now)];
  if (outcome === undefined || (choice.columns.length === 0 && predictors.length < choice.predictors.length)) {
    return undefined;
  }
  return { ...choice, columns, outcome, predictors, groups: choice.groups.flatMap(now) };
}

/** The old outcome takes the new one's place among the predictors. @param {Choice} choice @param {string} outcome @returns {Choice} */
export function predicting(choice, outcome) {
  return {
    ...choice,
    outcome,
    predictors: choice.predictors.map((name) => (name === outcome ? choice.outcome : name)),
    groups: choice.groups.filter((name) => name !== outcome),
    family: "",
    event: "",
  };
}

/** @param {Choice} choice @returns {Form} */
export function formOf({ outcome, predictors, groups, family, event, horizon }) {
  return { outcome, predictors: JSON.stringify(predictors), groups: JSON.stringify(groups), family, event, horizon };
}
