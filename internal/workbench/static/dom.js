// Builds elements. A string always becomes a text node, so nothing that a user wrote is ever read as markup.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {NoInfer<Partial<HTMLElementTagNameMap[Tag]>>} properties
 * @param {(Node | string)[]} children
 * @returns {NoInfer<HTMLElementTagNameMap[Tag]>}
 */
export function element(tag, properties = {}, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

/** @param {string} label @param {() => void} onclick */
export const button = (label, onclick) => element("button", { type: "button", onclick }, label);

/** @param {string} label @param {HTMLElement} control */
export const labelled = (label, control) => element("label", {}, element("span", {}, label), control);

/** @param {string} summary @param {(Node | string)[]} children */
export const folded = (summary, ...children) => element("details", {}, element("summary", {}, summary), ...children);

/** @param {(Node | string)[]} children */
export const row = (...children) => element("div", { className: "row" }, ...children);

/** A region that scrolls, by keyboard too. @param {string} label @param {Node} content */
export const scrolling = (label, content) =>
  element("div", { className: "scrolling", tabIndex: 0, role: "region", ariaLabel: label }, content);

/** A table whose rows start with their names. @param {(Node | string)[]} headings @param {string[][]} rows */
export function table(headings, rows) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = element("tbody");
  for (const [name = "", ...cells] of rows) {
    body
      .insertRow()
      .append(
        element("th", { scope: "row" }, element("div", {}, name)),
        ...cells.map((cell) => element("td", {}, cell)),
      );
  }
  return element("table", {}, element("thead", {}, head), body);
}

let groups = 0;

/**
 * Radio buttons that look like tabs, with the first one chosen.
 * @template Value
 * @param {string} label
 * @param {[string, Value][]} options
 * @param {(value: Value) => void} onchoice
 */
export function tabs(label, options, onchoice) {
  const name = `tabs-${++groups}`;
  const radios = options.map(([text, value], i) =>
    labelled(text, element("input", { type: "radio", name, checked: i === 0, onchange: () => onchoice(value) })),
  );
  return element("div", { className: "tabs", role: "radiogroup", ariaLabel: label }, ...radios);
}

/** Marks an answer as out of date, so that it is neither read out nor used. @param {HTMLElement} part @param {boolean} isStale */
export function markStale(part, isStale) {
  part.classList.toggle("stale", isStale);
  part.inert = isStale;
}

/** @param {string} name @param {Blob} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(contents);
  element("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
