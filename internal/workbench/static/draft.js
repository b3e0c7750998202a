// Writes a regression from a choice of columns. It follows the choice until the user edits the model by hand.

import { ask, faultsOf } from "./api.js";
import { button, element, folded, labelled, row } from "./dom.js";
import { faultNotes } from "./figures.js";
import { Follower } from "./follower.js";

/** @import { DataPanel } from "./data.js" */
/** @import { Editor } from "./editor.js" */
/** @import { Column, Draft } from "./replies.js" */

/** A guess, for the user to correct: y on x, or else the last column of numbers on the first. @param {Column[]} columns */
function firstChoice(columns) {
  const isCounter = (/** @type {Column} */ { name, first }) =>
    /(^|[\W_])id$|I[dD]$/.test(name) || /^(0,1,2,3,4|1,2,3,4,5)$/.test(first.join());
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
  #replace = element(
    "div",
    { className: "note warning" },
    "You have edited the model, so these choices are not applied to it. ",
    row(
      button("Replace my model with this regression", () => {
        this.#mayReplace = true;
        this.writer.request();
      }),
    ),
  );

  root = folded(
    "Write a regression from the columns",
    row(labelled("Predict", this.#outcome), labelled("which is", this.#family)),
    element("fieldset", {}, element("legend", {}, "from"), this.#predictors),
    this.#notes,
    this.#replace,
  );

  /** Whether the model should follow the data, as an example's does not. */
  isInUse = false;

  /** @param {DataPanel} data @param {Editor} editor */
  constructor(data, editor) {
    [this.#data, this.#editor] = [data, editor];
    this.root.classList.add("draft");
    this.root.hidden = this.#replace.hidden = true;
    this.root.addEventListener("change", this.writer.request);
    this.#outcome.onchange = () => {
      // The old outcome takes the new one's place among the predictors.
      const [old, chosen] = [this.#boxes.find((box) => box.disabled), this.#boxes[this.#outcome.selectedIndex]];
      if (old && chosen) {
        [old.checked, chosen.checked] = [chosen.checked, false];
      }
      this.#barOutcome();
    };
    editor.input.addEventListener("input", () => Object.assign(this.#replace, { hidden: !editor.isEdited }));
  }

  /** Offers the columns of the data as they now are, and drafts again if they are others than an example's. */
  follow() {
    const columns = this.#data.preview?.columns ?? [];
    const names = (/** @type {Column[]} */ list) => JSON.stringify(list.map(({ name }) => name));
    this.root.hidden = columns.length === 0;
    if (this.root.hidden) {
      return;
    }
    if (names(columns) !== names(this.#columns)) {
      this.isInUse ||= this.#columns.length > 0;
      this.#offer(columns);
    }
    if (this.isInUse) {
      this.root.open = true;
      this.writer.request();
    }
  }

  /** @param {Column[]} columns */
  #offer(columns) {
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
    this.#barOutcome();
  }

  /** A column cannot predict itself. */
  #barOutcome() {
    this.#boxes.forEach((box, i) => {
      box.disabled = i === this.#outcome.selectedIndex;
    });
  }

  #chosen() {
    const predictors = this.#columns.filter((_, i) => this.#boxes[i]?.checked && !this.#boxes[i].disabled);
    return {
      outcome: this.#columns[this.#outcome.selectedIndex]?.name ?? "",
      predictors: JSON.stringify(predictors.map(({ name }) => name)),
      ...(this.#family.value && { family: this.#family.value }),
    };
  }

  writer = new Follower(0, async () => {
    const [chosen, data, mayReplace] = [this.#chosen(), this.#data.data, this.#mayReplace];
    this.#mayReplace = false;
    if (!data || (this.#editor.isEdited && !mayReplace)) {
      return;
    }
    let model = ""; // if the choice is refused, the model of an earlier one must not stand in for it
    try {
      model = /** @type {Draft} */ (await ask({ path: "v1/models/draft", form: { ...chosen, data } })).model;
      this.#notes.replaceChildren();
    } catch (error) {
      this.#notes.replaceChildren(...faultNotes(faultsOf(error)));
    }
    if (!this.#editor.isEdited || (mayReplace && model)) {
      this.isInUse = true;
      this.#editor.write(model);
    }
  });
}
