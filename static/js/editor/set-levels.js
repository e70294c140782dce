// Where factors vary between sets, a set has sentences for only a few of the conditions.
// With many conditions the grid shows each set's level of those factors, and a column for each of the others' levels.

import { isWritten } from "./draft.js";
import { conditionsOf, crossed } from "./rules.js";

const MOST_CONDITIONS_SIDE_BY_SIDE = 8;

export class SetLevels {
  constructor(contrast) {
    this.contrast = contrast;
    this.conditions = conditionsOf(contrast.factors);
    this.arrange(this.conditions.length > MOST_CONDITIONS_SIDE_BY_SIDE && !contrast.generator);
    // No sentence may be out of sight.
    if (this.areShown && contrast.sets.some((set) => this.kindsIn(set).size > 1)) this.arrange(false);
  }

  arrange(showsLevels) {
    const { factors } = this.contrast;
    this.between = showsLevels ? factors.filter((factor) => factor.between_sets) : [];
    this.areShown = this.between.length > 0;
    const isBetween = (position) => this.between.includes(factors[position]);
    // A set's kind is its levels of the factors between sets.
    this.kindOfCondition = this.conditions.map((levels) => JSON.stringify(levels.filter((_, at) => isBetween(at))));
    this.conditionsByKind = Map.groupBy(this.conditions.keys(), (condition) => this.kindOfCondition[condition]);
    this.columnLevels = crossed(factors.filter((_, at) => !isBetween(at)).map(({ levels }) => levels));
  }

  kindsIn(set) {
    return new Set(this.kindOfCondition.filter((_, condition) => isWritten(set.sentences[condition])));
  }

  // The design knows a set's kind only by its sentences, so the editor notes it for a set that has none.
  kindOf(set) {
    const written = this.areShown ? set.sentences.findIndex(isWritten) : 0;
    if (written >= 0) return this.kindOfCondition[written];
    return this.conditionsByKind.has(set.kind) ? set.kind : this.kindOfCondition[0];
  }

  follow(set, other) {
    if (this.areShown) set.kind = this.kindOf(other);
  }

  conditionsOfSet(set) {
    return this.conditionsByKind.get(this.kindOf(set));
  }

  conditionsInColumn(index) {
    return [...this.conditionsByKind.values()].map((conditions) => conditions[index]);
  }

  moveTo(set, kind) {
    const from = this.conditionsOfSet(set);
    const sentences = from.map((condition) => set.sentences[condition]);
    for (const condition of from) set.sentences[condition] = {};
    set.kind = kind;
    this.conditionsByKind.get(kind).forEach((condition, index) => (set.sentences[condition] = sentences[index]));
  }

  columns() {
    return this.between.map((factor, position) => ({
      kind: "level",
      name: factor.name,
      isWrittenOnLeaving: true,
      value: (set) => JSON.parse(this.kindOf(set))[position],
      set: (set, typed) => {
        const level = levelMeant(factor, typed);
        if (level) this.moveTo(set, JSON.stringify(JSON.parse(this.kindOf(set)).with(position, level)));
      },
      objectionTo: (typed) => {
        if (!typed.trim() || levelMeant(factor, typed)) return null;
        return `${factor.name} has no level “${typed}”. Its levels are under Name and factors.`;
      },
    }));
  }
}

// A level in any case, or the start of only one.
function levelMeant({ levels }, typed) {
  const wanted = typed.trim().toLowerCase();
  if (!wanted) return null;
  if (levels.includes(typed.trim())) return typed.trim();
  const started = levels.filter((level) => level.toLowerCase().startsWith(wanted));
  if (started.length === 1) return started[0];
  return started.find((level) => level.toLowerCase() === wanted) ?? null;
}
