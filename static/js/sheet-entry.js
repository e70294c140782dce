// Typing in a paper sheet: one key for each answer, with no need to look up.
// A field is a box for an item's answer, a group of ticks, or a box for a written answer.

const fields = [...document.querySelectorAll("[data-entry]")];
const save = document.getElementById("save");

// Many people press Enter after every answer. Where the cursor has already moved on, that must not skip a field.
let hasMovedByItself = false;
// Until something is typed in the field that a key led to, Backspace goes back and erases nothing.
let isUntouched = false;
// The start of a tick's number, where there are more than nine.
let digits = "";

// Other keys for the two ticks of a yes-or-no question.
const YES_NO_KEYS = { y: "1", n: "2", 0: "2" };

const ticksOf = (field) => [...field.querySelectorAll("[type=radio]")];
const isTicks = (field) => field.matches("fieldset");
const isWritten = (field) => !isTicks(field) && !field.dataset.answers;
const isAnswered = (field) =>
  isTicks(field) ? ticksOf(field).some((tick) => tick.checked) : field.value.trim() !== "";
// On a long scale 1 may be the start of 10, so it waits for Enter.
const isComplete = (typed, answers) => answers.filter((answer) => answer.startsWith(typed)).length === 1;

function goTo(index) {
  const field = fields[Math.max(index, 0)] ?? save;
  const ticks = ticksOf(field);
  const control = ticks.find((tick) => tick.checked) ?? ticks[0] ?? field;
  control.focus();
  control.select?.();
  field.scrollIntoView({ block: "center" });
  isUntouched = true;
}

function moveOnByItself(index) {
  goTo(index + 1);
  hasMovedByItself = true;
}

function readBox(box, index) {
  const answers = box.dataset.answers.split(" ");
  const typed = box.value.trim().toLowerCase();
  box.setCustomValidity(!typed || answers.includes(typed) ? "" : "That is not an answer on this sheet.");
  if (!typed) return;
  if (!box.reportValidity()) box.select();
  else if (isComplete(typed, answers)) moveOnByItself(index);
}

function tickByKey(field, index, key) {
  const ticks = ticksOf(field);
  const withKey = (typed) => ticks.find((tick) => tick.dataset.key === typed);
  const isYesOrNo = ticks[0].value === "true";
  let meant = key;
  if (isYesOrNo) meant = YES_NO_KEYS[key.toLowerCase()] ?? key;
  const tick = withKey(digits + meant) ?? withKey(meant);
  if (!tick) return;
  tick.checked = true;
  tick.focus();
  digits = tick.dataset.key;
  const keys = ticks.map((one) => one.dataset.key);
  if (isComplete(digits, keys)) moveOnByItself(index);
}

// Returns whether the key has been dealt with.
function press(field, index, { key, shiftKey }, followsMove) {
  const endsAnswer = key === "Enter" || (key === " " && Boolean(field.dataset.answers));
  if (followsMove && (endsAnswer || (key === "Tab" && !shiftKey))) return true;
  if (endsAnswer) {
    if (isWritten(field) || (isAnswered(field) && field.reportValidity())) goTo(index + 1);
  } else if (key === "Backspace" && (isUntouched || isTicks(field) || !field.value)) {
    goTo(index - 1);
  } else if (!isTicks(field) && (key === "ArrowDown" || key === "ArrowUp")) {
    goTo(key === "ArrowDown" ? index + 1 : index - 1);
  } else if (isTicks(field) && key.length === 1 && key !== " ") {
    tickByKey(field, index, key);
  } else {
    isUntouched = false;
    return false;
  }
  return true;
}

fields.forEach((field, index) => {
  field.addEventListener("keydown", (event) => {
    // Enter belongs to the input method while it composes. Safari says so only by the key's code.
    if (event.isComposing || event.keyCode === 229) return;
    if (event.key === "Shift" || event.ctrlKey || event.metaKey || event.altKey) return;
    const followsMove = hasMovedByItself;
    hasMovedByItself = false;
    if (press(field, index, event, followsMove)) event.preventDefault();
  });
  field.addEventListener("input", () => {
    hasMovedByItself = false;
    isUntouched = false;
    if (field.dataset.answers) readBox(field, index);
  });
  field.addEventListener("focusout", (event) => {
    if (!field.contains(event.relatedTarget)) digits = "";
  });
  // However a box is reached, what is typed replaces the answer in it.
  if (field.dataset.answers) {
    field.addEventListener("focus", () => field.select());
    field.addEventListener("click", () => field.select());
  }
});

document.addEventListener("pointerdown", () => {
  hasMovedByItself = false;
  isUntouched = false;
});

save.addEventListener("keydown", (event) => {
  if (event.key !== "Backspace" && event.key !== "ArrowUp") return;
  event.preventDefault();
  hasMovedByItself = false;
  goTo(fields.length - 1);
});

// The first box may have had the focus since before this script ran.
if (document.activeElement === fields[0]) fields[0].select();
