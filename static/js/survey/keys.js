// The keys that a researcher has chosen for a part's answers.

import { element } from "../dom.js";

const CAPS = { space: "␣", arrowleft: "←", arrowright: "→", arrowup: "↑", arrowdown: "↓" };
const capOf = (key) => CAPS[key] ?? key.toUpperCase();

// In place of the usual ones. A letter also answers by its place on the keyboard, for someone typing in Arabic, say.
export function assignKeys(section, keys) {
  if (!keys) return;
  for (const [index, button] of section.querySelectorAll("[data-value]").entries()) {
    const key = keys[index];
    button.dataset.keys = /^[a-z]$/.test(key) ? `${key} key${key}` : key;
    button.querySelector("kbd")?.remove();
    button.append(element("kbd", { ariaHidden: "true" }, capOf(key)));
  }
}

// For the screen before the part, as there is no time to look during it.
export function keyList({ keys, control }, heading) {
  const template = element("template", { innerHTML: control });
  for (const usual of template.content.querySelectorAll("kbd")) usual.remove();
  const buttons = template.content.querySelectorAll("[data-value]");
  const labelOf = (index) => buttons[index]?.getAttribute("aria-label") ?? buttons[index]?.textContent ?? index + 1;
  const entries = keys.map((key, index) => element("li", {}, element("kbd", {}, capOf(key)), labelOf(index)));
  return element("div", { className: "keys" }, element("p", {}, heading), element("ul", { className: "key-list" }, ...entries));
}
