// Attributes: named text or numbers on a sentence. In the grid each has a column, which speaks for the whole row.

import { element } from "../dom.js";
import { isWritten } from "./draft.js";
import { readAttribute } from "./rules.js";

const LAYER_PREFIX = "attribute:";

// An attribute's layer edits it sentence by sentence.
export const layerOfAttribute = (name) => LAYER_PREFIX + name;
export const attributeOfLayer = (layer) => (layer.startsWith(LAYER_PREFIX) ? layer.slice(LAYER_PREFIX.length) : null);

export function attributeNamesIn(rows) {
  const names = new Set();
  for (const { sentences } of rows) {
    for (const { attributes } of sentences) {
      for (const name in attributes) names.add(name);
    }
  }
  return names;
}

function ownValue({ attributes = {} }, name) {
  return Object.hasOwn(attributes, name) ? attributes[name] : "";
}

// `given` is typed text, or { read } with a value that the server has read from a paste.
export function setAttribute(sentence, name, given) {
  const value = typeof given === "string" ? readAttribute(given) : given.read;
  sentence.attributes = { ...sentence.attributes, [name]: value };
  if (value === "" || value === null) delete sentence.attributes[name];
  if (!Object.keys(sentence.attributes).length) delete sentence.attributes;
}

export function attributeColumn(sheet, name) {
  function valuesIn(row) {
    const written = sheet.sentencesOf(row).filter(isWritten);
    return written.map((sentence) => ownValue(sentence, name));
  }

  const isShared = (values) => new Set(values).size <= 1;
  return {
    kind: "attribute",
    name,
    narrow: true,
    value(row) {
      const values = valuesIn(row);
      return isShared(values) ? String(values[0] ?? "") : "";
    },
    contents(row) {
      const values = valuesIn(row);
      if (!isShared(values)) return [element("small", {}, values.map((value) => String(value) || "–").join(" / "))];
      const [value = ""] = values;
      return [typeof value === "number" ? element("data", { value, dir: "ltr" }, value) : value];
    },
    set(row, value) {
      if (sheet.design.attributeColumns?.[sheet.key] !== sheet.attributeNames) sheet.keepAttributeColumns();
      for (const sentence of sheet.attributeHolders(row)) setAttribute(sentence, name, value);
    },
  };
}

const sentencesIn = (sheet) => sheet.rows.flatMap((row) => row.sentences);

export function addAttribute(sheet, name) {
  sheet.keepAttributeColumns([...sheet.attributeNames, name]);
}

export function renameAttribute(sheet, from, to) {
  const renamed = (name) => (name === from ? to : name);
  for (const sentence of sentencesIn(sheet).filter(({ attributes }) => attributes)) {
    const entries = Object.entries(sentence.attributes).map(([name, value]) => [renamed(name), value]);
    sentence.attributes = Object.fromEntries(entries);
  }
  sheet.keepAttributeColumns(sheet.attributeNames.map(renamed));
}

export function removeAttribute(sheet, name) {
  for (const sentence of sentencesIn(sheet)) setAttribute(sentence, name, "");
  sheet.keepAttributeColumns(sheet.attributeNames.filter((other) => other !== name));
}
