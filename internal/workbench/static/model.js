// The view of a model in the notation: data, an editor that is checked as you type, and the last fit.

import { ask, faultsOf, Refusal, watch } from "./api.js";
import { DataPanel } from "./data.js";
import { element, folded, labelled, row } from "./dom.js";
import { DraftPanel } from "./draft.js";
import { Editor } from "./editor.js";
import { warningNotes } from "./figures.js";
import { Follower } from "./follower.js";
import { plotWidth } from "./picture.js";
import { Runner } from "./progress.js";
import { chainsOf, fitResult } from "./result.js";

/** @import { Form } from "./api.js" */
/** @import { Fit, Reading } from "./replies.js" */

const largestChecked = 2_000_000; // bytes of data that are worth sending after each keystroke

const reminder = `y ~ Normal(mu, sigma)        y is a column, so it is the outcome
mu = a + b * x               a formula; order does not matter
b ~ Normal(0, 1)             no column is called b, so it is a parameter
logit(p) = …, log(rate) = …  links, for Bernoulli(p) or Poisson(rate)
a[g] ~ Normal(m, tau)        an element for each label in the column g
b * (sex == "female")        labels go in quotes
\`sold units\`                 an awkward name goes in backticks

Distributions include Normal, StudentT, Cauchy, LogNormal, Exponential,
Gamma, Weibull, HalfNormal, Uniform, Beta, Bernoulli, Binomial, Poisson,
GammaPoisson and OrderedLogit.`;

/** @param {string} label @param {string[]} names */
function listed(label, names) {
  const most = 8;
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  const isolated = names.slice(0, most).map((name) => `\u2068${name}\u2069`); // so that none can turn the others round
  return names.length > 0 ? `${label}: ${isolated.join(", ")}${more}. ` : "";
}

