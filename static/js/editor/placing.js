// Which cells uploaded files go to. A cell is known by its index, counting a sheet's sentences row by row.

import { uploadedAs } from "./rules.js";

// Case, accents' encoding and any folder in front are no part of a name here.
const plain = (name) => name.normalize("NFC").toLowerCase().split(/[\\/]/).at(-1).trim();
const stemOf = (name) => plain(name).replace(/\.[a-z0-9]{2,4}$/, "");
const wordsOf = (text) => text.normalize("NFC").toLowerCase().replace(/[\p{P}\s]+/gu, " ").trim();

function indexBy(values, keyOf) {
  const indices = [...values.keys()].filter((index) => values[index]);
  return Map.groupBy(indices, (index) => keyOf(values[index]));
}

// Where some of the files already have cells, as when a batch is sent again, the others line up with those.
function startFor(uploads, held, active) {
  const turn = uploads.findIndex(({ name }) => name && held.includes(name));
  if (turn < 0) return active;
  const start = held.indexOf(uploads[turn].name) - turn;
  return start < 0 ? active : start;
}

// A file goes to the cells that name it, or to the sentences that it is named after.
// Otherwise the files fill the cells in order, from the active one on.
// A refused file keeps its turn, so that no later one slips into another sentence's cell.
// `named` has every file that the design names, and `awaited` those of them that had not been uploaded.
export function place(uploads, sheet, active, { named, awaited }) {
  const { size, firstSentenceColumn } = sheet;
  const cellAt = (index) => [Math.floor(index / size), firstSentenceColumn + (index % size)];
  const nameAt = (index) => sheet.value(...cellAt(index));
  const before = Array.from({ length: sheet.rowCount * size }, (_, index) => nameAt(index));
  const texts = before.map((_, index) => sheet.sentencesOf(sheet.rows[cellAt(index)[0]])[index % size]?.text);
  const byName = indexBy(before, (name) => name);
  const byUploadedName = indexBy(before, uploadedAs);
  const byLooseName = indexBy(
    before.map((name) => (awaited.has(name) ? name : "")),
    plain,
  );
  const byText = indexBy(texts, wordsOf);
  const start = startFor(uploads, before, active);
  const notes = [];
  let firstGap = null;

  function cellsNaming({ given, name }) {
    // Sent to an empty cell, a different file with a familiar name is another sentence's, and not a new take.
    const isAnotherSentence = name !== given && !before[active];
    const takes = isAnotherSentence ? [] : (byUploadedName.get(given) ?? []);
    const exact = [...new Set([...(byName.get(name) ?? []), ...takes])];
    if (exact.length) return exact;
    const loose = byLooseName.get(plain(given)) ?? byLooseName.get(stemOf(given));
    // Folders can tell files of one name apart, and an upload doesn't say which folder it came from.
    if (loose && new Set(loose.map((index) => before[index])).size === 1) return loose;
    const sameWords = byText.get(wordsOf(stemOf(given))) ?? [];
    // One text can have several recordings, such as with two intonations.
    return sameWords.length === 1 && !before[sameWords[0]] ? sameWords : [];
  }

  function put(name, index) {
    const [row, column] = cellAt(index);
    const held = nameAt(index);
    sheet.write([[name]], row, [sheet.columns[column]]);
    if (held && held !== name && !(awaited.has(held) && stemOf(held) === stemOf(uploadedAs(name)))) {
      notes.push(`In row ${sheet.label(row)}, “${sheet.columns[column].name}”, ${name} took the place of ${held}.`);
    }
  }

  const cellsByTurn = uploads.map(cellsNaming);
  const claimed = new Set(cellsByTurn.flat());
  const goesByName = claimed.size > 0 || uploads.some(({ given }) => awaited.has(given));
  // Where files are named after sentences, their order says nothing of where a stray one belongs.
  const goesByText = [...claimed].some((index) => !before[index]);
  // Among files that go by name, one that no cell names may only fill an empty cell.
  const isOpenTo = (turn) => !goesByName || (!goesByText && before[start + turn] === "");
  uploads.forEach(({ given, name }, turn) => {
    const cells = cellsByTurn[turn];
    if (!name) {
      if (cells.length) firstGap ??= cells[0];
      else if (isOpenTo(turn)) firstGap ??= start + turn;
      return;
    }
    if (uploadedAs(name) !== name && uploadedAs(given) === given) {
      notes.push(`A different ${given} was already here, and is kept. The new one is called ${name}.`);
    }
    if (cells.length) cells.forEach((index) => put(name, index));
    else if (goesByName && named.has(name)) return;
    else if (isOpenTo(turn)) put(name, start + turn);
    else notes.push(`${name} is stored, but no cell names it. Type its name in one.`);
  });
  return { notes, gap: firstGap === null ? null : cellAt(firstGap) };
}
