// Uploading recordings into the grid.
// The server never replaces a recording. Only the names in the cells change, and Undo covers those.

import { byId, element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { rowsIn } from "./draft.js";
import { clearPlayingFault, fetchKeys } from "./playing.js";
import { uploadedAs } from "./rules.js";

const MOST_NOTES = 12;

const notice = element("div", { id: "upload-report", role: "alert", hidden: true });
let editor;
let isUploading = false;
let refusedCount = 0;

const counted = (number) => `${number} recording${number === 1 ? "" : "s"}`;
const byNumberInName = (one, other) => one.name.localeCompare(other.name, undefined, { numeric: true });

function allNames(design) {
  const sentences = rowsIn(design).flatMap((row) => row.sentences);
  return new Set(sentences.map(({ audio }) => audio).filter(Boolean));
}

// Each file goes by itself, so that one which is refused costs no other its place.
async function uploadOne(file) {
  const form = new FormData();
  form.append("files", file);
  const { status, data } = await send("POST", `${editor.url}?keep_both=1`, form);
  if (status === 201) return { given: file.name, name: data.names[0] };
  const why = status ? messagesIn(data).join(" ") : "The server can't be reached, or the file is too large.";
  return { given: file.name, refusal: why.includes(file.name) ? why : `${file.name}: ${why}` };
}

// Where some of the files already have cells, as when a batch is sent again, the others line up with those.
function startFor(uploads, held, active) {
  const turn = uploads.findIndex(({ name }) => name && held.includes(name));
  if (turn < 0) return active;
  const start = held.indexOf(uploads[turn].name) - turn;
  return start < 0 ? active : start;
}

// A file goes to the cells that name it. Otherwise the files fill the cells in order, from the active one on.
// A refused file keeps its turn, so that no later one slips into another sentence's cell.
function place(uploads, sheet, active, awaited) {
  const cellAt = (index) => [Math.floor(index / sheet.size), index % sheet.size];
  const nameAt = (index) => sheet.value(...cellAt(index));
  const before = Array.from({ length: sheet.rowCount * sheet.size }, (_, index) => nameAt(index));
  const elsewhere = allNames(editor.draft.design);
  const start = startFor(uploads, before, active);
  const notes = [];
  let firstGap = null;

  function cellsNaming({ given, name }) {
    // Sent to an empty cell, a different file with a familiar name is another sentence's, and not a new take.
    const isAnotherSentence = name !== given && !before[active];
    const isNamed = (held) => held === name || (!isAnotherSentence && uploadedAs(held) === given);
    return before.flatMap((held, index) => (isNamed(held) ? [index] : []));
  }

  function put(name, index) {
    const [row, column] = cellAt(index);
    const held = nameAt(index);
    sheet.write([[name]], row, column);
    if (held && held !== name)
      notes.push(`In row ${sheet.label(row)}, “${sheet.columns[column].name}”, ${name} took the place of ${held}.`);
  }

  const goesByName = uploads.some((upload) => cellsNaming(upload).length || awaited.has(upload.given));
  // Among files that go by name, one that no cell names may only fill an empty cell.
  const isOpenTo = (turn) => !goesByName || before[start + turn] === "";
  uploads.forEach((upload, turn) => {
    const { given, name } = upload;
    const named = cellsNaming(upload);
    if (!name) {
      if (named.length) firstGap ??= named[0];
      else if (isOpenTo(turn)) firstGap ??= start + turn;
      return;
    }
    if (uploadedAs(name) !== name && uploadedAs(given) === given) {
      notes.push(`A different ${given} was already here, and is kept. The new one is called ${name}.`);
    }
    if (named.length) named.forEach((index) => put(name, index));
    else if (goesByName && elsewhere.has(name)) return;
    else if (isOpenTo(turn)) put(name, start + turn);
    else notes.push(`${name} is stored, but no cell names it. Type its name in one.`);
  });
  return { notes, gap: firstGap === null ? null : cellAt(firstGap) };
}

function dismiss() {
  notice.hidden = true;
  refusedCount = 0;
  editor.draft.save(); // to bring the status up to date
}

function showReport(uploads, notes, undoable) {
  const refusals = uploads.map(({ refusal }) => refusal).filter(Boolean);
  refusedCount = refusals.length;
  let uploaded = counted(uploads.length);
  if (refusedCount) uploaded = `${uploads.length - refusedCount} of ${uploaded}`;
  const lines = [`Uploaded ${uploaded}.`, ...refusals, ...notes.slice(0, MOST_NOTES)];
  if (notes.length > MOST_NOTES) lines.push(`There are ${notes.length - MOST_NOTES} more such changes.`);
  const actions = element("p", {}, element("button", { className: "link", onclick: dismiss }, "Dismiss"));
  if (undoable) actions.prepend(undoButton());
  notice.className = refusedCount ? "notice error" : "notice";
  notice.replaceChildren(...lines.map((line) => element("p", {}, line)), actions);
  notice.hidden = false;
}

// It is offered only while the upload is the last edit, as it would otherwise undo something else.
function undoButton() {
  const { draft } = editor;
  const afterUpload = draft.past.at(-1);
  const onclick = () => {
    draft.undo();
    dismiss();
  };
  const offer = element(
    "span",
    {},
    element("button", { className: "link", onclick }, "Put the cells back as they were"),
    " · ",
  );
  draft.addEventListener("change", function withdraw() {
    if (draft.past.at(-1) === afterUpload) return;
    offer.remove();
    draft.removeEventListener("change", withdraw);
  });
  return offer;
}

async function upload(files) {
  const { draft, grid } = editor;
  const sheetKey = editor.shownKey();
  const active = grid.row * grid.sheet.size + Math.min(grid.column, grid.sheet.size - 1);
  clearPlayingFault();
  const keys = await fetchKeys();
  const awaited = new Set([...allNames(draft.design)].filter((name) => keys && !keys.has(name)));
  const uploads = [];
  for (const file of files.sort(byNumberInName)) {
    notice.className = "notice";
    notice.replaceChildren(element("p", {}, `Uploading ${file.name}, ${uploads.length + 1} of ${files.length}…`));
    notice.hidden = false;
    uploads.push(await uploadOne(file));
  }

  byId("layer").value = "audio";
  editor.open(sheetKey);
  const before = draft.current;
  let placed;
  draft.change(() => {
    placed = place(uploads, grid.sheet, active, awaited);
  });
  showReport(uploads, placed.notes, draft.current !== before);
  // The next upload is likely to be the mended file.
  if (placed.gap) grid.go(...placed.gap);
}

// “Saved” must not seem to cover a file that is still on its way, or was refused.
function qualifySaved({ detail: { status } }) {
  if (status !== "Saved") return;
  if (isUploading) byId("saved").textContent = "Uploading…";
  else if (refusedCount) byId("saved").textContent = `${counted(refusedCount)} not saved`;
}

// `shownKey` gives the key that `open` takes. Call this after the editor has its own listener for the draft's status.
export function setUpUploading({ url, draft, grid, shownKey, open }) {
  editor = { url, draft, grid, shownKey, open };
  grid.root.before(notice);
  draft.addEventListener("status", qualifySaved);
  addEventListener("beforeunload", (event) => {
    if (isUploading) event.preventDefault();
  });
  byId("upload").addEventListener("change", async ({ target }) => {
    const files = [...target.files];
    if (!files.length) return;
    isUploading = true;
    target.disabled = true;
    byId("saved").textContent = "Uploading…";
    try {
      await upload(files);
    } finally {
      isUploading = false;
      target.disabled = false;
      target.value = "";
    }
  });
}
