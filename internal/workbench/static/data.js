// Takes a table, and shows how the server reads it. The page parses no CSV itself, so the preview is what a fit gets.

import { ask, faultsOf } from "./api.js";
import { button, element, folded, row, scrolling, table } from "./dom.js";
import { errorNote, faultNotes } from "./figures.js";
import { Follower } from "./follower.js";

/** @import { Preview } from "./replies.js" */

const mostColumnsShown = 50;
const longestInline = 20_000; // characters that a command may carry; more go as a file
const longestEdited = 200_000; // bytes
const invitation = "A header, then a row on each line. Cells copied from a spreadsheet will do.";

/** @param {number} count @param {string} noun */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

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
    return text ? [element("p", { className: "note warning" }, text)] : [];
  });
  return [scrolling("The first rows", table(["row", ...headings], rows)), ...problems.slice(0, 3)];
}

/** Its text, if it is small and in UTF-8. @param {File} file */
async function editable(file) {
  const text = file.size <= longestEdited ? await file.text() : "";
  return text.includes("\ufffd") || text.includes("\0") ? "" : text;
}

export class DataPanel {
  /** @type {string | File | undefined} */
  data;
  /** @type {Preview | undefined} how the data were read, once they have been */
  preview;
  /** Whether the table has been typed or pasted here, and so may exist nowhere else. */
  isTyped = false;

  #name = "";
  #onread;
  #copying = Promise.resolve();
  #status = element("span", { role: "status", className: "hint" }, "or drop one anywhere on this page");
  #shown = element("div", { className: "preview", ariaLive: "polite" });
  #picker = element("input", {
    type: "file",
    hidden: true,
    accept: ".csv,.tsv,.txt,.json,.jsonl,.xlsx,.parquet,.gz,text/*",
  });
  #text = element("textarea", { ariaLabel: "The table as text", rows: 6, wrap: "off", spellcheck: false });

  root = element(
    "section",
    { className: "data" },
    row(
      element("h3", {}, "Data"),
      button("Choose a CSV…", () => this.#picker.click()),
      this.#status,
      this.#picker,
    ),
    this.#shown,
    folded("Paste or edit the table", this.#text),
  );

  /** @param {(file: File) => void} onchosen @param {() => void} onread told when the server has read the data, or refused them */
  constructor(onchosen, onread) {
    this.#onread = onread;
    this.#text.placeholder = invitation;
    this.#text.oninput = () => {
      this.isTyped = true;
      this.#set(this.#text.value, "Your table");
    };
    this.#picker.onchange = () => {
      const file = this.#picker.files?.[0];
      this.#picker.value = ""; // or the same file, once mended, could not be chosen again
      if (file) {
        onchosen(file);
      }
    };
  }

  get size() {
    return typeof this.data === "string" ? this.data.length : (this.data?.size ?? 0);
  }

  /** @param {File | string} given @param {string} name */
  take(given, name) {
    this.isTyped = false;
    this.#copying = this.#copying.then(async () => {
      try {
        // A copy, so that what is downloaded later is still of the data that were fitted.
        const data = typeof given === "string" ? given : new File([await given.arrayBuffer()], given.name);
        this.#text.value = typeof data === "string" ? data : await editable(data);
        this.#set(data, name);
        if (!this.#text.value) {
          this.#text.placeholder = `${name} cannot be edited here. What you type or paste replaces it.`;
        }
      } catch (error) {
        this.#set("", "");
        this.#shown.append(errorNote(`${name} cannot be read as a file (${error}).`));
      }
    });
  }

  /** Waits until the data have been read, and tries again if that had failed. */
  async settled() {
    await this.#copying;
    await this.#reader.settled();
    if (this.data && !this.preview) {
      this.#reader.request();
      await this.#reader.settled();
    }
  }

  /** @param {string | File} data @param {string} name */
  #set(data, name) {
    const isLong = typeof data === "string" && data.length > longestInline;
    this.data = isLong ? new File([data], "data.csv") : data || undefined;
    this.#name = isLong ? `${name}, which the curl command expects as data.csv` : name;
    this.preview = undefined;
    this.#text.placeholder = invitation;
    this.#status.textContent = this.data ? "Reading…" : "No data.";
    if (!this.data) {
      this.#shown.replaceChildren();
    }
    this.root.dispatchEvent(new Event("input", { bubbles: true }));
    this.#reader.request();
  }

  #reader = new Follower(150, async () => {
    const data = this.data;
    try {
      /** @type {Preview | undefined} */
      const preview = data ? await ask({ path: "v1/data/preview", form: { data } }) : undefined;
      if (data === this.data && preview) {
        const { rows, columns } = preview;
        const more = columns.length > mostColumnsShown ? `, of which ${mostColumnsShown} are shown` : "";
        this.preview = preview;
        this.#status.textContent = `${this.#name}: ${counted(rows, "row")}, ${counted(columns.length, "column")}${more}`;
        this.#shown.replaceChildren(...previewTable(preview));
      }
    } catch (error) {
      if (data === this.data) {
        this.#status.textContent = this.#name;
        this.#shown.replaceChildren(...faultNotes(faultsOf(error)));
      }
    }
    if (data === this.data) {
      this.#onread();
    }
  });
}
