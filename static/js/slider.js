// Lets a slider be set from anywhere on its track, and by arrows before it has the focus. Only its own task loads this.

import { byId } from "./dom.js";

const THUMB_REM = 1.8; // as in the style sheet
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 };
const slider = byId("slider");
const isRightToLeft = document.dir === "rtl";
let isPressed = false;

// The input itself keeps the value between its ends.
function set(value) {
  slider.value = Math.round(value);
  slider.dispatchEvent(new Event("input"));
}

// An iPhone moves the thumb only for a finger that starts on it, so the value is taken from the pointer.
function follow({ clientX }) {
  if (!isPressed) return;
  const { left, right, width } = slider.getBoundingClientRect();
  const thumb = THUMB_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fromStart = isRightToLeft ? right - clientX : clientX - left;
  set((100 * (fromStart - thumb / 2)) / (width - thumb));
}

slider.addEventListener("pointerdown", (event) => {
  isPressed = event.button === 0;
  follow(event);
});
addEventListener("pointermove", follow);
addEventListener("pointerup", (event) => {
  follow(event);
  isPressed = false;
});
addEventListener("pointercancel", () => (isPressed = false));

// The first arrow moves it and gives it the focus. From then on the browser handles its keys.
addEventListener("keydown", (event) => {
  const step = STEPS[event.key];
  if (!step || event.target === slider || byId("trial").hidden) return;
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  const isMirrored = isRightToLeft && ["ArrowLeft", "ArrowRight"].includes(event.key);
  slider.focus();
  set(slider.valueAsNumber + (isMirrored ? -step : step));
});
