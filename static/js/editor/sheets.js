// What the grid shows of the design: one contrast's sets, or one kind of other item.

import { element } from "../dom.js";
import { setsAsRows } from "./clipboard.js";
import { differences } from "./differences.js";
import { conditionsOf } from "./factors.js";
import { segmentClass, sentencesFrom } from "./generator.js";
import { playButton } from "./recordings.js";

const JUDGMENT_MARK = /^[*?＊？]+\s*(?=[^\s*?])/;
const blankRow = (size) => ({ sentences: Array.from({ length: size }, () => ({})) });
const faint = (text) => element("small", {}, text);

function readPart(sentence, layer) {
  const part = sentence?.[layer] ?? "";
  return typeof part === "boolean" ? (part ? "yes" : "no") : part;
}

function writePart(sentence, layer, value) {
  const part = layer === "question_answer" ? { y: true, 1: true, t: true, n: false, 0: false, f: false }[value.trim()[0]?.toLowerCase()] : value;
  if (part === "" || part === undefined) delete sentence[layer];
  else sentence[layer] = part;
}

class Sheet {
  constructor(rows, size, layer) {
    Object.assign(this, { rows, size, layer });
  }

  get rowCount() {
    return this.rows.length;
  }

  label(row) {
    return row < this.rows.length ? (this.rows[row].label ?? row + 1) : "+";
  }

  heading(column) {
    return this.columns[column].name;
  }

  write(block, top, left) {
    while (this.rows.length < top + block.length) this.rows.push(blankRow(this.size));
    block.forEach((cells, down) => cells.forEach((value, across) => this.set(this.rows[top + down], left + across, value)));
  }

  arranged(block, left) {
    if (this.layer !== "text" || this.size === 1 || left < (this.segments?.length ?? 0)) return block;
    return setsAsRows(block, (lines) => lines.length === this.size && new Set(lines.map((line) => JUDGMENT_MARK.test(line))).size > 1);
  }

  // A linguist's star is a prediction, and participants must not see it.
  paste(block, top, left) {
    const isMarked = (value) => this.layer === "text" && JUDGMENT_MARK.test(value);
    this.write(block.map((cells) => cells.map((value) => (isMarked(value) ? value.replace(JUDGMENT_MARK, "") : value))), top, left);
    const marked = block.flatMap((cells, down) => cells.flatMap((value, across) => (isMarked(value) ? [[top + down, left + across]] : [])));
    this.predict(marked, block.flat().length === 1);
  }

  sentenceContents(row) {
    const sentences = (this.rows[row] ?? blankRow(this.size)).sentences;
    const texts = sentences.map((sentence) => sentence.text ?? "");
    if (this.layer === "audio") return sentences.map(({ audio }, index) => [playButton(audio), audio ?? "", faint(texts[index])]);
    if (this.layer !== "text") return sentences.map((one, index) => [readPart(one, this.layer), faint(texts[index])]);
    return differences(texts).map((stretches, index) => [
      ...stretches.map(([text, differs]) => (differs ? element("mark", {}, text) : text)),
      faint([sentences[index].context, sentences[index].audio, sentences[index].question].filter(Boolean).join(" · ")),
    ]);
  }
}

export class ContrastSheet extends Sheet {
  constructor(contrast, layer, language, onStar) {
    const conditions = conditionsOf(contrast.factors);
    super(contrast.sets, conditions.length, layer);
    Object.assign(this, { contrast, language, onStar, conditions });
    this.segments = layer === "text" ? (contrast.generator?.segments ?? []) : [];
    const starred = contrast.starred.map(String);
    this.columns = [
      ...this.segments.map((name) => ({ name, narrow: true })),
      ...conditions.map((levels) => ({ name: levels.join(", "), starred: starred.includes(String(levels)) })),
    ];
  }

  heading(column) {
    const { name, starred } = this.columns[column];
    if (column < this.segments.length) return element("span", { className: segmentClass(column), dir: "auto" }, name);
    const onclick = () => this.onStar(this.conditions[column - this.segments.length]);
    const star = element("button", { className: "star", ariaPressed: starred, ariaLabel: `Predict that ${name} is worse`, onclick }, starred ? "* worse" : "*");
    star.title = star.ariaLabel;
    return element("span", {}, name, " ", star);
  }

  // A block's stars are the whole prediction, and one cell's star adds to it.
  predict(marked, isOneCell) {
    const starred = this.conditions.filter((_, index) => marked.some(([, column]) => column === index + this.segments.length));
    if (isOneCell) starred.filter((levels) => !this.contrast.starred.map(String).includes(String(levels))).forEach(this.onStar);
    else if (starred.length && starred.length < this.conditions.length) this.contrast.starred = starred;
  }

  made(row) {
    // Until it has substitutes, the first set is what the original segments make.
    const isPrototype = row === this.rows[0] && !row.substitutes?.some(Boolean);
    return sentencesFrom(this.contrast.generator, isPrototype ? this.segments : row.substitutes, this.language);
  }

  value(row, column) {
    if (column < this.segments.length) return this.rows[row]?.substitutes?.[column] ?? "";
    return readPart(this.rows[row]?.sentences[column - this.segments.length], this.layer);
  }

  set(row, column, value) {
    if (column >= this.segments.length) return writePart(row.sentences[column - this.segments.length], this.layer, value);
    const before = this.made(row);
    row.substitutes = this.segments.map((_, index) => (index === column ? value : (row.substitutes?.[index] ?? "")));
    // A sentence that isn't what the substitutes made was touched up by hand, and stays.
    this.made(row).forEach((text, index) => {
      if (["", before[index]].includes(row.sentences[index].text ?? "")) writePart(row.sentences[index], "text", text);
    });
  }

  contents(row) {
    const own = this.rows[row];
    const sentences = this.sentenceContents(row);
    if (this.segments.length && own?.substitutes?.some(Boolean)) {
      this.made(own).forEach((text, index) => text !== own.sentences[index].text && sentences[index].push(faint("touched up by hand")));
    }
    const inUse = row === 0 || own?.substitutes?.some(Boolean);
    return [...this.segments.map((name, column) => [this.value(row, column) || faint(inUse ? name : "")]), ...sentences];
  }
}

export class ItemSheet extends Sheet {
  constructor(rows, layer, paired) {
    super(rows, paired ? 2 : 1, layer);
    const names = paired ? ["One sentence", "The other", "The first is good or bad"] : ["Sentence", "Known to be good or bad"];
    this.columns = names.map((name, index) => ({ name, narrow: index === this.size }));
  }

  value(row, column) {
    return column < this.size ? readPart(this.rows[row]?.sentences[column], this.layer) : (this.rows[row]?.expected ?? "");
  }

  set(row, column, value) {
    if (column < this.size) writePart(row.sentences[column], this.layer, value);
    else row.expected = value;
  }

  predict(marked) {
    for (const [row, column] of marked) this.rows[row].expected ||= column === 0 ? "bad" : "good";
  }

  contents(row) {
    return [...this.sentenceContents(row), [this.value(row, this.size)]];
  }
}
