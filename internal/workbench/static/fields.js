// Turns the fields of an exact model into its request, or into what is wrong with each.

import { readAmount, readAmounts, readCount } from "./numbers.js";

/** @import { Json } from "./api.js" */
/** @import { ExactExample, Field, Group } from "./gallery.js" */
/** @import { Fault } from "./replies.js" */

/** @typedef {{path: string, texts: {[name: string]: string}}} Entries the route, and the fields that have been edited */

const readers = { count: readCount, amount: readAmount, amounts: readAmounts };

/** @param {Field} field @param {Entries} entries */
export const textOf = (field, { texts }) => texts[field.at[0]] ?? field.value;

/** @param {Field} field @param {Entries} entries */
export const isAsked = (field, { path }) => (field.only ?? path) === path;

/** @param {Field} field @param {Entries} entries @returns {number | number[] | string} the value, or what is wrong */
export function read(field, entries) {
  const text = textOf(field, entries).trim();
  const missing = field.holds === "amounts" ? "Enter at least one number." : "Enter a number.";
  return text === "" ? missing : readers[field.holds](text);
}

/** @param {Json} root @param {string[]} path @param {Json} value @returns {Json} */
function withValue(root, [name, ...rest], value) {
  if (name === undefined) {
    return value;
  }
  if (Array.isArray(root)) {
    return root.with(+name, withValue(root[+name] ?? null, rest, value));
  }
  const members = typeof root === "object" ? { ...root } : {};
  return { ...members, [name]: withValue(members[name] ?? null, rest, value) };
}

/** @param {Group} group @param {Entries} entries @returns {{field: Field, sent?: Json, problem?: string}[]} */
function readGroup({ fields, isOptional }, entries) {
  const asked = fields.filter((field) => isAsked(field, entries));
  const isEmpty = (/** @type {Field} */ field) => textOf(field, entries).trim() === "";
  if (isOptional && asked.every(isEmpty)) {
    return [];
  }
  const values = new Map(asked.map((field) => [field.label, read(field, entries)]));
  const given = (/** @type {string} */ label) => Number(values.get(label));
  return asked.map((field) => {
    const value = read(field, entries);
    if (typeof value === "string") {
      return { field, problem: isOptional && isEmpty(field) ? "Fill in both fields, or leave both empty." : value };
    }
    if (field.atMost && given(field.label) > given(field.atMost)) {
      return { field, problem: `${field.label} cannot be more than ${field.atMost.toLowerCase()}.` };
    }
    return { field, sent: field.sent?.(given(field.label), given) ?? value };
  });
}

/** @param {ExactExample} example @param {Entries} entries @returns {{json: Json | undefined, problems: Map<Field, string>}} */
export function requestOf(example, entries) {
  const problems = new Map();
  /** @type {Json} */
  let json = example.base ?? {};
  for (const { field, sent = null, problem } of example.groups.flatMap((group) => readGroup(group, entries))) {
    if (problem) {
      problems.set(field, problem);
    }
    for (const pointer of field.at) {
      json = withValue(json, pointer.split("/").slice(1), sent);
    }
  }
  return { json: problems.size > 0 ? undefined : json, problems };
}

/** @param {Field} field @param {Fault} fault */
export const concerns = (field, { pointer }) => field.at.some((at) => `${pointer}/`.startsWith(`${at}/`));

/** Takes the API's name for a field out of a refusal that will stand beside that field. @param {Fault} fault */
export function reworded({ detail }) {
  const words = detail.replace(/^\S+ (must|cannot) /, "this $1 ").replace(", or a list", "");
  return `${words.charAt(0).toUpperCase()}${words.slice(1)}.`;
}
