// A table as the page holds it. The page parses none: it is sent as it came, so the preview is what a fit gets.

/**
 * @typedef {object} Table
 * @property {string} name
 * @property {string | File} data what is sent
 * @property {string | undefined} text unless it cannot be edited
 * @property {Packed | undefined} packed unless it is too large to keep
 */

/** @typedef {{text: string} | {base64: string}} Packed */

const longestInline = 20_000; // characters that a command may carry; more go as a file
const longestEdited = 200_000;
const largestKept = 2_000_000; // bytes of a file, which can be chosen again

/** @param {string} name @param {string} given @returns {Table} */
export function tableOfText(name, given) {
  const text = given.replace(/\r\n?/g, "\n"); // as a text area holds it
  const data = text.length > longestInline ? new File([text], "data.csv") : text;
  return { name, data, text: text.length <= longestEdited ? text : undefined, packed: { text } };
}

/** @param {string} name @param {Uint8Array<ArrayBuffer>} bytes @returns {Table} */
function tableOfBytes(name, bytes) {
  const text = bytes.length <= longestEdited ? new TextDecoder().decode(bytes) : undefined;
  const isText = text !== undefined && !text.includes("\ufffd") && !text.includes("\0");
  const base64 = bytes.length <= largestKept && btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return {
    name,
    data: new File([bytes], name),
    text: isText ? text.replace(/\r\n?/g, "\n") : undefined,
    packed: base64 === false ? undefined : { base64 },
  };
}

/** It is a copy, so that what is downloaded later is still of the data that were fitted. @param {File} file */
export const tableOfFile = async (file) => tableOfBytes(file.name, new Uint8Array(await file.arrayBuffer()));

/** @param {string} name @param {Packed} packed */
export function unpack(name, packed) {
  if ("text" in packed) {
    return tableOfText(name, packed.text);
  }
  const bytes = Uint8Array.from(atob(packed.base64), (byte) => byte.charCodeAt(0));
  return tableOfBytes(name, bytes);
}

/** @param {Table} table */
export const sizeOf = ({ data }) => (typeof data === "string" ? data.length : data.size);
