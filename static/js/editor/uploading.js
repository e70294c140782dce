// Uploading recordings, images and videos into the grid.
// The server never replaces a recording. Only the names in the cells change, and Undo covers those.

import { byId, element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { rowsIn } from "./draft.js";
import { place } from "./placing.js";
import { clearPlayingFault, fetchKeys } from "./playing.js";
import { MEDIA, filesOf } from "./rules.js";

const MOST_NOTES = 12;
const BATCH_SIZE = 20;
const SMALL_FILE_BYTES = 500_000;

const notice = element("div", { id: "upload-report", role: "alert", hidden: true });
let editor;
let isUploading = false;
let refusedCount = 0;
let kind = "audio"; // of the latest upload

const counted = (number) => `${number} ${MEDIA[kind].noun}${number === 1 ? "" : "s"}`;
const byNumberInName = (one, other) => one.name.localeCompare(other.name, undefined, { numeric: true });

function allNames(design) {
  const sentences = rowsIn(design).flatMap((row) => row.sentences);
  return new Set([...sentences.flatMap(filesOf), ...editor.passageFiles]);
}

function sendFiles(files) {
  const form = new FormData();
  for (const file of files) form.append("files", file);
  return send("POST", `${editor.url}?keep_both=1`, form);
}

// Hundreds of spoken words would take minutes one by one. Gives nothing if they must go that way after all.
async function uploadTogether(files) {
  if (files.length < BATCH_SIZE || files.some((file) => file.size > SMALL_FILE_BYTES)) return;
  const { status, data } = await sendFiles(files);
  if (status === 201) return files.map((file, index) => ({ given: file.name, name: data.names[index] }));
}

// A file that is refused by itself costs no other its place.
async function uploadOne(file) {
  const { status, data } = await sendFiles([file]);
  if (status === 201) return { given: file.name, name: data.names[0] };
  const why = status ? messagesIn(data).join(" ") : "The server can't be reached, or the file is too large.";
  return { given: file.name, refusal: why.includes(file.name) ? why : `${file.name}: ${why}` };
}

async function uploadAll(files) {
  const uploads = [];
  const showProgress = () => {
    const { name } = files[uploads.length];
    notice.className = "notice";
    notice.replaceChildren(element("p", {}, `Uploading ${name}, ${uploads.length + 1} of ${files.length}…`));
    notice.hidden = false;
  };
  while (uploads.length < files.length) {
    const batch = files.slice(uploads.length, uploads.length + BATCH_SIZE);
    showProgress();
    const stored = await uploadTogether(batch);
    if (stored) {
      uploads.push(...stored);
      continue;
    }
    for (const file of batch) {
      showProgress();
      uploads.push(await uploadOne(file));
    }
  }
  return uploads;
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
  const { layer, size, firstSentenceColumn } = grid.sheet;
  const across = Math.max(0, Math.min(grid.column - firstSentenceColumn, size - 1));
  const active = grid.row * size + across;
  kind = layer;
  clearPlayingFault();
  const keys = await fetchKeys();
  const awaited = new Set([...allNames(draft.design)].filter((name) => keys && !keys.has(name)));
  const uploads = await uploadAll(files.sort(byNumberInName));

  await fetchKeys(); // for the images in the cells
  byId("layer").value = layer;
  editor.open(sheetKey);
  const before = draft.current;
  let placed;
  draft.change(() => {
    placed = place(uploads, grid.sheet, active, { named: allNames(draft.design), awaited });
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

export function showUploadButton(layer) {
  byId("upload").hidden = !(layer in MEDIA);
  if (!(layer in MEDIA)) return;
  byId("upload-name").textContent = MEDIA[layer].upload;
  byId("upload").querySelector("input").accept = MEDIA[layer].accept;
}

// `shownKey` gives the key that `open` takes. Call this after the editor has its own listener for the draft's status.
export function setUpUploading({ url, draft, grid, passageFiles, shownKey, open }) {
  editor = { url, draft, grid, passageFiles, shownKey, open };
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
