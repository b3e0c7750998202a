// Writes a regression from a choice of columns. It follows the choice until the user edits the model by hand.

import { ask, faultsOf } from "./api.js";
import { button, element, folded, following, labelled, row } from "./dom.js";
import { errorNote } from "./figures.js";

/** @import { DataPanel } from "./data.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Column, Draft } from "./replies.js" */

/** A guess, for the user to correct: y on x, or else the last column of numbers on the first. @param {Column[]} columns */
function firstChoice(columns) {
  const isCounter = (/** @type {Column} */ { name, first }) =>
    /(^|[\W_])id$/i.test(name) || /^(0,1,2,3,4|1,2,3,4,5)$/.test(first.join());
  const numbers = columns.filter(({ holds }) => holds === "numbers");
  const measured = numbers.filter((column) => !isCounter(column));
  const outcome = numbers.find(({ name }) => name === "y") ?? measured.at(-1) ?? numbers.at(-1) ?? columns.at(-1);
  const others = [...numbers.filter(({ name }) => name === "x"), ...measured, ...numbers];
  return { outcome, predictor: others.find((column) => column !== outcome) };
}

export class DraftPanel {
  /** @type {DataPanel} */
  #data;
  /** @type {Editor} */
  #editor;
  #mayReplace = false;
  /** @type {Column[]} */
  #columns = [];
  /** @type {HTMLInputElement[]} one for each column */
  #boxes = [];
  #outcome = element("select");
  #family = element(
    "select",
    {},
    new Option("judged from its values", ""),
    new Option("a measurement", "continuous"),
    new Option("a count", "count"),
    new Option("yes or no", "binary"),
  );
  #predictors = element("div", { className: "choices" });
  #notes = element("div", { role: "alert" });
  #replace = button("Replace my model with this regression", () => {
    this.#mayReplace = true;
    this.write();
  });

  root = folded(
    "Write a regression from the columns",
    row(labelled("Predict", this.#outcome), labelled("which is", this.#family)),
    element("fieldset", {}, element("legend", {}, "from"), this.#predictors),
    this.#notes,
    this.#replace,
  );

  /** Whether the model in the editor is this panel's, and so should follow the data. */
  isInUse = false;

  /** @param {DataPanel} data @param {Editor} editor */
  constructor(data, editor) {
    [this.#data, this.#editor] = [data, editor];
    this.root.classList.add("draft");
    this.root.hidden = this.#replace.hidden = true;
    this.root.addEventListener("change", this.write);
    editor.input.addEventListener("input", () => Object.assign(this.#replace, { hidden: !editor.isEdited }));
  }

  /** Offers the columns of the data as they now are, and reports whether they are other ones than before. */
  offer() {
    const columns = this.#data.preview?.columns ?? [];
    const names = (/** @type {Column[]} */ list) => JSON.stringify(list.map(({ name }) => name));
    this.root.hidden = columns.length === 0;
    if (this.root.hidden || names(columns) === names(this.#columns)) {
      return false;
    }
    const { outcome, predictor } = firstChoice(columns);
    this.#columns = columns;
    this.#outcome.replaceChildren();
    this.#predictors.replaceChildren();
    this.#boxes = columns.map((column) => {
      const box = element("input", { type: "checkbox", checked: column === predictor });
      this.#outcome.append(new Option(column.name, "", false, column === outcome));
      this.#predictors.append(element("label", {}, box, column.name));
      return box;
    });
    this.#family.value = "";
    this.#chosen();
    return true;
  }

  #chosen() {
    this.#boxes.forEach((box, i) => {
      box.disabled = i === this.#outcome.selectedIndex;
    });
    const predictors = this.#columns.filter((_, i) => this.#boxes[i]?.checked && !this.#boxes[i].disabled);
    return {
      outcome: this.#columns[this.#outcome.selectedIndex]?.name ?? "",
      predictors: JSON.stringify(predictors.map(({ name }) => name)),
      ...(this.#family.value && { family: this.#family.value }),
    };
  }

  write = following(0, async () => {
    const [chosen, data, mayReplace] = [this.#chosen(), this.#data.data, this.#mayReplace];
    const isFree = () => mayReplace || !this.#editor.isEdited;
    this.#mayReplace = false;
    if (!data || !isFree()) {
      return;
    }
    let model = ""; // if the choice is refused, the model of an earlier one must not stand in for it
    try {
      model = /** @type {Draft} */ (await ask({ path: "v1/models/draft", form: { ...chosen, data } })).model;
      this.#notes.replaceChildren();
    } catch (error) {
      this.#notes.replaceChildren(...faultsOf(error).map(({ detail }) => errorNote(detail)));
    }
    if (!this.#editor.isEdited || (mayReplace && model)) {
      this.isInUse = true;
      this.#editor.write(model);
    }
  });
}
