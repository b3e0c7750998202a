// Shows the example that the address names. A view is kept once it is made, so that moving about loses no work.

import { contentsOf, mayBeATable } from "./clipboard.js";
import { element, takesText } from "./dom.js";
import { ExactView } from "./exact.js";
import { exactExamples, modelExamples, ownData } from "./gallery.js";
import { ModelView } from "./model.js";
import { Toast } from "./toast.js";
import { tokenForm } from "./token.js";

/** @import { Example, ExactExample, ModelExample } from "./gallery.js" */

/** @type {Map<Example, {section: HTMLElement, body: ModelView | ExactView}>} */
const views = new Map();

/** @param {string} label @param {Example[]} examples */
function menu(label, examples) {
  const links = examples.map(({ id, title }) => element("a", { href: `#${id}` }, title));
  return element("div", {}, element("span", { className: "hint" }, label), ...links);
}

const nav = element("nav", { ariaLabel: "Gallery" }, menu("Models", modelExamples), menu("Exact", exactExamples));
const main = element("main");
const toast = new Toast();

/** @param {string} [words] */
const say = (words) => toast.draw(words, { Dismiss: () => say() });

/** @param {ExactExample | ModelExample} example */
function makeView(example) {
  const heading = [element("h2", {}, example.title), element("p", { className: "story" }, example.story)];
  const body = "routes" in example ? new ExactView(example) : new ModelView(example, give);
  return { section: main.appendChild(element("section", {}, ...heading, body.root)), body };
}

function show() {
  const example = [...modelExamples, ...exactExamples].find(({ id }) => `#${id}` === location.hash) ?? modelExamples[0];
  const view = views.get(example) ?? makeView(example);
  views.set(example, view);
  for (const { section } of views.values()) {
    section.hidden = section !== view.section;
  }
  for (const link of nav.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === `#${example.id}` ? "page" : null;
  }
  document.title = `${example.title} · bayesd`;
  say();
  view.body.open();
  return view.body;
}

/** A table goes to a model that the user is working on, and otherwise leaves the examples as they are. @param {File | string} table */
function give(table) {
  if (table instanceof File && !mayBeATable(table)) {
    say(`${table.name} is not a table. Give a CSV, an Excel workbook, JSON or Parquet.`);
    return;
  }
  const shown = show();
  if (!(shown instanceof ModelView && shown.hasOwnModel)) {
    location.hash = ownData.id;
  }
  const view = show();
  if (view instanceof ModelView) {
    view.take(table);
  }
}

/** @param {ClipboardEvent} event */
function paste(event) {
  const { target, clipboardData } = event;
  if (!clipboardData || event.defaultPrevented) {
    return;
  }
  const { table, holdsModel } = contentsOf(clipboardData, takesText(target));
  // Cells belong in a box for cells, and a list of numbers may be pasted in a field of one line.
  const takesCells = takesText(target) && target instanceof Element && target.matches(".cells, input");
  if (table instanceof File || (table && !takesCells)) {
    event.preventDefault();
    give(table);
  } else if (holdsModel && !takesText(target)) {
    say("That looks like a model. Paste it in the Model box.");
  } else if (!takesText(target)) {
    say("That is not a table. Copy a header and at least one row.");
  }
}

/** @param {DragEvent} event */
const carriesFile = (event) => event.dataTransfer?.types.includes("Files") ?? false;

addEventListener("dragover", (event) => {
  if (carriesFile(event)) {
    event.preventDefault();
    document.body.classList.add("dropping");
  }
});
addEventListener("dragleave", () => document.body.classList.remove("dropping"));
addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  if (carriesFile(event)) {
    event.preventDefault();
    const [file, ...others] = event.dataTransfer?.files ?? [];
    if (others.length > 0) {
      say("Drop one file at a time.");
    } else if (file) {
      give(file);
    }
  }
});
addEventListener("paste", paste);
addEventListener("hashchange", show);

document.body.append(tokenForm, nav, main, toast.root);
show();
