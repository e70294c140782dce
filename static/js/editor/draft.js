// The design being edited, with undo and saving. Until the server has an edit, the browser keeps it.

import { pause } from "../network.js";
import { messagesIn, send } from "./api.js";
import { KeptEdits } from "./kept.js";
import { ITEM_KINDS, filesOf } from "./rules.js";

const SAVE_AFTER_MS = 700;
const CHARACTERS_SAVED_PER_MS = 50; // at the slowest, for how long to wait for a large design
const UNDO_STEPS = 200;
const MOST_UNDO_CHARACTERS = 100_000_000; // Each step is a copy of the design.

// A row is a contrast's set, or an item, filler, practice item or check.
export function rowsIn(design) {
  const sets = design.contrasts.flatMap((contrast) => contrast.sets);
  const items = Object.keys(ITEM_KINDS).flatMap((kind) => design[kind]);
  return [...sets, ...items];
}

const isFilledIn = (value) => (typeof value === "string" ? value.trim() !== "" : value !== null && value !== undefined);
export const isWritten = (sentence) => Object.values(sentence).some(isFilledIn);
const namesFiles = (design) => rowsIn(design).some((row) => row.sentences.some((one) => one && filesOf(one).length));
export const hasSubstitutes = (row) => Boolean(row?.substitutes?.some(Boolean));
export const hasContent = (row) => row.sentences.some(isWritten) || hasSubstitutes(row);

// The document has short forms of sentences and rows. The editor works on the long ones.
function asSentence(given) {
  if (typeof given === "string") return { text: given };
  return given ?? {};
}

function asRow(given) {
  if (given.sentences) return { ...given, sentences: given.sentences.map(asSentence) };
  const sentences = Array.isArray(given) ? given : [given];
  return { sentences: sentences.map(asSentence) };
}

function fromDocument(document) {
  const design = { contrasts: document.contrasts.map((contrast) => ({ ...contrast, sets: contrast.sets.map(asRow) })) };
  for (const kind of Object.keys(ITEM_KINDS)) design[kind] = document[kind].map(asRow);
  return design;
}

// Edits that an earlier version kept have no list of items.
const parsed = (design) => ({ items: [], ...JSON.parse(design) });

// Empty sets are left out, but a contrast must have one.
function setsToSave(contrast) {
  let sets = contrast.sets.filter(hasContent);
  if (!sets.length) sets = contrast.sets.slice(0, 1);
  return sets.map((set) => {
    const sentences = set.sentences.map((sentence) => (isWritten(sentence) ? sentence : null));
    return { ...set, kind: undefined, sentences }; // `kind` is the editor's own note: see set-levels.js.
  });
}

function toDocument(design) {
  const document = { contrasts: design.contrasts.map((contrast) => ({ ...contrast, sets: setsToSave(contrast) })) };
  for (const kind of Object.keys(ITEM_KINDS)) document[kind] = design[kind].filter(hasContent);
  return document;
}

// `base` and `design` are JSON. Edits kept by an earlier version have no base, so all of them count as new.
export function mergeRequest({ base, design }) {
  const nothing = { contrasts: [], items: [], fillers: [], practice: [], checks: [] };
  return { base: base ? toDocument(parsed(base)) : nothing, changes: toDocument(parsed(design)) };
}

export class Draft extends EventTarget {
  constructor({ document, revision, slug, url }) {
    super();
    this.url = url;
    this.past = []; // for Undo
    this.future = []; // for Redo
    this.kept = new KeptEdits(slug);
    this.design = fromDocument(document);
    this.current = JSON.stringify(this.design);
    this.stored = this.current; // what the edits since the last save were made to
    this.revision = revision; // null while the server holds more than `stored`
    this.unanswered = null; // what was sent and may or may not have arrived
    this.incoming = null; // the server's design with others' changes, until it can be shown
    this.choices = {};
    this.leftBehind = this.kept.all();
    this.resumeKept();
    addEventListener("beforeunload", (event) => {
      if (this.isUnsaved && !this.abandoned) event.preventDefault();
    });
  }

  get isUnsaved() {
    return this.current !== this.stored || this.unanswered !== null;
  }

  // Carries on with edits that another page left unsaved, from the version that they were made to.
  resumeKept() {
    const edits = this.leftBehind.shift();
    if (!edits) return false;
    const isUpToDate = edits.revision !== null && edits.revision === this.revision;
    if (isUpToDate) {
      this.past = [this.stored];
    } else {
      this.stored = edits.base ?? null;
      this.revision = null;
      this.past = [];
    }
    this.unanswered = edits.unanswered ?? null;
    this.design = parsed(edits.design);
    this.changed(edits.design);
    this.kept.forget(edits);
    this.keep();
    return true;
  }

