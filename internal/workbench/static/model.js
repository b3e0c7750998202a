// The view of a model. Its controls only change the workspace, and all that it shows is drawn from that.

import { Activity, failureNotes, waitingNote } from "./activity.js";
import { Chooser } from "./chooser.js";
import { DataPanel } from "./data.js";
import { button, element, fill, folded, labelled, row, setValue } from "./dom.js";
import { Editor } from "./editor.js";
import { errorNote } from "./figures.js";
import { PlotWidth } from "./picture.js";
import { ReadingPanel } from "./reading.js";
import { FitResult } from "./result.js";
import { Toast } from "./toast.js";
import { Workspace } from "./workspace.js";

/** @import { Retriable } from "./activity.js" */
/** @import { ModelExample } from "./gallery.js" */
/** @import { Fault } from "./replies.js" */

const reminder = `y ~ x + (1 | g)              a formula: a slope, and pooled groups
y ~ x, family = poisson      or bernoulli, lognormal, student, …
y ~ Normal(mu, sigma)        y is a column, so it is the outcome
mu = a + b * x               a definition; order does not matter
b ~ Normal(0, 1)             no column is called b, so it is a parameter
logit(p) = …, log(rate) = …  links, for Bernoulli(p) or Poisson(rate)
a[g] ~ Normal(m, tau)        an element for each label in the column g
b * (sex == "female")        labels go in quotes
\`sold units\`                 an awkward name goes in backticks

Distributions include Normal, StudentT, Cauchy, LogNormal, Exponential,
Gamma, Weibull, HalfNormal, Uniform, Beta, Bernoulli, Binomial, Poisson,
GammaPoisson and OrderedLogit.`;

const aboutQuestions =
  "Worked out in each draw of the fit. sum and mean go over the rows, and given sets a column: " +
  "total = sum(y), or effect = mean(given(mu, x = x + 1) - mu).";

/** What the user calls the parts of a request, other than the model and its data. */
const places = new Map([
  ["derive", "Questions"],
  ["predict", "New rows"],
  ["horizon", "Forecast"],
  ...["method", "chains", "draws", "seed"].map((name) => /** @type {const} */ ([name, "Settings"])),
]);

export class ModelView {
  #space;
  #data;
  #chooser;
  #reading;
  /** @type {FitResult | undefined} */
  #result;
  /** Whether the user has pressed Fit, and so should be shown its verdict when that comes. */
  #isAwaited = false;

