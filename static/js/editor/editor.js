// The sentence editor's page: which sheet is shown, and the controls around the grid.

import { byId, element } from "../dom.js";
import { showClashes } from "./clashes.js";
import { Draft, ITEM_KINDS, hasContent, messagesIn, send } from "./draft.js";
import { applyFactors, conditionsOf, showFactors, sources, typedFactors } from "./factors.js";
import { segmentsView } from "./generator.js";
import { Grid } from "./grid.js";
import { setUpRecordings } from "./recordings.js";
import { ContrastSheet, ItemSheet } from "./sheets.js";
import { offerWaysOut } from "./too-late.js";

const setup = JSON.parse(byId("setup").textContent);
const { task, language } = setup.document;
const paired = task === "forced-choice";
const draft = new Draft(setup);
const grid = new Grid(byId("grid"), draft);
let shown = 0; // a contrast's index, or a kind of item
let typedIn = null; // the cell that was last typed in
const drawn = {};
const SHOW_OTHERS_AFTER_MS = 500;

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

on("contrast-name", "change", ({ target }) => draft.change(() => (contrast().name = target.value.trim() || contrast().name)));
on("remove-contrast", "click", () => draft.change(({ contrasts }) => contrasts.splice(shown, 1)));
on("grid", "placed", showActiveSet);
on("layer", "change", () => render());
on("undo", "click", draft.undo);
on("redo", "click", draft.redo);
on("grid", "input", () => (typedIn = `${grid.row},${grid.column}`));

const textsOf = (row) => row.sentences.map(({ text, audio }) => text?.trim() || audio).filter(Boolean);

// Others' changes may move the rows, so the cursor follows its set, and they wait while a cell is being typed in.
function showOthersChanges() {
  if (!draft.incoming || draft.isUnsaved) return;
  const isTyping = byId("grid").contains(document.activeElement) && typedIn === `${grid.row},${grid.column}`;
  if (isTyping) return setTimeout(showOthersChanges, SHOW_OTHERS_AFTER_MS);
  const name = contrast()?.name;
  const active = grid.sheet.rows[grid.row];
  const texts = active ? textsOf(active) : [];
  const place = grid.row;
  draft.showIncoming();
  const moved = draft.design.contrasts.findIndex((one) => one.name === name);
  if (moved >= 0 && moved !== shown) {
    shown = moved;
    render();
  }
  const { rows } = grid.sheet;
  const shared = rows.map((row) => textsOf(row).filter((text) => texts.includes(text)).length);
  const most = Math.max(0, ...shared);
  if (!texts.length) grid.row = rows.length;
  else grid.row = most && shared[place] !== most ? shared.indexOf(most) : Math.min(place, rows.length);
  grid.anchor = [grid.row, grid.column];
  render();
  if (document.activeElement === grid.box) grid.box.select();
  byId("saved").textContent = "Saved, with changes made elsewhere";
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
  if (!link || !draft.isUnsaved) return;
  event.preventDefault();
  if (await draft.save()) location.href = link.href;
  else showWhyUnsaved();
});

document.addEventListener("submit", async (event) => {
  if (!event.target.matches("[data-after-saving]") || !draft.isUnsaved) return;
  event.preventDefault();
  if (await draft.save()) event.target.submit();
  else showWhyUnsaved();
});

const showWhyUnsaved = () => document.querySelector(":is(#save-errors, #clashes, #too-late):not([hidden])")?.scrollIntoView({ block: "center" });

draft.addEventListener("clash", ({ detail }) => showClashes(byId("clashes"), detail.clashes, (choices) => draft.choose(choices)));
draft.addEventListener("opened", ({ detail }) => {
  byId("clashes").hidden = true;
  offerWaysOut(setup.url, () => draft.edits, detail.correctable, () => draft.abandon());
});

draft.addEventListener("change", () => render());
draft.addEventListener("status", ({ detail: { status, errors } }) => {
  byId("saved").textContent = status;
  byId("save-errors").hidden = !errors.length;
  byId("checks").hidden = errors.length > 0; // They speak of what was last saved.
  byId("save-errors").replaceChildren(...errors.map((error) => element("p", {}, error)));
  if (status !== "Saved") return;
  byId("clashes").hidden = true;
  byId("too-late").hidden = true;
  htmx.trigger("#checks", "saved");
  showOthersChanges();
});

setUpRecordings({ url: `${setup.url}recordings/`, draft, grid, shownSheet: () => shown, open });
render(true);
