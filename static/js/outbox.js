// Keeps a participant's answers in the browser until the server has them on disk.

import { Memory } from "./memory.js";
import { pause, request } from "./network.js";

// For a preview or a test run: it takes answers as the real one does, and sends and keeps none.
export class Wastebasket {
  constructor(ending) {
    this.ending = ending;
    this.answered = new Set();
    this.judgments = new Map();
  }

  has(position) {
    return this.answered.has(position);
  }

  hold(position, judgment) {
    this.judgments.set(position, judgment);
  }

  held(position) {
    return this.judgments.get(position);
  }

  add(position) {
    this.answered.add(position);
  }
}

export class Outbox {
  constructor(session, onChange) {
    this.session = session;
    this.onChange = onChange;
    this.memory = new Memory(session.token);
    this.stored = new Set(session.answered);
    this.ending = session.ending; // The server gives it only when it holds every answer.
    this.sending = false;
    this.stuck = false;
    this.gone = false;
  }

  has(position) {
    return this.stored.has(position) || this.memory.get(position) !== null;
  }

  // A judgment is sent with the reply to its comprehension question, and waits here until then.
  hold(position, judgment) {
    if (!this.held(position)) this.memory.set(`held-${position}`, judgment);
  }

  held(position) {
    return this.memory.get(`held-${position}`);
  }

  // The first answer to a trial stands, in whichever tab it was given.
  add(position, answer) {
    if (!this.has(position)) this.memory.set(position, answer);
    this.send();
  }

  async send() {
    if (this.sending) return;
    this.sending = true;
    for (let failures = 0, step; !this.gone && (step = this.nextStep()); ) {
      const { status, data } = await request(...step.request);
      const isStored = status === 200 || data.code === "answered";
      if (isStored && step.position) this.stored.add(step.position);
      this.ending ??= data.ending;
      this.gone ||= status === 404;
      this.stuck = !isStored;
      this.onChange();
      if (isStored && (step.position || this.ending)) failures = 0;
      else await pause(failures++);
    }
    this.sending = false;
  }

  nextStep() {
    const url = `/api/participants/${this.session.token}/`;
    const position = this.session.trials.find((trial) => !this.stored.has(trial.position) && this.has(trial.position))?.position;
    if (position) return { position, request: ["PUT", `${url}answers/${position}/`, this.memory.get(position)] };
    // Another tab may have sent the last answer, and so had the ending.
    return this.stored.size === this.session.trials.length && !this.ending && { request: ["GET", url] };
  }
}
