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

/** Lets a long name break before its label, and not within a word. @param {string} name */
const breakable = (name) => name.split(/(?=\[)/).flatMap((part) => [part, element("wbr")]);

/** A table whose rows start with their names. @param {(Node | string)[]} headings @param {string[][]} rows */
export function table(headings, rows) {
  const head = element("tr", {}, ...headings.map((heading) => element("th", { scope: "col" }, heading)));
  const body = element("tbody");
  for (const [name = "", ...cells] of rows) {
    body
      .insertRow()
      .append(
        element("th", { scope: "row" }, element("div", {}, ...breakable(name))),
        ...cells.map((cell) => element("td", {}, cell)),
      );
  }
  return element("table", {}, element("thead", {}, head), body);
}

/** @type {WeakMap<Element, unknown[]>} */
const sourcesOf = new WeakMap();

/**
 * Builds a part's children anew only if what they are made from has changed, so that focus and scrolling are kept.
 * @param {Element} part @param {unknown[]} sources @param {() => (Node | string)[]} build
 */
export function fill(part, sources, build) {
  const before = sourcesOf.get(part);
  if (before?.length !== sources.length || sources.some((source, i) => source !== before[i])) {
    sourcesOf.set(part, sources);
    part.replaceChildren(...build());
  }
}

/** Leaves the same words alone, or a screen reader would repeat them. @param {Element} part @param {string} text */
export const setText = (part, text) => fill(part, [text], () => [text]);

/** Leaves the same value alone, and so the caret too. @param {{value: string}} control @param {string} value */
export function setValue(control, value) {
  if (control.value !== value) {
    control.value = value;
  }
}

/** @param {HTMLSelectElement} select @param {[text: string, value: string][]} options @param {string} chosen */
export function setOptions(select, options, chosen) {
  fill(select, options.flat(), () => options.map(([text, value]) => new Option(text, value)));
  setValue(select, chosen);
}

/** Whether keys and pastes go into it as text. @param {EventTarget | null} target */
export const takesText = (target) =>
  target instanceof HTMLTextAreaElement ||
  (target instanceof HTMLInputElement && ["text", "password"].includes(target.type));

let groups = 0;

/** Radio buttons that look like tabs. @template {string} Value */
export class Tabs {
  /** @param {string} label @param {[text: string, value: Value][]} options @param {(value: Value) => void} onchoice */
  constructor(label, options, onchoice) {
    const name = `tabs-${++groups}`;
    const radios = options.map(([text, value]) =>
      labelled(text, element("input", { type: "radio", name, value, onchange: () => onchoice(value) })),
    );
    this.root = element("div", { className: "tabs", role: "radiogroup", ariaLabel: label }, ...radios);
  }

  /** @param {Value} chosen */
  draw(chosen) {
    for (const radio of this.root.querySelectorAll("input")) {
      radio.checked = radio.value === chosen;
    }
  }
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
