// The form that adds, renames and removes the attributes of the sheet on show.

import { byId, element } from "../dom.js";
import { addAttribute, layerOfAttribute, removeAttribute, renameAttribute } from "./attributes.js";
import { MOST_ATTRIBUTES } from "./rules.js";

const tidied = (name) => name.trim().replace(/\s+/g, " ");

function complain(message) {
  byId("attribute-error").textContent = message;
  byId("attribute-error").hidden = !message;
}

function isFree(name, sheet) {
  const isTaken = sheet.attributeNames.includes(name);
  complain(isTaken ? `This sheet already has an attribute called “${name}”.` : "");
  return !isTaken;
}

function rowFor(name, draft, grid) {
  const ariaLabel = `Name of the attribute ${name}`;
  const field = element("input", { value: name, maxLength: 60, dir: "auto", ariaLabel });
  field.onchange = () => {
    const typed = tidied(field.value);
    const isNew = typed && typed !== name && isFree(typed, grid.sheet);
    if (isNew) draft.change(() => renameAttribute(grid.sheet, name, typed));
    else field.value = name;
  };
  const onclick = () => draft.change(() => removeAttribute(grid.sheet, name));
  const remove = element("button", { type: "button", ariaLabel: `Remove the attribute ${name}`, onclick }, "Remove");
  return element("p", { className: "attribute-row" }, field, remove);
}

export function showAttributes(draft, grid, sheet) {
  const names = sheet.attributeNames;
  complain("");
  byId("attribute-list").replaceChildren(...names.map((name) => rowFor(name, draft, grid)));
  // With one sentence to a row, an attribute's column is all that is needed.
  const layers = sheet.size > 1 ? names : [];
  const chosen = byId("layer").value;
  byId("attribute-layers").replaceChildren(...layers.map((name) => new Option(name, layerOfAttribute(name))));
  byId("attribute-layers").hidden = !layers.length;
  byId("layer").value = chosen;
  if (!byId("layer").value) byId("layer").value = "text";
}

export function setUpAttributes(draft, grid) {
  byId("add-attribute").addEventListener("submit", (event) => {
    event.preventDefault();
    const name = tidied(byId("new-attribute").value);
    if (!name || !isFree(name, grid.sheet)) return;
    if (grid.sheet.attributeNames.length >= MOST_ATTRIBUTES) {
      return complain(`A sentence can have at most ${MOST_ATTRIBUTES} attributes.`);
    }
    draft.change(() => addAttribute(grid.sheet, name));
    byId("new-attribute").value = "";
  });
}
