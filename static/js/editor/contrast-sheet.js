// One contrast's sets. Its columns are the generator's segments or each set's levels, the conditions, and attributes.

import { element } from "../dom.js";
import { hasSubstitutes, isWritten } from "./draft.js";
import { segmentClass, sentencesFrom } from "./generator.js";
import { conditionsOf, filesOf, isStarred, labelsOf, letterOf, starredWhenMarked } from "./rules.js";
import { SetLevels } from "./set-levels.js";
import { Sheet, blankSentences, faint, writeLayer } from "./sheet.js";

export class ContrastSheet extends Sheet {
  // `options` has the design's language, whether the first factor is the choice, and what a click on a star does.
  constructor(design, contrast, layer, options) {
    super(design, `contrast ${contrast.name}`, contrast.sets, layer);
    this.contrast = contrast;
    this.options = options;
    this.rowHeading = "Set";
    this.labels = labelsOf(this.rows);
    this.conditions = conditionsOf(contrast.factors);
    this.levels = new SetLevels(contrast);
    this.segments = layer === "text" ? (contrast.generator?.segments ?? []) : [];
    this.columns = [
      ...this.segments.map((name, index) => this.segmentColumn(name, index)),
      ...this.levels.columns(),
      ...this.levels.columnLevels.map((levels, index) => this.conditionColumn(levels, index)),
      ...this.attributeColumns(),
    ];
  }

  // Undo or a colleague's edit can replace the design's objects while a reply is on its way.
  finder() {
    const { name } = this.contrast;
    return (design) => {
      const contrast = design.contrasts.find((one) => one.name === name);
      return contrast && new ContrastSheet(design, contrast, this.layer, this.options);
    };
  }

  label(row) {
    return this.labels[row] ?? "+";
  }

  newRow() {
    const row = { sentences: blankSentences(this.conditions.length) };
    if (this.rows.length) this.levels.follow(row, this.rows.at(-1));
    return row;
  }

  sentencesOf(row) {
    return this.levels.conditionsOfSet(row).map((condition) => row.sentences[condition]);
  }

  // Beside a set's own level, those of other sets must stay empty.
  attributeHolders(row) {
    const sentences = this.sentencesOf(row);
    if (this.levels.areShown || !this.contrast.factors.some((factor) => factor.between_sets)) return sentences;
    return sentences.filter(isWritten);
  }

  writeSentence(row, index, layer, value) {
    this.levels.follow(row, row); // An emptied set keeps its level.
    super.writeSentence(row, index, layer, value);
  }

  // Conditions and the prediction

  conditionsInColumn(index) {
    return this.levels.conditionsInColumn(index).map((condition) => this.conditions[condition]);
  }

  isColumnStarred(index) {
    return this.conditionsInColumn(index).every((condition) => isStarred(this.contrast, condition));
  }

  // With the letter that the checks and the examples give it, if it has only one.
  conditionName(index) {
    const name = this.levels.columnLevels[index].join(", ");
    if (this.levels.areShown) return name || "Sentence";
    return name === letterOf(index) ? `(${name})` : `(${letterOf(index)}) ${name}`;
  }

  conditionColumn(levels, index) {
    const name = levels.join(", ") || "Sentence";
    const starred = this.isColumnStarred(index);
    const heading = () => {
      if (!levels.length) return name;
      const label = `Predict that ${name} is worse`;
      const star = element("button", { className: "star", ariaPressed: starred, ariaLabel: label, title: label });
      star.textContent = starred ? "* worse" : "*";
      star.onclick = () => this.options.onStar(index);
      return element("span", {}, this.conditionName(index), " ", star);
    };
    return { ...this.sentenceColumn(name, index), starred, heading };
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
    return others.some((set) => set.sentences.some((sentence) => sentence.text || filesOf(sentence).length));
  }

