// Offers column names as a formula is typed.

import { byId, element } from "./dom.js";

const MOST_SUGGESTIONS = 8;
const NAME_BEFORE_CURSOR = /(?:`[^`]*|[^\s~+\-*/:^()|`,=]+)$/u;
const columns = JSON.parse(byId("columns")?.textContent ?? "[]");
const list = element("ul", { id: "suggestions", role: "listbox", ariaLabel: "Columns" });
let field = null;

const bare = (name) => name.replaceAll("`", "").toLowerCase();

// The start of a name, up to the cursor. Names whose backticks are closed are finished.
function typedName() {
  const before = field.value.slice(0, field.selectionStart).replaceAll(/`[^`]*`/g, " ");
  return before.match(NAME_BEFORE_CURSOR)?.[0] ?? "";
}

function close() {
  list.remove();
  field?.removeAttribute("aria-controls");
  field?.removeAttribute("aria-activedescendant");
}

function select(option) {
  for (const other of list.children) other.ariaSelected = other === option;
  field.setAttribute("aria-activedescendant", option.id);
}

function accept(option) {
  const end = field.selectionStart;
  field.setRangeText(option.dataset.name, end - typedName().length, end, "end");
  close();
}

function suggest() {
  const typed = bare(typedName());
  const starting = columns.filter(([name]) => bare(name).startsWith(typed));
  const containing = columns.filter(([name]) => bare(name).includes(typed));
  const matches = [...new Set([...starting, ...containing])].slice(0, MOST_SUGGESTIONS);
  const isFinished = columns.some(([name]) => name === typedName());
  if (!typed || /^\d/.test(typed) || isFinished || !matches.length) return close();
  const options = matches.map(([name, meaning], index) => {
    const hint = element("span", { className: "hint" }, meaning);
    const option = element("li", { id: `suggestion-${index}`, role: "option" }, element("code", {}, name), hint);
    option.dataset.name = name;
    return option;
  });
  list.replaceChildren(...options);
  field.after(list);
  field.setAttribute("aria-controls", list.id);
  select(options[0]);
}

document.addEventListener("input", ({ target }) => {
  if (!target.matches("[data-suggests]")) return;
  field = target;
  suggest();
});

document.addEventListener("keydown", (event) => {
  if (!list.isConnected || event.isComposing) return;
  const selected = list.querySelector("[aria-selected=true]");
  const actions = {
    ArrowDown: () => select(selected.nextElementSibling ?? list.firstElementChild),
    ArrowUp: () => select(selected.previousElementSibling ?? list.lastElementChild),
    Enter: () => accept(selected),
    Tab: () => accept(selected),
    Escape: close,
  };
  if (Object.hasOwn(actions, event.key)) {
    event.preventDefault();
    actions[event.key]();
  } else if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(event.key)) {
    close();
  }
});

// Pressing an option must not take the focus from the field.
document.addEventListener("mousedown", (event) => {
  const option = event.target.closest("#suggestions li");
  if (!option) return close();
  event.preventDefault();
  accept(option);
});
document.addEventListener("focusout", close);
