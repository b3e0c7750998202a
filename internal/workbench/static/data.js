// Takes a table, and shows how the server reads it. The page parses no CSV itself, so the preview is what a fit gets.

import { ask, faultsOf } from "./api.js";
import { button, element, folded, following, row, scrolling, table } from "./dom.js";
import { errorNote } from "./figures.js";

/** @import { Preview } from "./replies.js" */

const mostColumnsShown = 50;
const longestInline = 20_000; // characters that a command may carry; more go as a file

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
  const problems = columns.flatMap(({ problem }) =>
    problem ? [element("p", { className: "note warning" }, problem)] : [],
  );
  return [scrolling("The first rows", table(["row", ...headings], rows)), ...problems.slice(0, 3)];
}

export class DataPanel {
  /** @type {string | File | undefined} */
  data;
  /** @type {Preview | undefined} how the data were read, once they have been */
  preview;
  isOwn = false;

  #name = "";
  #isNew = false;
  #onread;
  #status = element("span", { role: "status", className: "hint" }, "or drop one anywhere on this page");
  #shown = element("div", { className: "preview", ariaLive: "polite" });
  #picker = element("input", { type: "file", hidden: true, accept: ".csv,.tsv,.txt,.json,text/*" });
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

  /** @param {(isNew: boolean) => void} onread told when data have been read, and whether they are a new table of the user's */
  constructor(onread) {
    this.#onread = onread;
    this.#text.placeholder = "A header, then a row on each line. Cells copied from a spreadsheet will do.";
    this.#text.addEventListener("input", (event) => {
      this.isOwn = true;
      this.#set(this.#text.value, "Your table", event instanceof InputEvent && event.inputType === "insertFromPaste");
    });
    this.#picker.onchange = async () => {
      await this.take(this.#picker.files?.[0]);
      this.#picker.value = ""; // or the same file, once mended, could not be chosen again
    };
  }

  get size() {
    return typeof this.data === "string" ? this.data.length : (this.data?.size ?? 0);
  }

  /** @param {string} text */
  showExample(text) {
    this.#text.value = text;
    this.#set(text, "The example", false);
  }

  /** Takes a table of the user's. @param {File | string | undefined} given */
  async take(given) {
    if (!given) {
      return;
    }
    this.isOwn = true;
    this.#text.value = typeof given === "string" ? given : "";
    if (typeof given === "string") {
      this.#set(given, "Your table", true);
      return;
    }
    try {
      // A copy, so that what is downloaded later is still of the data that were fitted.
      this.#set(new File([await given.arrayBuffer()], given.name), given.name, true);
    } catch (error) {
      this.#set("", "", true);
      this.#shown.append(errorNote(`${given.name} cannot be read as a file (${error}).`));
    }
  }

  /** @param {string | File} data @param {string} name @param {boolean} isNew */
  #set(data, name, isNew) {
    const isLong = typeof data === "string" && data.length > longestInline;
    this.data = isLong ? new File([data], "data.csv") : data || undefined;
    this.#name = isLong ? `${name}, which the curl command expects as data.csv` : name;
    this.#isNew ||= isNew;
    this.preview = undefined;
    this.#status.textContent = this.data ? "Reading…" : "No data.";
    if (!this.data) {
      this.#shown.replaceChildren();
    }
    this.root.dispatchEvent(new Event("input", { bubbles: true }));
    this.#read();
  }

  #read = following(150, async () => {
    const data = this.data;
    try {
      /** @type {Preview | undefined} */
      const preview = data ? await ask({ path: "v1/data/preview", form: { data } }) : undefined;
      if (data !== this.data) {
        return;
      }
      this.preview = preview;
      if (preview) {
        const more = preview.columns.length > mostColumnsShown ? `, of which ${mostColumnsShown} are shown` : "";
        this.#status.textContent = `${this.#name}: ${counted(preview.rows, "row")}, ${counted(preview.columns.length, "column")}${more}`;
        this.#shown.replaceChildren(...previewTable(preview));
      }
    } catch (error) {
      if (data !== this.data) {
        return;
      }
      this.#status.textContent = this.#name;
      this.#shown.replaceChildren(...faultsOf(error).map(({ detail }) => errorNote(detail)));
    }
    this.#onread(this.#isNew);
    this.#isNew &&= !this.preview;
  });
}
