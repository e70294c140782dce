// What the grid shows of the design: one contrast's sets, or one kind of other item.

import { element } from "../dom.js";
import { differences } from "./differences.js";
import { hasSubstitutes } from "./draft.js";
import { segmentClass, sentencesFrom } from "./generator.js";
import { playButton } from "./playing.js";
import { conditionsOf, isStarred, labelsOf, letterOf, sharesFirstLevel } from "./rules.js";

const blankRow = (size) => ({ sentences: Array.from({ length: size }, () => ({})) });
const faint = (text) => element("small", {}, text);

// A layer is what the grid edits of each sentence: its text, context, recording, question and so on.
function readLayer(sentence, layer) {
  const value = sentence?.[layer] ?? "";
  if (value === true) return "yes";
  if (value === false) return "no";
  return value;
}

// A question's answer goes to the server as typed, to be read or refused there.
function writeLayer(sentence, layer, value) {
  if (value === "") delete sentence[layer];
  else sentence[layer] = value;
}

class Sheet {
  constructor(rows, size, layer) {
    this.rows = rows;
    this.size = size; // how many sentences a row has
    this.layer = layer;
    this.labels = labelsOf(rows);
    this.remarks = []; // on what an edit did besides the obvious
  }

  get rowCount() {
    return this.rows.length;
  }

  label(row) {
    return this.labels[row] ?? "+";
  }

  heading(column) {
    return this.columns[column].name;
  }

  growTo(rowCount) {
    while (this.rows.length < rowCount) this.rows.push(blankRow(this.size));
  }

  write(block, top, left) {
    this.growTo(top + block.length);
    block.forEach((cells, down) => {
      const row = this.rows[top + down];
      cells.forEach((value, across) => this.set(row, left + across, value));
    });
  }

  // Rows of { text, judged }, as the server read them. A star is a prediction, and participants must not see it.
  take(block, top, left) {
    const texts = block.map((cells) => cells.map(({ text }) => text));
    this.write(texts, top, left);
    this.predict(block, top, left);
  }

  sentenceContents(row) {
    const sentences = (this.rows[row] ?? blankRow(this.size)).sentences;
    const texts = sentences.map((sentence) => sentence.text ?? "");
    if (this.layer === "audio")
      return sentences.map(({ audio }, index) => [playButton(audio), audio ?? "", faint(texts[index])]);
    if (this.layer !== "text") return sentences.map((one, index) => [readLayer(one, this.layer), faint(texts[index])]);
    return differences(texts).map((stretches, index) => {
      const { context, audio, question } = sentences[index];
      const marked = stretches.map(({ text, differs }) => (differs ? element("mark", {}, text) : text));
      const details = [context, audio, question].filter(Boolean);
      return [...marked, faint(details.join(" · "))];
    });
  }
}

// Its columns are the generator's segments, if any, and then the conditions.
export class ContrastSheet extends Sheet {
  constructor(contrast, layer, { language, sentencesShown, onStar }) {
    const conditions = conditionsOf(contrast.factors);
    super(contrast.sets, conditions.length, layer);
    this.contrast = contrast;
    this.conditions = conditions;
    this.language = language;
    this.sentencesShown = sentencesShown;
    this.onStar = onStar;
    this.segments = layer === "text" ? (contrast.generator?.segments ?? []) : [];
    this.columns = [
      ...this.segments.map((name) => ({ name, narrow: true })),
      ...conditions.map((levels) => ({ name: levels.join(", "), starred: isStarred(contrast, levels) })),
    ];
  }

  // Undo or a colleague's edit can replace the design's objects while a reply is on its way.
  finder() {
    const { name } = this.contrast;
    const { layer, language, sentencesShown, onStar } = this;
    return ({ contrasts }) => {
      const contrast = contrasts.find((one) => one.name === name);
      return contrast && new ContrastSheet(contrast, layer, { language, sentencesShown, onStar });
    };
  }

  holdsSentences(column) {
    return this.layer === "text" && column >= this.segments.length;
  }

  // With the letter that the checks and the examples give it.
  conditionName(index) {
    const name = this.conditions[index].join(", ");
    return name === letterOf(index) ? `(${name})` : `(${letterOf(index)}) ${name}`;
  }

  heading(column) {
    const { name, starred } = this.columns[column];
    if (column < this.segments.length) return element("span", { className: segmentClass(column), dir: "auto" }, name);
    const index = column - this.segments.length;
    const label = `Predict that ${name} is worse`;
    const star = element("button", { className: "star", ariaPressed: starred, ariaLabel: label, title: label });
    star.textContent = starred ? "* worse" : "*";
    star.onclick = () => this.onStar(this.conditions[index]);
    return element("span", {}, this.conditionName(index), " ", star);
  }

  conditionNames(indices) {
    return indices.map((index) => this.conditionName(index)).join(" and ");
  }

  predictionInWords(indices) {
    const verb = indices.length > 1 ? "are" : "is";
    return `${this.conditionNames(indices)} ${verb} worse`;
  }

  hasSetsOutside(top, count) {
    const others = [...this.rows.slice(0, top), ...this.rows.slice(top + count)];
    return others.some((set) => set.sentences.some(({ text, audio }) => text || audio));
  }

