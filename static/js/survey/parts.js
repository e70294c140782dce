// A run through a survey that has parts: introductions, breaks and pages of questions, around the trials.

import { byId, element } from "../dom.js";
import { backgroundIn } from "./answering.js";
import { keyList } from "./keys.js";
import { RunOfSteps } from "./steps.js";
// Loaded now, as the connection may be gone by the time that a control asks for its script.
import "./slider.js";
import "./typed.js";

// So that a reload does not empty a page of questions.
function keepFilledIn(form, memory, key) {
  const kept = memory.get(key) ?? {};
  for (const input of form.querySelectorAll("input")) {
    if (input.type === "radio") input.checked = input.value === kept[input.name];
    else input.value = kept[input.name] ?? "";
  }
  form.oninput = () => memory.set(key, Object.fromEntries(new FormData(form)));
}

export class RunInParts extends RunOfSteps {
  async take() {
    const { parts } = this.session;
    for (const [index, part] of parts.entries()) {
      this.part = part;
      const hasGoneOn = parts.slice(index).some((one) => this.hasBegun(one));
      if (part.questions) await this.askQuestions();
      else if (!hasGoneOn) await this.introduce(index);
      for (const trial of this.trialsOf(part)) await this.takeTrial(trial);
    }
  }

  trialsOf(part) {
    return this.session.trials.filter((trial) => trial.part === part.name);
  }

  hasBegun(part) {
    const [first] = this.trialsOf(part);
    return this.outbox.has(first?.position ?? part.position);
  }

  passage() {
    if (!this.part.intro) return [];
    const passage = element("div", { className: "passage", innerHTML: this.part.intro }); // The server escapes it.
    for (const block of passage.children) block.dir = "auto";
    this.media?.fillPassage(passage, this.texts);
    return [passage];
  }

  async introduce(index) {
    const { part, texts } = this;
    const [first] = this.trialsOf(part);
    const endsPractice = first && this.endsPractice(first);
    if (!part.intro && !part.keys && !part.is_timed && !endsPractice) return;
    this.position = first?.position;
    await this.step(`part-${index}`, () => {
      if (first) this.media?.preload(this.session.trials, first);
      const body = this.passage();
      if (part.display === "self-paced") body.push(element("p", {}, texts.self_paced));
      if (part.keys) body.push(keyList(part, texts.use_keys));
      if (endsPractice) return this.screen(texts.practice_over, ...body);
      return this.screen(part.intro ? texts.title : texts.ready, ...body);
    });
  }

  async pauseBefore(trial) {
    const trials = this.trialsOf(this.part);
    if (trial === trials[0]) return; // The introduction was the pause.
    await super.pauseBefore(trial);
    const done = trials.filter((one) => !one.practice).indexOf(trial);
    if (done > 0 && done % this.part.break_every === 0) {
      const ready = element("p", {}, this.texts.ready);
      await this.step(`${trial.position}-break`, () => this.screen(this.texts.take_a_break, ready));
    }
  }

  async askQuestions() {
    const { position, questions, intro } = this.part;
    if (this.outbox.has(position)) return;
    this.position = position;
    this.key = null;
    const form = element("form", { innerHTML: questions, onsubmit: (event) => event.preventDefault() });
    keepFilledIn(form, this.outbox.memory, `filled-in-${position}`);
    await this.screen(intro ? this.texts.title : this.texts.about_you, ...this.passage(), form);
    let background = backgroundIn(form);
    while (!background) {
      await this.answer(byId("screen"));
      background = backgroundIn(form);
    }
    this.outbox.add(position, { background });
  }
}
