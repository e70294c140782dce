// Playing recordings in the grid, and viewing its images and videos.

import { byId, element } from "../dom.js";
import { send } from "./api.js";
import { MEDIA } from "./rules.js";

const PLAY = "▶";
const STOP = "■";

const player = new Audio();
let recordingsUrl;
let keys = null; // of the stored files, by name; null until they have been fetched
let playing = null; // a name

// Gives the keys of the stored files by name, or null if the server has never answered.
export async function fetchKeys() {
  const { status, data } = await send("GET", recordingsUrl);
  if (status === 200) keys = new Map(data.map(({ name, key }) => [name, key]));
  return keys;
}

const addressOf = (name) => `${recordingsUrl}${keys.get(name)}/`;

function label(button) {
  const isPlaying = button.dataset.recording === playing;
  button.textContent = isPlaying ? STOP : PLAY;
  button.ariaLabel = `${isPlaying ? "Stop" : "Play"} ${button.dataset.recording}`;
}

function setPlaying(name) {
  playing = name;
  document.querySelectorAll("[data-recording]").forEach(label);
}

function play(name) {
  setPlaying(name);
  player.src = addressOf(name);
  player.play().catch(() => {}); // A file that can't be played also raises the error event.
}

function view(kind, name) {
  const shown =
    kind === "image" ? element("img", { alt: name }) : element("video", { controls: true, autoplay: true });
  shown.onerror = () => {
    byId("viewer").close();
    showPlayingFault(`${name} could not be shown. Check the connection, and that it is in the right sheet.`);
  };
  shown.src = addressOf(name);
  clearPlayingFault();
  byId("viewer-name").textContent = name;
  byId("viewed").replaceChildren(shown);
  byId("viewer").showModal();
}

async function showOrStop(kind, name) {
  const wasPlaying = name === playing;
  player.pause();
  setPlaying(null);
  if (wasPlaying) return;
  if (!keys?.has(name)) await fetchKeys(); // A colleague may have uploaded it.
  if (!keys?.has(name)) showPlayingFault(`${name} has not been uploaded.`);
  else if (kind === "audio") play(name);
  else view(kind, name);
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

export function mediaButton(kind, name) {
  if (!name) return "";
  // Tab belongs to the grid, so the keyboard has Ctrl+Enter.
  const button = element("button", { className: "play", tabIndex: -1, title: "Ctrl+Enter" });
  button.addEventListener("click", () => showOrStop(kind, name));
  button.addEventListener("mousedown", (event) => {
    // The grid would redraw the cell, and take the button away before its click.
    event.stopPropagation();
    event.preventDefault();
  });
  if (kind === "audio") {
    button.dataset.recording = name;
    label(button);
  } else if (kind === "video") {
    button.ariaLabel = `Play ${name}`;
    button.append(PLAY);
  } else {
    button.ariaLabel = `View ${name}`;
    button.classList.add("thumbnail");
    button.append(keys?.has(name) ? element("img", { src: addressOf(name), alt: "" }) : "?");
  }
  return button;
}

export function setUpPlaying(url, grid) {
  recordingsUrl = url;
  player.onended = () => setPlaying(null);
  player.onerror = () =>
    showPlayingFault(`${playing} could not be played. Check the connection, or save it as MP3 or WAV.`);
  byId("viewer").onclose = () => byId("viewed").replaceChildren();
  byId("layer").addEventListener("change", async ({ target }) => {
    if (target.value === "image" && (await fetchKeys())) grid.fillThoseInSight();
  });
  grid.root.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    const { sheet, row, column } = grid;
    if (!(sheet.layer in MEDIA) || sheet.columns[column].kind !== "sentence") return;
    const name = sheet.value(row, column);
    if (name) showOrStop(sheet.layer, name);
  });
}
