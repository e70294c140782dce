// The form for a contrast's factors, and moving its sentences when they change.

import { element } from "../dom.js";
import { messagesIn } from "./api.js";
import { askInTurn } from "./reading.js";
import {
  MOST_CONDITIONS,
  MOST_CONDITIONS_IN_ALL,
  MOST_LEVELS_BETWEEN_SETS,
  conditionsOf,
  crossed,
  isStarred,
  starredExcept,
  writeLevels,
} from "./rules.js";

const NONE = -1;

// The form has a row of three fields for each factor.
function rowsOf(form) {
  return [...form.querySelectorAll(".factor-row")].map((row) => {
    const [name, levels, varies] = row.querySelectorAll("[data-part]");
    return { name, levels, varies };
  });
}

function allTypedIn(form) {
  return JSON.stringify([...form.querySelectorAll("[data-part]")].map(({ value }) => value));
}

// It stays until the row is mended, whatever else is saved meanwhile.
function complain(form, messages) {
  for (const earlier of form.querySelectorAll(".notice")) earlier.remove();
  for (const message of messages) {
    form.append(element("p", { className: "notice", role: "alert" }, `The factors are not saved yet. ${message}`));
  }
}

export function showWhatIsAssigned(form) {
  const isAssigned = rowsOf(form).some(({ varies }) => varies.value.includes("speakers"));
  form.querySelector("#assigned-at-random").hidden = !isAssigned;
}

// A spreadsheet's column of levels has each of them many times, and a text field would run its lines together.
export function pasteLevels(event) {
  const lines = event.clipboardData.getData("text/plain").split(/[\r\n]+/);
  const levels = [...new Set(lines.map((line) => line.trim()).filter(Boolean))];
  if (event.target.dataset.part !== "levels" || levels.length < 2) return;
  event.preventDefault();
  document.execCommand("insertText", false, writeLevels(levels));
}

export function showFactors(form, factors) {
  complain(form, []);
  rowsOf(form).forEach(({ name, levels, varies }, index) => {
    const factor = factors[index] ?? { name: "", levels: [] };
    name.value = factor.name;
    levels.value = writeLevels(factor.levels);
    levels.shown = { text: levels.value, levels: factor.levels };
    varies.value = ["speakers", "sets"].filter((unit) => factor[`between_${unit}`]).join(" ");
  });
  showWhatIsAssigned(form);
}

function factorIn({ name, levels, varies }, levelsAsRead) {
  // Levels that came from a file can have any punctuation in them, so only what was edited is read again.
  const isEdited = levels.value !== levels.shown.text;
  return {
    name: name.value.trim(),
    levels: isEdited ? levelsAsRead : levels.shown.levels,
    between_speakers: varies.value.includes("speakers"),
    between_sets: varies.value.includes("sets"),
  };
}

// What keeps the factors from making columns at all. The server checks the rest when they are saved.
export function whatIsLacking(factors) {
  if (!factors.length) return ["A contrast needs at least one factor."];
  return factors.flatMap(({ name, levels }) => {
    if (!name) return [`The factor with the levels “${levels.join(", ")}” needs a name.`];
    if (levels.length < 2) return [`${name} needs at least two levels, with commas between them.`];
    return [];
  });
}

const countOf = (factors) => factors.reduce((count, { levels }) => count * levels.length, 1);

export function whatIsTooMuch(factors) {
  if (countOf(factors.filter((factor) => !factor.between_sets)) > MOST_CONDITIONS) {
    const advice = "If each set has only one level of a factor, choose “between sets” beside it.";
    return [`Those factors make more than ${MOST_CONDITIONS} conditions. ${advice}`];
  }
  const longest = factors.find(({ levels }) => levels.length > MOST_LEVELS_BETWEEN_SETS);
  if (longest) return [`${longest.name} has more than ${MOST_LEVELS_BETWEEN_SETS} levels.`];
  if (countOf(factors) > MOST_CONDITIONS_IN_ALL) {
    return [`Those factors make more than ${MOST_CONDITIONS_IN_ALL} conditions in all.`];
  }
  return [];
}

// Null while a row is only half filled in, and then the form says what it lacks.
export async function typedFactors(form, draft) {
  function refuse(problems) {
    complain(form, problems);
    draft.report("Factors not saved");
    return null;
  }

  const asked = allTypedIn(form);
  const rows = rowsOf(form).filter(({ name, levels }) => name.value.trim() || levels.value.trim());
  const { status, data } = await askInTurn("/api/levels/", { typed: rows.map(({ levels }) => levels.value) });
  if (allTypedIn(form) !== asked) return null; // Leaving the field that is being typed in asks again.
  if (!status) return refuse(["The server can't be reached."]);
  if (status !== 200) return refuse(messagesIn(data));
  const factors = rows.map((row, index) => factorIn(row, data.levels[index]));
  const problems = [...whatIsLacking(factors), ...whatIsTooMuch(factors)];
  if (problems.length) return refuse(problems);
  complain(form, []);
  draft.change(() => {}); // This brings the status back, even if the factors are as they were.
  return factors;
}

// Where a name stood in the old list. A new name in the place of one that has gone is that one renamed.
function oldPosition(position, names, oldNames) {
  const name = names[position];
  if (oldNames.includes(name)) return oldNames.indexOf(name);
  const isRenamed = position < oldNames.length && !names.includes(oldNames[position]);
  return isRenamed ? position : NONE;
}

// Each condition as the positions of its levels.
const numberedConditions = (factors) => crossed(factors.map(({ levels }) => [...levels.keys()]));

// For each new condition, the old one whose sentences it takes, or -1.
export function sources(before, after) {
  const oldConditions = numberedConditions(before).map(String);
  const conditions = numberedConditions(after);
  // Regrouping, as from four levels to two factors of two, leaves every column where it is.
  if (before.length !== after.length && oldConditions.length === conditions.length) return [...conditions.keys()];

  const oldNames = before.map(({ name }) => name);
  const names = after.map(({ name }) => name);
  return conditions.map((condition) => {
    // Of a factor that is added or removed, the first level has the sentences.
    const oldLevels = before.map(() => 0);
    for (const [factor, level] of condition.entries()) {
      const oldFactor = oldPosition(factor, names, oldNames);
      if (oldFactor !== NONE) oldLevels[oldFactor] = oldPosition(level, after[factor].levels, before[oldFactor].levels);
      else if (level > 0) return NONE;
    }
    return oldConditions.indexOf(String(oldLevels));
  });
}

export function applyFactors(contrast, factors, compares) {
  const from = sources(contrast.factors, factors);
  const wasStarred = conditionsOf(contrast.factors).map((condition) => isStarred(contrast, condition));
  for (const set of contrast.sets) set.sentences = from.map((index) => set.sentences[index] ?? {});
  if (contrast.generator) contrast.generator.frames = from.map((index) => contrast.generator.frames[index] ?? [""]);
  const conditions = conditionsOf(factors);
  contrast.starred = conditions.filter((_, index) => wasStarred[from[index]]);
  contrast.factors = factors;
  if (compares) contrast.starred = starredExcept(contrast);
}
