// Shows the command, for a POSIX shell, that makes the same call as the page did.

import { svg, urlOf } from "./api.js";
import { button, element, row, scrolling, setText, Tabs } from "./dom.js";
import { token } from "./token.js";

/** @import { Call } from "./api.js" */

// What a terminal would obey or hide when it is pasted, even within quotes. A line feed is safe there.
const unprintable = /[^\P{C}\n]|[\u2028\u2029]/u;

/** @param {string} character */
const octal = (character) =>
  Array.from(new TextEncoder().encode(character), (byte) => `\\0${byte.toString(8).padStart(3, "0")}`).join("");

/** One word for the shell, in which nothing is expanded. @param {string} text @returns {string} */
function quoted(text) {
  if (unprintable.test(text)) {
    return `"$(printf %b '${text.replace(new RegExp(`${unprintable.source}|['!\\\\]`, "gu"), octal)}')"`;
  }
  return /^[\w@=:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** With -F, curl would read a value's @, < and ; as its own syntax. @param {[string, string | File]} field */
function formOption([name, value]) {
  if (typeof value === "string") {
    return `${/^[\w,]+$/.test(value) ? "-F" : "--form-string"} ${quoted(`${name}=${value}`)}`;
  }
  const file = /^\w[\w.-]*$/.test(value.name) ? value.name : `"./${value.name.replace(/["\\]/g, "\\$&")}"`;
  return `-F ${quoted(`${name}=@${file}`)}`;
}

/** @param {Call} call */
function command(call) {
  const lines = [`curl ${quoted(urlOf(call))}`];
  if (token) {
    lines.push('-H "Authorization: Bearer $TOKEN"');
  }
  if (call.accept) {
    lines.push(`-H ${quoted(`Accept: ${call.accept}`)}${call.accept === svg ? " -o plot.svg" : ""}`);
  }
  const body = "json" in call ? [`-d ${quoted(JSON.stringify(call.json))}`] : Object.entries(call.form).map(formOption);
  return [...lines, ...body].join(" \\\n  ");
}

/** @typedef {"table" | "plot" | "json"} Output */

export class CurlBox {
  /** @type {Output} */
  #output = "table";
  /** @type {Record<Output, Call> | undefined} */
  #calls;

  #text = element("pre");
  #said = element("span", { role: "status", className: "hint" });
  /** @type {Tabs<Output>} */
  #tabs = new Tabs(
    "What the command gives",
    [
      ["Table", "table"],
      ["Plot", "plot"],
      ["JSON", "json"],
    ],
    (output) => {
      this.#output = output;
      this.#write();
    },
  );

  root = element(
    "section",
    { className: "curl" },
    row(
      element("h3", {}, "The same with curl"),
      this.#tabs.root,
      button("Copy", () => this.#copy()),
      this.#said,
    ),
    scrolling("The curl command", this.#text),
  );

  /** @param {Call} json the call for the figures @param {Call} plot */
  draw(json, plot) {
    this.#calls = { table: { ...json, accept: "text/plain" }, plot, json };
    this.#write();
  }

  #write() {
    const text = this.#calls ? command(this.#calls[this.#output]) : "";
    if (text !== this.#text.textContent) {
      this.#said.textContent = "";
    }
    setText(this.#text, text);
    this.#tabs.draw(this.#output);
  }

  async #copy() {
    try {
      await navigator.clipboard.writeText(this.#text.textContent);
      this.#said.textContent = "Copied.";
    } catch {
      // Browsers give the clipboard only to pages on HTTPS or localhost.
      getSelection()?.selectAllChildren(this.#text);
      this.#said.textContent = "Selected: copy it with the keyboard.";
    }
  }
}
