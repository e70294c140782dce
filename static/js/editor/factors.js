// The form for a contrast's factors, and moving its sentences when they change.

import { element } from "../dom.js";
import { messagesIn } from "./draft.js";
import { askInTurn } from "./reading.js";

const crossed = (lists) => lists.reduce((rows, list) => rows.flatMap((row) => list.map((one) => [...row, one])), [[]]);
export const conditionsOf = (factors) => crossed(factors.map(({ levels }) => levels));
const parts = (form) => [...form.querySelectorAll(".factor-row")].map((row) => [...row.querySelectorAll("[data-part]")]);

// It stays until the row is mended, whatever else is saved meanwhile.
function complain(form, messages) {
  for (const earlier of form.querySelectorAll(".notice")) earlier.remove();
  form.append(...messages.map((message) => element("p", { className: "notice", role: "alert" }, `The factors are not saved yet. ${message}`)));
}

export function showFactors(form, factors) {
  complain(form, []);
  parts(form).forEach(([name, levels, varies], index) => {
    const factor = factors[index];
    name.value = factor?.name ?? "";
    // A level with a comma in it makes semicolons the separator.
    levels.value = factor?.levels.join(factor.levels.some((level) => level.includes(",")) ? "; " : ", ") ?? "";
    levels.shown = { text: levels.value, levels: factor?.levels ?? [] };
    varies.value = ["speakers", "sets"].filter((unit) => factor?.[`between_${unit}`]).join(" ");
  });
}

function lacks({ name, levels }) {
  if (!name) return [`The factor with the levels “${levels.join(", ")}” needs a name.`];
  return levels.length < 2 ? [`${name} needs at least two levels, with commas between them.`] : [];
}

// Null while a row is only half filled in, and then the form says what it lacks.
export async function typedFactors(form, draft) {
  const typed = () => JSON.stringify(parts(form).map((row) => row.map(({ value }) => value)));
  const asked = typed();
  const rows = parts(form).filter(([name, levels]) => name.value.trim() || levels.value.trim());
  const entered = rows.map(([name, { value, shown }, varies]) => ({
    name: name.value.trim(),
    // Levels that came from a file can have any punctuation in them, so only what was edited is read again.
    levels: value === shown.text ? shown.levels : null,
    between_speakers: varies.value.includes("speakers"),
    between_sets: varies.value.includes("sets"),
  }));
  const { status, data } = await askInTurn("/api/levels/", { typed: rows.map(([, levels]) => levels.value) });
  if (typed() !== asked) return null; // Leaving the field that is being typed in asks again.
  let problems = status ? messagesIn(data) : ["The server can't be reached."];
  const factors = status === 200 ? entered.map((factor, index) => ({ ...factor, levels: factor.levels ?? data.levels[index] })) : [];
  if (status === 200) problems = factors.length ? factors.flatMap(lacks) : ["A contrast needs at least one factor."];
  complain(form, problems);
  if (problems.length) draft.report("Factors not saved");
  else draft.change(() => {}); // This brings the status back, even if the factors are as they were.
  return problems.length ? null : factors;
}

// For each new condition, the old one whose sentences it takes, or -1.
export function sources(before, after) {
  const same = (one, other, list, others) => {
    const byName = others.indexOf(one);
    return byName >= 0 ? byName : other < others.length && !list.includes(others[other]) ? other : -1;
  };
  const [namesBefore, namesAfter] = [before, after].map((factors) => factors.map(({ name }) => name));
  const old = after.map(({ name }, index) => same(name, index, namesAfter, namesBefore));
  const indices = (factors) => crossed(factors.map(({ levels }) => levels.map((_, index) => index)));
  const oldConditions = indices(before).map(String);
  // Regrouping, as from four levels to two factors of two, leaves every column where it is.
  if (before.length !== after.length && oldConditions.length === indices(after).length) return oldConditions.map((_, index) => index);
  return indices(after).map((condition) => {
    const levels = before.map(() => 0);
    for (const [factor, level] of condition.entries()) {
      if (old[factor] < 0 && level > 0) return -1;
      if (old[factor] >= 0) levels[old[factor]] = same(after[factor].levels[level], level, after[factor].levels, before[old[factor]].levels);
    }
    return oldConditions.indexOf(String(levels));
  });
}

export function applyFactors(contrast, factors) {
  const from = sources(contrast.factors, factors);
  const starred = conditionsOf(contrast.factors).map((levels) => contrast.starred.map(String).includes(String(levels)));
  for (const set of contrast.sets) set.sentences = from.map((index) => set.sentences[index] ?? {});
  if (contrast.generator) contrast.generator.frames = from.map((index) => contrast.generator.frames[index] ?? [""]);
  contrast.starred = conditionsOf(factors).filter((_, index) => starred[from[index]]);
  contrast.factors = factors;
}
