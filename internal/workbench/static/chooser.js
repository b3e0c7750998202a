// Offers a table's columns, from which the server drafts a formula.

import { predicting } from "./choice.js";
import { element, fill, folded, labelled, row, setOptions, setValue } from "./dom.js";

/** @import { Choice } from "./choice.js" */
/** @import { Column, Draft } from "./replies.js" */
/** @import { Workspace } from "./workspace.js" */

/** @type {[text: string, family: string][]} */
const families = [
  ["a measurement", "continuous"],
  ["a measurement with outliers", "robust"],
  ["a positive amount", "positive"],
  ["a share, between 0 and 1", "proportion"],
  ["a count", "count"],
  ["yes or no", "binary"],
  ["a rating, in order", "ordered"],
  ["one of several kinds", "categorical"],
];

const mostOffered = 500;

/** @param {string[]} names @param {string} name @param {boolean} isIn */
const toggled = (names, name, isIn) => [...names.filter((other) => other !== name), ...(isIn ? [name] : [])];

/** One column's place among the predictors. */
class Predictor {
  #box = element("input", { type: "checkbox" });
  #group = element("input", { type: "checkbox" });
  #asGroup = element("label", { className: "hint" }, this.#group, "as groups");

  /** @param {Column} column @param {Workspace} space */
  constructor(column, space) {
    const { name } = column;
    this.column = column;
    this.root = element("div", {}, element("label", {}, this.#box, name), this.#asGroup);
    this.#group.ariaLabel = `${name} as groups`;
    this.#box.onchange = () => {
      const { choice } = space;
      // A date goes first, so that its curve is the first plot.
      const isFirst = column.holds === "dates" && this.#box.checked;
      const predictors = isFirst ? [name, ...choice.predictors] : toggled(choice.predictors, name, this.#box.checked);
      space.choose({ ...choice, predictors, groups: toggled(choice.groups, name, false) });
    };
    this.#group.onchange = () =>
      space.choose({ ...space.choice, groups: toggled(space.choice.groups, name, this.#group.checked) });
  }

  /** @param {Choice} choice @param {Draft | undefined} draft of that choice */
  draw({ outcome, predictors, groups }, draft) {
    const { name, holds, first } = this.column;
    const mustPool = !groups.includes(name) && (draft?.groups.includes(name) ?? false);
    const mayNameGroups = holds === "labels" || (holds === "numbers" && first.every((cell) => !cell.includes(".")));
    this.root.hidden = name === outcome;
    this.#box.checked = predictors.includes(name);
    this.#asGroup.hidden = !this.#box.checked || !mayNameGroups;
    this.#asGroup.title = mustPool
      ? "It has too many labels to set each against the first."
      : "Each label gets an effect, drawn towards those of the others.";
    Object.assign(this.#group, { checked: mustPool || groups.includes(name), disabled: mustPool });
  }
}

export class Chooser {
  #space;
  /** @type {Predictor[]} */
  #predictors = [];
  #outcome = element("select");
  #family = element("select");
  #event = element("select");
  #horizon = element("input", { inputMode: "numeric", autocomplete: "off" });
  #eventField = labelled("The event is", this.#event);
  #horizonField = element(
    "label",
    {},
    element("span", {}, "Forecast"),
    this.#horizon,
    "steps ahead. The trend is per day.",
  );
  #boxes = element("div", { className: "choices" });

  root = folded(
    "Write a formula from the columns",
    row(labelled("Predict", this.#outcome), labelled("which is", this.#family), this.#eventField),
    element("fieldset", {}, element("legend", {}, "from"), this.#boxes),
    row(this.#horizonField),
  );

  /** @param {Workspace} space */
  constructor(space) {
    this.#space = space;
    this.root.classList.add("draft");
    this.root.firstElementChild?.addEventListener("click", (event) => {
      event.preventDefault(); // the state opens it
      space.change({ isChoosing: !space.work.isChoosing });
    });
    this.#outcome.onchange = () => space.choose(predicting(space.choice, this.#outcome.value));
    this.#family.onchange = () => {
      const family = this.#family.value;
      space.choose({ ...space.choice, family, event: (family === "binary" && this.#values().at(-1)) || "" });
    };
    this.#event.onchange = () => space.choose({ ...space.choice, event: this.#event.value });
    this.#horizon.oninput = () => space.forecastFor(this.#horizon.value);
  }

  /** The last draft of the chosen outcome, which holds while the rest of the choice is answered. */
  #known() {
    const draft = this.#space.draft.last?.reply;
    return draft?.outcome === this.#space.choice.outcome ? draft : undefined;
  }

  #values() {
    return this.#known()?.values ?? [];
  }

  draw() {
    const { work, choice, draft } = this.#space;
    const [columns, known] = [this.#space.columns.slice(0, mostOffered), this.#known()];
    const family = choice.family || (known?.family ?? "");
    const same = (/** @type {string} */ text) => /** @type {[string, string]} */ ([text, text]);
    this.root.hidden = columns.length === 0;
    this.root.open = work.isChoosing;
    setOptions(
      this.#outcome,
      columns.map(({ name }) => same(name)),
      choice.outcome,
    );
    setOptions(this.#family, families, family);
    setOptions(this.#event, this.#values().map(same), choice.event || (known?.event ?? ""));
    this.#eventField.hidden = family !== "binary" || this.#values().length === 0;

    fill(
      this.#boxes,
      columns.flatMap(({ name, holds, first }) => [name, holds, first.join()]),
      () => {
        this.#predictors = columns.map((column) => new Predictor(column, this.#space));
        return this.#predictors.map(({ root }) => root);
      },
    );
    this.#boxes.inert = choice.outcome === "";
    for (const predictor of this.#predictors) {
      predictor.draw(choice, draft.reply);
    }
    setValue(this.#horizon, choice.horizon);
    this.#horizon.placeholder = String(known?.horizon ?? "");
    this.#horizonField.hidden = !this.#space.hasTrend;
  }
}
