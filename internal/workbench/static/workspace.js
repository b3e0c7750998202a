// The one state of a model's view: the user's work, and the queries that follow from it. It knows nothing of the page.

import { ask } from "./api.js";
import { carriedTo, choiceOf, formOf } from "./choice.js";
import { isModel } from "./clipboard.js";
import { watchFit } from "./progress.js";
import { keyOf, Query } from "./query.js";
import { sizeOf, tableOfFile, tableOfText } from "./tables.js";
import { blank, loadExample, Shelf } from "./work.js";

/** @import { Form, FormCall } from "./api.js" */
/** @import { Choice } from "./choice.js" */
/** @import { ModelExample } from "./gallery.js" */
/** @import { Draft, Fit, Preview, Reading } from "./replies.js" */
/** @import { Work } from "./work.js" */

/** @typedef {{call: FormCall, width: number | undefined}} FitInput */

const largestChecked = 2_000_000; // bytes of data that are worth sending after each keystroke

export class Workspace {
  /** @type {Work} */
  work = blank;
  /** @type {number | undefined} of the plots that a fit should bring */
  width;
  /** @type {{words: string, work: Work, fit: Query<FitInput, Fit>["last"]}[]} what has been replaced, the latest last */
  replaced = [];
  /** @type {Workspace["replaced"]} what had been replaced when Fit was last pressed, which that fit lets go */
  #movedOnFrom = [];
  /** Whether Fit has been pressed, and waits for the model to be drafted. */
  isFitOwed = false;
  /** @type {{work: Work, words: string} | undefined} holds only until the work changes */
  #remark;
  /** @type {FitInput | undefined} */
  #submitted;
  /** @type {File | undefined} one that is being read */
  #opening;
  #shelf;
  #onchange;

