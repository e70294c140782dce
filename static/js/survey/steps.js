// The steps of a trial in a part: its display, the judgment, feedback, and further questions.

import { byId, element, setFailing } from "../dom.js";
import { SETTLE_MS } from "./answering.js";
import { assignKeys } from "./keys.js";
import { Run } from "./run.js";
import { Showing } from "./showing.js";

const TOO_SLOW_MS = 1200;
// After so many time-outs in a row they have probably left their seat, and the rest would run out without them.
const MOST_TIME_OUTS = 3;
const section = byId("trial");
let timeOuts = 0;

// Timed trials run only in the tab that was last used. Nor does one start by itself after a reload.
let isInUse = false;
addEventListener("storage", ({ key, newValue }) => {
  if (key?.endsWith(":tab-in-use") && newValue) isInUse = false;
});

function isRight(trial, { value, outcome }) {
  return !outcome && trial.right.some(([lowest, highest]) => lowest <= value && value <= highest);
}

export class RunOfSteps extends Run {
  part = null;
  isTiming = false;

  get isOvertaken() {
    return super.isOvertaken || (this.isTiming && !isInUse);
  }

  noteUse() {
    if (!isInUse) this.outbox.memory.set("tab-in-use", Math.random());
    isInUse = true;
    timeOuts = 0;
  }

  async answer(where, played) {
    const given = await super.answer(where, played);
    this.noteUse();
    return given;
  }

  async answerTo(trial) {
    const answer = { ...(await this.attempts(trial)) };
    if (answer.outcome === "interrupted") return answer;
    return { ...answer, ...(await this.replyToQuestion(trial)), ...(await this.followUps(trial, answer)) };
  }

  // Of several attempts at a practice item, the first is the judgment.
  async attempts(trial) {
    const first = await this.attempt(trial, trial.position);
    let latest = first;
    let attempts = 1;
    while (this.mustRepeat(trial, latest)) {
      attempts++;
      latest = await this.attempt(trial, `${trial.position}-attempt-${attempts}`);
    }
    return attempts === 1 ? first : { ...first, display: { ...first.display, attempts } };
  }

  mustRepeat(trial, judgment) {
    if (!trial.right || this.part.feedback !== "until-right") return false;
    return judgment.outcome !== "interrupted" && !isRight(trial, judgment);
  }

  async attempt(trial, key) {
    const judgment = await this.step(key, () => this.judgeOnce(trial));
    if (judgment.outcome === "timed-out") await this.step(`${key}-feedback`, () => this.sayTooSlow(trial));
    else if (trial.right && judgment.outcome !== "interrupted") {
      await this.step(`${key}-feedback`, () => this.giveFeedback(trial, judgment));
    }
    return judgment;
  }

  get wasShown() {
    return Boolean(this.outbox.held(`${this.key}-shown`));
  }

  async judgeOnce(trial) {
    if (!this.part.is_timed) return this.judge(trial);
    if (!isInUse || timeOuts >= MOST_TIME_OUTS) await this.screen(this.texts.ready);
    if (this.wasShown) return { outcome: "interrupted" };
    this.isTiming = true;
    const judgment = await this.judge(trial);
    this.isTiming = false;
    return judgment;
  }

  // It begins with only the stimulus in sight.
  prepare(trial, prompt, control, promptClass = "") {
    section.classList.add("showing");
    byId("stimulus").replaceChildren();
    byId("prompt").className = promptClass;
    byId("control").replaceChildren(document.createRange().createContextualFragment(control)); // This runs its scripts.
    this.enterTrial(trial, prompt);
  }

  async present(trial) {
    const { part } = this;
    const startedAt = performance.now();
    this.prepare(trial, trial.prompt ?? part.prompt, part.control ?? "", trial.prompt ? "changing" : "");
    const files = await this.filesOf(trial);
    if (files) files.canReplay = !part.is_timed;
    const showing = new Showing(this, part, trial, files);
    await showing.leadIn();
    if (this.wasShown) return { outcome: "interrupted" }; // Another tab got there first.
    if (part.is_timed) this.outbox.hold(`${this.key}-shown`, true);
    await showing.show();

    section.classList.remove("showing");
    assignKeys(section, part.keys);
    const answering = this.listen(section);
    await this.unlessStopped(Promise.resolve(showing.played));
    const guardMs = part.is_timed ? 0 : startedAt + SETTLE_MS - performance.now();
    return { ...(await this.timeAnswer(answering, guardMs)), display: showing.display };
  }

  async timeAnswer(answering, guardMs) {
    const { deadline_ms } = this.part;
    if (guardMs > 0) this.wait(guardMs).then(() => answering.open());
    else answering.open();
    const askedAt = performance.now();
    const runOut = () => {
      if (answering.halfTyped) return answering.press(answering.halfTyped.button, answering.halfTyped.at);
      answering.end({ at: Infinity });
    };
    const timer = deadline_ms && setTimeout(runOut, deadline_ms);
    const { value, outcome, at } = await this.unlessStopped(answering.given);
    clearTimeout(timer);
    this.media?.stop();
    if (at - askedAt > deadline_ms) {
      timeOuts++;
      return { outcome: "timed-out" };
    }
    this.noteUse();
    setFailing("request", false);
    return { value, outcome, rt_ms: Math.round(Math.max(at - askedAt, 0)) };
  }

  async sayTooSlow(trial) {
    this.prepare(trial, "", this.part.control ?? "");
    byId("stimulus").append(element("p", { className: "too-slow", dir: "auto" }, this.texts.too_slow));
    await this.wait(TOO_SLOW_MS);
  }

  async giveFeedback(trial, judgment) {
    const { texts } = this;
    const label = this.mustRepeat(trial, judgment) ? texts.try_again : texts.next;
    const button = element("button", { className: "primary" }, label);
    button.dataset.keys = "enter space";
    const control = element("div", { className: "answers" }, button).outerHTML;
    if (isRight(trial, judgment)) await this.askBeside(trial, texts.feedback_right, control, "feedback");
    else await this.askBeside(trial, texts.feedback_wrong, control, "feedback wrong");
  }

  // They are about the judgment, so a time-out has none, and "can't rate" has only those that are optional.
  async followUps(trial, { outcome }) {
    const replies = [];
    for (const [index, { key, control, optional }] of (this.part.follow_ups ?? []).entries()) {
      if (outcome === "timed-out" || (outcome === "cant-rate" && !optional)) continue;
      const ask = () => this.askBeside(trial, trial.follow_up_prompts[index], control, "further");
      const { value } = await this.step(`${trial.position}-reply-${key}`, ask);
      replies.push([key, value]);
    }
    return replies.length ? { replies: Object.fromEntries(replies) } : {};
  }

  // The item is in sight again, apart from whatever of it was timed.
  async askBeside(trial, prompt, control, promptClass) {
    const { display, context_ms } = this.part;
    this.prepare(trial, prompt, control, promptClass);
    if (!display) this.draw(context_ms ? { ...trial, contexts: undefined } : trial, await this.filesOf(trial), false);
    section.classList.remove("showing");
    return this.answer(section);
  }
}
