// The examples. A field's value goes to each of its pointers in the request, and an empty prior is left out.

import { figure } from "./figures.js";

/** @import { Json } from "./api.js" */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {[string, ...string[]]} at JSON pointers, of which the first is also its name
 * @property {"count" | "amount" | "amounts"} holds
 * @property {string} value
 * @property {[least: number, greatest: number, step: number]} [slider]
 * @property {string} [only] the one route that takes the field
 * @property {string} [atMost] the label of another field of its group
 * @property {(value: number, valueOf: (label: string) => number) => Json} [sent] what the API takes in its place
 * @property {string} [refusal] what to say if the API refuses that, in place of words about what the user never typed
 */

/**
 * @typedef {object} Contest how to speak of two arms
 * @property {string} verb
 * @property {(x: number, digits: number) => string} quantity
 * @property {(loss: number) => string} loss
 */

/**
 * @typedef {{legend: string, fields: Field[], isOptional?: boolean}} Group an optional one may be left empty as a whole
 * @typedef {{title: string, path: string, subject?: string, contest?: Contest}} Route the subject is its first quantity, in words
 * @typedef {{id: string, title: string, story: string}} Example
 * @typedef {Example & {routes: [Route, ...Route[]], groups: Group[], base?: Json}} ExactExample
 * @typedef {Example & {folder?: string, hasNewRows?: boolean, questions?: string}} ModelExample
 */

/** @type {ModelExample} */
export const ownData = {
  id: "own",
  title: "Your own data",
  story: "Drop, choose or paste a table. You get a first regression to fit as it is, or to edit.",
};

/** @type {[ModelExample, ...ModelExample[]]} */
export const modelExamples = [
  {
    id: "linear",
    title: "Linear regression",
    story:
      "These 100 points were simulated with a = 2, b = 1.5 and sigma = 2. Edit the model, or drop in your own table.",
    folder: "linear",
  },
  {
    id: "logistic",
    title: "Logistic regression",
    story: "Does a customer's income, or plan, tell whether they will renew? The 300 customers are simulated.",
    folder: "logistic",
    questions: 'gain = mean(given(p, plan = "plus") - given(p, plan = "basic"))',
  },
  {
    id: "schools",
    title: "Eight schools",
    story: "Eight noisy trials of coaching, from Rubin (1981). Each school's effect is drawn towards the others'.",
    folder: "eight-schools",
  },
  {
    id: "mixture",
    title: "Mixture",
    story: "These 200 simulated calls are of two kinds, short and long, but nobody noted which. What share are long?",
    folder: "mixture",
    questions: "share_long = w[2]",
  },
  {
    id: "forecast",
    title: "Forecast",
    story: "Two years of simulated weekly orders follow a level that drifts. What will the next eight weeks bring?",
    folder: "forecast",
    hasNewRows: true,
    questions: "total = sum(orders)",
  },
  ownData,
];

/** @param {[string, ...string[]]} priors pointers @returns {Group} */
function betaPrior([first, ...rest]) {
  /** @param {string} name @returns {Field["at"]} */
  const at = (name) => [`${first}/${name}`, ...rest.map((prior) => `${prior}/${name}`)];
  return {
    legend: "Beta prior: as if you saw",
    isOptional: true,
    fields: [
      { label: "Successes (alpha)", at: at("alpha"), holds: "amount", value: "2", slider: [0.5, 200, 0.5] },
      { label: "Failures (beta)", at: at("beta"), holds: "amount", value: "30", slider: [1, 2000, 1] },
    ],
  };
}

/** @param {Pick<Field, "label" | "value" | "slider">} shape @param {Pick<Field, "label" | "value" | "slider">} rate @returns {Group} */
const gammaPrior = (shape, rate) => ({
  legend: "Gamma prior: as if you saw",
  isOptional: true,
  fields: [
    { ...shape, at: ["/prior/shape"], holds: "amount" },
    { ...rate, at: ["/prior/rate"], holds: "amount" },
  ],
});

/** @param {string} label @param {string} value @param {string} [only] @returns {Group} */
const threshold = (label, value, only) => ({
  legend: "Question",
  isOptional: true,
  fields: [{ label, at: ["/summary/thresholds"], holds: "amount", value, only, sent: (x) => [x] }],
});

/** @param {Field} field @returns {Group} */
const future = (field) => ({ legend: "To come", fields: [field] });

/** @param {string} legend @param {string} data a pointer @param {string} sales @param {string} visitors @returns {Group} */
const conversions = (legend, data, sales, visitors) => ({
  legend,
  fields: [
    {
      label: "Sales",
      at: [`${data}/successes`],
      holds: "count",
      value: sales,
      slider: [0, 300, 1],
      atMost: "Visitors",
    },
    { label: "Visitors", at: [`${data}/trials`], holds: "count", value: visitors, slider: [300, 5000, 10] },
  ],
});

