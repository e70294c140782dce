// The server's rules that the editor needs at every keystroke, and so can't ask for.
// tests/browser/test_shared_rules.py runs each of them beside the server's own.

export const MOST_CONDITIONS = 24;
export const MOST_CONDITIONS_IN_ALL = 400;
export const MOST_LEVELS_BETWEEN_SETS = 100;
export const MOST_ATTRIBUTES = 50;
export const ITEM_KINDS = { items: "Items", fillers: "Fillers", practice: "Practice", checks: "Attention checks" };
// The fields of a sentence that name files.
export const MEDIA = {
  audio: { noun: "recording", upload: "Upload audio", accept: "audio/*" },
  image: { noun: "image", upload: "Upload images", accept: ".png,.jpg,.jpeg,.gif,.webp,.avif" },
  video: { noun: "video", upload: "Upload video", accept: ".mp4,.m4v,.webm" },
};
export const filesOf = (sentence) => [sentence.audio, sentence.image, sentence.video].filter(Boolean);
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

// a to z, then aa, ab and so on.
export function letterOf(index) {
  const letter = "abcdefghijklmnopqrstuvwxyz"[index % 26];
  return index < 26 ? letter : letterOf(Math.floor(index / 26) - 1) + letter;
}

// What is typed for an attribute is a number if it is written like one. A code such as 007 is not.
export function readAttribute(typed) {
  if (!/^[-−]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+][0-9]+)?$/.test(typed.trim())) return typed;
  const number = Number(typed.replace("−", "-"));
  return Math.abs(number) < 1e15 ? number : typed;
}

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

// Where an item shows several sentences, all but one of them are always predicted to be worse.
export function newContrast(name, sentencesShown) {
  const levels = Array.from({ length: Math.max(sentencesShown, 2) }, (_, index) => letterOf(index));
  return {
    name,
    factors: [{ name: "Version", levels, between_speakers: false, between_sets: false }],
    starred: sentencesShown > 1 ? levels.slice(1).map((level) => [level]) : [],
    sets: [{ sentences: levels.map(() => ({})) }],
  };
}

const firstLevelsOf = (conditions) => conditions.map(([level]) => level);

// Sentences that are shown together differ in the first factor, and one of its levels is better throughout.
// That is the present one if it is among the candidates, and otherwise the first of them.
export function starredExcept(contrast, candidates = contrast.factors[0].levels) {
  const worse = firstLevelsOf(contrast.starred);
  const better = candidates.find((level) => !worse.includes(level)) ?? candidates[0];
  return conditionsOf(contrast.factors).filter(([level]) => level !== better);
}

// In a choice, the starred conditions once these have been marked as worse.
export function starredWhenMarked(contrast, marked) {
  const worse = firstLevelsOf(marked);
  const unmarked = contrast.factors[0].levels.filter((level) => !worse.includes(level));
  return starredExcept(contrast, unmarked);
}

// The starred conditions after a click on the star of a column, which stands for the clicked ones. They can't all be
// worse. Among three or more sentences, to take a star off is to predict that its sentence wins.
export function starredAfterClick(contrast, clicked, compares) {
  const wereStarred = clicked.every((condition) => isStarred(contrast, condition));
  if (compares) {
    const namesTheWinner = wereStarred && contrast.factors[0].levels.length > 2;
    return namesTheWinner ? starredExcept(contrast, firstLevelsOf(clicked)) : starredWhenMarked(contrast, clicked);
  }
  const conditions = conditionsOf(contrast.factors);
  const starred = conditions.filter((condition) => {
    const isClicked = isStarred({ starred: clicked }, condition);
    return isClicked ? !wereStarred : isStarred(contrast, condition);
  });
  return starred.length < conditions.length ? starred : clicked;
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
