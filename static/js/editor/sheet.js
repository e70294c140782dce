// What the grid shows of the design. contrast-sheet.js and item-sheet.js have the two kinds of sheet.
//
// A column has a `kind` and a `name`. It gives a row's `value` as text and its `contents` as nodes, and can `set` it.

import { element } from "../dom.js";
import { attributeColumn, attributeNamesIn, attributeOfLayer, setAttribute } from "./attributes.js";
import { differences } from "./differences.js";
import { mediaButton } from "./playing.js";
import { MEDIA, filesOf } from "./rules.js";

export const faint = (text) => element("small", {}, text);
export const blankSentences = (count) => Array.from({ length: count }, () => ({}));

// A layer is what the grid edits of each sentence: its text, context, recording, an attribute and so on.
export function readLayer(sentence, layer) {
  const attribute = attributeOfLayer(layer);
  const value = attribute ? sentence?.attributes?.[attribute] : sentence?.[layer];
  if (value === true) return "yes";
  if (value === false) return "no";
  return String(value ?? "");
}

// A question's answer goes to the server as typed, to be read or refused there.
export function writeLayer(sentence, layer, value) {
  const attribute = attributeOfLayer(layer);
  if (attribute) setAttribute(sentence, attribute, value);
  else if (value === "") delete sentence[layer];
  else sentence[layer] = value;
}

export class Sheet {
  // `key` tells it from the design's other sheets.
  constructor(design, key, rows, layer) {
    this.design = design;
    this.key = key;
    this.rows = rows;
    this.layer = layer;
    this.columns = [];
    this.remarks = []; // on what an edit did besides the obvious
    this.attributeNames = [...new Set([...(design.attributeColumns?.[key] ?? []), ...attributeNamesIn(rows)])];
  }

  get rowCount() {
    return this.rows.length;
  }

  // How many sentences a row shows.
  get size() {
    return this.columns.filter(({ kind }) => kind === "sentence").length;
  }

  get firstSentenceColumn() {
    return this.columns.findIndex(({ kind }) => kind === "sentence");
  }

  heading(column) {
    return this.columns[column].heading?.() ?? element("span", { dir: "auto" }, this.columns[column].name);
  }

  holdsSentences(column) {
    return this.layer === "text" && this.columns[column].kind === "sentence";
  }

  value(row, column) {
    return this.rows[row] ? this.columns[column].value(this.rows[row]) : "";
  }

  contents(row) {
    const own = this.rows[row];
    if (!own) return this.columns.map(() => []);
    const sentences = this.sentenceContents(own);
    return this.columns.map((column) => {
      if (column.kind === "sentence") return sentences[column.index] ?? [];
      return column.contents?.(own) ?? [column.value(own)];
    });
  }

  sentenceColumn(name, index) {
    return {
      kind: "sentence",
      name,
      index,
      value: (row) => readLayer(this.sentencesOf(row)[index], this.layer),
      set: (row, value) => this.writeSentence(row, index, this.layer, value),
    };
  }

  attributeColumns() {
    return this.attributeNames.map((name) => attributeColumn(this, name));
  }

  attributeHolders(row) {
    return this.sentencesOf(row);
  }

  // Only the sentences hold attributes, so the editor itself remembers their order, and the columns that are empty.
  keepAttributeColumns(names = this.attributeNames) {
    this.attributeNames = names;
    this.design.attributeColumns = { ...this.design.attributeColumns, [this.key]: names };
  }

  writeSentence(row, index, layer, value) {
    if (attributeOfLayer(layer)) this.keepAttributeColumns();
    writeLayer(this.sentencesOf(row)[index], layer, value);
  }

  growTo(rowCount) {
    while (this.rows.length < rowCount) this.rows.push(this.newRow());
  }

  // Why these cells can't go into these columns, if they can't.
  objectionTo(block, columns) {
    for (const [across, column] of columns.entries()) {
      const objection = block.map((cells) => column.objectionTo?.(cells[across] ?? "")).find(Boolean);
      if (objection) return objection;
    }
    return null;
  }

  write(block, top, columns) {
    // An attribute goes on the sentences that a row has, so those come first.
    const inTurn = [...columns.keys()].sort((one, other) => isAttribute(columns[one]) - isAttribute(columns[other]));
    block.forEach((cells, down) => {
      this.growTo(top + down + 1);
      for (const across of inTurn) {
        if (across < cells.length) columns[across].set(this.rows[top + down], cells[across]);
      }
    });
  }

  // Rows of { text, judged }, as the server read them. A star is a prediction, and participants must not see it.
  take(block, top, columns) {
    const values = block.map((cells) => cells.map(({ text, value }) => value ?? text));
    this.write(values, top, columns);
    this.predict(block, top, columns);
  }

  sentenceContents(row) {
    const { layer } = this;
    const sentences = this.sentencesOf(row);
    const texts = sentences.map((sentence) => sentence.text ?? "");
    if (layer in MEDIA) {
      return sentences.map((one, index) => [mediaButton(layer, one[layer]), one[layer] ?? "", faint(texts[index])]);
    }
    if (layer !== "text") return sentences.map((one, index) => [readLayer(one, layer), faint(texts[index])]);
    return differences(texts).map((stretches, index) => {
      const sentence = sentences[index];
      const marked = stretches.map(({ text, differs }) => (differs ? element("mark", {}, text) : text));
      const details = [sentence.context, ...filesOf(sentence), sentence.question].filter(Boolean);
      return [...marked, faint(details.join(" · "))];
    });
  }
}

const isAttribute = (column) => Number(column.kind === "attribute");
