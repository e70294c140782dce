// A list that is in no contrast: items, fillers, practice items or checks.

import { isWritten } from "./draft.js";
import { letterOf } from "./rules.js";
import { Sheet, blankSentences } from "./sheet.js";

function sentenceHeadings(count) {
  if (count === 1) return ["Sentence"];
  if (count === 2) return ["(a) One sentence", "(b) The other"];
  return Array.from({ length: count }, (_, index) => `(${letterOf(index)}) Sentence`);
}

export class ItemSheet extends Sheet {
  // `sizes` has the least and the most sentences that one item shows.
  constructor(design, key, layer, sizes) {
    super(design, key, design[key], layer);
    this.sizes = sizes;
    this.rowHeading = "No.";
    const sentences = sentenceHeadings(sizes.most).map((name, index) => this.sentenceColumn(name, index));
    const expected = {
      kind: "expected",
      name: sizes.most > 1 ? "The first is good or bad" : "Known to be good or bad",
      narrow: true,
      value: (row) => row.expected ?? "",
      set: (row, value) => (row.expected = value),
    };
    // Items are judged because nobody knows the answer, so they have that column only if one of them says.
    if (key !== "items") this.columns = [...sentences, expected, ...this.attributeColumns()];
    else if (this.rows.some((row) => row.expected)) this.columns = [...sentences, ...this.attributeColumns(), expected];
    else this.columns = [...sentences, ...this.attributeColumns()];
  }

  // Undo or a colleague's edit can replace the design's objects while a reply is on its way.
  finder() {
    return (design) => new ItemSheet(design, this.key, this.layer, this.sizes);
  }

  label(row) {
    return row < this.rowCount ? String(row + 1) : "+";
  }

  newRow() {
    return { sentences: blankSentences(this.sizes.least) };
  }

  sentencesOf(row) {
    return row.sentences;
  }

  // A choice has as many sentences as are written.
  writeSentence(row, index, layer, value) {
    const { sentences } = row;
    while (sentences.length <= index) sentences.push({});
    super.writeSentence(row, index, layer, value);
    while (sentences.length > this.sizes.least && !hasMoreThanAttributes(sentences.at(-1))) sentences.pop();
  }

  predict(block, top, columns) {
    const stated = columns.findIndex(({ kind }) => kind === "expected");
    const first = columns.findIndex(({ kind, index }) => kind === "sentence" && index === 0);
    const others = [...columns.keys()].filter((across) => columns[across].kind === "sentence" && across !== first);
    block.forEach((cells, down) => {
      const row = this.rows[top + down];
      const badOthers = others.filter((across) => cells[across]?.judged === "bad");
      let expected = cells[first]?.judged;
      if (!expected && badOthers.length && badOthers.length === row.sentences.length - 1) expected = "good";
      if (expected && !cells[stated]?.text) row.expected = expected;
    });
  }
}

const hasMoreThanAttributes = (sentence) => isWritten({ ...sentence, attributes: null });
