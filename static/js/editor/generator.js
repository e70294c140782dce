// Makes a set from a row of substitutes, and shows the segments that they stand in for.
// The server finds the segments. tests/browser/test_generator.py holds the two together.

import { element } from "../dom.js";

const OMITTED = "∅";
const FUNCTION_WORDS = {
  en: "the a an this that these those my your his her its our their some any no every each all both either neither most many much few several one two three four five six seven eight nine ten another other such he she it we you they there someone somebody something everyone everybody everything nobody nothing anyone who whom whose what which when where why how is are was were do does did has have had can could would should must might if in on at to for with from by of yesterday today tomorrow",
  de: "der die das den dem des ein eine einen einem einer eines kein keine keinen dieser diese dieses diesen jeder jede jedes jeden alle einige viele mein meine dein deine sein seine unser unsere ich du er es wir man wer wen wem was welcher welche welches wann wo warum wie gestern heute",
  es: "el la los las un una unos unas este esta estos estas ese esa mi mis tu tus su sus nuestro nuestra cada todos todas algunos algunas muchos muchas yo tú él ella ellos ellas nosotros quién qué cuál cuándo dónde ayer hoy",
  fr: "le la les l un une des du ce cet cette ces mon ma mes ton ta tes son sa ses notre votre leur chaque tous toutes quelques je j tu il elle on nous vous ils elles qui que quel quelle quand où hier",
};
const DIGRAPH_CAPITALS = { ǆ: "ǅ", ǉ: "ǈ", ǌ: "ǋ", ǳ: "ǲ" };

// Turkish and Azerbaijani pair i with İ.
const casingOf = (language) => /^(tr|az)\b/.exec(language)?.[0] ?? "en";
export const segmentClass = (index) => `segment segment-${index % 6}`;

// Not always the upper case: ﬁ gives Fi, and ǆ gives ǅ.
function titleCase(letter, language) {
  const [first, ...rest] = letter.toLocaleUpperCase(casingOf(language));
  return DIGRAPH_CAPITALS[letter] ?? first + rest.join("").toLowerCase();
}

function capitalised(text, language) {
  // Georgian has capitals, but starts no sentence with them.
  const first = /^([\p{P}\s]*(?:<\w+>)?)((?!\p{sc=Georgian})\p{Ll})/u;
  return text.replace(first, (_, before, letter) => before + titleCase(letter, language));
}

// A substitute for a segment that opens one sentence is often typed with a capital, which it must lose in the others.
// A name must not, so a word loses it only if the first set has it in lower case, or it is a common function word.
function uncapitalised(text, segments, language) {
  const word = /^\p{Lu}\p{Ll}*(?![\p{L}.\-])/u.exec(text)?.[0];
  if (!word) return text;
  const lower = word.toLocaleLowerCase(casingOf(language));
  const functionWords = FUNCTION_WORDS[language.split("-")[0] || "en"] ?? "";
  const firstSetWords = segments.flatMap((segment) => segment.split(/\P{L}+/u));
  const isKnown = functionWords.split(" ").includes(lower) || firstSetWords.includes(lower);
  return isKnown ? lower + text.slice(word.length) : text;
}

// A frame has slots, each for a segment's text, and fixed text before, between and after them.
function filledIn(frame, texts, language) {
  let sentence = "";
  let needsCapital = false; // An omitted segment passes its capital on to the next.
  let skipsSpace = false; // An omitted segment takes a space with it: the one before, or at a start the one after.
  for (const piece of frame) {
    if (typeof piece === "string") {
      sentence += skipsSpace ? piece.trimStart() : piece;
      if (piece.trim()) skipsSpace = false;
      continue;
    }
    const text = texts[piece.segment];
    if (piece.capital) needsCapital = true;
    if (text === OMITTED) {
      if (piece.capital || !sentence) skipsSpace = true;
      if (!skipsSpace) sentence = sentence.trimEnd();
    } else {
      sentence += needsCapital ? capitalised(text, language) : text;
      needsCapital = false;
      skipsSpace = false;
    }
  }
  return sentence;
}

export function sentencesFrom({ segments, frames }, substitutes = [], language = "") {
  if (!substitutes.some((one) => one.trim())) return frames.map(() => "");
  const openingSlots = frames.flat().filter((piece) => piece.capital);
  const opening = new Set(openingSlots.map((slot) => slot.segment));
  const texts = segments.map((original, index) => {
    const text = substitutes[index]?.trim() || original;
    return opening.has(index) && text !== original ? uncapitalised(text, segments, language) : text;
  });
  return frames.map((frame) => filledIn(frame, texts, language));
}

// `cuts` gives, for each segment, where its words after the first begin.
export function segmentsView({ segments, frames }, cuts, onChange) {
  function joint(text, label, change) {
    const onclick = () => onChange(change);
    return element("button", { className: "joint", ariaLabel: label, title: label, onclick }, text);
  }

  function slotView(segment) {
    const letters = [...segments[segment]];
    const starts = [0, ...cuts[segment]];
    const view = element("span", { className: segmentClass(segment) });
    starts.forEach((start, index) => {
      const word = letters.slice(start, starts[index + 1]).join("");
      if (index > 0) view.append(joint("", `Split before ${word.trim()}`, { split: [segment, index] }));
      view.append(word);
    });
    return view;
  }

  return frames.map((frame, number) => {
    const pieces = frame.map((piece, position) => {
      if (typeof piece !== "string") return slotView(piece.segment);
      if (position === 0 || position === frame.length - 1) return piece;
      const left = segments[frame[position - 1].segment];
      const right = segments[frame[position + 1].segment];
      return joint(piece.trim(), `Merge ${left} and ${right}`, { merge: [number, position] });
    });
    return element("p", { dir: "auto", hidden: frame.length < 2 }, ...pieces);
  });
}
