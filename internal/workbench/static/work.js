// What the user has put into a model's view, where it starts from, and how it is kept through a reload.

import { fetchText } from "./api.js";
import { keep, recall } from "./storage.js";
import { tableOfText, unpack } from "./tables.js";

/** @import { Choice } from "./choice.js" */
/** @import { ModelExample } from "./gallery.js" */
/** @import { Packed, Table } from "./tables.js" */

/**
 * @typedef {object} Work
 * @property {Table | undefined} table
 * @property {string | undefined} lostTable the name of one that could not be kept
 * @property {Choice | undefined} choice or nothing, for the server's guess
 * @property {boolean} isChoosing whether the chooser is open
 * @property {string | undefined} model or nothing, to follow the draft
 * @property {string | undefined} newRows or nothing, to follow the draft's forecast
 * @property {string} questions
 * @property {{method: string, chains: string, draws: string, seed: string}} settings
 */

/** @typedef {Omit<Work, "table" | "lostTable"> & {tableName: string | undefined, isFitted: boolean}} KeptWork */

/** @type {Work} */
export const blank = {
  table: undefined,
  lostTable: undefined,
  choice: undefined,
  isChoosing: true,
  model: undefined,
  newRows: undefined,
  questions: "",
  settings: { method: "", chains: "", draws: "", seed: "" },
};

/** @param {ModelExample} example @param {AbortSignal} signal @returns {Promise<Work>} */
export async function loadExample({ folder, hasNewRows, questions = "" }, signal) {
  const read = (/** @type {string} */ file) => fetchText(`static/examples/${folder}/${file}`, signal);
  const [model, data, newRows] = await Promise.all([
    read("model.txt"),
    read("data.csv"),
    hasNewRows ? read("new.csv") : undefined,
  ]);
  return { ...blank, table: tableOfText("The example", data), isChoosing: false, model, newRows, questions };
}

/** The work of one view in the tab's storage. The table lies apart, since it is large and seldom changes. */
export class Shelf {
  #id;
  /** @type {{work: Work | undefined, isFitted: boolean} | undefined} */
  #kept;

  /** @param {string} id */
  constructor(id) {
    this.#id = id;
  }

  /** @returns {{work: Work, isFitted: boolean} | undefined} */
  recall() {
    /** @type {KeptWork | undefined} */
    const kept = recall(this.#id);
    /** @type {Packed | undefined} */
    const packed = recall(`${this.#id} table`);
    if (!kept) {
      return undefined;
    }
    const { isFitted, tableName: name, ...rest } = kept;
    const table = name !== undefined && packed ? unpack(name, packed) : undefined;
    const lostTable = table ? undefined : name;
    return { work: { ...blank, ...rest, table, lostTable }, isFitted: isFitted && lostTable === undefined };
  }

  /** @param {Work | undefined} work or nothing, if there is none to keep @param {boolean} isFitted */
  keep(work, isFitted) {
    if (work === this.#kept?.work && isFitted === this.#kept?.isFitted) {
      return;
    }
    const { table, lostTable, ...rest } = work ?? blank;
    if (!this.#kept || table !== this.#kept.work?.table) {
      keep(`${this.#id} table`, table?.packed);
    }
    keep(this.#id, work && { ...rest, tableName: table?.name ?? lostTable, isFitted });
    this.#kept = { work, isFitted };
  }
}
