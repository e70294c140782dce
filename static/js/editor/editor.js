// The sentence editor's page: which sheet is shown, and the controls around the grid.

import { byId, element } from "../dom.js";
import { Draft, ITEM_KINDS, hasContent, messagesIn, send } from "./draft.js";
import { applyFactors, conditionsOf, showFactors, sources, typedFactors } from "./factors.js";
import { segmentsView } from "./generator.js";
import { Grid } from "./grid.js";
import { ContrastSheet, ItemSheet } from "./sheets.js";

const setup = JSON.parse(byId("setup").textContent);
const { task, language } = setup.document;
const paired = task === "forced-choice";
const draft = new Draft(setup);
const grid = new Grid(byId("grid"), draft);
let shown = 0; // a contrast's index, or a kind of item
const drawn = {};

const contrast = () => draft.design.contrasts[shown];
const on = (id, type, action) => byId(id).addEventListener(type, action);

// Redraw a part only when what it shows has changed, so that it keeps the focus and whatever is half typed in it.
function whenChanged(part, state, draw) {
  const text = JSON.stringify(state);
  if (drawn[part] !== text) draw();
  drawn[part] = text;
}

function render(fromTheTop = false) {
  const { contrasts } = draft.design;
  if (shown >= contrasts.length) shown = contrasts.length - 1;
  const [own, layer] = [contrast(), byId("layer").value];
  const tabs = [...contrasts.map(({ name }, index) => [index, name]), ...Object.entries(ITEM_KINDS)];
  whenChanged("tabs", [tabs, shown], () => {
    byId("sheets").replaceChildren(...tabs.map(([key, name]) => element("button", { ariaPressed: key === shown, onclick: () => open(key) }, name)));
  });
  if (own) {
    whenChanged("factors", [shown, own.name, own.factors], () => {
      byId("contrast-name").value = own.name;
      showFactors(byId("factors"), own.factors);
    });
  }
  whenChanged("segments", own?.generator ?? null, () => own?.generator && showSegments(own.generator));
  byId("generator").hidden = !own?.generator;
  byId("contrast-details").hidden = byId("generate").hidden = !own;
  byId("generate").textContent = own?.generator ? "Stop making sets" : "Make more sets from the first";
  byId("remove-contrast").hidden = contrasts.length < 2;
  byId("upload").hidden = layer !== "audio";
  byId("undo").disabled = !draft.past.length;
  byId("redo").disabled = !draft.future.length;
  grid.show(own ? new ContrastSheet(own, layer, language, star, paired) : new ItemSheet(draft.design[shown], layer, paired), fromTheTop);
}

function open(key) {
  shown = key;
  // On an empty sheet, sentences come first.
  if (byId("layer").value !== "audio" && !(contrast()?.sets ?? draft.design[key]).some(hasContent)) byId("layer").value = "text";
  render(true);
}

// A row of substitutes can push the sentences that it makes out of sight.
function showActiveSet() {
  const sentences = grid.sheet.segments?.length ? (grid.sheet.rows[grid.row]?.sentences ?? []) : [];
  byId("active-set").hidden = !sentences.length;
  byId("active-set").replaceChildren(
    ...sentences.map(({ text }, index) => {
      const number = element("span", { className: "number" }, `(${grid.sheet.label(grid.row)}${String.fromCharCode(97 + index)})`);
      return element("li", {}, number, element("span", { className: "sentence", dir: "auto" }, text ?? ""));
    }),
  );
}

function star(levels) {
  draft.change(() => {
    const own = contrast();
    const all = conditionsOf(own.factors);
    const starred = own.starred.map(String);
    // In forced choice one level of the first factor is worse throughout.
    const wanted = all.filter((one) => (paired ? one[0] === levels[0] : starred.includes(String(one)) !== (String(one) === String(levels))));
    own.starred = wanted.length < all.length ? wanted : [levels];
  });
}

async function ask(url, body) {
  const { status, data } = await send("POST", url, body);
  if (status === 200 || status === 201) return data;
  draft.report("", status ? messagesIn(data) : ["The server can't be reached."]);
}

async function showSegments(generator) {
  const found = await ask("/api/segments/", { generator });
  if (found) byId("segments").replaceChildren(...segmentsView(generator, found.cuts, (change) => segment({ generator, ...change })));
}

async function segment(request) {
  const [index, before] = [shown, draft.current];
  const found = await ask("/api/segments/", { ...request, language, rows: contrast().sets.map((set) => set.substitutes ?? []) });
  if (!found || before !== draft.current) return;
  draft.change(({ contrasts }) => {
    contrasts[index].generator = found.generator;
    contrasts[index].sets.forEach((set, row) => (set.substitutes = found.rows[row]?.some(Boolean) ? found.rows[row] : []));
  });
  if (request.sentences) grid.go(grid.sheet.rowCount, 0);
}

