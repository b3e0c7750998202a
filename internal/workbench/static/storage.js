// Keeps work through a reload and Back. Session storage is the tab's own, and ends with it.

const prefix = `bayesd 1 ${location.pathname} `; // the number changes with the shape of what is kept

/** @type {Set<string>} */
const unkept = new Set();

/** @template Value @param {string} name @returns {Value | undefined} */
export function recall(name) {
  try {
    return JSON.parse(sessionStorage.getItem(prefix + name) ?? "null") ?? undefined;
  } catch {
    return undefined; // the browser allows no storage
  }
}

/** Keeps a value, or forgets one. If there is no room, leaving the page will be questioned. @param {string} name @param {unknown} value */
export function keep(name, value) {
  unkept.delete(name);
  try {
    sessionStorage.removeItem(prefix + name); // so that an earlier value never stands in for one that does not fit
    if (value !== undefined) {
      sessionStorage.setItem(prefix + name, JSON.stringify(value));
    }
  } catch {
    if (value !== undefined) {
      unkept.add(name);
    }
  }
}

addEventListener("beforeunload", (event) => {
  if (unkept.size > 0) {
    event.preventDefault();
  }
});
