// A spreadsheet over a sheet (see sheets.js). One text box moves to the active cell, and every keystroke is an edit.

import { element } from "../dom.js";
import { writeBlock } from "./clipboard.js";
import { Reader } from "./reading.js";

const STYLE_KEYS = ["i", "b", "u"];
const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));

export class Grid {
  constructor(root, draft) {
    Object.assign(this, { root, draft, row: 0, column: 0, anchor: [0, 0], visit: 0, rows: [] });
    this.box = element("textarea", { rows: 1, dir: "auto" });
    this.reader = new Reader(draft);
    root.before(this.reader.notice);
    // Only the rows in sight are filled in, so that a thousand cost no more than twenty.
    this.sight = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          target.inSight = isIntersecting;
          this.fill(target);
        }
        // Rows grow as they are filled in, which can push the cell that was just reached out of sight.
        if (performance.now() < this.followUntil) this.reveal();
      },
      { root, rootMargin: "400px" },
    );
    root.addEventListener("mousedown", (event) => this.point(event));
    this.box.addEventListener("keydown", (event) => this.key(event));
    this.box.addEventListener("input", () => this.type());
    this.box.addEventListener("blur", () => this.isRedrawing || this.settle());
    this.box.addEventListener("paste", (event) => this.paste(event));
    for (const type of ["copy", "cut"]) this.box.addEventListener(type, (event) => this.copy(event));
  }

  show(sheet, fromTheTop = false) {
    this.sheet = sheet;
    this.isRedrawing = true; // The text box loses the focus for a moment, but the cell has not been left.
    const header = JSON.stringify(sheet.columns);
    if (fromTheTop) [this.row, this.column, this.anchor, this.root.scrollTop] = [0, 0, [0, 0], 0];
    if (!this.typing) this.reader.say([]); // After an undo or a click on a star, it may no longer be true.
    const hadFocus = document.activeElement === this.box;
    if (header !== this.header || fromTheTop) {
      this.header = header;
      this.sight.disconnect();
      this.rows = [];
      this.root.style.setProperty("--columns", sheet.columns.map(({ narrow }) => (narrow ? "minmax(6.5rem, .6fr)" : "minmax(10.5rem, 1fr)")).join(" "));
      this.root.style.setProperty("--least", `${sheet.columns.reduce((sum, { narrow }) => sum + (narrow ? 6.5 : 10.5), 3)}rem`);
      const headings = sheet.columns.map((_, index) => element("div", { role: "columnheader" }, sheet.heading(index)));
      this.root.replaceChildren(element("div", { role: "row", className: "head" }, element("div", { role: "columnheader" }, "Set"), ...headings));
    }
    // There is always an empty row at the foot to type in.
    for (const line of this.rows.splice(sheet.rowCount + 1)) line.remove();
    while (this.rows.length <= sheet.rowCount) {
      const line = this.root.appendChild(element("div", { role: "row", index: this.rows.length }));
      this.rows.push(line);
      this.sight.observe(line);
    }
    for (const line of this.rows) if (line.inSight) this.fill(line);
    this.place(clamp(this.row, this.rows.length), clamp(this.column, sheet.columns.length), hadFocus);
    this.isRedrawing = false;
  }

  fill(line) {
    if (!line.inSight && line.index !== this.row) return;
    if (!line.children.length) {
      const cells = this.sheet.columns.map((_, column) => element("div", { role: "gridcell", column }, element("span", { dir: "auto" })));
      line.append(element("div", { role: "rowheader" }), ...cells);
    }
    line.firstChild.textContent = this.sheet.label(line.index);
    this.sheet.contents(line.index).forEach((nodes, column) => line.children[column + 1].firstChild.replaceChildren(...nodes));
    const [top, bottom, left, right] = this.range;
    const inRange = this.isRange && line.index >= top && line.index <= bottom;
    [...line.children].slice(1).forEach((cell, column) => (cell.ariaSelected = inRange && column >= left && column <= right));
  }

  get range() {
    const [row, column] = this.anchor;
    return [Math.min(row, this.row), Math.max(row, this.row), Math.min(column, this.column), Math.max(column, this.column)];
  }

  get isRange() {
    return this.anchor[0] !== this.row || this.anchor[1] !== this.column;
  }

  place(row, column, focus) {
    Object.assign(this, { row, column });
    this.fill(this.rows[row]);
    const cell = this.rows[row].children[column + 1];
    const value = this.sheet.value(row, column);
    if (this.box.parentNode !== cell) cell.append(this.box);
    if (this.box.value !== value && !this.typing) this.box.value = value;
    this.box.ariaLabel = `${this.sheet.columns[column].name}, row ${row + 1}`;
    if (focus) this.box.focus({ preventScroll: true });
    this.root.dispatchEvent(new Event("placed"));
  }

  type() {
    const { row, column, sheet, visit } = this;
    const text = this.box.value;
    this.write([[text]], row, column, visit);
    if (sheet.holdsSentences(column)) this.unread = { text, findSheet: sheet.finder(this.draft.design), row, column, undoKey: visit };
  }

  // What was typed in a cell is read as if it had been pasted, once the cell is left.
  settle() {
    if (this.unread) this.reader.typed(this.unread);
    this.unread = null;
  }

  go(row, column, extend = false) {
    this.settle();
    [row, column] = [clamp(row, this.rows.length), clamp(column, this.sheet.columns.length)];
    if (!extend) this.anchor = [row, column];
    this.visit++;
    this.place(row, column, true);
    for (const line of this.rows) if (line.inSight) this.fill(line);
    this.followUntil = performance.now() + 300;
    this.reveal();
    this.box.select();
  }

  reveal() {
    this.box.parentNode.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  point(event) {
    const cell = event.target.closest("[role=gridcell]");
    if (!cell || (event.target === this.box && document.activeElement === this.box && !this.isRange)) return;
    event.preventDefault();
    this.go(cell.parentNode.index, cell.column, event.shiftKey);
  }

  write(block, top, left, key = null) {
    this.typing = key !== null;
    const { sheet } = this;
    this.draft.change(() => sheet.write(block, top, left), key);
    this.typing = false;
    if (sheet.remarks.length) this.reader.say(sheet.remarks);
  }

  clear() {
    const [top, bottom, left, right] = this.range;
    this.write(Array(Math.min(bottom + 1, this.sheet.rowCount) - top).fill(Array(right - left + 1).fill("")), top, left);
  }

  paste(event) {
    const [top, , left] = this.range;
    const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
    event.preventDefault();
    // A few words go in at the caret, as if typed. Doubled quotation marks are a spreadsheet's, around a whole cell.
    if (!/[\t\r\n]|""/.test(text)) return document.execCommand("insertText", false, text);
    this.settle();
    this.reader.paste(text, this.sheet, top, left);
  }

  copy(event) {
    if (!this.isRange) return;
    const [top, bottom, left, right] = this.range;
    const between = (low, high) => Array.from({ length: high - low + 1 }, (_, step) => low + step);
    event.clipboardData.setData("text/plain", writeBlock(between(top, bottom).map((row) => between(left, right).map((column) => this.sheet.value(row, column)))));
    event.preventDefault();
    if (event.type === "cut") this.clear();
  }

  key(event) {
    // Enter and the arrows belong to the input method. Safari marks the Enter that ends its work only by this code.
    if (event.isComposing || event.keyCode === 229) return;
    const action = this.action(event);
    if (!action) return;
    event.preventDefault();
    action();
  }

  action({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const { row, column, box } = this;
    const { selectionStart: start, selectionEnd: end, value } = box;
    const whole = start === 0 && end === value.length;
    const width = this.sheet.columns.length;
    const step = (down, across) => () => this.go(row + down, column + across, shiftKey);
    if (ctrlKey || metaKey) {
      const tag = key.toLowerCase();
      if (STYLE_KEYS.includes(tag)) return () => document.execCommand("insertText", false, `<${tag}>${value.slice(start, end)}</${tag}>`);
      return { ArrowUp: step(-Infinity, 0), ArrowDown: step(Infinity, 0) }[key];
    }
    const next = row * width + column + (shiftKey ? -1 : 1);
    return {
      Enter: altKey ? () => document.execCommand("insertText", false, "\n") : () => this.go(row + (shiftKey ? -1 : 1), column),
      Tab: next >= 0 && next < this.rows.length * width && (() => this.go(Math.floor(next / width), next % width)),
      ArrowUp: step(-1, 0),
      ArrowDown: step(1, 0),
      PageUp: step(-10, 0),
      PageDown: step(10, 0),
      ArrowLeft: (whole || end === 0) && step(0, -1),
      ArrowRight: (whole || start === value.length) && step(0, 1),
      F2: () => box.setSelectionRange(value.length, value.length),
      Delete: this.isRange && (() => this.clear()),
      Backspace: this.isRange && (() => this.clear()),
      Escape: () => document.querySelector("#grid ~ .actions a").focus(),
    }[key];
  }
}
