// What the grid shows of the design: one contrast's sets, or one kind of other item.

import { element } from "../dom.js";
import { differences } from "./differences.js";
import { conditionsOf } from "./factors.js";
import { segmentClass, sentencesFrom } from "./generator.js";
import { playButton } from "./recordings.js";

const letterOf = (index) => String.fromCharCode(97 + index);
const blankRow = (size) => ({ sentences: Array.from({ length: size }, () => ({})) });
const faint = (text) => element("small", {}, text);

function readPart(sentence, layer) {
  const part = sentence?.[layer] ?? "";
  return typeof part === "boolean" ? (part ? "yes" : "no") : part;
}

// A question's answer goes to the server as typed, to be read or refused there.
function writePart(sentence, layer, value) {
  if (value === "") delete sentence[layer];
  else sentence[layer] = value;
}

// As the server numbers them: a set with no label takes its position, or else the next number that is free.
function labelsOf(rows) {
  const taken = new Set(rows.map(({ label }) => label));
  let number = 0;
  return rows.map(({ label }, index) => {
    if (label) return label;
    number = Math.max(number, index + 1);
    while (taken.has(String(number))) number++;
    taken.add(String(number));
    return String(number);
  });
}

class Sheet {
  constructor(rows, size, layer) {
    Object.assign(this, { rows, size, layer });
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

  write(block, top, left) {
    while (this.rows.length < top + block.length) this.rows.push(blankRow(this.size));
    block.forEach((cells, down) => cells.forEach((value, across) => this.set(this.rows[top + down], left + across, value)));
  }

  // Rows of { text, judged }, as the server read them. A star is a prediction, and participants must not see it.
  take(block, top, left) {
    this.write(block.map((cells) => cells.map(({ text }) => text)), top, left);
    this.predict(block, top, left);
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
  constructor(contrast, layer, language, onStar, paired) {
    const conditions = conditionsOf(contrast.factors);
    super(contrast.sets, conditions.length, layer);
    Object.assign(this, { contrast, language, onStar, paired, conditions });
    this.segments = layer === "text" ? (contrast.generator?.segments ?? []) : [];
    const starred = contrast.starred.map(String);
    this.columns = [
      ...this.segments.map((name) => ({ name, narrow: true })),
      ...conditions.map((levels) => ({ name: levels.join(", "), starred: starred.includes(String(levels)) })),
    ];
  }

  // Undo or a colleague's edit can replace the design's objects while a reply is on its way.
  finder() {
    const { name } = this.contrast;
    return ({ contrasts }) => {
      const contrast = contrasts.find((one) => one.name === name);
      return contrast && new ContrastSheet(contrast, this.layer, this.language, this.onStar, this.paired);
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
    const onclick = () => this.onStar(this.conditions[column - this.segments.length]);
    const star = element("button", { className: "star", ariaPressed: starred, ariaLabel: `Predict that ${name} is worse`, onclick }, starred ? "* worse" : "*");
    star.title = star.ariaLabel;
    return element("span", {}, this.conditionName(column - this.segments.length), " ", star);
  }

  // Marks state the prediction while there is none, or no other set that it was made for. Otherwise it stays.
  predict(block, top, left) {
    const { conditions, contrast } = this;
    const indices = conditions.map((_, index) => index);
    const cellAt = (cells, index) => cells[index + this.segments.length - left];
    let marked = indices.filter((index) => block.some((cells) => cellAt(cells, index)?.judged === "bad"));
    // In forced choice one level of the first factor is worse throughout.
    if (this.paired) marked = indices.filter((index) => marked.some((other) => conditions[other][0] === conditions[index][0]));
    if (!marked.length) return;

    const before = indices.filter((index) => contrast.starred.map(String).includes(String(conditions[index])));
    const untouched = this.paired ? [] : before.filter((index) => !block.some((cells) => cellAt(cells, index)));
    const wanted = indices.filter((index) => marked.includes(index) || untouched.includes(index));
    const hasOtherSets = this.rows.some((set, row) => (row < top || row >= top + block.length) && set.sentences.some(({ text, audio }) => text || audio));
    const names = (chosen) => chosen.map((index) => this.conditionName(index)).join(" and ");
    const worse = (chosen) => `${names(chosen)} ${chosen.length > 1 ? "are" : "is"} worse`;
    const added = marked.filter((index) => !before.includes(index));
    if (wanted.length === conditions.length || (before.length && hasOtherSets)) {
      const kept = before.length ? `Your prediction is still that ${worse(before)}.` : "Nothing is predicted, as every condition has one.";
      if (added.length) this.remarks.push(`The mark in ${names(added)} was taken off. ${kept} The stars in the headings change that.`);
    } else if (String(wanted) !== String(before)) {
      contrast.starred = wanted.map((index) => conditions[index]);
      const earlier = before.length ? `It was that ${worse(before)}` : "There was none";
      if (before.length || hasOtherSets) this.remarks.push(`From the marks, your prediction is now that ${worse(wanted)}. ${earlier}, and Undo goes back to that.`);
    }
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
    let before = this.made(row);
    // A whole set that no substitutes made gives way to the first that is typed, which would otherwise do nothing.
    if (value.trim() && before.every((text) => !text) && row.sentences.every(({ text }) => text)) {
      before = row.sentences.map(({ text }) => text);
      this.remarks.push(`Set ${this.label(this.rows.indexOf(row))} is now made from its substitutes. Undo brings back “${before[0]}” and the rest.`);
    }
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
    const names = paired ? ["(a) One sentence", "(b) The other", "The first is good or bad"] : ["Sentence", "Known to be good or bad"];
    this.columns = names.map((name, index) => ({ name, narrow: index === this.size }));
  }

  finder(design) {
    const kind = Object.keys(design).find((key) => design[key] === this.rows);
    return (later) => new ItemSheet(later[kind], this.layer, this.size === 2);
  }

  holdsSentences(column) {
    return this.layer === "text" && column < this.size;
  }

  value(row, column) {
    return column < this.size ? readPart(this.rows[row]?.sentences[column], this.layer) : (this.rows[row]?.expected ?? "");
  }

  set(row, column, value) {
    if (column < this.size) writePart(row.sentences[column], this.layer, value);
    else row.expected = value;
  }

  predict(block, top, left) {
    block.forEach((cells, down) => {
      const [first, second, stated] = [0, 1, this.size].map((column) => cells[column - left]);
      const fromSecond = this.size === 2 && second?.judged === "bad" ? "good" : "";
      const expected = first?.judged || fromSecond;
      if (expected && !stated?.text) this.rows[top + down].expected = expected;
    });
  }

  contents(row) {
    return [...this.sentenceContents(row), [this.value(row, this.size)]];
  }
}