  // Changes with the same key, one after another, are undone together.
  change(edit, key = null) {
    edit(this.design);
    const after = JSON.stringify(this.design);
    if (after !== this.current) {
      const steps = Math.min(UNDO_STEPS, Math.ceil(MOST_UNDO_CHARACTERS / after.length));
      if (key === null || key !== this.lastKey) this.past = [...this.past.slice(-steps), this.current];
      this.future = [];
      this.lastKey = key;
    }
    this.changed(after);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.current);
    this.lastKey = null;
    this.design = parsed(from.at(-1));
    this.changed(from.pop());
  }

  undo = () => this.travel(this.past, this.future);
  redo = () => this.travel(this.future, this.past);

  changed(current) {
    this.current = current;
    this.keep();
    if (this.isUnsaved) this.report("Saving…");
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.save(), SAVE_AFTER_MS);
    this.dispatchEvent(new Event("change"));
  }

  get edits() {
    return { revision: this.revision, base: this.stored, design: this.current, unanswered: this.unanswered };
  }

  keep() {
    if (this.isUnsaved && !this.abandoned) this.isKept = this.kept.keep(this.edits);
    else this.kept.forget();
  }

  // For edits that were put somewhere else, or discarded.
  abandon() {
    this.abandoned = true;
    clearTimeout(this.timer);
    this.kept.forget();
  }

  choose(choices) {
    Object.assign(this.choices, choices);
    return this.save();
  }

  // Undoing past this point would take others' changes away, so the history starts again.
  showIncoming() {
    if (!this.incoming || this.isUnsaved) return;
    this.design = fromDocument(this.incoming);
    this.current = JSON.stringify(this.design);
    this.stored = this.current;
    this.revision = this.incoming.revision;
    this.incoming = null;
    this.past = [];
    this.future = [];
    this.lastKey = null;
    this.dispatchEvent(new Event("change"));
  }

  report(status, errors = []) {
    this.dispatchEvent(new CustomEvent("status", { detail: { status, errors } }));
  }

  // Resolves to whether the server has everything.
  save() {
    this.saving ??= this.sendChanges().finally(() => {
      this.saving = null;
    });
    return this.saving;
  }

  // The base doubles a request, so it is sent only when the server has moved on.
  async sendDesign(design) {
    const extraMs = design.length / CHARACTERS_SAVED_PER_MS;
    if (this.revision !== null) {
      const changes = { ...toDocument(parsed(design)), revision: this.revision };
      const url = namesFiles(changes) ? `${this.url}?await_files=1` : this.url;
      const answer = await send("PATCH", url, changes, extraMs);
      if (answer.status !== 409) return answer;
    }
    const request = { ...mergeRequest({ base: this.stored, design }), choices: this.choices };
    return send("POST", `${this.url}merge/`, request, extraMs);
  }

  refused(status, data) {
    if (["clash", "opened"].includes(data.code)) {
      this.report("Not saved");
      this.dispatchEvent(new CustomEvent(data.code, { detail: data }));
      return;
    }
    const errors = [...new Set(messagesIn(data))];
    // A 400 is mended by editing on.
    if (status !== 400) {
      errors.push(
        this.isKept
          ? "Your edits are kept in this browser. Reload the page to carry on."
          : "Copy your edits before you leave this page.",
      );
    }
    this.report("Not saved", errors);
  }

  accepted(sent, data) {
    this.stored = sent;
    this.revision = data.merged ? null : data.revision;
    this.incoming = data.merged ? data : null;
    this.choices = {};
    this.dispatchEvent(new CustomEvent("accepted", { detail: data }));
  }

  async sendChanges() {
    let failures = 0;
    while (this.isUnsaved || this.resumeKept()) {
      // What may have arrived is sent again as it was. With later typing, it would look like someone else's edit.
      this.unanswered ??= this.current;
      const sent = this.unanswered;
      this.keep();
      const { status, data } = await this.sendDesign(sent);
      if (status === 0 || status >= 500) {
        const advice = this.isKept
          ? "This browser keeps your edits, and is trying again."
          : "Keep this page open: it is trying again.";
        this.report(`Not saved yet. ${advice}`);
        await pause(failures);
        failures++;
        continue;
      }
      this.unanswered = null;
      if (status === 200) this.accepted(sent, data);
      this.keep();
      if (status !== 200 && sent === this.current && this.isUnsaved) {
        this.refused(status, data);
        return false;
      }
    }
    this.report("Saved");
    return true;
  }
}
