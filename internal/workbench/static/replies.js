// The parts of the API's replies that the page reads. api/openapi.yaml describes them whole.

/**
 * @typedef {number | null} Figure
 * @typedef {{pointer: string, detail: string, line?: number, column?: number}} Fault
 * @typedef {{status: number, errors: Fault[]}} Problem
 * @typedef {{code: string, detail: string}} Warning
 * @typedef {{phase: string, try?: number, chain?: number, iteration?: number, iterations?: number}} Progress
 */

/**
 * @typedef {object} Summary
 * @property {Figure} mean
 * @property {Figure} sd
 * @property {Figure} median
 * @property {{level: number, lower: Figure, upper: Figure}} interval
 * @property {{value: number, below: number, at: number, above: number}[]} [thresholds]
 * @property {Figure} [mcse_mean]
 * @property {Figure} [rhat]
 * @property {Figure} [ess_bulk]
 * @property {Figure} [ess_tail]
 */

/**
 * @typedef {{[quantity: string]: Summary}} Summaries
 * @typedef {{family: string, [parameter: string]: string | Figure}} Distribution
 * @typedef {{posterior: Distribution, predictive?: Distribution, summary: Summaries, warnings: Warning[]}} Update
 * @typedef {{name: string, summary: Summaries, prob_best: number, expected_loss: Figure, vs_control?: {summary: Summaries}}} Arm
 * @typedef {{arms: Arm[], warnings: Warning[]}} Comparison
 * @typedef {{name: string, holds: string, missing: number, first: string[], problem?: string, note?: string}} Column
 * @typedef {{rows: number, columns: Column[]}} Preview
 * @typedef {{outcome: string, predictors: string[], groups: string[], family: string, event?: string, horizon?: number}} Regression
 * @typedef {Regression & {formula: string, model: string, values?: string[], forecast?: string, warnings: Warning[]}} Draft
 * @typedef {{model: string, parameters: string[], outcomes: string[], columns?: string[], columns_needed: string[], warnings: Warning[]}} Reading
 * @typedef {{converged: boolean, divergences: number, max_rhat?: Figure, min_ess_bulk?: Figure, min_ess_tail?: Figure}} Diagnostics
 * @typedef {{plot: string, predictor?: string, svg?: string}} Plot
 * @typedef {{method: string, summary: Summaries, diagnostics: Diagnostics, observations: {name: string}[], warnings: Warning[], plots: Plot[], derived?: Summaries, predictions?: Summaries[]}} Fit
 */

export {};
