// Has the server read what is pasted or typed into the grid, since the one parser of examples is there.

import { element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { attributeColumn } from "./attributes.js";

const MOST_REMARKS = 5;
let waiting = 0;
let queue = Promise.resolve();

// Replies are used in the order in which they were asked for.
export function askInTurn(url, request) {
  const reply = send("POST", url, request);
  const inTurn = queue.then(() => reply);
  waiting++;
  // The pause lets whoever awaits the reply use it first.
  queue = inTurn.then(() => new Promise((resume) => setTimeout(resume))).then(() => waiting--);
  return inTurn;
}

// A click that leaves a field comes before the field has been read, and must not act on a sentence with its star on.
async function holdBack(event) {
  const control = event.target.closest("a[href], button");
  if (!control || !waiting) return;
  event.preventDefault();
  event.stopImmediatePropagation();
  await queue;
  control.click();
}
document.addEventListener("click", holdBack, true);

function asTable(text, sheet, left) {
  const columns = sheet.columns.map(({ kind, name }, column) => {
    if (sheet.holdsSentences(column)) return { kind, name };
    return { kind: kind === "attribute" ? kind : "other", name };
  });
  return askInTurn("/api/examples/", { text, form: "table", columns, start: left });
}

// The parser of examples would take a column of numbers or names for labels, so a table with attributes goes past it.
async function read(text, sheet, left) {
  if (["attribute", "level"].includes(sheet.columns[left].kind)) return asTable(text, sheet, left);
  if (text.includes("\t") && (sheet.key === "items" || sheet.attributeNames.length)) {
    const table = await asTable(text, sheet, left);
    const { has_headings, targets } = table.data;
    if (table.status !== 200 || has_headings || targets.some(({ kind }) => kind === "attribute")) return table;
  }
  const form = sheet.holdsSentences(left) ? "examples" : "cells";
  return askInTurn("/api/examples/", { text, form, size: sheet.sizes?.least ?? sheet.size });
}

// The column that a pasted heading names, which the sheet may not show yet.
function columnFor({ kind, name, position }, sheet) {
  if (kind === "attribute") return attributeColumn(sheet, name);
  if (position !== null) return sheet.columns[position];
  return { kind, name, set: (row, value) => sheet.writeSentence(row, 0, name, value) };
}

// The server gives an attribute's cell as a number, as text, or as null.
function withValues(cells, columns) {
  return cells.map((cell, across) => (columns[across].kind === "attribute" ? { value: { read: cell.text } } : cell));
}

export class Reader {
  constructor(draft) {
    this.draft = draft;
    this.notice = element("div", { id: "reading-notice", role: "status" });
  }

  // Apart from the status of saving, which the next save would wipe.
  say(messages, isError = false) {
    const className = isError ? "notice error" : "notice";
    this.notice.replaceChildren(...messages.map((message) => element("p", { className }, message)));
  }

  refuse([first, ...others]) {
    this.draft.report("Not pasted");
    this.say([`Not pasted. ${first}`, ...others], true);
  }

  async paste(text, sheet, top, left) {
    const findSheet = sheet.finder();
    this.draft.report("Pasting…");
    const { status, data } = await read(text, sheet, left);
    if (status !== 200) return this.refuse(status ? messagesIn(data) : ["The server can't be reached. Try again."]);
    const now = findSheet(this.draft.design);
    if (!now) return this.refuse(["The contrast has been renamed or removed."]);
    const columns = data.has_headings ? data.targets.map((target) => columnFor(target, now)) : now.columns.slice(left);
    const room = columns.length;
    if (data.rows.some((cells) => cells.slice(room).some((cell) => cell.text))) {
      const advice = now.contrast ? "Add levels, a factor or an attribute first." : "Add attributes first.";
      return this.refuse([`The block is wider than the ${room} columns from here on. ${advice}`]);
    }
    let block = data.rows.map((cells) => cells.slice(0, room));
    const texts = block.map((cells) => cells.map((cell) => cell.text));
    const objection = now.objectionTo(texts, columns);
    if (objection) return this.refuse([objection]);
    if (data.targets) block = block.map((cells) => withValues(cells, columns));
    this.draft.change(() => {
      const named = columns.filter(({ kind }) => kind === "attribute").map(({ name }) => name);
      if (data.has_headings) now.keepAttributeColumns([...new Set([...now.attributeNames, ...named])]);
      now.take(block, top, columns);
    });
    if (data.has_headings) data.notes.unshift("The first row is taken as headings.");
    this.say([...data.notes, ...now.remarks].slice(-MOST_REMARKS));
  }

  // If this fails the cell stays as it was typed, and the checks name any label or mark in it.
  async typed({ text, findSheet, row, column, undoKey }) {
    const { status, data } = await askInTurn("/api/examples/", { text, form: "one" });
    const now = findSheet(this.draft.design);
    if (status !== 200 || !now?.columns[column] || now.value(row, column) !== text) return;
    if (data.rows[0][0].text === text.trim()) return;
    this.draft.change(() => now.take(data.rows, row, [now.columns[column]]), undoKey);
    this.say(now.remarks);
  }
}
