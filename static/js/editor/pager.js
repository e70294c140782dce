// A long sheet is shown a page at a time. This turns the pages, and finds a row.

import { byId } from "../dom.js";
import { ROWS_PER_PAGE } from "./grid.js";

const formatted = (number) => number.toLocaleString("en");

function showPlace({ firstRow, sheet }) {
  const end = firstRow + ROWS_PER_PAGE;
  const total = formatted(sheet.rowCount);
  const last = formatted(Math.min(end, sheet.rowCount));
  let place = `Rows ${formatted(firstRow + 1)} to ${last} of ${total}`;
  if (firstRow === sheet.rowCount) place = `After row ${total}`;
  byId("pager").hidden = sheet.rowCount < ROWS_PER_PAGE;
  if (byId("page-rows").textContent !== place) byId("page-rows").textContent = place;
  byId("earlier-rows").disabled = firstRow === 0;
  byId("later-rows").disabled = end > sheet.rowCount;
}

// The next row with these words, going round from the active one. A whole number is first taken as a row's.
function rowWith(words, { sheet, row }) {
  const number = /^\d+$/.test(words) ? Number(words) : 0;
  if (number > 0 && number <= sheet.rowCount) return number - 1;
  const wanted = words.toLowerCase();
  for (let step = 1; step <= sheet.rowCount + 1; step++) {
    const candidate = (row + step) % (sheet.rowCount + 1);
    const values = sheet.columns.map((_, column) => sheet.value(candidate, column).toLowerCase());
    if (values.some((value) => value.includes(wanted))) return candidate;
  }
  return null;
}

export function setUpPager(grid) {
  grid.root.addEventListener("placed", () => showPlace(grid));
  byId("earlier-rows").onclick = () => grid.go(grid.firstRow - ROWS_PER_PAGE, grid.column);
  byId("later-rows").onclick = () => grid.go(grid.firstRow + ROWS_PER_PAGE, grid.column);
  byId("pager").onsubmit = (event) => {
    event.preventDefault();
    const words = byId("find-row").value.trim();
    const row = rowWith(words, grid);
    grid.reader.say(row === null ? [`No row has “${words}”.`] : []);
    if (row !== null) grid.go(row, grid.column);
  };
}
