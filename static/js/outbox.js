// Keeps a participant's answers in the browser until the server has them on disk.

import { Memory } from "./memory.js";
import { pause, request } from "./network.js";

// For a preview or a test run: it takes answers, and sends and keeps none. The real one adds both.
export class UnsentOutbox {
  constructor(ending) {
    this.ending = ending;
    this.memory = new Map();
  }

  has(position) {
    return Boolean(this.memory.get(position));
  }

  // A trial is sent whole, and the results of its earlier steps wait here until then.
  hold(key, result) {
    if (!this.held(key)) this.memory.set(`held-${key}`, result);
  }

  held(key) {
    return this.memory.get(`held-${key}`);
  }

  // The first answer to a trial stands, in whichever tab it was given.
  add(position, answer) {
    if (!this.has(position)) this.memory.set(position, answer);
  }
}

export class Outbox extends UnsentOutbox {
  constructor(session, onChange) {
    super(session.ending); // The server gives it only when it holds every answer.
    this.url = `/api/participants/${session.token}/`;
    this.onChange = onChange;
    this.memory = new Memory(session.token);
    // A page of questions has a position, as a trial does.
    this.positions = [...session.trials, ...(session.parts ?? [])].flatMap(({ position }) => position ?? []);
    this.stored = new Set(session.answered);
    this.sending = false;
    this.stuck = false;
    this.gone = false;
  }

  has(position) {
    return this.stored.has(position) || super.has(position);
  }

  add(position, answer) {
    super.add(position, answer);
    this.send();
  }

  async send() {
    if (this.sending) return;
    this.sending = true;
    for (let failures = 0, step; !this.gone && (step = this.nextStep()); ) {
      const { status, data } = await request(...step.request);
      if (status === 400 && data.background) return this.askAgain(step.position);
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

  // The researcher has changed the questions since this page loaded them.
  askAgain(position) {
    this.memory.remove(position);
    location.reload();
  }

  nextStep() {
    const position = this.positions.find((one) => !this.stored.has(one) && this.has(one));
    if (position) return { position, request: ["PUT", `${this.url}answers/${position}/`, this.memory.get(position)] };
    // Another tab may have sent the last answer, and so had the ending.
    return this.stored.size === this.positions.length && !this.ending && { request: ["GET", this.url] };
  }
}
