// Marks the words in which the sentences of a set differ.

const UNSPACED =
  "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}\\p{sc=Myanmar}\\p{sc=Bopomofo}\\p{sc=Tibetan}ー";
const PIECE = new RegExp(`[${UNSPACED}]\\p{M}*|(?:(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}'’])+|[^]`, "gu");

// A sentence as its words, and each other character by itself.
export const piecesOf = (sentence) => sentence.match(PIECE) ?? [];
const isSpace = (piece) => !piece.trim();

// The positions in the first list that are outside its longest common subsequence with the second.
function unmatched(first, second) {
  // lengths[i][j] is the length of that subsequence for the lists from i and from j onwards.
  const lengths = Array.from({ length: first.length + 1 }, () => new Uint16Array(second.length + 1));
  for (let i = first.length - 1; i >= 0; i--) {
    for (let j = second.length - 1; j >= 0; j--) {
      if (first[i] === second[j]) lengths[i][j] = lengths[i + 1][j + 1] + 1;
      else lengths[i][j] = Math.max(lengths[i + 1][j], lengths[i][j + 1]);
    }
  }
  const positions = [];
  let i = 0;
  let j = 0;
  while (i < first.length) {
    if (first[i] === second[j]) {
      i++;
      j++;
    } else if (j < second.length && lengths[i][j + 1] > lengths[i + 1][j]) {
      j++;
    } else {
      positions.push(i);
      i++;
    }
  }
  return positions;
}

// `differing` has positions among the pieces that are not spaces. A space differs if both its neighbours do.
function stretchesOf(pieces, differing) {
  const stretches = [];
  let position = 0;
  for (const piece of pieces) {
    let differs = differing.has(position);
    if (isSpace(piece)) differs &&= differing.has(position - 1);
    else position++;
    const last = stretches.at(-1);
    if (last?.differs === differs) last.text += piece;
    else stretches.push({ text: piece, differs });
  }
  return stretches;
}

// For each sentence, its stretches as { text, differs }.
export function differences(sentences) {
  const pieces = sentences.map(piecesOf);
  const words = pieces.map((own) => own.filter((piece) => !isSpace(piece)).map((piece) => piece.toLowerCase()));
  const written = words.filter((own) => own.length);
  return pieces.map((own, index) => {
    const differing = written.flatMap((other) => unmatched(words[index], other));
    return stretchesOf(own, new Set(differing));
  });
}
