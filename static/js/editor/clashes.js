// Asks which version to keep of each thing that was changed both here and elsewhere.

import { element } from "../dom.js";

function question({ key, place, mine, theirs, can_keep_both }, chosen) {
  const option = (value, name, text) => {
    const radio = element("input", { type: "radio", name: key, value, required: true, checked: chosen === value });
    const wording = element("span", {}, element("strong", {}, name), " ", element("bdi", {}, text));
    return element("label", { className: "choice" }, radio, wording);
  };
  const options = [option("mine", "Yours:", mine), option("theirs", "Saved meanwhile:", theirs)];
  if (can_keep_both) options.push(option("both", "Both:", "keep yours as another contrast"));
  return element("fieldset", { className: "sheet clash" }, element("legend", {}, place), ...options);
}

export function showClashes(form, clashes, choose) {
  const chosen = form.hidden ? new FormData() : new FormData(form);
  const questions = clashes.map((clash) => question(clash, chosen.get(clash.key)));
  form.querySelector("div").replaceChildren(...questions);
  form.hidden = false;
  form.onsubmit = (event) => {
    event.preventDefault();
    choose(Object.fromEntries(new FormData(form)));
  };
}
