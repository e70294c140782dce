// The server's rules that the editor needs at every keystroke, and so can't ask for.
// tests/browser/test_shared_rules.py runs each of them beside the server's own.

export const MOST_CONDITIONS = 24;
export const ITEM_KINDS = { fillers: "Fillers", practice: "Practice", checks: "Attention checks" };
// Ctrl with one of these keys puts the tag of that name around the selection.
export const STYLE_TAGS = ["i", "b", "u"];

// Every way to take one from each list. The last list varies fastest.
export function crossed(lists) {
  let combinations = [[]];
  for (const list of lists) {
    combinations = combinations.flatMap((start) => list.map((next) => [...start, next]));
  }
  return combinations;
}

// A condition is a level of each factor.
export const conditionsOf = (factors) => crossed(factors.map(({ levels }) => levels));
export const isSameCondition = (one, other) => one.every((level, index) => level === other[index]);
export const isStarred = (contrast, condition) => contrast.starred.some((one) => isSameCondition(one, condition));
export const letterOf = (index) => "abcdefghijklmnopqrstuvwxyz"[index];

// A set with no label takes its position, or else the next number that is free.
export function labelsOf(sets) {
  const taken = new Set(sets.map(({ label }) => label));
  let number = 0;
  return sets.map(({ label }, index) => {
    if (label) return label;
    number = Math.max(number, index + 1);
    while (taken.has(String(number))) number++;
    taken.add(String(number));
    return String(number);
  });
}

// Where an item shows two sentences, one of them is always predicted to be worse.
export function newContrast(name, sentencesShown) {
  return {
    name,
    factors: [{ name: "Version", levels: ["a", "b"], between_speakers: false, between_sets: false }],
    starred: sentencesShown > 1 ? [["b"]] : [],
    sets: [{ sentences: [{}, {}] }],
  };
}

// Sentences that are shown together differ in the first factor, and one of its levels is worse throughout.
export const sharesFirstLevel = (one, other) => one[0] === other[0];

// The starred conditions after a click on one's star. They can't all be worse.
export function starredAfterClick(contrast, clicked, sentencesShown) {
  const conditions = conditionsOf(contrast.factors);
  if (sentencesShown > 1) return conditions.filter((condition) => sharesFirstLevel(condition, clicked));
  const starred = conditions.filter((condition) => {
    const wasStarred = isStarred(contrast, condition);
    return isSameCondition(condition, clicked) ? !wasStarred : wasStarred;
  });
  return starred.length < conditions.length ? starred : [clicked];
}

// Levels on one line, as the server would read them back. A level with a comma makes semicolons the separator.
export function writeLevels(levels) {
  const hasComma = levels.some((level) => level.includes(","));
  return levels.join(hasComma ? "; " : ", ");
}

// A spreadsheet quotes a cell only if it has a line break, a tab or a quotation mark in it.
function writeCell(cell) {
  return /[\n\t"]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;
}

// Rows of cells for the clipboard, as the server would read them back.
export const writeBlock = (rows) => rows.map((row) => row.map(writeCell).join("\t")).join("\n");

// The server numbers a file whose name is taken, as in “1a (upload 2).wav”.
export const uploadedAs = (name) => name.replace(/ \(upload \d+\)/, "");
