// Pictures and recordings are fetched ahead of their trials. Only surveys that have some load this.

import { byId, element, setFailing } from "../dom.js";
import { pause } from "../network.js";

const TRIALS_AHEAD = 5;
const SLOW_LOAD_MS = 400;
// An iPhone loads no frame of a video until it is played.
const FIRST_FRAME_MS = 1000;
const fetched = new Map(); // by address, a promise of { type, source }
// One element for all sounds: once a tap has started it, Safari lets it play again.
const player = reporting(new Audio());
let playing = null;

function reporting(node) {
  node.onerror = () => (byId("unplayable").hidden = false);
  node.onplaying = () => (byId("unplayable").hidden = true);
  return node;
}

export const canPlay = (type) => element("video").canPlayType(type) !== "";

async function fetchUntilItComes(url) {
  for (let failures = 0; ; failures++) {
    try {
      const response = await fetch(url);
      const [type] = response.headers.get("Content-Type").split("/");
      if (["audio", "image", "video"].includes(type)) {
        const source = URL.createObjectURL(await response.blob());
        setFailing(url, false);
        return { type, source };
      }
    } catch {}
    if (failures === 3) setFailing(url, true);
    await pause(failures);
  }
}

function fileAt(url) {
  if (!fetched.has(url)) fetched.set(url, fetchUntilItComes(url));
  return fetched.get(url);
}

const urlsOf = (trial) => [trial.image, trial.video, trial.audio].flat().filter(Boolean);

// The files of earlier trials are let go, as a phone has no room for a whole survey's videos.
export function preload(trials, next) {
  const coming = trials.slice(next.position - 1, next.position + TRIALS_AHEAD).flatMap(urlsOf);
  for (const url of coming) fileAt(url);
  for (const url of trials.slice(0, next.position - 1).flatMap(urlsOf)) {
    if (coming.includes(url)) continue;
    fetched.get(url)?.then(({ source }) => URL.revokeObjectURL(source));
    fetched.delete(url);
  }
}

export function stop() {
  if (playing) playing.onended = null;
  playing?.pause();
  for (const node of byId("screen").querySelectorAll("audio, video")) node.pause();
}

async function readyImage(url, alt) {
  const image = reporting(element("img", { src: (await fileAt(url)).source, alt, draggable: false }));
  await new Promise((resolve) => (image.onload = resolve));
  await image.decode().catch(() => {}); // It may only be too large to keep decoded.
  return image;
}

async function readyVideo(url) {
  const video = reporting(element("video", { src: (await fileAt(url)).source, preload: "auto", playsInline: true }));
  await new Promise((resolve) => {
    video.oncanplaythrough = resolve;
    video.onloadedmetadata = () => setTimeout(resolve, FIRST_FRAME_MS);
  });
  return video;
}

// One trial's files, ready to be shown. `pictures` and `buttons` have a list for each sentence.
class Files {
  pictures = [];
  buttons = [];
  unplayed = new Set();
  canReplay = true;

  async load(trial, texts) {
    for (const index of trial.sentences.keys()) {
      const number = trial.sentences.length > 1 ? ` ${index + 1}` : "";
      this.pictures.push([]);
      this.buttons.push([]);
      if (trial.image?.[index]) this.pictures[index].push(await readyImage(trial.image[index], texts.picture + number));
      if (trial.video?.[index]) {
        const video = await readyVideo(trial.video[index]);
        this.pictures[index].push(video);
        this.addClip(index, { node: video }, texts.watch + number);
      }
      if (trial.audio?.[index]) {
        const { source } = await fileAt(trial.audio[index]);
        this.addClip(index, { node: player, source }, texts.play + number);
      }
    }
  }

  addClip(index, clip, label) {
    clip.button = element("button", { type: "button", className: "play", onclick: () => this.start(clip) }, `▶ ${label}`);
    this.buttons[index].push(clip.button);
    this.unplayed.add(clip);
  }

  start(clip) {
    stop();
    playing = clip.node;
    playing.onended = () => this.finish(clip);
    if (clip.source) playing.src = clip.source;
    else playing.currentTime = 0;
    clip.button.disabled = !this.canReplay;
    // If the browser refuses to start by itself, the button is there to tap.
    playing.play().catch(() => (clip.button.disabled = false));
  }

  finish(clip) {
    this.unplayed.delete(clip);
    this.playNext();
  }

  playNext() {
    const [clip] = this.unplayed;
    if (clip) this.start(clip);
    else this.onPlayed?.();
  }

  // Resolves when each recording has been played to its end.
  play() {
    return new Promise((resolve) => {
      this.onPlayed = resolve;
      this.playNext();
    });
  }

  // For the end of a timed display. Sounds play on.
  dropPictures() {
    this.pictures = [];
    for (const clip of this.unplayed) {
      if (clip.node === player) continue;
      clip.button.hidden = true;
      this.unplayed.delete(clip);
    }
    if (playing === player && !player.paused) return;
    stop();
    this.playNext();
  }
}

export async function filesOf(trial, texts) {
  if (!urlsOf(trial).length) return undefined;
  const stimulus = byId("stimulus");
  const notice = element("p", { className: "hint" });
  stimulus.replaceChildren(notice);
  setTimeout(() => notice.append(texts.loading), SLOW_LOAD_MS);
  const files = new Files();
  await files.load(trial, texts);
  return files;
}

// Fills the places that the server left for an introduction's files.
export function fillPassage(passage, texts) {
  for (const place of passage.querySelectorAll("[data-file]")) {
    const { file, description } = place.dataset;
    place.textContent = texts.loading;
    fileAt(file).then(({ type, source: src }) => {
      if (type === "image") return place.replaceWith(reporting(element("img", { src, alt: description || texts.picture })));
      const node = element(type, { src, controls: true, playsInline: true, ariaLabel: description || null });
      place.replaceWith(reporting(node));
    });
  }
}

// Half a second at 440 Hz, as a WAV file: the sound check goes through the same player as the sentences.
export function playTestTone() {
  const [rate, length] = [8000, 4000];
  const header = [0x46464952, 36 + length, 0x45564157, 0x20746d66, 16, 0x10001, rate, rate, 0x80001, 0x61746164, length];
  const wave = (_, n) => 128 + 40 * Math.sin((Math.PI * n) / length) * Math.sin((2 * Math.PI * 440 * n) / rate);
  player.src = URL.createObjectURL(new Blob([Uint32Array.from(header), Uint8Array.from({ length }, wave)], { type: "audio/wav" }));
  player.play().catch(() => {});
}
