// The examples. A field's value goes to each of its pointers in the request, and an empty prior is left out.

/** @import { Json } from "./api.js" */

/**
 * @typedef {object} Field
 * @property {string} label
 * @property {string[]} at JSON pointers
 * @property {string} value
 * @property {[number, number, number]} [slider] least, greatest and step. Without one, the field takes a list.
 * @property {string} [only] the one route that takes the field
 */

/**
 * @typedef {{id: string, title: string, story: string}} Example
 * @typedef {Example & {routes: [[string, string], ...[string, string][]], groups: [string, Field[]][], base?: Json}} ExactExample
 * @typedef {Example & {folder?: string}} ModelExample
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
      "These 100 points were simulated with a = 2, b = 1.5 and sigma = 2. Edit the model, or drop in your own CSV.",
    folder: "linear",
  },
  {
    id: "logistic",
    title: "Logistic regression",
    story: "Does a customer's income, or plan, tell whether they will renew? The 300 customers are simulated.",
    folder: "logistic",
  },
  {
    id: "schools",
    title: "Eight schools",
    story: "Eight noisy trials of coaching, from Rubin (1981). Each school's effect is drawn towards the others'.",
    folder: "eight-schools",
  },
  ownData,
];

/** @param {string[]} priors pointers @returns {[string, Field[]]} */
const betaPrior = (priors) => [
  "Beta prior: as if you saw",
  [
    { label: "Successes (alpha)", at: priors.map((prior) => `${prior}/alpha`), value: "2", slider: [0.5, 200, 0.5] },
    { label: "Failures (beta)", at: priors.map((prior) => `${prior}/beta`), value: "30", slider: [1, 2000, 1] },
  ],
];

/** @param {string} name @param {number} arm @param {string} successes @param {string} trials @returns {[string, Field[]]} */
const page = (name, arm, successes, trials) => [
  name,
  [
    { label: "Sales", at: [`/arms/${arm}/data/successes`], value: successes, slider: [0, 300, 1] },
    { label: "Visitors", at: [`/arms/${arm}/data/trials`], value: trials, slider: [300, 5000, 10] },
  ],
];

/** @type {ExactExample[]} */
export const exactExamples = [
  {
    id: "asthma",
    title: "Asthma rate",
    story:
      "A city of 200,000 people has 3 deaths from asthma in a year. What is its rate per 100,000, and is it above 1?",
    routes: [
      ["Posterior", "v1/posterior/poisson"],
      ["Future deaths", "v1/predictive/negbin"],
    ],
    groups: [
      [
        "Data",
        [
          { label: "Deaths", at: ["/data/counts"], value: "3", slider: [0, 60, 1] },
          { label: "Exposure, in 100,000 person-years", at: ["/data/exposures"], value: "2", slider: [0.5, 40, 0.5] },
        ],
      ],
      [
        "Gamma prior: as if you saw",
        [
          { label: "Deaths (shape)", at: ["/prior/shape"], value: "3", slider: [0.5, 40, 0.5] },
          { label: "In an exposure of (rate)", at: ["/prior/rate"], value: "5", slider: [0.5, 40, 0.5] },
        ],
      ],
      [
        "Question",
        [
          { label: "Is it above", at: ["/summary/thresholds"], value: "1" },
          {
            label: "Future exposure",
            at: ["/future/exposure"],
            value: "2",
            slider: [1, 40, 1],
            only: "v1/predictive/negbin",
          },
        ],
      ],
    ],
  },
  {
    id: "waiting",
    title: "Waiting times",
    story: "You have timed eight waits for a bus. How often do buses come, and how long will the next wait be?",
    routes: [
      ["Posterior", "v1/posterior/exponential"],
      ["The next wait", "v1/predictive/lomax"],
    ],
    groups: [
      ["Data", [{ label: "Waits, in minutes", at: ["/data/times"], value: "4.5 12 1.5 7 19 3 8.5 6" }]],
      [
        "Gamma prior: as if you saw",
        [
          { label: "Buses (shape)", at: ["/prior/shape"], value: "2", slider: [0.5, 40, 0.5] },
          { label: "In so many minutes (rate)", at: ["/prior/rate"], value: "20", slider: [1, 300, 1] },
        ],
      ],
      [
        "Question",
        [{ label: "Is the wait above", at: ["/summary/thresholds"], value: "15", only: "v1/predictive/lomax" }],
      ],
    ],
  },
  {
    id: "ab",
    title: "A/B test",
    story: "Visitors were split between an old page and a new one. Which sells better, and by how much?",
    routes: [["Posteriors", "v1/compare/binomial"]],
    base: { arms: [{ name: "old" }, { name: "new" }] },
    groups: [
      page("The old page", 0, "120", "2400"),
      page("The new page", 1, "153", "2380"),
      betaPrior(["/arms/0/prior", "/arms/1/prior"]),
    ],
  },
  {
    id: "proportion",
    title: "A proportion",
    story:
      "Of 40 people who tried a product, 7 bought it. What share will in the long run, and how many of the next 100?",
    routes: [
      ["Posterior", "v1/posterior/binomial"],
      ["Future successes", "v1/predictive/betabinomial"],
    ],
    groups: [
      [
        "Data",
        [
          { label: "Successes", at: ["/data/successes"], value: "7", slider: [0, 40, 1] },
          { label: "Trials", at: ["/data/trials"], value: "40", slider: [1, 400, 1] },
        ],
      ],
      betaPrior(["/prior"]),
      [
        "Question",
        [
          { label: "Is it above", at: ["/summary/thresholds"], value: "0.1", only: "v1/posterior/binomial" },
          {
            label: "Future trials",
            at: ["/future/trials"],
            value: "100",
            slider: [1, 400, 1],
            only: "v1/predictive/betabinomial",
          },
        ],
      ],
    ],
  },
];
