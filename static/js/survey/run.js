// Takes a participant through their trials, one step at a time. A survey with parts extends this in parts.js.
//
// Each step's result is held in the outbox under a key. After a reload, or when another tab gets ahead, a new run
// starts from the top, and passes at once through every step whose result is held. A stopped run's waits never end.

import { byId, element, setFailing } from "../dom.js";
import { Answering, SETTLE_MS } from "./answering.js";

const stimulus = byId("stimulus");

export function textNode(trial, text, className) {
  const node = element("span", { className }, text);
  // The server escapes this, and allows only italics and the like.
  const html = trial.html?.[text];
  if (typeof html === "string") node.innerHTML = html;
  node.dir = stimulus.dataset.direction === "rtl" ? "rtl" : "auto";
  return node;
}

export class Run {
  // `media` is the module of that name, in a survey that has files.
  constructor({ session, outbox, texts, media, showSection }) {
    Object.assign(this, { session, outbox, texts, media, showSection });
    this.stopping = new AbortController();
    this.signal = this.stopping.signal;
  }

  stop() {
    this.stopping.abort();
    this.media?.stop();
  }

  // By another tab.
  get isOvertaken() {
    return Boolean(this.outbox.held(this.key)) || this.outbox.has(this.position);
  }

  async take() {
    for (const trial of this.session.trials) await this.takeTrial(trial);
  }

  async step(key, action) {
    this.key = key;
    if (!this.outbox.held(key)) this.outbox.hold(key, (await action()) ?? true);
    return this.outbox.held(key);
  }

  unlessStopped(promise) {
    return new Promise((resolve) => promise.then((result) => this.signal.aborted || resolve(result)));
  }

  wait(ms) {
    return this.unlessStopped(new Promise((resolve) => setTimeout(resolve, ms)));
  }

  endsPractice(trial) {
    return !trial.practice && Boolean(this.session.trials[trial.position - 2]?.practice);
  }

  async takeTrial(trial) {
    if (this.outbox.has(trial.position)) return;
    this.position = trial.position;
    this.media?.preload(this.session.trials, trial);
    await this.pauseBefore(trial);
    this.outbox.add(trial.position, await this.answerTo(trial));
  }

  async pauseBefore(trial) {
    if (this.endsPractice(trial)) await this.step(`${trial.position}-pause`, () => this.screen(this.texts.practice_over));
  }

  async answerTo(trial) {
    const judgment = await this.step(trial.position, () => this.judge(trial));
    return { ...judgment, ...(await this.replyToQuestion(trial)) };
  }

  async replyToQuestion(trial) {
    if (!trial.question) return {};
    return this.step(`${trial.position}-question`, async () => {
      byId("question").querySelector("h1").textContent = trial.question;
      const { value } = await this.answer(this.enter("question"));
      return { question_answer: value === 1 };
    });
  }

  async judge(trial) {
    let hidden = document.hidden;
    const noteHiding = () => (hidden = true);
    document.addEventListener("visibilitychange", noteHiding, { signal: this.signal });
    const judgment = await this.present(trial);
    document.removeEventListener("visibilitychange", noteHiding);
    if (hidden) judgment.display = { ...judgment.display, hidden };
    return judgment;
  }

  async present(trial) {
    const section = this.enterTrial(trial, trial.prompt);
    const files = await this.filesOf(trial);
    this.draw(trial, files);
    const shownAt = performance.now();
    const { value, at } = await this.answer(section, files?.play());
    return { value, rt_ms: Math.round(at - shownAt) };
  }

  filesOf(trial) {
    return this.media && this.unlessStopped(this.media.filesOf(trial, this.texts));
  }

  enter(name) {
    this.showSection(name);
    scrollTo(0, 0); // On a small phone, the last answer may have been below the fold.
    return byId(name);
  }

  enterTrial(trial, prompt) {
    Object.assign(byId("progress"), { max: this.session.trials.length, value: trial.position - 1 });
    byId("practice").hidden = !trial.practice;
    if (prompt) byId("prompt").textContent = prompt;
    return this.enter("trial");
  }

  // Several sentences are buttons, unless they are shown only for reference.
  draw(trial, files, isChoice = trial.sentences.length > 1) {
    const { sentences, contexts } = trial;
    const isShared = new Set(contexts).size === 1;
    const nodes = isShared ? [textNode(trial, contexts[0], "context")] : [];
    for (const [index, sentence] of sentences.entries()) {
      const node = element(isChoice ? "button" : "p");
      if (!isShared && contexts?.[index]) node.append(textNode(trial, contexts[index], "context"));
      node.append(...(files?.pictures[index] ?? []), textNode(trial, sentence, "sentence"));
      if (isChoice) {
        Object.assign(node.dataset, { value: index, keys: index + 1 });
        node.append(sentence ? element("kbd", { ariaHidden: "true" }, index + 1) : `${index + 1}`);
      }
      nodes.push(...(files?.buttons[index] ?? []), node);
    }
    stimulus.replaceChildren(...nodes);
  }

  // Text to read, and a button for going on.
  async screen(heading, ...body) {
    const section = this.enter("screen");
    section.querySelector("h1").textContent = heading;
    section.querySelector("h1").focus({ preventScroll: true });
    byId("screen-body").replaceChildren(...body);
    await this.answer(section);
  }

  listen(section) {
    const typed = section.querySelector("[data-typed]");
    if (typed) typed.focus({ preventScroll: true });
    else if (!section.contains(document.activeElement)) stimulus.focus({ preventScroll: true });
    return new Answering(section, this.signal);
  }

  async answer(section, played) {
    const answering = this.listen(section);
    Promise.all([played, this.wait(SETTLE_MS)]).then(() => answering.open());
    const given = await answering.given;
    this.media?.stop();
    setFailing("request", false);
    return given;
  }
}
