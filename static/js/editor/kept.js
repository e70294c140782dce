// Edits that the server doesn't have yet. Each page keeps its own, so that one tab's save never drops another's edits.

import { Memory } from "../memory.js";

// Browsers hold about this much. Failing to store more would hold up every keystroke.
const MOST_CHARACTERS = 5_000_000;

export class KeptEdits {
  constructor(slug) {
    this.memory = new Memory(`draft-${slug}`);
    this.key = `edits-${Date.now()}-${Math.random().toString(36).slice(2)}`;
  }

  // What other pages have kept, oldest first.
  all() {
    const entries = this.memory
      .keys()
      .sort()
      .map((key) => ({ ...this.memory.get(key), key }));
    return entries.filter(({ design }) => design);
  }

  keep(edits) {
    const length = edits.design.length + (edits.base?.length ?? 0);
    if (length <= MOST_CHARACTERS) return this.memory.set(this.key, edits);
    this.forget();
    return false;
  }

  // Another page's edits, or else this page's own.
  forget(edits) {
    this.memory.remove(edits?.key ?? this.key);
  }
}
