// Keeps time by the display's frames. Whatever is drawn straight after a wait here appears in the frame that ended it.

const REMEMBERED = 15;
const USUAL_FRAME_MS = 1000 / 60;
const intervals = [];

// The median, so that a dropped frame doesn't count.
function frameMs() {
  const sorted = [...intervals].sort((a, b) => a - b);
  return sorted[Math.floor((sorted.length - 1) / 2)] ?? USUAL_FRAME_MS;
}

export class Frames {
  now = null; // when the latest frame began

  constructor(signal) {
    this.signal = signal;
  }

  // A hidden tab has no frames, so nothing is shown unseen.
  async next() {
    this.now = await new Promise((resolve) => requestAnimationFrame((time) => this.signal.aborted || resolve(time)));
  }

  // Leaves what has just been drawn for the nearest whole number of frames, and gives how long that really was.
  async hold(ms) {
    const start = this.now;
    do {
      const before = this.now;
      await this.next();
      intervals.push(this.now - before);
      if (intervals.length > REMEMBERED) intervals.shift();
    } while (this.now - start < ms - frameMs() / 2);
    return this.since(start);
  }

  since(start) {
    return Math.round((this.now - start) * 10) / 10;
  }
}
