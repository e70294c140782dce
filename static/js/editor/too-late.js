// Edits that were still unsaved when the survey opened: they can become corrections, or a new draft.

import { byId, element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { mergeRequest, rowsIn } from "./draft.js";
import { KeptEdits } from "./kept.js";

const MOST_LISTED = 8;

function textsIn(design) {
  const sentences = rowsIn(design)
    .flatMap((row) => row.sentences)
    .filter(Boolean);
  return sentences.flatMap(({ context, text, question }) => [context, text, question]).filter(Boolean);
}

function listNewTexts(edits) {
  const { base, changes } = mergeRequest(edits);
  const old = new Set(textsIn(base));
  const fresh = textsIn(changes).filter((text) => !old.has(text));
  const lines = fresh.slice(0, MOST_LISTED);
  if (fresh.length > MOST_LISTED) lines.push(`and ${fresh.length - MOST_LISTED} more`);
  byId("too-late-texts").replaceChildren(...lines.map((text) => element("li", { dir: "auto" }, text)));
}

function accepted({ status, data }) {
  if (status === 200 || status === 201) return data;
  throw new Error(status ? messagesIn(data).join(" ") : "The server can't be reached. Try again.");
}

async function asCorrections(url, edits) {
  accepted(await send("POST", `${url}merge/`, { ...mergeRequest(edits), as_corrections: true }));
}

async function asNewDraft(url, edits) {
  const copy = accepted(await send("POST", `${url}duplicate/`));
  const { status } = await send("POST", `/api/experiments/${copy.id}/merge/`, mergeRequest(edits));
  // The copy's editor asks about whatever can't be merged.
  if (status !== 200) new KeptEdits(copy.slug).keep({ ...edits, revision: null });
  return copy.id;
}

// `currentEdits` is asked at the click, since the editor stays in use. `forget` is called once the edits are safe.
export function offerWaysOut(url, currentEdits, correctable, forget) {
  const ownId = url.match(/\d+/)[0];
  const offer = (id, action) => {
    byId(id).onclick = async () => {
      byId("too-late").disabled = true;
      try {
        const next = (await action(url, currentEdits())) ?? ownId;
        forget();
        location.href = `/experiments/${next}/sentences/`;
      } catch (error) {
        byId("too-late-error").textContent = error.message;
        byId("too-late").disabled = false;
      }
    };
  };
  offer("too-late-correct", asCorrections);
  offer("too-late-copy", asNewDraft);
  offer("too-late-discard", () => {
    if (!confirm("Discard these edits for good?")) throw new Error("");
  });
  listNewTexts(currentEdits());
  byId("too-late-correct").hidden = !correctable;
  byId("too-late").hidden = false;
}
