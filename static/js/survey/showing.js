// What a trial shows before it can be answered: a gap, a fixation mark, a context, and a timed or word-by-word display.

import { byId, element } from "../dom.js";
import { hasModifier, SETTLE_MS } from "./answering.js";
import { Frames } from "./frames.js";
import { textNode } from "./run.js";

const stimulus = byId("stimulus");

export class Showing {
  display = {}; // what was really shown, and for how long

  constructor(run, part, trial, files) {
    Object.assign(this, { run, part, trial, files });
    this.frames = new Frames(run.signal);
    this.contextMs = trial.contexts && part.context_ms;
    this.rest = part.context_ms ? { ...trial, contexts: undefined } : trial;
    this.wordless = { ...this.rest, sentences: trial.sentences.map(() => "") };
  }

  // A timed trial takes its answer from the first moment, so its guard against double taps is a blank before it.
  get gapMs() {
    const { gap_ms = 0, fixation_ms = 0, display_ms = 0, is_timed } = this.part;
    if (!is_timed) return gap_ms;
    const showingMs = fixation_ms + (this.contextMs ?? 0) + display_ms * (this.trial.words?.length ?? 1);
    return Math.max(gap_ms, SETTLE_MS - showingMs);
  }

  // All that comes before there is anything to read.
  async leadIn() {
    await this.frames.next();
    stimulus.replaceChildren();
    if (this.gapMs) await this.frames.hold(this.gapMs);
    if (!this.part.fixation_ms) return;
    stimulus.replaceChildren(element("p", { className: "fixation", ariaHidden: "true" }, "+"));
    this.display.fixation_ms = await this.frames.hold(this.part.fixation_ms);
  }

  // Ends in the frame that shows what stays during the answer. `played` then waits for any recordings.
  async show() {
    if (this.contextMs) {
      const contexts = [...new Set(this.trial.contexts)];
      stimulus.replaceChildren(...contexts.map((context) => textNode(this.trial, context, "context")));
      this.display.context_ms = await this.frames.hold(this.contextMs);
    }
    this.run.draw(this.trial.words ? this.wordless : this.rest, this.files);
    this.played = this.files?.play();
    if (!this.part.display) return; // It is shown whole.
    const displays = { timed: this.timed, words: this.wordByWord, "self-paced": this.selfPaced };
    this.display.shown_ms = await displays[this.part.display].call(this);
    this.files?.dropPictures();
    this.run.draw({ ...this.wordless, contexts: undefined }, this.files);
  }

  async timed() {
    return [await this.frames.hold(this.part.display_ms)];
  }

  async wordByWord() {
    const sentence = stimulus.querySelector(".sentence");
    const durations = [];
    for (const word of this.trial.words ?? []) {
      if (durations.length && this.part.word_gap_ms) {
        sentence.textContent = "\u00a0";
        await this.frames.hold(this.part.word_gap_ms);
      }
      sentence.innerHTML = word; // The server escapes it.
      durations.push(await this.frames.hold(this.part.display_ms));
    }
    return durations;
  }

  // A moving window: a line stands for each word, and each press uncovers the next. A word's time ends at the press.
  async selfPaced() {
    const masked = (word) => element("span", { className: "masked" }, element("span", { innerHTML: word }));
    const words = (this.trial.words ?? []).map(masked);
    stimulus.querySelector(".sentence").replaceChildren(...words);
    const durations = [];
    await this.press();
    for (const word of words) {
      await this.frames.next();
      stimulus.querySelector(".current")?.classList.remove("current");
      word.classList.add("current");
      const shownAt = performance.now();
      durations.push(Math.round(Math.max((await this.press()) - shownAt, 0)));
    }
    await this.frames.next();
    return durations;
  }

  // The space bar or a tap on the sentence, which is where no answer's button will be. Gives its time.
  press() {
    const listening = new AbortController();
    const options = { signal: listening.signal };
    this.run.signal.addEventListener("abort", () => listening.abort(), options);
    return new Promise((resolve) => {
      const goOn = (event) => {
        event.preventDefault();
        if (event.repeat) return;
        listening.abort();
        resolve(event.timeStamp);
      };
      stimulus.addEventListener("pointerdown", goOn, options);
      document.addEventListener("keydown", (event) => event.code === "Space" && !hasModifier(event) && goOn(event), options);
    });
  }
}
