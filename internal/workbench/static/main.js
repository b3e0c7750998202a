// Shows the example that the address names. A view is kept once it is made, so that moving about loses no work.

import { element } from "./dom.js";
import { exactView } from "./exact.js";
import { exactExamples, modelExamples, ownData } from "./gallery.js";
import { ModelView } from "./model.js";
import { tokenForm } from "./token.js";

/** @import { Example, ExactExample, ModelExample } from "./gallery.js" */

/** @type {Map<Example, {section: HTMLElement, model: ModelView | undefined}>} */
const views = new Map();

/** @param {string} label @param {Example[]} examples */
function menu(label, examples) {
  const links = examples.map(({ id, title }) => element("a", { href: `#${id}` }, title));
  return element("div", {}, element("span", { className: "hint" }, label), ...links);
}

const nav = element("nav", { ariaLabel: "Gallery" }, menu("Models", modelExamples), menu("Exact", exactExamples));
const main = element("main");

/** @param {ExactExample | ModelExample} example */
function makeView(example) {
  const heading = [element("h2", {}, example.title), element("p", { className: "story" }, example.story)];
  const body = "routes" in example ? exactView(example) : new ModelView(example.folder, give);
  const model = body instanceof ModelView ? body : undefined;
  const section = element("section", {}, ...heading, body instanceof ModelView ? body.root : body);
  main.append(section);
  return { section, model };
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
  view.model?.open();
  return view;
}

/** A table goes to a model that the user is working on, and otherwise leaves the examples as they are. @param {File | string} table */
function give(table) {
  if (!show().model?.isEdited) {
    location.hash = ownData.id;
  }
  show().model?.take(table);
}

/** @param {DataTransfer | null} transfer */
function take(transfer) {
  // Cells copied from a spreadsheet come with a picture of them as a file. A model, with its ~, is no table.
  const text = transfer?.getData("text/plain") ?? "";
  const table = /^[^~]*\n[^~]*$/.test(text.trim().slice(0, 10_000)) ? text : transfer?.files[0];
  if (table) {
    give(table);
  }
}

/** @param {Event} event */
const isInField = ({ target }) => target instanceof HTMLTextAreaElement || target instanceof HTMLInputElement;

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
    take(event.dataTransfer);
  }
});
addEventListener("paste", (event) => {
  if (!isInField(event)) {
    take(event.clipboardData);
  }
});
addEventListener("beforeunload", (event) => {
  if ([...views.values()].some(({ model }) => model?.isEdited)) {
    event.preventDefault();
  }
});
addEventListener("hashchange", show);

document.body.append(tokenForm, nav, main);
show();
