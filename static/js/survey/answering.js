// Turns one tap or key into one answer. Controls say what they do in data attributes:
//   data-keys          on every button that ends the step: the keys that press it
//   data-value         the number that the button gives
//   data-outcome       in place of a value, as for "can't rate"
//   data-sends-field   the button gives the answer in the field that has data-answer
//   data-answer        as JSON, kept up by the field's own script, and empty until it is one that the server takes

// The second half of a double tap would land on the next sentence, before anyone could have read it.
export const SETTLE_MS = 350;
// On a scale of ten points or more, 1 may be the start of 10.
const SECOND_DIGIT_MS = 1000;

export const hasModifier = (event) => event.ctrlKey || event.metaKey || event.altKey;

export class Answering {
  // `given` resolves to { value, outcome, at }. No answer is taken before open(), or after the signal.
  constructor(section, signal) {
    this.section = section;
    this.field = section.querySelector("[data-answer]");
    this.listening = new AbortController();
    this.given = new Promise((resolve) => (this.resolve = resolve));
    this.openedAt = Infinity;
    const options = { signal: this.listening.signal };
    signal.addEventListener("abort", () => this.close(), options);
    document.addEventListener("click", (event) => this.press(event.target.closest("[data-keys]"), event.timeStamp), options);
    document.addEventListener("keydown", (event) => this.key(event), options);
    document.addEventListener("input", () => this.refresh(), options);
    if (this.field) {
      this.field.value = this.field.defaultValue;
      this.field.dataset.answer = "";
      this.field.removeAttribute("aria-invalid");
    }
    this.refresh();
  }

  open() {
    if (this.listening.signal.aborted) return;
    this.openedAt = performance.now();
    this.refresh();
  }

  close() {
    this.listening.abort();
    this.openedAt = Infinity;
    this.dropHalfTyped();
    this.refresh();
  }

  get buttons() {
    return [...this.section.querySelectorAll("[data-keys]")];
  }

  // An event that was made before the opening may be delivered after it.
  takes(button, at = performance.now()) {
    const lacksField = "sendsField" in button.dataset && !this.field.dataset.answer;
    return at >= this.openedAt && !lacksField;
  }

  refresh() {
    for (const button of this.buttons) button.setAttribute("aria-disabled", !this.takes(button));
  }

  buttonFor(key) {
    return this.buttons.find((button) => button.dataset.keys.split(" ").includes(key));
  }

  key(event) {
    if (hasModifier(event) || event.target.closest("form, audio, video")) return;
    // By position, as some keyboards give other characters for the digit keys.
    const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1];
    const names = [event.key === " " ? "space" : event.key.toLowerCase(), digit, event.code.toLowerCase()];
    const isEnter = event.key === "Enter";
    if (isEnter && event.repeat) event.preventDefault();
    if (isEnter && !this.halfTyped && event.target.matches("button")) return; // The browser clicks it.
    if (this.halfTyped && event.key === "Backspace") return this.dropHalfTyped();
    const completed = this.halfTyped && this.buttonFor(this.halfTyped.digit + (isEnter ? "" : digit));
    const button = completed ?? names.map((name) => this.buttonFor(name)).find(Boolean);
    if (!button) return;
    event.preventDefault();
    if (event.repeat) return;
    if (completed) this.press(completed, this.halfTyped.at);
    else if (this.buttonFor(`${digit}0`)) this.awaitSecondDigit(button, digit, event.timeStamp);
    else this.press(button, event.timeStamp);
  }

  // The response time ends at the first digit, so that the wait doesn't make these points look slower.
  awaitSecondDigit(button, digit, at) {
    if (!this.takes(button, at)) return;
    const timer = setTimeout(() => this.press(button, at), SECOND_DIGIT_MS);
    this.halfTyped = { button, digit, at, timer };
    button.classList.add("primary");
  }

  dropHalfTyped() {
    clearTimeout(this.halfTyped?.timer);
    this.halfTyped?.button.classList.remove("primary");
    this.halfTyped = null;
  }

  press(button, at) {
    if (!this.buttons.includes(button) || !this.takes(button, at)) return;
    const json = "sendsField" in button.dataset ? this.field.dataset.answer : button.dataset.value;
    this.end({ value: json && JSON.parse(json), outcome: button.dataset.outcome, at });
  }

  end(given) {
    this.close();
    this.resolve(given);
  }
}

// The server refuses control characters, and nobody can see a pasted one to remove it.
export const printable = (text) => text.replace(/(?!\n)[\p{Cc}\p{Cs}\ufffe\uffff]/gu, " ").trim();

// The answers to background questions by key, or null if the form is not complete, which the browser then says.
export function backgroundIn(form) {
  for (const input of form.querySelectorAll("[data-type=text]")) input.value = printable(input.value);
  if (!form.reportValidity()) return null;
  const inputs = [...form.querySelectorAll("[data-type]:not([type=radio]), [data-type]:checked")];
  const typed = ({ value, dataset }) => ({ "yes-no": value === "true", number: Number(value) })[dataset.type] ?? value;
  const given = inputs.filter((input) => input.value);
  return Object.fromEntries(given.map((input) => [input.name.replace("about-", ""), typed(input)]));
}