/** @param {string} legend @param {string} data a pointer @param {string} buyers @param {string} average @returns {Group} */
const takings = (legend, data, buyers, average) => ({
  legend,
  fields: [
    { label: "Visitors", at: [`${data}/visitors`], holds: "count", value: "4000" },
    { label: "Buyers", at: [`${data}/buyers`], holds: "count", value: buyers, slider: [0, 400, 1], atMost: "Visitors" },
    {
      label: "Average order, in $",
      at: [`${data}/sum`],
      holds: "amount",
      value: average,
      slider: [10, 150, 1],
      sent: (mean, given) => mean * given("Buyers"),
    },
    {
      label: "Standard deviation of orders",
      at: [`${data}/sum_squares`],
      holds: "amount",
      value: "30",
      refusal: "So few orders of this average cannot vary so much.",
      sent: (sd, given) =>
        Math.max(0, given("Buyers") - 1) * sd ** 2 + given("Buyers") * given("Average order, in $") ** 2,
    },
  ],
});

const oldAndNew = { arms: [{ name: "old" }, { name: "new" }] };

/** @type {ExactExample[]} */
export const exactExamples = [
  {
    id: "asthma",
    title: "Asthma rate",
    story:
      "A city of 200,000 people has 3 deaths from asthma in a year. What is its rate per 100,000, and is it above 1?",
    routes: [
      { title: "Posterior", path: "v1/posterior/poisson", subject: "The rate per 100,000" },
      { title: "Future deaths", path: "v1/predictive/negbin", subject: "The number of future deaths" },
    ],
    groups: [
      {
        legend: "Data",
        fields: [
          { label: "Deaths", at: ["/data/counts"], holds: "count", value: "3", slider: [0, 60, 1] },
          {
            label: "Exposure, in 100,000 person-years",
            at: ["/data/exposures"],
            holds: "amount",
            value: "2",
            slider: [0.5, 40, 0.5],
          },
        ],
      },
      gammaPrior(
        { label: "Deaths (shape)", value: "3", slider: [0.5, 40, 0.5] },
        { label: "In an exposure of (rate)", value: "5", slider: [0.5, 40, 0.5] },
      ),
      future({
        label: "Future exposure",
        at: ["/future/exposure"],
        holds: "amount",
        value: "2",
        slider: [1, 40, 1],
        only: "v1/predictive/negbin",
      }),
      threshold("Is it above", "1"),
    ],
  },
  {
    id: "waiting",
    title: "Waiting times",
    story: "You have timed eight waits for a bus. How often do buses come, and how long will the next wait be?",
    routes: [
      { title: "Posterior", path: "v1/posterior/exponential", subject: "The number of buses a minute" },
      { title: "The next wait", path: "v1/predictive/lomax", subject: "The next wait, in minutes," },
    ],
    groups: [
      {
        legend: "Data",
        fields: [
          {
            label: "Waits in minutes, with spaces between",
            at: ["/data/times"],
            holds: "amounts",
            value: "4.5 12 1.5 7 19 3 8.5 6",
          },
        ],
      },
      gammaPrior(
        { label: "Buses (shape)", value: "2", slider: [0.5, 40, 0.5] },
        { label: "In so many minutes (rate)", value: "20", slider: [1, 300, 1] },
      ),
      threshold("Is the wait above", "15", "v1/predictive/lomax"),
    ],
  },
  {
    id: "ab",
    title: "A/B test",
    story: "Visitors were split between an old page and a new one. Which sells better, and by how much?",
    routes: [
      {
        title: "Posteriors",
        path: "v1/compare/binomial",
        contest: {
          verb: "converts",
          quantity: (share, digits) => `${figure(100 * share, digits)}%`,
          loss: (loss) => `${figure(10_000 * loss, 2)} sales per 10,000 visitors`,
        },
      },
    ],
    base: oldAndNew,
    groups: [
      conversions("The old page", "/arms/0/data", "120", "2400"),
      conversions("The new page", "/arms/1/data", "151", "2380"),
      betaPrior(["/arms/0/prior", "/arms/1/prior"]),
    ],
  },
  {
    id: "revenue",
    title: "Revenue test",
    story: "A new page may change both who buys and how much they spend. Which page earns more for each visitor?",
    routes: [
      {
        title: "Posteriors",
        path: "v1/compare/revenue",
        contest: {
          verb: "earns, per visitor,",
          quantity: (dollars, digits) => `$${figure(dollars, digits + 1)}`,
          loss: (loss) => `$${figure(10_000 * loss, 2)} per 10,000 visitors`,
        },
      },
    ],
    base: oldAndNew,
    groups: [
      takings("The old page", "/arms/0/data", "120", "50"),
      takings("The new page", "/arms/1/data", "132", "61"),
    ],
  },
  {
    id: "proportion",
    title: "A proportion",
    story:
      "Of 40 people who tried a product, 7 bought it. What share will in the long run, and how many of the next 100?",
    routes: [
      { title: "Posterior", path: "v1/posterior/binomial", subject: "The share" },
      { title: "Future successes", path: "v1/predictive/betabinomial", subject: "The number of future successes" },
    ],
    groups: [
      {
        legend: "Data",
        fields: [
          {
            label: "Successes",
            at: ["/data/successes"],
            holds: "count",
            value: "7",
            slider: [0, 40, 1],
            atMost: "Trials",
          },
          { label: "Trials", at: ["/data/trials"], holds: "count", value: "40", slider: [1, 400, 1] },
        ],
      },
      betaPrior(["/prior"]),
      future({
        label: "Future trials",
        at: ["/future/trials"],
        holds: "count",
        value: "100",
        slider: [1, 400, 1],
        only: "v1/predictive/betabinomial",
      }),
      threshold("Is it above", "0.1", "v1/posterior/binomial"),
    ],
  },
];
