// Reads numbers as people type them. Each function gives the value, or else what to tell the user.

/** @param {string} text @returns {number | string} */
function plain(text) {
  if (/^[-−]\s*[\d.,]/.test(text)) {
    return "This cannot be negative.";
  }
  if (!/^\+?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text)) {
    return `“${text}” is not a number.`;
  }
  return +text > 1e15 ? "This is too large." : +text;
}

/** Any mark before three digits parts the thousands, since a count has no decimals. @param {string} text */
export function readCount(text) {
  const isGrouped = /^[1-9]\d{0,2}([,.'\s])\d{3}(\1\d{3})*$/.test(text);
  const value = plain(isGrouped ? text.replace(/\D/g, "") : text.replace(/^(\d+),(\d+)$/, "$1.$2"));
  return typeof value === "number" && !Number.isInteger(value) ? "This must be a whole number." : value;
}

/** A decimal comma is read, as some number pads have no point, unless it could part thousands. @param {string} text */
export function readAmount(text) {
  if (/^[1-9]\d{0,2},\d{3}$/.test(text)) {
    return `Write ${text.replace(",", "")} or ${+text.replace(",", ".")}, whichever you mean.`;
  }
  if (/^[1-9]\d{0,2}([,'\s])\d{3}(\1\d{3})*(\.\d*)?$/.test(text)) {
    return plain(text.replace(/[^\d.]/g, ""));
  }
  return plain(text.replace(/^(\d*),(\d*)$/, "$1.$2"));
}

/** In a list, 1,5 could be one number or two. @param {string} text @returns {number[] | string} */
export function readAmounts(text) {
  const items = text.split(/,?\s+|;\s*|,$/).filter(Boolean);
  if (items.length === 0 || items.some((item) => item.includes(","))) {
    return "Put spaces between the numbers, and write decimals with a point.";
  }
  const values = items.map(plain);
  return values.find((value) => typeof value === "string") ?? values.filter((value) => typeof value === "number");
}
