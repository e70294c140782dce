// Recordings are fetched ahead of their trials, and played from a tap, as Safari requires.

import { byId, setFailing } from "./dom.js";
import { pause } from "./network.js";

const loaded = new Map();
// One element for all: once a tap has started it, Safari lets it play again.
const player = new Audio();
player.onerror = () => (byId("unplayable").hidden = false);
player.onplaying = () => (byId("unplayable").hidden = true);

export const canPlay = (type) => player.canPlayType(type) !== "";

export function preload(url) {
  if (!loaded.has(url)) loaded.set(url, { promise: fetchUntilItComes(url) });
  return loaded.get(url);
}

async function fetchUntilItComes(url) {
  for (let failures = 0; ; failures++) {
    try {
      const response = await fetch(url);
      if (response.headers.get("Content-Type").startsWith("audio/")) {
        loaded.get(url).source = URL.createObjectURL(await response.blob());
        setFailing(url, false);
        return loaded.get(url).source;
      }
    } catch {}
    if (failures === 3) setFailing(url, true);
    await pause(failures);
  }
}

export function stop() {
  player.onended = null;
  player.pause();
}

// If the browser refuses to start by itself, the button is still there to tap.
export async function play(url, onEnded) {
  stop();
  player.onended = onEnded;
  const { source, promise } = preload(url);
  const ready = source ?? (await promise);
  if (player.onended !== onEnded) return;
  player.src = ready;
  player.play().catch(() => {});
}

// Half a second at 440 Hz, as a WAV file: the sound check goes through the same player as the sentences.
export function playTestTone() {
  const [rate, length] = [8000, 4000];
  const header = [0x46464952, 36 + length, 0x45564157, 0x20746d66, 16, 0x10001, rate, rate, 0x80001, 0x61746164, length];
  const wave = (_, n) => 128 + 40 * Math.sin((Math.PI * n) / length) * Math.sin((2 * Math.PI * 440 * n) / rate);
  player.src = URL.createObjectURL(new Blob([Uint32Array.from(header), Uint8Array.from({ length }, wave)], { type: "audio/wav" }));
  player.play().catch(() => {});
}
