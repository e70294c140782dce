// Reads typed answers, so that only one that the server takes can be sent. Only surveys that have some load this.

import { printable } from "./answering.js";

const DIGIT = /\p{Nd}/u;
const IS_COMPOSING = 229; // Safari says so only by this key code.

// Unicode gives each script's digits in a row, from 0 to 9.
function valueOf(digit) {
  const code = digit.codePointAt(0);
  let first = code;
  while (DIGIT.test(String.fromCodePoint(first - 1))) first--;
  return (code - first) % 10;
}

function numberIn({ value, dataset }) {
  const digits = value.normalize("NFKC").trim().replace(/\p{Nd}/gu, valueOf);
  const written = digits.replace(/[,٫،。、]/g, ".");
  const mayBeThousands = /^[1-9]\d{0,2}\.\d{3}$/.test(written); // 1,000 is one in some countries.
  if (mayBeThousands || !/^(\d+\.?\d*|\.\d+)$/.test(written)) return null;
  const number = Number(written);
  const largest = Number(dataset.largest);
  return number >= 1 / largest && number <= largest ? number : null;
}

const READERS = {
  number: numberIn,
  text: (field) => printable(field.value).slice(0, field.maxLength) || null,
};

function read({ target: field }) {
  if (!field.dataset?.typed) return;
  const answer = READERS[field.dataset.typed](field);
  field.dataset.answer = answer === null ? "" : JSON.stringify(answer);
  field.setAttribute("aria-invalid", answer === null && field.value !== "");
}

// While someone types, only a plain Enter is an answer's key.
function keepKeyInField(event) {
  if (!event.target.dataset?.typed) return;
  const isComposing = event.isComposing || event.keyCode === IS_COMPOSING;
  if (event.key !== "Enter" || event.shiftKey || isComposing) event.stopPropagation();
}

// Both capture, so that they come before the page's other listeners.
addEventListener("input", read, true);
addEventListener("keydown", keepKeyInField, true);
