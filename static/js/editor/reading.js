// Has the server read what is pasted or typed into the grid, since the one parser of examples is there.

import { element } from "../dom.js";
import { messagesIn, send } from "./api.js";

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
    const findSheet = sheet.finder(this.draft.design);
    const form = sheet.holdsSentences(left) ? "examples" : "cells";
    this.draft.report("Pasting…");
    const { status, data } = await askInTurn("/api/examples/", { text, form, size: sheet.size });
    if (status !== 200) return this.refuse(status ? messagesIn(data) : ["The server can't be reached. Try again."]);
    const now = findSheet(this.draft.design);
    if (!now) return this.refuse(["The contrast has been renamed or removed."]);
    const room = now.columns.length - left;
    const overflow = data.rows.flatMap((cells) => cells.slice(room));
    if (overflow.some((cell) => cell.text)) {
      return this.refuse([`The block is wider than the ${room} columns from here on. Add levels or a factor first.`]);
    }
    const block = data.rows.map((cells) => cells.slice(0, room));
    this.draft.change(() => now.take(block, top, left));
    this.say([...data.notes, ...now.remarks].slice(-MOST_REMARKS));
  }

  // If this fails the cell stays as it was typed, and the checks name any label or mark in it.
  async typed({ text, findSheet, row, column, undoKey }) {
    const { status, data } = await askInTurn("/api/examples/", { text, form: "one" });
    const now = findSheet(this.draft.design);
    if (status !== 200 || now?.value(row, column) !== text || data.rows[0][0].text === text.trim()) return;
    this.draft.change(() => now.take(data.rows, row, column), undoKey);
    this.say(now.remarks);
  }
}
