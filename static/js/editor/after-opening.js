// The sentences tab of an open survey looks for edits that this browser kept from the draft.

import { byId } from "../dom.js";
import { send } from "./api.js";
import { mergeRequest } from "./draft.js";
import { KeptEdits } from "./kept.js";
import { offerWaysOut } from "./too-late.js";

const { slug, url } = JSON.parse(byId("setup").textContent);
const kept = new KeptEdits(slug);

for (const edits of kept.all()) {
  // An open survey accepts this only if it has the edits already.
  const { status, data } = await send("POST", `${url}merge/`, mergeRequest(edits));
  if (status !== 200) {
    offerWaysOut(
      url,
      () => edits,
      data.correctable,
      () => kept.forget(edits),
    );
    break;
  }
  kept.forget(edits);
}
