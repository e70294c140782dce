// Makes a set from a row of substitutes, and shows the segments that they stand in for.

import { element } from "../dom.js";

const OMITTED = "∅";
const FUNCTION_WORDS = {
  en: "the a an this that these those my your his her its our their some any no every each all both either neither most many much few several one two three four five six seven eight nine ten another other such he she it we you they there someone somebody something everyone everybody everything nobody nothing anyone who whom whose what which when where why how is are was were do does did has have had can could would should must might if in on at to for with from by of yesterday today tomorrow",
  de: "der die das den dem des ein eine einen einem einer eines kein keine keinen dieser diese dieses diesen jeder jede jedes jeden alle einige viele mein meine dein deine sein seine unser unsere ich du er es wir man wer wen wem was welcher welche welches wann wo warum wie gestern heute",
  es: "el la los las un una unos unas este esta estos estas ese esa mi mis tu tus su sus nuestro nuestra cada todos todas algunos algunas muchos muchas yo tú él ella ellos ellas nosotros quién qué cuál cuándo dónde ayer hoy",
  fr: "le la les l un une des du ce cet cette ces mon ma mes ton ta tes son sa ses notre votre leur chaque tous toutes quelques je j tu il elle on nous vous ils elles qui que quel quelle quand où hier",
};
const casingOf = (language) => /^(tr|az)\b/.exec(language)?.[0] ?? "en";
export const segmentClass = (index) => `segment segment-${index % 6}`;

// Not always the upper case: ﬁ gives Fi, and ǆ gives ǅ.
function titleCase(letter, language) {
  const [first, ...rest] = letter.toLocaleUpperCase(casingOf(language));
  return { ǆ: "ǅ", ǉ: "ǈ", ǌ: "ǋ", ǳ: "ǲ" }[letter] ?? first + rest.join("").toLowerCase();
}

function capitalised(text, language) {
  // Georgian has capitals, but starts no sentence with them.
  const first = /^([\p{P}\s]*(?:<\w+>)?)((?!\p{sc=Georgian})\p{Ll})/u;
  return text.replace(first, (_, before, letter) => before + titleCase(letter, language));
}

// A substitute for a segment that opens one sentence is often typed with a capital, which it must lose in the others.
// A name must not, so a word loses it only if the first set has it in lower case, or it is a common function word.
function uncapitalised(text, segments, language) {
  const [word] = /^\p{Lu}\p{Ll}*(?![\p{L}.\-])/u.exec(text) ?? [""];
  const lower = word.toLocaleLowerCase(casingOf(language));
  const known = [...(FUNCTION_WORDS[language.split("-")[0] || "en"] ?? "").split(" "), ...segments.flatMap((one) => one.split(/\P{L}+/u))];
  return word && known.includes(lower) ? lower + text.slice(word.length) : text;
}

export function sentencesFrom({ segments, frames }, substitutes = [], language = "") {
  if (!substitutes.some((one) => one.trim())) return frames.map(() => "");
  const opening = new Set(frames.flat().filter((part) => part.capital).map((part) => part.segment));
  const texts = segments.map((original, index) => {
    const text = substitutes[index]?.trim() || original;
    return opening.has(index) && text !== original ? uncapitalised(text, segments, language) : text;
  });
  return frames.map((frame) => {
    let [sentence, capital, skipSpace] = ["", false, false];
    for (const part of frame) {
      if (typeof part === "string") {
        sentence += skipSpace ? part.trimStart() : part;
        skipSpace &&= !part.trim();
        continue;
      }
      const text = texts[part.segment];
      capital ||= part.capital;
      skipSpace = text === OMITTED && (part.capital || !sentence || skipSpace);
      if (text === OMITTED) {
        if (!skipSpace) sentence = sentence.trimEnd();
      } else {
        sentence += capital ? capitalised(text, language) : text;
        capital = false;
      }
    }
    return sentence;
  });
}

// `cuts` gives, for each segment, where its words after the first begin.
export function segmentsView({ segments, frames }, cuts, onChange) {
  const joint = (text, label, change) => element("button", { className: "joint", ariaLabel: label, title: label, onclick: () => onChange(change) }, text);

  function slot({ segment }) {
    const letters = [...segments[segment]];
    const bounds = [0, ...cuts[segment], letters.length];
    const words = bounds.slice(1).map((end, index) => letters.slice(bounds[index], end).join(""));
    const parts = words.flatMap((word, index) => (index ? [joint("", `Split before ${word.trim()}`, { split: [segment, index] }), word] : [word]));
    return element("span", { className: segmentClass(segment) }, ...parts);
  }

  return frames.map((frame, number) => {
    const parts = frame.map((part, position) => {
      if (typeof part !== "string") return slot(part);
      if (position === 0 || position === frame.length - 1) return part;
      const names = [-1, 1].map((side) => segments[frame[position + side].segment]);
      return joint(part.trim(), `Merge ${names.join(" and ")}`, { merge: [number, position] });
    });
    return element("p", { dir: "auto", hidden: frame.length < 2 }, ...parts);
  });
}
