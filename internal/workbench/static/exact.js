// The view of an exact model. Its state is its entries, and the answer is a query of those.

import { failureNotes, waitingNote } from "./activity.js";
import { ask, askForText, svg } from "./api.js";
import { CurlBox } from "./curl.js";
import { button, element, fill, labelled, markStale, row, setText, setValue, Tabs } from "./dom.js";
import { concerns, isAsked, read, requestOf, reworded, textOf } from "./fields.js";
import { errorNote, summaryTable, warningNotes } from "./figures.js";
import { describe } from "./headline.js";
import { Picture, PlotWidth } from "./picture.js";
import { Query } from "./query.js";
import { keep, recall } from "./storage.js";

/** @import { Call } from "./api.js" */
/** @import { Entries } from "./fields.js" */
/** @import { ExactExample, Field } from "./gallery.js" */
/** @import { Comparison, Update } from "./replies.js" */

const keypads = { count: "numeric", amount: "decimal", amounts: "text" }; // a number pad has no space

class FieldInput {
  #text = element("input", { autocomplete: "off", spellcheck: false });
  #slider = element("input", { type: "range" });
  #notes = element("div", { role: "alert" });

  /** @param {Field} field @param {(text: string) => void} onedit */
  constructor(field, onedit) {
    this.field = field;
    this.root = element("div", { className: `field ${field.holds}` }, labelled(field.label, this.#text));
    Object.assign(this.#text, { inputMode: keypads[field.holds], oninput: () => onedit(this.#text.value) });
    if (field.slider) {
      const [min, max, step] = field.slider.map(String);
      const oninput = () => onedit(this.#slider.value);
      this.root.append(Object.assign(this.#slider, { min, max, step, ariaLabel: field.label, oninput }));
    }
    this.root.append(this.#notes);
  }

  /** @param {Entries} entries @param {string | undefined} problem */
  draw(entries, problem) {
    const value = read(this.field, entries);
    this.root.hidden = !isAsked(this.field, entries);
    setValue(this.#text, textOf(this.field, entries));
    if (typeof value === "number") {
      setValue(this.#slider, String(value));
    }
    this.#text.ariaInvalid = String(problem !== undefined);
    fill(this.#notes, [problem], () => (problem ? [errorNote(problem)] : []));
  }
}

/**
 * @param {{call: Call, plotCall: Call}} calls @param {AbortSignal} signal
 * @returns {Promise<[figures: Update | Comparison, plot: string]>}
 */
const askForBoth = ({ call, plotCall }, signal) => Promise.all([ask(call, signal), askForText(plotCall, signal)]);

export class ExactView {
  #example;
  /** @type {Entries} */
  #entries;
  #answer = new Query(askForBoth, () => this.#draw(), { delay: 40, keepsPace: true });

  /** @type {FieldInput[]} */
  #inputs = [];
  #routes;
  #picture = new Picture();
  #width = new PlotWidth(this.#picture.root, () => this.#draw());
  #curl = new CurlBox();
  #headline = element("b");
  #detail = element("span");
  #words = element("p", { className: "headline", role: "status" }, this.#headline, " ", this.#detail);
  #figures = element("div");
  #numbers = element(
    "div",
    { className: "numbers" },
    this.#figures,
    row(button("Save the plot", () => this.#picture.save())),
    this.#curl.root,
  );
  #problems = element("div", { role: "alert" });
  #working = waitingNote(() => this.#answer.retry());
  #reset = button("Reset the fields", () => this.#change({ texts: {} }));

  /** @param {ExactExample} example */
  constructor(example) {
    this.#example = example;
    this.#entries = recall(example.id) ?? { path: example.routes[0].path, texts: {} };
    this.#routes = new Tabs(
      "What to show",
      example.routes.map(({ title, path }) => [title, path]),
      (path) => this.#change({ path }),
    );
    const groups = example.groups.map(({ legend, fields }) => {
      const inputs = fields.map(
        (field) =>
          new FieldInput(field, (text) => this.#change({ texts: { ...this.#entries.texts, [field.at[0]]: text } })),
      );
      this.#inputs.push(...inputs);
      return element("fieldset", {}, element("legend", {}, legend), ...inputs.map((input) => input.root));
    });
    const hasPrior = this.#inputs.some(({ field }) => field.at[0].includes("/prior/"));
    const hint = "Empty the prior's fields for a prior that adds next to nothing.";
    const tabs = example.routes.length > 1 ? [row(this.#routes.root)] : [];
    this.root = element(
      "div",
      { className: "exact" },
      element("div", { className: "drawing" }, ...tabs, this.#problems, this.#words, this.#picture.root, this.#working),
      element(
        "div",
        { className: "inputs" },
        ...groups,
        element("p", { className: "hint", hidden: !hasPrior }, hint),
        this.#reset,
      ),
      this.#numbers,
    );
  }

  /** Tells the view that it is on show. */
  open() {
    this.#width.measure();
    this.#draw();
  }

  /** @param {Partial<Entries>} part */
  #change(part) {
    this.#entries = { ...this.#entries, ...part };
    keep(this.#example.id, this.#entries);
    this.#draw();
  }

  #draw() {
    const [entries, answer] = [this.#entries, this.#answer];
    const { json, problems } = requestOf(this.#example, entries);
    const call = json === undefined ? undefined : { path: entries.path, json };
    answer.want(call && { call, plotCall: { ...call, accept: svg, width: this.#width.value } });

    const faults = answer.failure?.faults ?? [];
    for (const input of this.#inputs) {
      const fault = faults.find((fault) => concerns(input.field, fault));
      input.draw(entries, problems.get(input.field) ?? (fault && (input.field.refusal ?? reworded(fault))));
    }
    const isPlaced = faults.every((fault) => this.#inputs.some(({ field }) => concerns(field, fault)));
    fill(this.#problems, [isPlaced || answer.failure?.message], () => (isPlaced ? [] : failureNotes(answer)));
    this.#routes.draw(entries.path);
    this.#reset.hidden = Object.keys(entries.texts).length === 0;
    this.#working.hidden = !answer.isPending;
    this.#drawAnswer();
  }

  #drawAnswer() {
    const { last, reply } = this.#answer;
    for (const part of [this.#words, this.#picture.root, this.#numbers]) {
      markStale(part, !reply);
    }
    this.#numbers.hidden = !last;
    const route = this.#example.routes.find(({ path }) => path === last?.input.call.path);
    if (!last || !route) {
      return;
    }
    const [figures, plot] = last.reply;
    const { headline, detail, entries } = describe(figures, route);
    setText(this.#headline, headline);
    setText(this.#detail, detail);
    this.#picture.draw(plot, `A plot of this answer. ${headline} ${detail}`);
    fill(this.#figures, [figures], () => [summaryTable("quantity", entries), ...warningNotes(figures.warnings)]);
    this.#curl.draw(last.input.call, last.input.plotCall);
  }
}
