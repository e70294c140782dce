// A spreadsheet over a sheet (see sheet.js). One text box moves to the active cell, and every keystroke is an edit.

import { element } from "../dom.js";
import { Reader } from "./reading.js";
import { STYLE_TAGS, writeBlock } from "./rules.js";

const FOLLOW_FOR_MS = 300;
const ROWS_PER_JUMP = 10;
export const ROWS_PER_PAGE = 1000;
// In rem, and as a share of what is left over.
const WIDE = { least: 10.5, share: 1 };
const NARROW = { least: 6.5, share: 0.4 };
const LABEL_WIDTH = 3.4;

const clamp = (value, count) => Math.max(0, Math.min(value, count - 1));
const between = (low, high) => Array.from({ length: high - low + 1 }, (_, step) => low + step);
// As if typed, so that the text box raises its input event.
const insertText = (text) => document.execCommand("insertText", false, text);

export class Grid {
  constructor(root, draft) {
    this.root = root;
    this.draft = draft;
    this.row = 0;
    this.column = 0;
    this.anchor = { row: 0, column: 0 }; // the selection's other corner
    this.visit = 0; // What is typed in one visit to a cell is undone together.
    this.firstRow = 0; // of the page on show
    this.lines = []; // an element for each of its rows
    this.box = element("textarea", { rows: 1, dir: "auto" });
    this.reader = new Reader(draft);
    root.before(this.reader.notice);
    // Only the rows in sight are filled in, so that a thousand cost no more than twenty.
    this.sight = new IntersectionObserver(
      (entries) => {
        for (const { target, isIntersecting } of entries) {
          if (!target.isConnected) continue;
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
    this.box.addEventListener("blur", () => {
      if (!this.isRedrawing) this.settle();
    });
    this.box.addEventListener("paste", (event) => this.paste(event));
    for (const type of ["copy", "cut"]) this.box.addEventListener(type, (event) => this.copy(event));
  }

  show(sheet, fromTheTop = false) {
    this.sheet = sheet;
    this.isRedrawing = true; // The text box loses the focus for a moment, but the cell has not been left.
    const header = JSON.stringify(sheet.columns);
    if (fromTheTop) {
      this.column = 0;
      this.moveToRow(0);
      this.root.scrollTop = 0;
    }
    if (!this.typing) this.reader.say([]); // After an undo or a click on a star, it may no longer be true.
    const hadFocus = document.activeElement === this.box;
    if (header !== this.header || fromTheTop) {
      this.header = header;
      this.startAfresh();
    }
    this.place(clamp(this.row, sheet.rowCount + 1), clamp(this.column, sheet.columns.length), hadFocus);
    this.fillThoseInSight();
    this.isRedrawing = false;
  }

  // There is always an empty row at the foot to type in.
  showPageWith(row) {
    const firstRow = row - (row % ROWS_PER_PAGE);
    if (firstRow !== this.firstRow) {
      this.firstRow = firstRow;
      this.startAfresh();
    }
    const count = Math.min(ROWS_PER_PAGE, this.sheet.rowCount + 1 - firstRow);
    for (const line of this.lines.splice(count)) {
      this.sight.unobserve(line);
      line.remove();
    }
    while (this.lines.length < count) {
      const line = element("div", { role: "row", index: firstRow + this.lines.length });
      this.root.append(line);
      this.lines.push(line);
      this.sight.observe(line);
    }
  }

  // Leaves only the headings.
  startAfresh() {
    const { root, sheet } = this;
    this.sight.disconnect();
    this.lines = [];
    const widths = sheet.columns.map(({ narrow }) => (narrow ? NARROW : WIDE));
    const tracks = widths.map(({ least, share }) => `minmax(${least}rem, ${share}fr)`);
    const leastWidth = widths.reduce((sum, { least }) => sum + least, LABEL_WIDTH);
    root.style.setProperty("--columns", tracks.join(" "));
    root.style.setProperty("--label", `${LABEL_WIDTH}rem`);
    root.style.setProperty("--least", `${leastWidth}rem`);
    const headings = [sheet.rowHeading, ...sheet.columns.map((_, index) => sheet.heading(index))];
    const cells = headings.map((heading) => element("div", { role: "columnheader" }, heading));
    root.replaceChildren(element("div", { role: "row", className: "head" }, ...cells));
  }

  // Ends any selection. It shows when the grid is next drawn.
  moveToRow(row) {
    this.row = row;
    this.anchor = { row, column: this.column };
  }

  fillThoseInSight() {
    for (const line of this.lines) {
      if (line.inSight) this.fill(line);
    }
  }

  fill(line) {
    if (!line.inSight && line.index !== this.row) return;
    if (!line.children.length) {
      const cells = this.sheet.columns.map((_, column) =>
        element("div", { role: "gridcell", column }, element("span", { dir: "auto" })),
      );
      line.append(element("div", { role: "rowheader" }), ...cells);
    }
    const [header, ...cells] = line.children;
    header.textContent = this.sheet.label(line.index);
    const contents = this.sheet.contents(line.index);
    const { top, bottom, left, right } = this.range;
    const isRowSelected = this.isRange && line.index >= top && line.index <= bottom;
    cells.forEach((cell, column) => {
      cell.firstChild.replaceChildren(...contents[column]);
      cell.ariaSelected = isRowSelected && column >= left && column <= right;
    });
  }

  get range() {
    return {
      top: Math.min(this.anchor.row, this.row),
      bottom: Math.max(this.anchor.row, this.row),
      left: Math.min(this.anchor.column, this.column),
      right: Math.max(this.anchor.column, this.column),
    };
  }

  get isRange() {
    return this.anchor.row !== this.row || this.anchor.column !== this.column;
  }

  place(row, column, focus) {
    this.row = row;
    this.column = column;
    this.showPageWith(row);
    const line = this.lines[row - this.firstRow];
    this.fill(line);
    const cell = line.children[column + 1];
    const value = this.sheet.value(row, column);
    if (this.box.parentNode !== cell) cell.append(this.box);
    if (this.box.value !== value && !this.typing && !this.unwritten) this.box.value = value;
    this.box.ariaLabel = `${this.sheet.columns[column].name}, row ${row + 1}`;
    if (focus) this.box.focus({ preventScroll: true });
    this.root.dispatchEvent(new Event("placed"));
  }

  type() {
    const { row, column, sheet, visit } = this;
    const text = this.box.value;
    if (sheet.columns[column].isWrittenOnLeaving) {
      this.unwritten = { text, row, column };
      return;
    }
    this.write([[text]], row, column, visit);
    if (sheet.holdsSentences(column))
      this.unread = { text, findSheet: sheet.finder(), row, column, undoKey: visit };
  }

  // What was typed in a cell is read as if it had been pasted, once the cell is left.
  settle() {
    if (this.unread) this.reader.typed(this.unread);
    this.unread = null;
    if (!this.unwritten) return;
    const { text, row, column } = this.unwritten;
    this.unwritten = null;
    const objection = this.sheet.columns[column].objectionTo(text);
    if (objection) this.reader.say([objection], true);
    else this.write([[text]], row, column);
    this.box.value = this.sheet.value(row, column);
  }

  go(row, column, extend = false) {
    this.settle();
    row = clamp(row, this.sheet.rowCount + 1);
    column = clamp(column, this.sheet.columns.length);
    if (!extend) this.anchor = { row, column };
    this.visit++;
    this.place(row, column, true);
    this.fillThoseInSight();
    this.followUntil = performance.now() + FOLLOW_FOR_MS;
    this.reveal();
    this.box.select();
  }

  reveal() {
    this.box.parentNode.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  point(event) {
    const cell = event.target.closest("[role=gridcell]");
    const movesCaret = event.target === this.box && document.activeElement === this.box && !this.isRange;
    if (!cell || movesCaret) return;
    event.preventDefault();
    this.go(cell.parentNode.index, cell.column, event.shiftKey);
  }

  write(block, top, left, key = null) {
    this.typing = key !== null;
    const { sheet } = this;
    this.draft.change(() => sheet.write(block, top, sheet.columns.slice(left)), key);
    this.typing = false;
    if (sheet.remarks.length) this.reader.say(sheet.remarks);
  }

  clear() {
    const { top, bottom, left, right } = this.range;
    const rows = between(top, Math.min(bottom, this.sheet.rowCount - 1));
    const blanks = between(left, right).map(() => "");
    const block = rows.map(() => blanks);
    this.write(block, top, left);
  }

  paste(event) {
    const { top, left } = this.range;
    const text = event.clipboardData.getData("text/plain").replace(/[\r\n]+$/, "");
    event.preventDefault();
    // A few words go in at the caret, as if typed. Doubled quotation marks are a spreadsheet's, around a whole cell.
    if (!/[\t\r\n]|""/.test(text)) return insertText(text);
    this.settle();
    this.reader.paste(text, this.sheet, top, left);
  }

  copy(event) {
    if (!this.isRange) return;
    const { top, bottom, left, right } = this.range;
    const columns = between(left, right);
    const block = between(top, bottom).map((row) => columns.map((column) => this.sheet.value(row, column)));
    event.clipboardData.setData("text/plain", writeBlock(block));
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

  // What a key does, or null if that is left to the browser.
  action({ key, shiftKey, altKey, ctrlKey, metaKey }) {
    const { row, column, box } = this;
    const { selectionStart: start, selectionEnd: end, value } = box;
    const step = (down, across) => () => this.go(row + down, column + across, shiftKey);
    if (ctrlKey || metaKey) {
      const tag = key.toLowerCase();
      if (STYLE_TAGS.includes(tag)) return () => insertText(`<${tag}>${value.slice(start, end)}</${tag}>`);
      if (key === "ArrowUp") return step(-Infinity, 0);
      if (key === "ArrowDown") return step(Infinity, 0);
      return null;
    }
    const isAllSelected = start === 0 && end === value.length;
    const direction = shiftKey ? -1 : 1;
    switch (key) {
      case "Enter":
        if (altKey) return () => insertText("\n");
        return () => this.go(row + direction, column);
      case "Tab":
        return this.tabAction(direction);
      case "ArrowUp":
        return step(-1, 0);
      case "ArrowDown":
        return step(1, 0);
      case "PageUp":
        return step(-ROWS_PER_JUMP, 0);
      case "PageDown":
        return step(ROWS_PER_JUMP, 0);
      case "ArrowLeft":
        return isAllSelected || end === 0 ? step(0, -1) : null;
      case "ArrowRight":
        return isAllSelected || start === value.length ? step(0, 1) : null;
      case "F2":
        return () => box.setSelectionRange(value.length, value.length);
      case "Delete":
      case "Backspace":
        return this.isRange ? () => this.clear() : null;
      case "Escape":
        return () => document.querySelector("#grid ~ .actions a").focus();
      default:
        return null;
    }
  }

  // Tab runs on to the next row, and out of the grid at either end.
  tabAction(direction) {
    const width = this.sheet.columns.length;
    const next = this.row * width + this.column + direction;
    if (next < 0 || next >= (this.sheet.rowCount + 1) * width) return null;
    return () => this.go(Math.floor(next / width), next % width);
  }
}
