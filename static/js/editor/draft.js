// The design being edited, with undo and saving. Until the server has an edit, the browser keeps it.

import { pause, request } from "../network.js";
import { KeptEdits } from "./kept.js";

export const ITEM_KINDS = { fillers: "Fillers", practice: "Practice", checks: "Attention checks" };
const SAVE_AFTER_MS = 700;
const UNDO_STEPS = 200;

export const send = (method, url, body) =>
  request(method, url, body, { "X-CSRFToken": document.querySelector("[name=csrfmiddlewaretoken]").value });

// The API's own messages, such as "This field may not be blank", don't say which field.
export function messagesIn(detail, field = "") {
  if (typeof detail === "string") return [field && /^(This |Ensure )/.test(detail) ? `${field}: ${detail}` : detail];
  const named = (key) => (/^(\d+|detail|non_field_errors)$/.test(key) ? field : key);
  return Object.entries(detail).flatMap(([key, part]) => (key === "code" ? [] : messagesIn(part, named(key))));
}

const asSentence = (sentence) => (typeof sentence === "string" ? { text: sentence } : (sentence ?? {}));
const isWritten = (sentence) => Object.values(sentence).some((part) => `${part ?? ""}`.trim());
export const hasContent = (row) => row.sentences.some(isWritten) || Boolean(row.substitutes?.some(Boolean));

function asRow(given) {
  const row = given.sentences ? given : { sentences: Array.isArray(given) ? given : [given] };
  return { ...row, sentences: row.sentences.map(asSentence) };
}

function fromDocument(document) {
  const contrasts = document.contrasts.map((contrast) => ({ ...contrast, sets: contrast.sets.map(asRow) }));
  return { contrasts, ...Object.fromEntries(Object.keys(ITEM_KINDS).map((key) => [key, document[key].map(asRow)])) };
}

function toDocument(design) {
  const written = (row) => ({ ...row, sentences: row.sentences.map((one) => (isWritten(one) ? one : null)) });
  const contrasts = design.contrasts.map((contrast) => {
    const sets = contrast.sets.filter(hasContent);
    return { ...contrast, sets: (sets.length ? sets : contrast.sets.slice(0, 1)).map(written) };
  });
  return { contrasts, ...Object.fromEntries(Object.keys(ITEM_KINDS).map((key) => [key, design[key].filter(hasContent)])) };
}

// `base` and `design` are JSON. Edits kept by an earlier version have no base, so all of them count as new.
export function mergeRequest({ base, design }) {
  const nothing = { contrasts: [], fillers: [], practice: [], checks: [] };
  return { base: base ? toDocument(JSON.parse(base)) : nothing, changes: toDocument(JSON.parse(design)) };
}

export class Draft extends EventTarget {
  constructor({ document, revision, slug, url }) {
    super();
    Object.assign(this, { url, past: [], future: [], kept: new KeptEdits(slug) });
    this.design = fromDocument(document);
    this.current = JSON.stringify(this.design);
    this.stored = this.current; // what the edits since the last save were made to
    this.revision = revision; // null while the server holds more than `stored`
    this.unanswered = null; // what was sent and may or may not have arrived
    this.incoming = null; // the server's design with others' changes, until it can be shown
    this.choices = {};
    this.leftBehind = this.kept.all();
    this.resumeKept();
    addEventListener("beforeunload", (event) => this.isUnsaved && !this.abandoned && event.preventDefault());
  }

  get isUnsaved() {
    return this.current !== this.stored || this.unanswered !== null;
  }

  // Carries on with edits that another page left unsaved, from the version that they were made to.
  resumeKept() {
    const edits = this.leftBehind.shift();
    if (!edits) return false;
    const isUpToDate = edits.revision !== null && edits.revision === this.revision;
    if (isUpToDate) this.past = [this.stored];
    else Object.assign(this, { stored: edits.base ?? null, revision: null, past: [] });
    this.unanswered = edits.unanswered ?? null;
    this.design = JSON.parse(edits.design);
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
      if (key === null || key !== this.lastKey) this.past = [...this.past.slice(-UNDO_STEPS), this.current];
      this.future = [];
      this.lastKey = key;
    }
    this.changed(after);
  }

  travel(from, to) {
    if (!from.length) return;
    to.push(this.current);
    this.lastKey = null;
    this.design = JSON.parse(from.at(-1));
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
    Object.assign(this, { stored: this.current, revision: this.incoming.revision, incoming: null, past: [], future: [], lastKey: null });
    this.dispatchEvent(new Event("change"));
  }

  report(status, errors = []) {
    this.dispatchEvent(new CustomEvent("status", { detail: { status, errors } }));
  }

  // Resolves to whether the server has everything.
  save() {
    this.saving ??= this.sendChanges().finally(() => (this.saving = null));
    return this.saving;
  }

  // The base doubles a request, so it is sent only when the server has moved on.
  async sendDesign(design) {
    if (this.revision !== null) {
      const answer = await send("PATCH", this.url, { ...toDocument(JSON.parse(design)), revision: this.revision });
      if (answer.status !== 409) return answer;
    }
    return send("POST", `${this.url}merge/`, { ...mergeRequest({ base: this.stored, design }), choices: this.choices });
  }

  refused(status, data) {
    if (["clash", "opened"].includes(data.code)) {
      this.report("Not saved");
      this.dispatchEvent(new CustomEvent(data.code, { detail: data }));
      return;
    }
    const advice = this.isKept ? "Your edits are kept in this browser. Reload the page to carry on." : "Copy your edits before you leave this page.";
    this.report("Not saved", [...new Set(messagesIn(data)), ...(status === 400 ? [] : [advice])]);
  }

  async sendChanges() {
    let failures = 0;
    while (this.isUnsaved || this.resumeKept()) {
      // What may have arrived is sent again as it was. With later typing, it would look like someone else's edit.
      const sent = (this.unanswered ??= this.current);
      this.keep();
      const { status, data } = await this.sendDesign(sent);
      if (status === 0 || status >= 500) {
        this.report(`Not saved yet. ${this.isKept ? "This browser keeps your edits, and" : "Keep this page open: it"} is trying again.`);
        await pause(failures++);
        continue;
      }
      this.unanswered = null;
      if (status === 200) {
        Object.assign(this, { stored: sent, revision: data.merged ? null : data.revision, incoming: data.merged ? data : null, choices: {} });
      }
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
