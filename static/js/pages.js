// Small conveniences on researchers' pages.

import { element } from "./dom.js";

document.addEventListener("click", async ({ target }) => {
  const button = target.closest("[data-copy]");
  if (!button) return;
  const source = document.getElementById(button.dataset.copy);
  if (source.select) source.select();
  else getSelection().selectAllChildren(source);
  // The clipboard API is missing on plain http, as on a classroom network.
  if (navigator.clipboard) await navigator.clipboard.writeText(source.value ?? source.innerText);
  else document.execCommand("copy");
  button.textContent = "Copied";
  setTimeout(() => {
    button.textContent = "Copy";
  }, 1500);
});

const complain = (target, cause) =>
  target.replaceChildren(element("p", { className: "notice error", role: "alert" }, cause));

// A poll whose job has gone, because a participant withdrew, asks afresh.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.status === 404 && detail.requestConfig.verb === "get") location.reload();
});

// htmx shows nothing of a request that fails. A poll tries again by itself, but a form must say so.
for (const type of ["htmx:responseError", "htmx:sendError"]) {
  document.addEventListener(type, ({ detail }) => {
    if (detail.requestConfig.verb === "get") return;
    const page = new DOMParser().parseFromString(detail.xhr.responseText, "text/html");
    const cause = page.querySelector("main")?.innerText.trim().replace("\n", ". ");
    complain(detail.target, cause || "The server can't be reached. Try again.");
  });
}

// The server keeps times in UTC, and people think in their own.
const toMinutes = (moment) => moment.toISOString().slice(0, "2000-01-01T00:00".length);
for (const input of document.querySelectorAll("[type=datetime-local]")) {
  if (input.value) {
    const moment = new Date(`${input.value}Z`);
    const offsetMs = moment.getTimezoneOffset() * 60_000;
    input.value = toMinutes(new Date(moment - offsetMs));
  }
  input.form.addEventListener("formdata", ({ formData }) => {
    if (input.value) formData.set(input.name, toMinutes(new Date(input.value)));
  });
}
for (const time of document.querySelectorAll("time")) {
  time.textContent = new Date(time.dateTime).toLocaleString([], { dateStyle: "long", timeStyle: "short" });
}

// A reply that was asked for before a box was ticked must not untick it.
document.addEventListener("input", ({ target }) => {
  if (target.form) window.htmx?.trigger(target.form, "htmx:abort");
});

// Refuse a file that is too large before sending it.
document.addEventListener(
  "change",
  ({ target }) => {
    const most = target.dataset.mostMb;
    if (!most) return;
    const isTooLarge = target.files[0]?.size > most * 2 ** 20;
    target.setCustomValidity(isTooLarge ? `The file is larger than ${most} MB.` : "");
    target.reportValidity();
  },
  true,
);

document.addEventListener("click", (event) => {
  const question = event.target.closest("[data-confirm]")?.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  if (event.target.closest("[data-print]")) print();
});

// A browser can't point at a wrong field while it is folded away, and would refuse the form without a word.
document.addEventListener("invalid", ({ target }) => target.closest("details")?.setAttribute("open", ""), true);
