// Shows a view's table as the server reads it, and takes another.

import { failureNotes } from "./activity.js";
import { button, element, fill, folded, markStale, row, scrolling, setText, setValue, table } from "./dom.js";
import { counted, errorNote } from "./figures.js";

/** @import { Preview } from "./replies.js" */
/** @import { Table } from "./tables.js" */
/** @import { Workspace } from "./workspace.js" */

const mostColumnsShown = 50;
const invitation = "A header, then a row on each line. Cells copied from a spreadsheet will do.";

/** @param {(Node | string)[]} words */
const warning = (...words) => element("p", { className: "note warning" }, ...words);

/** @param {Preview} preview */
function previewTable(preview) {
  const columns = preview.columns.slice(0, mostColumnsShown);
  const headings = columns.map(({ name, holds, missing }) =>
    element("span", {}, name, element("small", {}, holds + (missing ? `, ${missing} missing` : ""))),
  );
  const rows = Array.from({ length: Math.max(0, ...columns.map(({ first }) => first.length)) }, (_, i) => [
    String(i + 1),
    ...columns.map(({ first }) => first[i] ?? ""),
  ]);
  const problems = columns.flatMap(({ name, problem, note }) => {
    const text = problem ?? (note && `column "${name}": ${note}`);
    return text ? [warning(text)] : [];
  });
  return [scrolling("The first rows", table(["row", ...headings], rows)), ...problems.slice(0, 3)];
}

/** @param {Table} table @param {Preview} preview */
function sizeInWords({ name, data }, { rows, columns }) {
  const file = data instanceof File && data.name !== name ? ` (${data.name} to curl)` : "";
  const more = columns.length > mostColumnsShown ? `, of which ${mostColumnsShown} are shown` : "";
  return `${name}${file}: ${counted(rows, "row")}, ${counted(columns.length, "column")}${more}`;
}

export class DataPanel {
  #space;
  #ontable;
  #status = element("span", { role: "status", className: "hint" });
  #rows = element("div");
  #notes = element("div", { role: "alert" });
  #picker = element("input", {
    type: "file",
    hidden: true,
    accept: ".csv,.tsv,.txt,.json,.jsonl,.xlsx,.parquet,.gz,text/*",
  });
  #text = element("textarea", {
    ariaLabel: "The table as text",
    className: "cells",
    rows: 6,
    wrap: "off",
    spellcheck: false,
  });

  root = element(
    "section",
    { className: "data" },
    row(
      element("h3", {}, "Data"),
      button("Choose a file…", () => this.#picker.click()),
      this.#status,
      this.#picker,
    ),
    element("div", { className: "preview" }, this.#rows, this.#notes),
    folded("Paste or edit the table", this.#text),
  );

  /** @param {Workspace} space @param {(table: File | string) => void} ontable told of a new one */
  constructor(space, ontable) {
    this.#space = space;
    this.#ontable = ontable;
    this.#text.oninput = () => space.editTable(this.#text.value);
    this.#text.onpaste = (event) => {
      const { selectionStart, selectionEnd, value } = this.#text;
      const pasted = event.clipboardData?.getData("text/plain");
      if (pasted?.trim() && (value.slice(0, selectionStart) + value.slice(selectionEnd)).trim() === "") {
        event.preventDefault();
        ontable(pasted);
      }
    };
    this.#picker.onchange = () => {
      const file = this.#picker.files?.[0];
      this.#picker.value = ""; // or the same file, once mended, could not be chosen again
      if (file) {
        ontable(file);
      }
    };
  }

  draw() {
    const { work, preview, isReading } = this.#space;
    const { table, lostTable } = work;
    const shown = table && !preview.failure ? preview.last?.reply : undefined;
    const size = table && (preview.reply ? sizeInWords(table, preview.reply) : table.name);
    setText(
      this.#status,
      isReading ? "Reading…" : (size ?? "CSV, Excel, JSON or Parquet. Or drop or paste it anywhere."),
    );
    fill(this.#rows, [shown], () => (shown ? previewTable(shown) : []));
    markStale(this.#rows, isReading);
    fill(this.#notes, [preview.failure?.message, lostTable], () =>
      lostTable === undefined
        ? (this.#offerToDecode() ?? failureNotes(preview))
        : [warning(`${lostTable} was too large to keep in this tab. Choose it again; the rest of your work is here.`)],
    );
    setValue(this.#text, table?.text ?? "");
    this.#text.readOnly = table !== undefined && table.text === undefined;
    this.#text.placeholder = this.#text.readOnly
      ? `${table?.name} cannot be edited here. Paste another table to replace it.`
      : invitation;
  }

  /** The server guesses no character set, and Excel on Windows still saves CSV in this one. */
  #offerToDecode() {
    const data = this.#space.work.table?.data;
    if (!(data instanceof File) || !this.#space.preview.failure?.message.includes("charset")) {
      return undefined;
    }
    const decode = async () =>
      this.#ontable(new File([new TextDecoder("windows-1252").decode(await data.arrayBuffer())], data.name));
    const words = `${data.name} is neither a workbook nor text in UTF-8. Save it as .xlsx or as “CSV UTF-8”.`;
    return [errorNote(words), row(button("Read it as Western European (Windows-1252)", decode))];
  }
}
