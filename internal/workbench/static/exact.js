// The view of an exact model: its answer follows its fields.

import { ask, faultsOf, send, svg } from "./api.js";
import { CurlBox } from "./curl.js";
import { button, element, labelled, markStale, row, tabs } from "./dom.js";
import { chance, faultNotes, figure, summaryTable, warningNotes } from "./figures.js";
import { Follower } from "./follower.js";
import { Picture, plotWidth } from "./picture.js";

/** @import { Json } from "./api.js" */
/** @import { ExactExample, Field } from "./gallery.js" */
/** @import { Comparison, Fault, Summary, Update } from "./replies.js" */

/** Anything else stays text, for the server to refuse by name: 1,5 is neither guessed at nor split. @param {string} text */
const numberOr = (text) =>
  /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) && Number.isFinite(+text) ? +text : text;

/** @param {Json} root @param {string[]} path @param {Json} value @returns {Json} */
function withValue(root, [name, ...rest], value) {
  if (name === undefined) {
    return value;
  }
  if (Array.isArray(root)) {
    return root.with(+name, withValue(root[+name] ?? null, rest, value));
  }
  const members = typeof root === "object" ? { ...root } : {};
  return { ...members, [name]: withValue(members[name] ?? null, rest, value) };
}

class FieldInput {
  #notes = element("div", { role: "alert" });

  /** @param {Field} field */
  constructor(field) {
    this.field = field;
    this.text = element("input", { value: field.value, autocomplete: "off", spellcheck: false });
    this.root = element("div", { className: field.slider ? "field" : "field list" }, labelled(field.label, this.text));
    if (field.slider) {
      const [min, max, step] = field.slider.map(String);
      const slider = element("input", { type: "range", min, max, step, value: field.value, ariaLabel: field.label });
      slider.oninput = () => Object.assign(this.text, { value: slider.value });
      this.text.oninput = () => {
        slider.value = typeof numberOr(this.text.value) === "number" ? this.text.value : slider.value;
      };
      this.root.append(slider);
    } else {
      this.root.append(element("p", { className: "hint" }, "One number or more, with spaces between."));
    }
    this.root.append(this.#notes);
  }

  /** @param {Json} request */
  addTo(request) {
    const text = this.text.value.trim();
    // Left out, a part of the data would take a default that nobody chose.
    const isOptional = this.field.at.every((pointer) => /\/(prior|summary)\//.test(pointer));
    if ((text === "" && isOptional) || this.root.hidden) {
      return request;
    }
    const items = text.split(/[,;]?\s+|[,;]$/).filter(Boolean);
    const value = this.field.slider ? numberOr(text) : items.map(numberOr);
    return this.field.at.reduce((root, pointer) => withValue(root, pointer.split("/").slice(1), value), request);
  }

  /** Shows the first fault that is this field's, and returns the others' faults. @param {Fault[]} faults */
  claim(faults) {
    const own = faults.filter(({ pointer }) => this.field.at.some((at) => `${pointer}/`.startsWith(`${at}/`)));
    this.text.ariaInvalid = String(own.length > 0);
    this.#notes.replaceChildren(...faultNotes(own.slice(0, 1)));
    return faults.filter((fault) => !own.includes(fault));
  }
}

/** @param {Update | Comparison} reply @returns {{headline: string, entries: [string, Summary][]}} */
function describe(reply) {
  if (!("arms" in reply)) {
    const { family, ...parameters } = reply.predictive ?? reply.posterior;
    const values = Object.entries(parameters).map(
      ([name, x]) => `${name} ${typeof x === "number" ? +x.toPrecision(6) : x}`,
    );
    const headline = `${reply.predictive ? "Prediction" : "Posterior"}: ${family.replaceAll("_", " ")} with ${values.join(", ")}.`;
    return { headline, entries: Object.entries(reply.summary) };
  }
  const best = reply.arms.reduce((a, b) => (b.prob_best > a.prob_best ? b : a));
  return {
    headline: `“${best.name}” is best with probability ${chance(best.prob_best, 1)}. Choosing it has an expected loss of ${figure(best.expected_loss, 2)}.`,
    entries: reply.arms.flatMap(({ name, summary, vs_control }) =>
      Object.entries({ ...summary, ...vs_control?.summary }).map(
        ([quantity, s]) => /** @type {[string, Summary]} */ ([`${name}: ${quantity}`, s]),
      ),
    ),
  };
}

/** @param {ExactExample} example */
export function exactView(example) {
  let [[, path]] = example.routes;
  /** @type {FieldInput[]} */
  const inputs = [];
  const groups = example.groups.map(([legend, fields]) => {
    const own = fields.map((field) => new FieldInput(field));
    inputs.push(...own);
    return element("fieldset", {}, element("legend", {}, legend), ...own.map((input) => input.root));
  });
  const [picture, curl] = [new Picture(), new CurlBox()];
  const frame = element("div", { className: "frame" }, picture.root);
  const [figures, problems] = [element("div"), element("div", { role: "alert" })];
  const headline = element("p", { className: "headline", role: "status" });
  const save = row(button("Save the plot", () => picture.save()));
  const answer = element("div", {}, headline, figures, save);

  const { request: update } = new Follower(0, async () => {
    for (const { root, field } of inputs) {
      root.hidden = (field.only ?? path) !== path;
    }
    /** @type {Json} */
    let json = example.base ?? {};
    for (const input of inputs) {
      json = input.addTo(json);
    }
    const call = { path, json };
    const plotCall = { ...call, accept: svg, width: plotWidth(frame) };
    /** @type {Fault[]} */
    let faults = [];
    try {
      /** @type {[Update | Comparison, string]} */
      const [reply, plot] = await Promise.all([ask(call), send(plotCall).then((response) => response.text())]);
      const described = describe(reply);
      picture.show(plot, `A plot of this answer. ${described.headline}`);
      headline.textContent = described.headline;
      figures.replaceChildren(summaryTable(described.entries), ...warningNotes(reply.warnings));
    } catch (error) {
      faults = faultsOf(error);
    }
    const unplaced = inputs.reduce((rest, input) => input.claim(rest), faults);
    problems.replaceChildren(...faultNotes(unplaced));
    markStale(frame, faults.length > 0);
    markStale(answer, faults.length > 0);
    curl.show(call, plotCall);
  });

  const routes = tabs("What to show", example.routes, (chosen) => {
    path = chosen;
    update();
  });
  routes.hidden = example.routes.length < 2;
  const hint = element("p", { className: "hint" }, "Empty the prior's fields for a prior that adds next to nothing.");
  update();
  return element(
    "div",
    { className: "exact" },
    element("div", { className: "drawing" }, row(routes), frame),
    element("div", { className: "inputs", oninput: update }, problems, ...groups, hint),
    element("div", { className: "numbers" }, answer, curl.root),
  );
}
