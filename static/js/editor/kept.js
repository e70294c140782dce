// Edits that the server doesn't have yet. Each page keeps its own, so that one tab's save never drops another's edits.

import { Memory } from "../memory.js";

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
    return this.memory.set(this.key, edits);
  }

  // Another page's edits, or else this page's own.
  forget(edits) {
    this.memory.remove(edits?.key ?? this.key);
  }
}
