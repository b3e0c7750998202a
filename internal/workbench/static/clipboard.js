// Tells what has been pasted or dropped.

/** The first few that hold something. @param {string} text */
const linesOf = (text) =>
  text
    .slice(0, 10_000)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== "" && !line.trimStart().startsWith("#"))
    .slice(0, 20);

/** Leaves out whatever is in quotes or brackets, where a comma parts no cells. @param {string} line */
const outline = (line) => line.replace(/"[^"]*"|`[^`]*`/g, "q").replace(/\(.*\)|\[.*\]/g, "");

/** @param {string} line */
const isStatement = (line) => /^\s*[\p{L}_][^,;~=]*(~|=|<-)/u.test(outline(line));

/** Joins a statement that breaks off to its next line. @param {string[]} lines */
function unwrapped(lines) {
  /** @type {string[]} */
  const whole = [];
  for (const line of lines) {
    const last = whole.at(-1) ?? "";
    whole.push(isStatement(last) && /[,(+*/~=-]\s*$/.test(last) ? `${whole.pop()} ${line}` : line);
  }
  return whole;
}

/** A ~ in a cell does not make one: it starts with a statement, and half its lines are. @param {string} text */
export function isModel(text) {
  const lines = unwrapped(linesOf(text).filter((line) => !/^\s*(alist\(|\))\s*$/.test(line)));
  return isStatement(lines[0] ?? "") && 2 * lines.filter(isStatement).length >= lines.length;
}

/** Whether it is JSON, has as many cells on each line, or is a column of numbers. @param {string} text */
function isPlainlyATable(text) {
  const [header = "", ...rows] = linesOf(text).map((line) => line.replace(/"[^"]*"/g, "q"));
  const partsAlike = (/** @type {string} */ mark) => {
    const cells = header.split(mark).length;
    return cells > 1 && 2 * rows.filter((row) => row.split(mark).length === cells).length > rows.length;
  };
  const isColumn = rows.length > 1 && rows.every((row) => /^[\s\d.,%+-]+$/.test(row));
  return /^\s*(\[\s*)?\{\s*"/.test(text) || ["\t", ",", ";", "|"].some(partsAlike) || isColumn;
}

/** @param {File} file */
export const mayBeATable = ({ type }) => !/^(image|audio|video)\/|^application\/pdf$/.test(type);

/**
 * Cells copied from a spreadsheet come as text, as HTML and as a picture. Only the text is wanted.
 * @param {DataTransfer} transfer
 * @param {boolean} isInField where text belongs, unless it is plainly a table
 * @returns {{table?: string | File, holdsModel: boolean}}
 */
export function contentsOf(transfer, isInField) {
  const text = transfer.getData("text/plain");
  const file = [...transfer.files].find(mayBeATable);
  if (file || isModel(text)) {
    return { table: file, holdsModel: !file };
  }
  const isTable = isPlainlyATable(text) || (!isInField && linesOf(text).length > 1);
  return { table: isTable ? text : undefined, holdsModel: false };
}