  #update = () => {
    this.#follow();
    this.#onchange();
  };

  /** @type {Query<ModelExample, Work>} */
  example = new Query(loadExample, () => {
    if (this.work === blank && this.example.reply) {
      [this.work, this.isFitOwed] = [this.example.reply, true];
    }
    this.#update();
  });
  preview = new Query(/** @type {typeof ask<Preview>} */ (ask), this.#update, { delay: 150 });
  draft = new Query(/** @type {typeof ask<Draft>} */ (ask), this.#update);
  check = new Query(/** @type {typeof ask<Reading>} */ (ask), this.#update, { delay: 250 });
  /** @type {Query<FitInput, Fit>} */
  fit = new Query(
    ({ call, width }, signal, report) =>
      watchFit({ ...call, form: { include: "plots", ...call.form }, width }, signal, report),
    () => {
      if (this.fit.reply) {
        this.replaced = this.replaced.filter((before) => !this.#movedOnFrom.includes(before));
      }
      this.#update();
    },
    { isCostly: true },
  );

  /** @param {ModelExample} example @param {() => void} onchange */
  constructor(example, onchange) {
    this.#onchange = onchange;
    this.#shelf = new Shelf(example.id);
    const kept = this.#shelf.recall();
    if (kept) {
      [this.work, this.isFitOwed] = [kept.work, kept.isFitted];
    }
    this.example.want(example.folder ? example : undefined);
  }

  /** The work as the view first had it. */
  get start() {
    return this.example.reply ?? blank;
  }

  /** Whether the model is the user's own writing, which must not be replaced unasked. */
  get hasOwnModel() {
    const { model } = this.work;
    return model !== undefined && model.trim() !== "" && model !== this.start.model;
  }

  get isDrafted() {
    return this.work.model === undefined;
  }

  /** Until a draft comes this is the one before, unless the new one has been refused. */
  get model() {
    const isRefused = [this.preview, this.draft].some(({ failure }) => failure && !failure.mayPass);
    return this.work.model ?? (this.work.table && !isRefused ? this.draft.last?.reply.formula : undefined) ?? "";
  }

  /** The draft's forecast serves a model of the user's own only if it has the columns for that. */
  get newRows() {
    const draft = this.draft.isPending ? this.draft.last?.reply : this.draft.reply;
    const reading = this.check.last?.reply;
    const used = reading?.columns ?? reading?.columns_needed;
    const isCovered = (/** @type {string} */ name) => name === draft?.outcome || draft?.predictors.includes(name);
    const suits = this.isDrafted || !used || (used.every(isCovered) && this.#dates.some((name) => used.includes(name)));
    return this.work.newRows ?? (suits ? draft?.forecast : undefined) ?? "";
  }

  /** The columns as they were last read. */
  get columns() {
    return (this.work.table && this.preview.last?.reply.columns) ?? [];
  }

  get #dates() {
    return this.columns.filter(({ holds }) => holds === "dates").map(({ name }) => name);
  }

  get #names() {
    return this.columns.map(({ name }) => name);
  }

  get #ownChoice() {
    return this.work.choice && carriedTo(this.work.choice, this.#names);
  }

  /** The user's choice of columns, or else the server's guess. */
  get choice() {
    return this.#ownChoice ?? choiceOf(this.draft.last?.reply, this.#names);
  }

  /** Whether a date is among the chosen predictors. */
  get hasTrend() {
    return this.choice.predictors.some((name) => this.#dates.includes(name));
  }

  /** @returns {FormCall} what Fit would send, with the data last since they may be long */
  get call() {
    const { settings, questions, table } = this.work;
    const options = Object.entries({ ...settings, derive: questions, predict: this.newRows });
    /** @type {Form} */
    const form = Object.fromEntries(options.filter(([, text]) => text.trim() !== ""));
    return { path: "v1/models/fit", form: { ...form, model: this.model, ...(table && { data: table.data }) } };
  }

  /** Whether the fit on show is of the work as it now is. */
  get isFitted() {
    return this.#isReady && keyOf(this.fit.last?.input.call) === keyOf(this.call);
  }

  /** That of the last fit, for as long as it is of the work as it now is. */
  get fitFailure() {
    return keyOf(this.#submitted?.call) === keyOf(this.call) ? this.fit.failure : undefined;
  }

  get remark() {
    return this.#remark?.work === this.work ? this.#remark.words : undefined;
  }

  get isReading() {
    return this.#opening !== undefined || this.preview.isPending;
  }

  /** Whether a fit would have to wait for an answer. */
  get isWaiting() {
    return this.#sources.some(({ isPending }) => isPending);
  }

  /** The queries whose answers go into a fit's request. */
  get #sources() {
    if (this.isDrafted) {
      return this.work === blank ? [this.example] : [this.preview, this.draft];
    }
    return [
      ...(this.work.newRows === undefined ? [this.preview] : []),
      ...(this.#mayForecast ? [this.draft, this.check] : []),
    ];
  }

  get #mayForecast() {
    return this.work.newRows === undefined && this.#dates.length > 0;
  }

  get #isReady() {
    return !this.#opening && !this.isWaiting && !(this.isDrafted && !this.draft.reply);
  }

  /** @param {Partial<Work>} part */
  change(part) {
    this.#set({ ...this.work, ...part });
  }

  /** @param {Work} work */
  #set(work) {
    this.work = work;
    this.#update();
  }

  /** @param {string} text */
  editTable(text) {
    const { table } = this.work;
    const name =
      !table || table.name === "Your table" ? "Your table" : `${table.name.replace(/, edited$/, "")}, edited`;
    const rowsOf = (/** @type {string} */ whole) => whole.replace(/.*/, "");
    const isRenaming = table?.text !== undefined && rowsOf(table.text) === rowsOf(text) && this.draft.reply;
    // A column is not read while its name is blank, and a choice that was pinned then would forget it.
    const lacksAColumn = this.columns.length < (this.work.choice?.columns.length ?? 0);
    // Even a guess is pinned to the columns, since new names could give another.
    const choice = isRenaming && !lacksAColumn ? this.choice : this.work.choice;
    this.change({ table: text === "" ? undefined : tableOfText(name, text), lostTable: undefined, choice });
  }

  /** The model follows a choice unless it is the user's own. @param {Choice} choice */
  choose(choice) {
    this.change({ choice, ...(!this.hasOwnModel && this.#drafted()) });
  }

  /** The steps would change nothing while new rows of the user's stood in for the forecast. @param {string} horizon */
  forecastFor(horizon) {
    const { newRows } = this.work;
    if (newRows?.trim() && newRows !== this.start.newRows) {
      this.#remember("Your new rows have been replaced.");
    }
    this.work = { ...this.work, newRows: undefined };
    this.choose({ ...this.choice, horizon });
  }

  useDraft() {
    this.#replaceModel(this.#drafted());
  }

  /** @param {Partial<Work>} part */
  #replaceModel(part) {
    if (this.hasOwnModel) {
      this.#remember("Your model has been replaced.");
    }
    this.change(part);
  }

  /** Takes a new table of the user's, or a file that holds a model. @param {File | string} given */
  async take(given) {
    const file = typeof given === "string" ? undefined : given;
    this.#opening = file;
    this.#update();
    const table =
      typeof given === "string" ? tableOfText("Your table", given) : await tableOfFile(given).catch(() => {});
    if (this.#opening !== file) {
      return;
    }
    this.#opening = undefined;
    if (!table) {
      this.#say(`${file?.name} cannot be read as a file.`);
      return;
    }
    if (file && table.text && isModel(table.text)) {
      this.#replaceModel({ model: table.text });
      return;
    }
    if (this.work.table) {
      this.#remember(`${this.work.table.name} has been replaced.`);
    }
    const choice = this.work.choice && { ...this.work.choice, columns: [] };
    this.#forgetAnswers(undefined);
    this.change({ table, lostTable: undefined, choice, isChoosing: true, ...(!this.hasOwnModel && this.#drafted()) });
  }

  startAgain() {
    this.#remember("Your work here has been cleared.");
    this.#forgetAnswers(undefined);
    this.isFitOwed = this.start !== blank;
    this.#set(this.start);
  }

  undo() {
    const before = this.replaced.at(-1);
    if (before) {
      this.replaced = this.replaced.slice(0, -1);
      this.#forgetAnswers(before.fit);
      this.#set(before.work);
    }
  }

  dismiss() {
    this.replaced = [];
    this.#update();
  }

  /** What has failed is tried again, and on a second press so is what may have hung. */
  requestFit() {
    const mayHaveHung = this.isFitOwed;
    if (this.work.model?.trim() === "") {
      this.work = { ...this.work, model: undefined };
    }
    [this.#submitted, this.#remark, this.isFitOwed] = [undefined, undefined, false];
    this.#movedOnFrom = this.replaced;
    this.#follow();
    if (mayHaveHung) {
      this.askAgain();
    }
    this.retry();
    this.isFitOwed = true;
    this.#update();
  }

  /** Starts afresh whatever a fit would wait for. */
  askAgain() {
    for (const query of this.#sources) {
      query.retry();
    }
  }

  /** What stopped one query has likely stopped the others too. */
  retry() {
    for (const query of [this.example, this.preview, this.draft, this.check].filter(
      ({ failure }) => failure?.mayPass,
    )) {
      query.retry();
    }
  }

  cancelFit() {
    [this.#submitted, this.isFitOwed] = [undefined, false];
    this.#say("Cancelled.");
  }

  /** @param {number | undefined} width */
  resize(width) {
    this.width = width;
    this.#update();
  }

  /** @param {string} words */
  #say(words) {
    this.#remark = { work: this.work, words };
    this.#update();
  }

  /** @param {string} words */
  #remember(words) {
    this.replaced = [...this.replaced, { words, work: this.work, fit: this.fit.last }];
  }

  /** What was learnt of one table says nothing of another. @param {Query<FitInput, Fit>["last"]} fit to show instead */
  #forgetAnswers(fit) {
    for (const query of [this.preview, this.draft, this.check, this.fit]) {
      query.want(undefined);
      query.last = undefined;
    }
    [this.fit.last, this.#submitted] = [fit, undefined];
  }

  /** Hands the model over to the draft. What came with an example's model goes with it. @returns {Partial<Work>} */
  #drafted() {
    const [{ questions, newRows }, { start }] = [this.work, this];
    return {
      model: undefined,
      questions: questions === start.questions ? "" : questions,
      newRows: newRows === start.newRows || newRows === "" ? undefined : newRows,
    };
  }

  /** Brings every query up to the work, and makes a fit that is owed once it can be. */
  #follow() {
    const { table, isChoosing, model } = this.work;
    this.preview.want(table && { path: "v1/data/preview", form: { data: table.data } });
    const read = this.preview.reply && table;
    const choice = this.#ownChoice;
    const form = read && {
      ...(choice && formOf(this.hasTrend ? choice : { ...choice, horizon: "" })),
      data: read.data,
    };
    const needsDraft = this.isDrafted || isChoosing || this.#mayForecast;
    this.draft.want(form && needsDraft ? { path: "v1/models/draft", form } : undefined);
    /** @type {Form} */
    const data = read && sizeOf(read) <= largestChecked ? { data: read.data } : {};
    const isChecked = model?.trim() && !this.preview.isPending;
    this.check.want(model && isChecked ? { path: "v1/models/check", form: { model, ...data } } : undefined);

    if (this.isFitOwed && !this.#opening && !this.isWaiting) {
      this.isFitOwed = false;
      this.#submitted = this.#isReady ? { call: this.call, width: this.width } : undefined;
      if (this.isDrafted && !table) {
        this.#remark = { work: this.work, words: "There is nothing to fit yet. Give a table, or write a model." };
      }
    }
    this.fit.want(this.#submitted);
    this.#shelf.keep(
      this.work === this.start ? undefined : this.work,
      this.isFitted || this.isFitOwed || this.fit.isPending,
    );
  }
}