  // Marks state the prediction while there is none, or no other set that it was made for. Otherwise it stays.
  predict(block, top, left) {
    const { conditions, contrast } = this;
    const indices = [...conditions.keys()];
    const cellsFor = (index) => block.map((cells) => cells[index + this.segments.length - left]).filter(Boolean);
    let marked = indices.filter((index) => cellsFor(index).some((cell) => cell.judged === "bad"));
    if (!marked.length) return;

    const before = indices.filter((index) => isStarred(contrast, conditions[index]));
    let wanted;
    if (this.sentencesShown > 1) {
      marked = indices.filter((index) =>
        marked.some((other) => sharesFirstLevel(conditions[other], conditions[index])),
      );
      wanted = marked;
    } else {
      const untouched = before.filter((index) => !cellsFor(index).length);
      wanted = indices.filter((index) => marked.includes(index) || untouched.includes(index));
    }

    const hasOtherSets = this.hasSetsOutside(top, block.length);
    if (wanted.length === conditions.length || (before.length && hasOtherSets)) {
      const ignored = marked.filter((index) => !before.includes(index));
      if (ignored.length) this.remarkOnIgnoredMarks(ignored, before);
    } else if (String(wanted) !== String(before)) {
      contrast.starred = wanted.map((index) => conditions[index]);
      if (before.length || hasOtherSets) this.remarkOnNewPrediction(wanted, before);
    }
  }

  remarkOnIgnoredMarks(ignored, starred) {
    let kept = "Nothing is predicted, as every condition has one.";
    if (starred.length) kept = `Your prediction is still that ${this.predictionInWords(starred)}.`;
    const names = this.conditionNames(ignored);
    this.remarks.push(`The mark in ${names} was taken off. ${kept} The stars in the headings change that.`);
  }

  remarkOnNewPrediction(starred, before) {
    const now = this.predictionInWords(starred);
    const earlier = before.length ? `It was that ${this.predictionInWords(before)}` : "There was none";
    this.remarks.push(`From the marks, your prediction is now that ${now}. ${earlier}, and Undo goes back to that.`);
  }

  made(row) {
    // Until it has substitutes, the first set is what the original segments make.
    const isPrototype = row === this.rows[0] && !hasSubstitutes(row);
    return sentencesFrom(this.contrast.generator, isPrototype ? this.segments : row.substitutes, this.language);
  }

  value(row, column) {
    if (column < this.segments.length) return this.rows[row]?.substitutes?.[column] ?? "";
    return readLayer(this.rows[row]?.sentences[column - this.segments.length], this.layer);
  }

  set(row, column, value) {
    if (column >= this.segments.length)
      return writeLayer(row.sentences[column - this.segments.length], this.layer, value);
    let before = this.made(row);
    // A whole set that no substitutes made gives way to the first that is typed, which would otherwise do nothing.
    if (value.trim() && before.every((text) => !text) && row.sentences.every(({ text }) => text)) {
      before = row.sentences.map(({ text }) => text);
      this.remarks.push(
        `Set ${this.label(this.rows.indexOf(row))} is now made from its substitutes. Undo brings back “${before[0]}” and the rest.`,
      );
    }
    row.substitutes = this.segments.map((_, index) => row.substitutes?.[index] ?? "");
    row.substitutes[column] = value;
    // A sentence that isn't what the substitutes made was touched up by hand, and stays.
    this.made(row).forEach((text, index) => {
      if (["", before[index]].includes(row.sentences[index].text ?? "")) writeLayer(row.sentences[index], "text", text);
    });
  }

  contents(row) {
    const own = this.rows[row];
    const sentences = this.sentenceContents(row);
    if (this.segments.length && hasSubstitutes(own)) {
      this.made(own).forEach((text, index) => {
        if (text !== own.sentences[index].text) sentences[index].push(faint("touched up by hand"));
      });
    }
    const inUse = row === 0 || hasSubstitutes(own);
    const substitutes = this.segments.map((original, column) => {
      const typed = this.value(row, column);
      return [typed || faint(inUse ? original : "")];
    });
    return [...substitutes, ...sentences];
  }
}

// By how many sentences an item shows.
const ITEM_HEADINGS = {
  1: ["Sentence", "Known to be good or bad"],
  2: ["(a) One sentence", "(b) The other", "The first is good or bad"],
};

export class ItemSheet extends Sheet {
  constructor(rows, layer, sentencesShown) {
    super(rows, sentencesShown, layer);
    const names = ITEM_HEADINGS[sentencesShown];
    this.columns = names.map((name, index) => ({ name, narrow: index === this.size }));
  }

  finder(design) {
    const kind = Object.keys(design).find((key) => design[key] === this.rows);
    return (later) => new ItemSheet(later[kind], this.layer, this.size);
  }

  holdsSentences(column) {
    return this.layer === "text" && column < this.size;
  }

  value(row, column) {
    if (column < this.size) return readLayer(this.rows[row]?.sentences[column], this.layer);
    return this.rows[row]?.expected ?? "";
  }

  set(row, column, value) {
    if (column < this.size) writeLayer(row.sentences[column], this.layer, value);
    else row.expected = value;
  }

  predict(block, top, left) {
    block.forEach((cells, down) => {
      const cellIn = (column) => cells[column - left];
      const stated = cellIn(this.size);
      let expected = cellIn(0)?.judged;
      if (!expected && this.size > 1 && cellIn(1)?.judged === "bad") expected = "good";
      if (expected && !stated?.text) this.rows[top + down].expected = expected;
    });
  }

  contents(row) {
    return [...this.sentenceContents(row), [this.value(row, this.size)]];
  }
}
