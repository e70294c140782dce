// Shows one trial, and turns one tap or key into one answer.

import { byId, element } from "./dom.js";
import * as sound from "./sound.js";

// The second half of a double tap would land on the next sentence, before anyone could have read it.
const SETTLE_MS = 350;
// On a scale of ten points or more, 1 may be the start of 10.
const SECOND_DIGIT_MS = 1000;

export class TrialView {
  // onAnswer is given the trial, and either its judgment or the reply to its question.
  constructor(showSection, onAnswer) {
    this.showSection = showSection;
    this.onAnswer = onAnswer;
    this.section = byId("trial");
    this.stimulus = byId("stimulus");
    this.slider = byId("slider");
    this.trial = null;
    this.halfTyped = null;
    document.addEventListener("click", (event) => this.press(event.target.closest("[data-keys]")));
    document.addEventListener("keydown", (event) => this.key(event));
    this.slider?.addEventListener("input", () => {
      this.slider.classList.remove("untouched");
      this.refresh();
    });
  }

  get isAsking() {
    return this.section.id === "question";
  }

  show(trial, total) {
    this.trial = trial;
    this.unheard = new Set(trial.audio?.filter(Boolean));
    Object.assign(byId("progress"), { max: total, value: trial.position - 1 });
    byId("practice").hidden = !trial.practice;
    const sharedContext = new Set(trial.contexts).size === 1;
    const parts = trial.sentences.flatMap((_, index) => this.sentence(index, !sharedContext));
    this.stimulus.replaceChildren(...(sharedContext ? [this.text("contexts", 0)] : []), ...parts);
    if (this.slider) {
      this.slider.value = 50;
      this.slider.classList.add("untouched");
    }
    this.enter("trial");
    if (!this.section.contains(document.activeElement)) this.stimulus.focus({ preventScroll: true });
    this.shownAt = performance.now();
    this.playNext();
  }

  ask(trial) {
    this.trial = trial;
    byId("question").querySelector("h1").textContent = trial.question;
    this.enter("question");
  }

  enter(name) {
    sound.stop();
    this.dropHalfTyped();
    this.section = byId(name);
    this.showSection(name);
    // On a small phone, the last answer may have been below the fold.
    scrollTo(0, 0);
    this.settled = false;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.settled = true;
      this.refresh();
    }, SETTLE_MS);
    this.refresh();
  }

  listen(url) {
    sound.play(url, () => {
      this.unheard.delete(url);
      this.refresh();
      this.playNext();
    });
  }

  playNext() {
    const [url] = this.unheard;
    if (url) this.listen(url);
  }

  text(kind, index) {
    const text = this.trial[kind][index];
    const node = element("span", { className: kind === "contexts" ? "context" : "sentence" }, text);
    // The server escapes this, and allows only italics and the like.
    const html = this.trial.html?.[text];
    if (typeof html === "string") node.innerHTML = html;
    node.dir = this.stimulus.dataset.direction === "rtl" ? "rtl" : "auto";
    return node;
  }

  sentence(index, withContext) {
    const { sentences, contexts, audio } = this.trial;
    const isChoice = sentences.length > 1;
    const node = element(isChoice ? "button" : "p");
    if (withContext && contexts?.[index]) node.append(this.text("contexts", index));
    node.append(this.text("sentences", index));
    if (isChoice) {
      Object.assign(node.dataset, { value: index, keys: index + 1 });
      node.append(sentences[index] ? element("kbd", { ariaHidden: "true" }, index + 1) : `${index + 1}`);
    }
    if (!audio?.[index]) return [node];
    const button = byId("play").content.firstElementChild.cloneNode(true);
    if (isChoice) button.append(` ${index + 1}`);
    button.addEventListener("click", () => this.listen(audio[index]));
    return [button, node];
  }

  get ready() {
    if (this.isAsking) return this.settled;
    return this.settled && !this.unheard.size && !this.slider?.classList.contains("untouched");
  }

  get buttons() {
    return this.section.hidden ? [] : [...this.section.querySelectorAll("[data-keys]")];
  }

  refresh() {
    for (const button of this.buttons) button.setAttribute("aria-disabled", !this.ready);
  }

  buttonFor(keys) {
    return this.buttons.find((one) => one.dataset.keys.split(" ").includes(keys));
  }

  key(event) {
    if (this.section.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    // By position, as some keyboards give other characters for the digit keys.
    const key = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key.toLowerCase();
    if (key === "enter" && !this.halfTyped && event.target.matches("button:not([data-keys])")) return;
    if (this.halfTyped && key === "backspace") return this.dropHalfTyped();
    const completed = this.halfTyped && this.buttonFor(this.halfTyped.key + (key === "enter" ? "" : key));
    const button = completed ?? this.buttonFor(key);
    if (button || (event.repeat && key === "enter")) event.preventDefault();
    if (event.repeat) return;
    if (completed) this.press(completed, this.halfTyped.at);
    else if (button && this.buttonFor(`${key}0`)) this.awaitSecondDigit(button, key);
    else this.press(button);
  }

  // The response time ends at the first digit, so that the wait doesn't make these points look slower.
  awaitSecondDigit(button, key) {
    if (!this.ready) return;
    const at = performance.now();
    const timer = setTimeout(() => this.press(button, at), SECOND_DIGIT_MS);
    this.halfTyped = { button, key, at, timer };
    button.classList.add("primary");
  }

  dropHalfTyped() {
    clearTimeout(this.halfTyped?.timer);
    this.halfTyped?.button.classList.remove("primary");
    this.halfTyped = null;
  }

  press(button, at = performance.now()) {
    if (!this.buttons.includes(button) || !this.ready) return;
    this.settled = false;
    this.dropHalfTyped();
    sound.stop();
    const value = Number(button.dataset.value ?? this.slider.value);
    if (this.isAsking) this.onAnswer(this.trial, { question_answer: value === 1 });
    else this.onAnswer(this.trial, { value, rt_ms: Math.round(at - this.shownAt) });
  }
}
