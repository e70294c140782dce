// Uploading recordings, images and videos into the grid.
// The server never replaces a recording. Only the names in the cells change, and Undo covers those.

import { byId, element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { rowsIn } from "./draft.js";
import { place } from "./placing.js";
import { clearPlayingFault, fetchKeys } from "./playing.js";
import { MEDIA, filesOf } from "./rules.js";

const MOST_NOTES = 12;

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

// Each file goes by itself, so that one which is refused costs no other its place.
async function uploadOne(file) {
  const form = new FormData();
  form.append("files", file);
  const { status, data } = await send("POST", `${editor.url}?keep_both=1`, form);
  if (status === 201) return { given: file.name, name: data.names[0] };
  const why = status ? messagesIn(data).join(" ") : "The server can't be reached, or the file is too large.";
  return { given: file.name, refusal: why.includes(file.name) ? why : `${file.name}: ${why}` };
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
  const uploads = [];
  for (const file of files.sort(byNumberInName)) {
    notice.className = "notice";
    notice.replaceChildren(element("p", {}, `Uploading ${file.name}, ${uploads.length + 1} of ${files.length}…`));
    notice.hidden = false;
    uploads.push(await uploadOne(file));
  }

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