  // Marks state the prediction while there is none, or no other set that it was made for. Otherwise it stays.
  predict(block, top, columns) {
    const { conditions, contrast } = this;
    const indices = [...this.levels.columnLevels.keys()];
    const cellsFor = (wanted) => {
      const across = columns.findIndex(({ kind, index }) => kind === "sentence" && index === wanted);
      return block.map((cells) => cells[across]).filter(Boolean);
    };
    const marked = indices.filter((index) => cellsFor(index).some((cell) => cell.judged === "bad"));
    if (!marked.length) return;

    const before = indices.filter((index) => this.isColumnStarred(index));
    let wanted;
    if (this.options.compares) {
      const starred = starredWhenMarked(contrast, marked.flatMap((index) => this.conditionsInColumn(index)));
      wanted = indices.filter((index) => isStarred({ starred }, this.conditionsInColumn(index)[0]));
    } else {
      const untouched = before.filter((index) => !cellsFor(index).length);
      wanted = indices.filter((index) => marked.includes(index) || untouched.includes(index));
    }

    const hasOtherSets = this.hasSetsOutside(top, block.length);
    if (wanted.length === indices.length || (contrast.starred.length && hasOtherSets)) {
      const ignored = (this.options.compares ? wanted : marked).filter((index) => !before.includes(index));
      if (ignored.length) this.remarkOnIgnoredMarks(ignored, before);
    } else if (String(wanted) !== String(before)) {
      const starred = wanted.flatMap((index) => this.conditionsInColumn(index));
      contrast.starred = conditions.filter((condition) => starred.includes(condition));
      if (before.length || hasOtherSets) this.remarkOnNewPrediction(wanted, before);
    }
  }

  remarkOnIgnoredMarks(ignored, starred) {
    let kept = "Nothing is predicted, as every condition has one.";
    if (this.contrast.starred.length) kept = "Your prediction stays as it was.";
    if (starred.length) kept = `Your prediction is still that ${this.predictionInWords(starred)}.`;
    const names = this.conditionNames(ignored);
    this.remarks.push(`The mark in ${names} was taken off. ${kept} The stars in the headings change that.`);
  }

  remarkOnNewPrediction(starred, before) {
    const now = this.predictionInWords(starred);
    const earlier = before.length ? `It was that ${this.predictionInWords(before)}` : "There was none";
    this.remarks.push(`From the marks, your prediction is now that ${now}. ${earlier}, and Undo goes back to that.`);
  }

  // The generator

  made(row) {
    // Until it has substitutes, the first set is what the original segments make.
    const isPrototype = row === this.rows[0] && !hasSubstitutes(row);
    return sentencesFrom(this.contrast.generator, isPrototype ? this.segments : row.substitutes, this.options.language);
  }

  segmentColumn(original, index) {
    const value = (row) => row.substitutes?.[index] ?? "";
    const isInUse = (row) => row === this.rows[0] || hasSubstitutes(row);
    return {
      kind: "segment",
      name: original,
      narrow: true,
      value,
      set: (row, text) => this.substitute(row, index, text),
      contents: (row) => [value(row) || faint(isInUse(row) ? original : "")],
      heading: () => element("span", { className: segmentClass(index), dir: "auto" }, original),
    };
  }

  substitute(row, segment, value) {
    let before = this.made(row);
    // A whole set that no substitutes made gives way to the first that is typed, which would otherwise do nothing.
    if (value.trim() && before.every((text) => !text) && row.sentences.every(({ text }) => text)) {
      before = row.sentences.map(({ text }) => text);
      const label = this.label(this.rows.indexOf(row));
      const undoing = `Undo brings back “${before[0]}” and the rest.`;
      this.remarks.push(`Set ${label} is now made from its substitutes. ${undoing}`);
    }
    row.substitutes = this.segments.map((_, index) => row.substitutes?.[index] ?? "");
    row.substitutes[segment] = value;
    // A sentence that isn't what the substitutes made was touched up by hand, and stays.
    this.made(row).forEach((text, index) => {
      if (["", before[index]].includes(row.sentences[index].text ?? "")) writeLayer(row.sentences[index], "text", text);
    });
  }

  sentenceContents(row) {
    const sentences = super.sentenceContents(row);
    if (this.segments.length && hasSubstitutes(row)) {
      this.made(row).forEach((text, index) => {
        if (text !== row.sentences[index].text) sentences[index].push(faint("touched up by hand"));
      });
    }
    return sentences;
  }
}