export class ModelView {
  #editor = new Editor();
  /** @type {(file: File) => void} */
  #onchosen;
  /** @type {string | undefined} of an example that is yet to be opened */
  #folder;
  #data = new DataPanel(
    (file) => this.#onchosen(file),
    () => {
      this.#draft.follow();
      this.#checker.request();
    },
  );
  #draft = new DraftPanel(this.#data, this.#editor);
  #runner = new Runner();
  #settings = {
    method: element("select", {}, new Option("auto", ""), new Option("nuts"), new Option("quap")),
    chains: element("input", { inputMode: "numeric", placeholder: "4" }),
    draws: element("input", { inputMode: "numeric", placeholder: "1000" }),
    seed: element("input", { inputMode: "numeric", placeholder: "1" }),
  };
  #empty = element("p", { className: "empty" }, "The verdict, the plots and the table of a fit appear here.");
  #outdated = element(
    "p",
    { className: "note warning outdated", hidden: true },
    "This fit is of the model, data and settings as they were. Fit again to see your changes.",
  );
  #results = element(
    "div",
    { className: "results", ariaLabel: "The fit", role: "region" },
    this.#empty,
    this.#outdated,
  );
  /** @type {{form: Form, remove: () => void} | undefined} */
  #shown;

  #form = element(
    "form",
    { className: "inputs" },
    this.#data.root,
    this.#draft.root,
    element("h3", {}, "Model"),
    this.#editor.root,
    element(
      "div",
      { className: "actions" },
      row(
        element("button", { className: "primary" }, "Fit"),
        element("span", { className: "hint keys" }, "or Ctrl+Enter; Esc cancels"),
      ),
      this.#runner.root,
    ),
    folded("Settings", row(...Object.entries(this.#settings).map(([name, control]) => labelled(name, control)))),
    folded("The notation in brief", element("pre", { className: "reminder" }, reminder)),
  );

  root = element("div", { className: "model" }, this.#form, this.#results);

  /** @param {string | undefined} folder of an example @param {(file: File) => void} onchosen */
  constructor(folder, onchosen) {
    [this.#folder, this.#onchosen] = [folder, onchosen];
    this.#editor.input.placeholder = "y ~ Normal(mu, sigma)\n…";
    this.#editor.input.addEventListener("input", this.#checker.request);
    this.#form.oninput = () => {
      this.#runner.clear();
      this.#markIfOutdated();
    };
    this.#form.onsubmit = async (event) => {
      event.preventDefault();
      const before = this.#shown;
      await this.#fit();
      // The verdict must be seen, but it may be above a long form or, on a phone, below it.
      const { top } = this.#results.getBoundingClientRect();
      if (this.#shown !== before && (top < 0 || top > innerHeight / 2)) {
        this.#results.scrollIntoView();
      }
    };
    this.#form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.#form.requestSubmit();
      }
    };
  }

  /** Whether the view holds work of the user's that may exist nowhere else. */
  get isEdited() {
    return this.#editor.isEdited || this.#data.isTyped;
  }

  /** Loads the view's example and fits it, unless that has been done. */
  async open() {
    const folder = this.#folder;
    if (!folder || this.isEdited) {
      return;
    }
    this.#folder = undefined;
    const read = async (/** @type {string} */ file) => {
      const response = await fetch(`static/examples/${folder}/${file}`);
      return response.ok ? response.text() : Promise.reject(new Error(`status ${response.status}`));
    };
    try {
      const [model, data] = await Promise.all([read("model.txt"), read("data.csv")]);
      this.#editor.write(model);
      this.#data.take(data, "The example");
      await this.#fit();
    } catch (error) {
      this.#folder = folder;
      this.#editor.report(faultsOf(error));
    }
  }

  /** Takes a new table of the user's. @param {File | string} table */
  take(table) {
    if (this.#data.isTyped && !confirm("Replace the table that you have typed?")) {
      return;
    }
    this.#runner.cancel();
    this.#clear();
    this.#draft.isInUse = true;
    this.root.classList.add("own");
    this.#data.take(table, typeof table === "string" ? "Your table" : table.name);
  }

  /** @returns {Form} with the data last, since they may be long */
  #request() {
    const settings = Object.entries(this.#settings).filter(([, { value }]) => value.trim() !== "");
    const { data } = this.#data;
    return {
      ...Object.fromEntries(settings.map(([name, { value }]) => [name, value.trim()])),
      model: this.#editor.text,
      ...(data && { data }),
    };
  }

  #checker = new Follower(250, async () => {
    const [model, { data, preview, size }] = [this.#editor.text, this.#data];
    const isCurrent = () => model === this.#editor.text && data === this.#data.data;
    if (model.trim() === "") {
      this.#editor.report([]);
      return;
    }
    try {
      /** @type {Reading} */
      const reading = await ask({
        path: "v1/models/check",
        form: data && preview && size <= largestChecked ? { model, data } : { model },
      });
      const absent = reading.columns_needed.filter((name) => !preview?.columns.some((column) => column.name === name));
      const words =
        listed("Outcomes", reading.outcomes) +
        listed("Parameters", reading.parameters) +
        listed("Columns still needed", absent);
      if (isCurrent()) {
        this.#editor.report([], element("p", { className: "hint" }, words), ...warningNotes(reading.warnings));
      }
    } catch (error) {
      if (isCurrent()) {
        this.#editor.report(faultsOf(error));
      }
    }
  });

  #fit() {
    return this.#runner.run("Fitting", chainsOf(this.#request()), async (signal, onprogress) => {
      // What was last chosen must reach the model first.
      await this.#data.settled();
      await this.#draft.writer.settled();
      await this.#checker.settled();
      const [call, width] = [{ path: "v1/models/fit", form: this.#request() }, plotWidth(this.#results)];
      try {
        /** @type {Fit} */
        const fit = await watch({ ...call, form: { include: "plots", ...call.form }, width }, signal, onprogress);
        const result = fitResult(fit, call, width);
        this.#clear();
        this.#shown = { form: call.form, remove: result.remove };
        this.#empty.hidden = true;
        this.#results.append(result.root);
        this.#markIfOutdated();
      } catch (error) {
        const isOfEditor = error instanceof Refusal && /^\/(model|data)/.test(error.faults[0]?.pointer ?? "");
        if (!isOfEditor || call.form.model !== this.#editor.text) {
          throw error;
        }
        this.#editor.report(error.faults);
        this.#editor.root.scrollIntoView({ block: "nearest" });
      }
    });
  }

  #clear() {
    this.#shown?.remove();
    [this.#shown, this.#empty.hidden, this.#outdated.hidden] = [undefined, false, true];
  }

  #markIfOutdated() {
    const [now, then] = [this.#request(), this.#shown?.form];
    this.#outdated.hidden = !then || Object.keys({ ...now, ...then }).every((field) => now[field] === then[field]);
  }
}
