// Playing recordings in the grid.

import { byId, element } from "../dom.js";
import { send } from "./api.js";

const PLAY = "▶";
const STOP = "■";

const player = new Audio();
let recordingsUrl;
let keys = null; // of the stored recordings, by name; null until they have been fetched
let playing = null; // a name

// Gives the keys of the stored recordings by name, or null if the server has never answered.
export async function fetchKeys() {
  const { status, data } = await send("GET", recordingsUrl);
  if (status === 200) keys = new Map(data.map(({ name, key }) => [name, key]));
  return keys;
}

function label(button) {
  const isPlaying = button.dataset.recording === playing;
  button.textContent = isPlaying ? STOP : PLAY;
  button.ariaLabel = `${isPlaying ? "Stop" : "Play"} ${button.dataset.recording}`;
}

function setPlaying(name) {
  playing = name;
  document.querySelectorAll("[data-recording]").forEach(label);
}

async function playOrStop(name) {
  player.pause();
  if (name === playing) return setPlaying(null);
  if (!keys?.has(name)) await fetchKeys(); // A colleague may have uploaded it.
  if (!keys?.has(name)) return showPlayingFault(`${name} has not been uploaded.`);
  setPlaying(name);
  player.src = `${recordingsUrl}${keys.get(name)}/`;
  player.play().catch(() => {}); // A file that can't be played also raises the error event.
}

export function clearPlayingFault() {
  byId("playing-fault")?.remove();
}

function showPlayingFault(text) {
  setPlaying(null);
  clearPlayingFault();
  const fault = element("p", { id: "playing-fault", className: "notice error", role: "alert" }, text);
  byId("grid").after(fault);
  player.addEventListener("playing", () => fault.remove(), { once: true });
}

export function playButton(name) {
  if (!name) return "";
  // Tab belongs to the grid, so the keyboard has Ctrl+Enter.
  const button = element("button", { className: "play", tabIndex: -1, title: "Ctrl+Enter" });
  button.dataset.recording = name;
  button.addEventListener("click", () => playOrStop(name));
  button.addEventListener("mousedown", (event) => {
    // The grid would redraw the cell, and take the button away before its click.
    event.stopPropagation();
    event.preventDefault();
  });
  label(button);
  return button;
}

export function setUpPlaying(url, grid) {
  recordingsUrl = url;
  player.onended = () => setPlaying(null);
  player.onerror = () =>
    showPlayingFault(`${playing} could not be played. Check the connection, or save it as MP3 or WAV.`);
  grid.root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    if (grid.sheet.layer !== "audio" || grid.column >= grid.sheet.size) return;
    const name = grid.sheet.value(grid.row, grid.column);
    if (name) playOrStop(name);
  });
}