on("generate", "click", () => {
  const own = contrast();
  byId("layer").value = "text";
  const sets = own.sets.map((set) => set.sentences.map(({ text }) => text ?? ""));
  if (!own.generator) return segment({ sentences: sets[0], sets });
  draft.change(() => {
    delete own.generator;
    for (const set of own.sets) delete set.substitutes;
  });
});

on("add-contrast", "click", () => {
  const names = draft.design.contrasts.map(({ name }) => name);
  let number = names.length + 1;
  while (names.includes(`Contrast ${number}`)) number++;
  const factors = [{ name: "Version", levels: ["a", "b"], between_speakers: false, between_sets: false }];
  draft.change(({ contrasts }) => contrasts.push({ name: `Contrast ${number}`, factors, starred: paired ? [["b"]] : [], sets: [{ sentences: [{}, {}] }] }));
  byId("contrast-details").open = true;
  open(names.length);
  byId("contrast-name").select();
});

on("factors", "change", async () => {
  const factors = await typedFactors(byId("factors"), draft);
  const own = contrast();
  if (!factors) return;
  if (conditionsOf(factors).length > 24) return draft.report("", ["Those factors make more than 24 conditions."]);
  const kept = sources(own.factors, factors);
  const lost = own.sets.flatMap((set) => set.sentences.filter((one, index) => !kept.includes(index) && hasContent({ sentences: [one] })));
  if (lost.length && !confirm(`This removes ${lost.length} sentences. Go on?`)) return showFactors(byId("factors"), own.factors);
  draft.change(() => applyFactors(own, factors));
});

on("remove-rows", "click", () => {
  const [top, bottom] = grid.range;
  grid.anchor = [(grid.row = top), grid.column];
  draft.change(() => {
    grid.sheet.rows.splice(top, bottom - top + 1);
    if (contrast()) grid.sheet.write([[]], 0, 0);
  });
});

// Uploaded files fill the cells from the active one on, in the order of their names.
on("upload", "change", async ({ target }) => {
  const files = [...target.files].sort((one, other) => one.name.localeCompare(other.name, undefined, { numeric: true }));
  const [key, start, size, names] = [shown, grid.row * grid.sheet.size + Math.min(grid.column, grid.sheet.size - 1), grid.sheet.size, []];
  for (const file of files) {
    draft.report(`Uploading ${file.name}…`);
    const form = new FormData();
    form.append("files", file);
    const stored = await ask(`${setup.url}recordings/`, form);
    if (!stored) break;
    names.push(...stored.names);
  }
  target.value = "";
  if (!names.length) return;
  byId("layer").value = "audio";
  open(key);
  const named = new Set(grid.sheet.rows.flatMap((row) => row.sentences.map(({ audio }) => audio)));
  const unplaced = names.filter((name) => !named.has(name));
  draft.change(() => unplaced.forEach((name, step) => grid.sheet.write([[name]], Math.floor((start + step) / size), (start + step) % size)));
});

on("contrast-name", "change", ({ target }) => draft.change(() => (contrast().name = target.value.trim() || contrast().name)));
on("remove-contrast", "click", () => draft.change(({ contrasts }) => contrasts.splice(shown, 1)));
on("grid", "placed", showActiveSet);
on("layer", "change", () => render());
on("undo", "click", draft.undo);
on("redo", "click", draft.redo);
for (const id of ["rescue-mine", "rescue-theirs"]) {
  on(id, "click", () => {
    draft.restore(id === "rescue-mine" ? draft.unsaved : draft.current);
    draft.unsaved = null;
    byId("rescue").hidden = true;
  });
}

document.addEventListener("keydown", (event) => {
  const key = (event.ctrlKey || event.metaKey) && event.key.toLowerCase();
  if (!["z", "y"].includes(key) || event.target.matches("input")) return;
  event.preventDefault();
  (key === "y" || event.shiftKey ? draft.redo : draft.undo)();
});

// A link waits for the save, so that the next page has the last keystroke.
document.addEventListener("click", async (event) => {
  const link = event.target.closest("a[href]");
  if (!link || draft.current === draft.stored) return;
  event.preventDefault();
  if (await draft.save()) location.href = link.href;
  else byId("save-errors").scrollIntoView({ block: "center" });
});

draft.addEventListener("change", () => render());
draft.addEventListener("status", ({ detail: { status, errors } }) => {
  byId("saved").textContent = status;
  byId("save-errors").hidden = !errors.length;
  byId("checks").hidden = errors.length > 0; // They speak of what was last saved.
  byId("save-errors").replaceChildren(...errors.map((error) => element("p", {}, error)));
  if (status === "Saved") htmx.trigger("#checks", "saved");
});

byId("rescue").hidden = !draft.unsaved;
render(true);
