// Shows what the server makes of the model: its names, its warnings, and the full notation that a formula stands for.

import { failureNotes } from "./activity.js";
import { button, element, fill, folded, markStale, row, setText } from "./dom.js";
import { warningNotes } from "./figures.js";
import { variableOf } from "./order.js";

/** @import { Column, Reading } from "./replies.js" */
/** @import { Workspace } from "./workspace.js" */

/** @param {string} label @param {string[]} names */
function listed(label, names) {
  const most = 8;
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  const isolated = names.slice(0, most).map((name) => `\u2068${name}\u2069`); // so that none can turn the others round
  return names.length > 0 ? `${label}: ${isolated.join(", ")}${more}. ` : "";
}

/** @param {Reading} reading @param {Column[]} columns */
function namesIn({ outcomes, parameters, columns_needed }, columns) {
  const absent = columns_needed.filter((name) => !columns.some((column) => column.name === name));
  const variables = [...Map.groupBy(parameters, variableOf)].flatMap(([variable, elements]) =>
    elements.length > 2 ? `${variable}[…]` : elements,
  );
  const words = listed("Outcomes", outcomes) + listed("Parameters", variables) + listed("Columns still needed", absent);
  return element("p", { className: "hint" }, words);
}

/** A formula gains priors when it is written out. @param {string} model @param {string} full */
function isShorthand(model, full) {
  const statements = (/** @type {string} */ text) => text.replace(/#.*/g, "").split("~").length;
  return statements(full) > statements(model);
}

export class ReadingPanel {
  #space;
  #notes = element("div", { className: "notes", role: "status" });
  #full = element("pre");
  #expansion = folded("The formula written out, with its priors", this.#full);
  #known = element("div", {}, this.#notes, this.#expansion);
  #offer = element("div", { className: "offer" });

  root = element("div", {}, this.#known, this.#offer);

  /** @param {Workspace} space */
  constructor(space) {
    this.#space = space;
    Object.assign(this.#expansion, { className: "expansion", open: true });
    this.#expansion.append(row(button("Edit it in this form", () => space.change({ model: this.#full.textContent }))));
  }

  draw() {
    const { isDrafted, isReading, draft, check, model, columns } = this.#space;
    const source = isDrafted ? draft : check;
    const known = model.trim() !== "" && !source.failure ? source.last?.reply : undefined;
    fill(this.#notes, [known, columns.length], () =>
      known ? [...("parameters" in known ? [namesIn(known, columns)] : []), ...warningNotes(known.warnings)] : [],
    );
    setText(this.#full, known?.model.trim() ?? "");
    this.#expansion.hidden = !known || !isShorthand(model, known.model);
    markStale(this.#known, !source.reply);
    this.root.ariaBusy = String(isReading || draft.isPending || check.isPending);
    this.#drawOffer();
  }

  /** The chooser's formula is only offered while the model is the user's own. */
  #drawOffer() {
    const { hasOwnModel, isDrafted, draft, model, work } = this.#space;
    const formula = draft.reply?.formula;
    this.#offer.hidden = !work.isChoosing;
    const isOffered = !isDrafted && formula !== undefined && formula !== model;
    fill(this.#offer, [isOffered && formula, !isDrafted && draft.failure?.message, hasOwnModel], () => {
      if (!isOffered) {
        return isDrafted ? [] : failureNotes(draft);
      }
      const use = button(hasOwnModel ? "Replace my model with it" : "Use it", () => this.#space.useDraft());
      return [element("p", { className: "hint" }, "The chosen columns give ", element("code", {}, formula), " ", use)];
    });
  }
}
