// A block of cells as spreadsheets put it on the clipboard. What is pasted is read by the server: see reading.js.

// A spreadsheet quotes a cell only if it has a line break, a tab or a quotation mark in it.
export const writeBlock = (rows) =>
  rows.map((row) => row.map((cell) => (/[\n\t"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join("\t")).join("\n");
