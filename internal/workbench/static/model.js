// The view of a model in the notation: data, an editor that is checked as you type, and the last fit.

import { ask, faultsOf, watch } from "./api.js";
import { DataPanel } from "./data.js";
import { element, folded, following, labelled, row } from "./dom.js";
import { DraftPanel } from "./draft.js";
import { Editor } from "./editor.js";
import { errorNote, warningNotes } from "./figures.js";
import { plotWidth } from "./picture.js";
import { Runner } from "./progress.js";
import { chainsOf, fitResult } from "./result.js";

/** @import { Form } from "./api.js" */
/** @import { Fit, Reading } from "./replies.js" */

const largestChecked = 2_000_000; // bytes of data that are worth sending after each keystroke
const mostReplicated = 20_000_000; // rows × draws: a predictive check of more takes seconds, so it waits to be asked for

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
  data = new DataPanel((isNew) => this.#onread(isNew));
  #draft = new DraftPanel(this.data, this.#editor);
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
    this.data.root,
    this.#draft.root,
    element("h3", {}, "Model"),
    this.#editor.root,
    row(
      element("button", { className: "primary" }, "Fit"),
      element("span", { className: "hint keys" }, "or Ctrl+Enter; Esc cancels"),
    ),
    this.#runner.root,
    folded("Settings", row(...Object.entries(this.#settings).map(([name, control]) => labelled(name, control)))),
    folded("The notation in brief", element("pre", { className: "reminder" }, reminder)),
  );

  root = element("div", { className: "model" }, this.#form, this.#results);

  /** @param {string} [folder] of an example, which is fitted at once */
  constructor(folder) {
    this.#editor.input.placeholder = "y ~ Normal(mu, sigma)\n…";
    this.#editor.input.addEventListener("input", this.#check);
    this.#form.oninput = () => this.#markIfOutdated();
    this.#form.onsubmit = async (event) => {
      event.preventDefault();
      // On a phone the results are below the form.
      if ((await this.#fit()) && this.#results.offsetTop > this.#form.offsetTop) {
        this.#results.scrollIntoView();
      }
    };
    this.#form.onkeydown = (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
        event.preventDefault();
        this.#form.requestSubmit();
      } else if (event.key === "Escape") {
        this.#runner.cancel();
      }
    };
    if (folder) {
      this.#open(folder);
    }
  }

  /** Whether leaving the page would lose a model that the user has written. */
  get isEdited() {
    return this.#editor.isEdited;
  }

  /** @param {string} folder */
  async #open(folder) {
    const read = async (/** @type {string} */ file) => (await fetch(`static/examples/${folder}/${file}`)).text();
    try {
      const [model, data] = await Promise.all([read("model.txt"), read("data.csv")]);
      if (!this.data.isOwn && !this.isEdited) {
        this.#editor.write(model);
        this.data.showExample(data);
        await this.#fit();
      }
    } catch (error) {
      this.#empty.replaceChildren(...faultsOf(error).map(({ detail }) => errorNote(detail)));
    }
  }

  /** @param {boolean} isNew */
  #onread(isNew) {
    const hasOtherColumns = this.#draft.offer();
    if (isNew) {
      this.#runner.cancel();
      this.#clear();
    }
    if (this.data.preview && this.data.isOwn && (isNew || hasOtherColumns || this.#draft.isInUse)) {
      this.#draft.root.open = true;
      this.#draft.write();
    }
    this.root.classList.toggle("own", this.data.isOwn);
    this.#check();
  }

  /** @returns {Form} with the data last, since they may be long */
  #request() {
    const settings = Object.entries(this.#settings).filter(([, { value }]) => value.trim() !== "");
    const { data } = this.data;
    return {
      ...Object.fromEntries(settings.map(([name, { value }]) => [name, value.trim()])),
      model: this.#editor.text,
      ...(data && { data }),
    };
  }

  #check = following(250, async () => {
    const [model, { data, preview, size }] = [this.#editor.text, this.data];
    const isCurrent = () => model === this.#editor.text && data === this.data.data;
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

  /** @returns {Promise<boolean>} whether there is a new fit to see */
  async #fit() {
    const call = { path: "v1/models/fit", form: this.#request() };
    const [width, before] = [plotWidth(this.#results), this.#shown];
    const rows = this.data.preview?.rows ?? this.data.size / 2;
    const isSmall = rows * chainsOf(call.form) * Number(call.form.draws ?? 1000) <= mostReplicated;
    const form = { include: isSmall ? "plots,checks" : "plots", ...call.form };
    const faults = await this.#runner.run("Fitting", chainsOf(form), async (signal, onprogress) => {
      /** @type {Fit} */
      const fit = await watch({ ...call, form, width }, signal, onprogress);
      const result = fitResult(fit, call, width);
      this.#clear();
      this.#shown = { form: call.form, remove: result.remove };
      this.#empty.hidden = true;
      this.#results.append(result.root);
      this.#markIfOutdated();
    });
    if (faults.some(({ line }) => line) && call.form.model === this.#editor.text) {
      this.#editor.report(faults);
    }
    return this.#shown !== before;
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
