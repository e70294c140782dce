// Lets a slider be set from anywhere on its track, and by arrows before it has the focus. The plain page lacks this.

import { byId } from "../dom.js";
import { hasModifier } from "./answering.js";

const THUMB_REM = 1.8; // as in the style sheet
const STEPS = { ArrowLeft: -1, ArrowRight: 1, ArrowDown: -1, ArrowUp: 1 };
const isRightToLeft = document.dir === "rtl";
let pressed = null;

// The input itself keeps the value between its ends.
function set(slider, value) {
  slider.value = Math.round(value);
  slider.dispatchEvent(new Event("input", { bubbles: true }));
}

// An iPhone moves the thumb only for a finger that starts on it, so the value is taken from the pointer.
function follow({ clientX }) {
  if (!pressed) return;
  const { left, right, width } = pressed.getBoundingClientRect();
  const thumb = THUMB_REM * parseFloat(getComputedStyle(document.documentElement).fontSize);
  const fromStart = isRightToLeft ? right - clientX : clientX - left;
  set(pressed, (100 * (fromStart - thumb / 2)) / (width - thumb));
}

function read({ target }) {
  if (target.id === "slider") target.dataset.answer = target.value;
}

addEventListener("input", read, true); // It captures, so that it comes before the page's other listeners.
addEventListener("pointerdown", (event) => {
  pressed = event.target.id === "slider" && event.button === 0 ? event.target : null;
  follow(event);
});
addEventListener("pointermove", follow);
addEventListener("pointerup", (event) => {
  follow(event);
  pressed = null;
});
addEventListener("pointercancel", () => (pressed = null));

// The first arrow moves it and gives it the focus. From then on the browser handles its keys.
addEventListener("keydown", (event) => {
  const slider = byId("slider");
  const step = STEPS[event.key];
  if (!step || !slider || event.target === slider || hasModifier(event)) return;
  if (byId("trial").matches("[hidden], .showing")) return;
  event.preventDefault();
  const isMirrored = isRightToLeft && ["ArrowLeft", "ArrowRight"].includes(event.key);
  slider.focus();
  set(slider, slider.valueAsNumber + (isMirrored ? -step : step));
});
