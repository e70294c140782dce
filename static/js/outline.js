// The outline's open form: shows only the fields that apply, and puts files and attributes into its texts.

import { byId } from "./dom.js";

const form = byId("editing");

function showWhatApplies() {
  const values = new FormData(form);
  for (const control of form.querySelectorAll("[data-only-if]")) {
    const conditions = Object.entries(JSON.parse(control.dataset.onlyIf));
    const applies = conditions.every(([name, allowed]) => allowed.includes(values.get(name)));
    (control.closest(".field, .choice") ?? control).hidden = !applies;
  }
  for (const list of form.querySelectorAll("[data-rows]")) showOneBlankRow([...list.children]);
}

// A row's first field is its wording, and the rest unfolds once that is typed.
function showOneBlankRow(rows) {
  const isWritten = (row) => row.elements[0].value.trim() !== "";
  const lastWritten = rows.findLastIndex(isWritten);
  for (const [index, row] of rows.entries()) {
    row.hidden = index > lastWritten + 1;
    row.classList.toggle("blank", !isWritten(row) && !row.querySelector(".errorlist"));
  }
}

function insert(field, text) {
  field.setRangeText(text, field.selectionStart, field.selectionEnd, "end");
  field.focus();
  showWhatApplies();
}

function addToIntro(name) {
  const intro = form.elements.intro;
  const address = /^[\w.-]+$/.test(name) ? name : `<${name.replace(/[<>\\&]/g, "\\$&")}>`;
  intro.value = `${intro.value.trimEnd()}\n\n![](${address})\n`.trimStart();
  byId("upload-status").textContent = `${name} is now at the end of the introduction. You can move its line.`;
}

async function upload({ target: input }) {
  const [file] = input.files;
  if (!file) return;
  const status = byId("upload-status");
  const save = form.querySelector(".actions:last-child .primary");
  const body = new FormData();
  body.append("files", file);
  status.className = "hint";
  status.textContent = `Uploading ${file.name}…`;
  save.disabled = true;
  try {
    const headers = { "X-CSRFToken": form.elements.csrfmiddlewaretoken.value };
    const response = await fetch(input.dataset.address, { method: "POST", body, headers });
    const reply = await response.json();
    if (response.ok) addToIntro(reply.names[0]);
    else refuse(reply.files?.join(" ") ?? reply.detail);
  } catch {
    refuse("The file could not be sent. Check its size and your connection, and try again.");
  }
  save.disabled = false;
  input.value = "";
}

function refuse(reason) {
  Object.assign(byId("upload-status"), { className: "errorlist", textContent: reason });
}

if (form) {
  let lastPrompt = form.elements.prompt;
  form.addEventListener("input", showWhatApplies);
  form.addEventListener("focusin", ({ target }) => {
    if (target.name?.endsWith("prompt")) lastPrompt = target;
  });
  form.addEventListener("click", ({ target }) => {
    if (target.dataset.slot) insert(lastPrompt, `{${target.dataset.slot}}`);
  });
  byId("intro-upload")?.addEventListener("change", upload);
  byId("intro-file")?.addEventListener("change", ({ target }) => {
    if (target.value) addToIntro(target.value);
    target.value = "";
  });
  // Going back to the page restores what was typed, with no input event.
  addEventListener("pageshow", showWhatApplies);
  showWhatApplies();
}