  #model = new Editor("Model", "y ~ x\nor\ny ~ Normal(mu, sigma)\n…", (model) => this.#space.change({ model }));
  #questions = new Editor("Questions", "total = sum(y)", (questions) => this.#space.change({ questions }));
  #newRows = element("textarea", {
    ariaLabel: "New rows to predict",
    className: "cells",
    placeholder: "A header with the predictors' names, then a row on each line.",
    rows: 5,
    wrap: "off",
    spellcheck: false,
    oninput: () => this.#space.change({ newRows: this.#newRows.value }),
  });
  #newRowsFold = folded("New rows to predict", this.#newRows);
  #settings = {
    method: element("select", {}, new Option("auto", ""), new Option("nuts"), new Option("quap")),
    chains: element("input", { inputMode: "numeric", placeholder: "4" }),
    draws: element("input", { inputMode: "numeric", placeholder: "1000" }),
    seed: element("input", { inputMode: "numeric", placeholder: "auto" }),
  };
  #activity = new Activity(() => this.#space.cancelFit());
  #messages = element("div", { className: "messages", role: "status" });
  #toast = new Toast();
  #startAgain = button("Start again", () => this.#space.startAgain());
  #empty = element("p", { className: "empty" }, "The verdict, the plots and the table of a fit appear here.");
  #outdated = element(
    "p",
    { className: "note warning outdated" },
    "This fit is of the model, data and settings as they were. Fit again to see your changes.",
  );
  #fit = element("div", { className: "fit" });
  #results = element(
    "div",
    { className: "results", ariaLabel: "The fit", role: "region" },
    this.#empty,
    this.#outdated,
    this.#fit,
  );
  #width = new PlotWidth(this.#results, () => this.#space.resize(this.#width.value));

  /** @param {ModelExample} example @param {(table: File | string) => void} ontable told of a new one */
  constructor(example, ontable) {
    const space = new Workspace(example, () => this.#draw());
    this.#space = space;
    this.#data = new DataPanel(space, ontable);
    this.#chooser = new Chooser(space);
    this.#reading = new ReadingPanel(space);
    this.#questions.root.classList.add("questions");
    for (const [name, control] of Object.entries(this.#settings)) {
      control.oninput = () => space.change({ settings: { ...space.work.settings, [name]: control.value } });
    }
    this.root = element("div", { className: "model" }, this.#form(), this.#results, this.#toast.root);
  }

  get hasOwnModel() {
    return this.#space.hasOwnModel;
  }

  /** Tells the view that it is on show. */
  open() {
    this.#width.measure();
    this.#space.resize(this.#width.value);
  }

  /** @param {File | string} table */
  take(table) {
    this.#space.take(table);
  }

  #form() {
    const form = element(
      "form",
      { className: "inputs" },
      this.#data.root,
      this.#chooser.root,
      element("h3", {}, "Model"),
      this.#model.root,
      element(
        "div",
        { className: "actions" },
        element("button", { className: "primary" }, "Fit"),
        element("div", {}, this.#activity.root, this.#messages),
      ),
      this.#reading.root,
      element("h3", {}, "Questions"),
      this.#questions.root,
      element("p", { className: "hint" }, aboutQuestions),
      this.#newRowsFold,
      folded("Settings", row(...Object.entries(this.#settings).map(([name, control]) => labelled(name, control)))),
      folded("The notation in brief", element("pre", { className: "reminder" }, reminder)),
      row(this.#startAgain),
    );
    form.onsubmit = (event) => {
      event.preventDefault();
      this.#isAwaited = true;
      this.#space.requestFit();
    };
    form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        form.requestSubmit();
      }
    };
    return form;
  }

  #draw() {
    const space = this.#space;
    const { work, fit } = space;
    this.#data.draw();
    this.#chooser.draw();
    this.#reading.draw();
    this.#drawFaults();
    this.#model.root.classList.toggle("stale", space.isDrafted && !space.draft.reply && space.model !== "");
    this.#newRowsFold.open ||= this.#newRows.value === "" && space.newRows !== ""; // rows that arrive are shown
    setValue(this.#newRows, space.newRows);
    for (const [name, text] of Object.entries(work.settings)) {
      setValue(this.#settings[/** @type {keyof typeof work.settings} */ (name)], text);
    }
    this.#activity.draw(space.isFitOwed || fit.isPending ? "Fitting" : undefined, fit.stage);
    this.#toast.draw(space.replaced.at(-1)?.words, { Undo: () => space.undo(), Dismiss: () => space.dismiss() });
    this.#startAgain.hidden = work === space.start;
    this.root.classList.toggle("own", work.table?.name.startsWith(space.start.table?.name ?? "") === false);
    this.#drawResult();
  }

  /** The query whose failure most stands in the way of a fit. @returns {Retriable} */
  #obstacle() {
    const { example, draft, check, fitFailure, isDrafted } = this.#space;
    if (fitFailure) {
      return { failure: fitFailure, retry: () => this.#space.requestFit() };
    }
    return {
      failure: isDrafted ? (example.failure ?? draft.failure) : check.failure,
      retry: () => this.#space.retry(),
    };
  }

  /** Faults are marked in their editors, and said beside the Fit button, which is always in view. */
  #drawFaults() {
    const { model, work, remark, isDrafted, preview, isFitOwed, isWaiting, fit } = this.#space;
    const obstacle = this.#obstacle();
    const faults = obstacle.failure?.faults ?? [];
    const placed = faults.filter(({ line }) => line !== undefined && model !== "");
    const editorOf = (/** @type {Fault} */ { pointer }) => (pointer === "/derive" ? this.#questions : this.#model);
    this.#model.draw(
      model,
      placed.filter((fault) => editorOf(fault) === this.#model),
    );
    this.#questions.draw(
      work.questions,
      placed.filter((fault) => editorOf(fault) === this.#questions),
    );

    const noteOf = (/** @type {Fault} */ fault) => {
      const place = places.get(fault.pointer.split("/")[1] ?? "");
      // The place of a fault in a draft that is not shown would tell nothing.
      const detail = placed.includes(fault) ? fault.detail : fault.detail.replace(/^line \d+, column \d+: /, "");
      const words = place ? `${place}: ${detail}` : detail;
      return errorNote(
        placed.includes(fault)
          ? Object.assign(
              button(words, () => editorOf(fault).goTo(fault)),
              { className: "place" },
            )
          : words,
      );
    };
    const unread = isDrafted && preview.failure ? "There is no model until the table can be read." : undefined;
    const hint = remark ?? unread;
    this.#messages.hidden = isFitOwed || fit.isPending;
    fill(this.#messages, [JSON.stringify(faults), hint, isWaiting], () => {
      const notes = obstacle.failure?.mayPass ? failureNotes(obstacle) : faults.map(noteOf);
      const said = hint ? [element("p", { className: "hint" }, hint), ...notes] : notes;
      const keys = element("span", { className: "hint keys" }, "or Ctrl+Enter; Esc cancels");
      return said.length > 0 ? said : [isWaiting ? waitingNote(() => this.#space.askAgain()) : keys];
    });
  }

  #drawResult() {
    const { fit, isFitted, isFitOwed, width } = this.#space;
    if (this.#result?.fit !== fit.last?.reply) {
      this.#result?.close();
      this.#result = fit.last && new FitResult(fit.last);
      this.#fit.replaceChildren(this.#result?.root ?? "");
    }
    this.#result?.draw(width);
    this.#empty.hidden = fit.last !== undefined;
    this.#outdated.hidden = fit.last === undefined || isFitted;
    this.#fit.classList.toggle("stale", !this.#outdated.hidden);
    if (this.#isAwaited && !isFitOwed && !fit.isPending) {
      this.#isAwaited = false;
      // The verdict must be seen, but it may be above a long form or, on a phone, below it.
      const { top } = this.#results.getBoundingClientRect();
      if (isFitted && (top < 0 || top > innerHeight / 2)) {
        this.#results.scrollIntoView();
      }
    }
  }
}
