// The sentence editor's page: which sheet is shown, and the controls around the grid.

import { byId, element } from "../dom.js";
import { messagesIn, send } from "./api.js";
import { setUpAttributes, showAttributes } from "./attribute-form.js";
import { showClashes } from "./clashes.js";
import { ContrastSheet } from "./contrast-sheet.js";
import { Draft, hasContent, isWritten } from "./draft.js";
import { applyFactors, pasteLevels, showFactors, showWhatIsAssigned, sources, typedFactors } from "./factors.js";
import { segmentsView } from "./generator.js";
import { Grid } from "./grid.js";
import { ItemSheet } from "./item-sheet.js";
import { setUpPager } from "./pager.js";
import { setUpPlaying } from "./playing.js";
import { ITEM_KINDS, MEDIA, filesOf, letterOf, newContrast, starredAfterClick } from "./rules.js";
import { SheetSizes } from "./sheet-sizes.js";
import { offerWaysOut } from "./too-late.js";
import { setUpUploading, showUploadButton } from "./uploading.js";

const SHOW_OTHERS_AFTER_MS = 500;
const MOST_CONTRAST_TABS = 8;

const setup = JSON.parse(byId("setup").textContent);
const sizes = new SheetSizes(setup.sizes, setup.document);
const { language } = setup.document;
const draft = new Draft(setup);
const grid = new Grid(byId("grid"), draft);
const drawn = {}; // what each part of the page last showed
let shown = 0; // a contrast's index, or a kind of item
let typedIn = null; // the cell that was last typed in

const shownContrast = () => draft.design.contrasts[shown]; // undefined on a sheet of other items
const compares = (contrast) => sizes.of(contrast.name).least > 1; // If so, its first factor is the choice.
const activeCell = () => `${grid.row},${grid.column}`;
const on = (id, type, action) => byId(id).addEventListener(type, action);

// Drawing

// Redraw a part only when what it shows has changed, so that it keeps the focus and whatever is half typed in it.
function whenChanged(part, state, draw) {
  const text = JSON.stringify(state);
  if (drawn[part] !== text) draw();
  drawn[part] = text;
}

const tab = (key, name) => element("button", { ariaPressed: key === shown, onclick: () => open(key) }, name);

function contrastMenu(names) {
  const heading = element("option", { value: "", disabled: true }, `${names.length} contrasts`);
  const options = names.map((name, index) => element("option", { value: index }, name));
  const menu = element("select", { id: "contrast-menu", ariaLabel: "Contrast" }, heading, ...options);
  menu.value = shownContrast() ? shown : "";
  menu.onchange = () => {
    open(Number(menu.value));
    byId("contrast-menu").focus(); // It has been redrawn, and the arrow keys should go on working.
  };
  return menu;
}

function showTabs() {
  const names = draft.design.contrasts.map(({ name }) => name);
  whenChanged("tabs", [names, shown], () => {
    const hasMany = names.length > MOST_CONTRAST_TABS;
    const contrasts = hasMany ? [contrastMenu(names)] : names.map((name, index) => tab(index, name));
    const others = Object.entries(ITEM_KINDS).map(([key, name]) => tab(key, name));
    byId("sheets").replaceChildren(...contrasts, ...others);
  });
}

function shownSheet() {
  const { design } = draft;
  const contrast = shownContrast();
  const layer = byId("layer").value;
  if (!contrast) return new ItemSheet(design, shown, layer, sizes.of(shown));
  return new ContrastSheet(design, contrast, layer, { language, compares: compares(contrast), onStar: star });
}

function render(fromTheTop = false) {
  const { contrasts, items } = draft.design;
  if (typeof shown === "number") shown = contrasts.length ? Math.min(shown, contrasts.length - 1) : "items";
  const contrast = shownContrast();
  const generator = contrast?.generator ?? null;
  let sheet = shownSheet();
  whenChanged("attributes", [shown, sheet.size, sheet.attributeNames], () => showAttributes(draft, grid, sheet));
  if (sheet.layer !== byId("layer").value) sheet = shownSheet(); // Its attribute has gone.
  showTabs();
  if (contrast) {
    whenChanged("factors", [shown, contrast.name, contrast.factors], () => {
      byId("contrast-name").value = contrast.name;
      showFactors(byId("factors"), contrast.factors);
    });
  }
  whenChanged("segments", generator, () => {
    if (generator) showSegments(generator);
  });
  byId("generator").hidden = !generator;
  byId("contrast-details").hidden = !contrast;
  byId("generate").hidden = !contrast || sheet.levels.areShown;
  byId("first-is-choice").hidden = !contrast || !compares(contrast);
  byId("about-items").hidden = shown !== "items";
  byId("generate").textContent = generator ? "Stop making sets" : "Make more sets from the first";
  byId("remove-contrast").hidden = contrasts.length < 2 && !items.some(hasContent);
  showUploadButton(sheet.layer);
  byId("undo").disabled = !draft.past.length;
  byId("redo").disabled = !draft.future.length;
  grid.show(sheet, fromTheTop);
}

function open(key) {
  shown = key;
  const rows = shownContrast()?.sets ?? draft.design[key];
  // On an empty sheet, sentences come first.
  if (!(byId("layer").value in MEDIA) && !rows.some(hasContent)) byId("layer").value = "text";
  render(true);
}

// Spoken or signed items may have no text, and would look like an empty sheet.
function firstLayer() {
  const rows = shownContrast()?.sets ?? draft.design.items;
  const sentences = rows.flatMap((row) => row.sentences);
  const layers = ["text", ...Object.keys(MEDIA)];
  return layers.find((layer) => sentences.some((sentence) => sentence[layer])) ?? "text";
}

// A row of substitutes can push the sentences that it makes out of sight.
function showActiveSet() {
  const { sheet, row } = grid;
  const set = sheet.rows[row];
  const sentences = set && sheet.segments?.length ? set.sentences : [];
  const lines = sentences.map(({ text }, index) => {
    const number = element("span", { className: "number" }, `(${sheet.label(row)}${letterOf(index)})`);
    const sentence = element("span", { className: "sentence", dir: "auto" }, text ?? "");
    return element("li", {}, number, sentence);
  });
  byId("active-set").hidden = !lines.length;
  byId("active-set").replaceChildren(...lines);
}

// The generator

async function ask(url, body) {
  const { status, data } = await send("POST", url, body);
  if (status === 200 || status === 201) return data;
  draft.report("", status ? messagesIn(data) : ["The server can't be reached."]);
}

async function showSegments(generator) {
  const found = await ask("/api/segments/", { generator });
  if (!found) return;
  const onChange = (change) => changeSegments({ generator, ...change });
  byId("segments").replaceChildren(...segmentsView(generator, found.cuts, onChange));
}

// The request has sentences to find segments in, or a generator with a split or a merge.
async function changeSegments(request) {
  const index = shown;
  const before = draft.current;
  const rows = shownContrast().sets.map((set) => set.substitutes ?? []);
  const found = await ask("/api/segments/", { ...request, language, rows });
  if (!found || before !== draft.current) return;
  draft.change(({ contrasts }) => {
    contrasts[index].generator = found.generator;
    contrasts[index].sets.forEach((set, row) => {
      const substitutes = found.rows[row] ?? [];
      set.substitutes = substitutes.some(Boolean) ? substitutes : [];
    });
  });
  if (request.sentences) grid.go(grid.sheet.rowCount, 0);
}

on("generate", "click", () => {
  const contrast = shownContrast();
  byId("layer").value = "text";
  if (contrast.generator) {
    draft.change(() => {
      delete contrast.generator;
      for (const set of contrast.sets) delete set.substitutes;
    });
  } else {
    const sets = contrast.sets.map((set) => set.sentences.map(({ text }) => text ?? ""));
    changeSegments({ sentences: sets[0], sets });
  }
});

// Contrasts and rows

function star(column) {
  draft.change(() => {
    const contrast = shownContrast();
    contrast.starred = starredAfterClick(contrast, grid.sheet.conditionsInColumn(column), compares(contrast));
  });
}

on("add-contrast", "click", () => {
  const names = draft.design.contrasts.map(({ name }) => name);
  let number = names.length + 1;
  while (names.includes(`Contrast ${number}`)) number++;
  const name = `Contrast ${number}`;
  draft.change(({ contrasts }) => contrasts.push(newContrast(name, sizes.of(name).least)));
  byId("contrast-details").open = true;
  open(names.length);
  byId("contrast-name").select();
});

on("factors", "paste", pasteLevels);
on("factors", "change", async () => {
  showWhatIsAssigned(byId("factors"));
  const factors = await typedFactors(byId("factors"), draft);
  if (!factors) return;
  const contrast = shownContrast();
  const kept = new Set(sources(contrast.factors, factors));
  const dropped = contrast.sets.flatMap((set) => set.sentences.filter((_, index) => !kept.has(index)));
  const lost = dropped.filter(isWritten).length;
  if (lost && !confirm(`This removes ${lost} sentences. Go on?`)) {
    showFactors(byId("factors"), contrast.factors);
    return;
  }
  draft.change(() => applyFactors(contrast, factors, compares(contrast)));
});

on("remove-rows", "click", () => {
  const { top, bottom } = grid.range;
  grid.moveToRow(top);
  draft.change(() => {
    grid.sheet.rows.splice(top, bottom - top + 1);
    if (shownContrast()) grid.sheet.growTo(1); // A contrast always has a set.
  });
});

on("contrast-name", "change", ({ target }) => {
  const name = target.value.trim();
  if (name) sizes.rename(shownContrast().name, name);
  draft.change(() => {
    if (name) shownContrast().name = name;
  });
});
on("remove-contrast", "click", () => draft.change(({ contrasts }) => contrasts.splice(shown, 1)));
on("grid", "placed", showActiveSet);
on("layer", "change", () => render());
on("undo", "click", draft.undo);
on("redo", "click", draft.redo);

document.addEventListener("keydown", (event) => {
  if (!(event.ctrlKey || event.metaKey) || event.target.matches("input")) return;
  const key = event.key.toLowerCase();
  if (key !== "z" && key !== "y") return;
  event.preventDefault();
  if (key === "y" || event.shiftKey) draft.redo();
  else draft.undo();
});

// Saving, and changes made elsewhere

on("grid", "input", () => {
  typedIn = activeCell();
});

const textsOf = (row) => row.sentences.map((one) => one.text?.trim() || filesOf(one)[0]).filter(Boolean);

// The row that has most of these texts. The one in the same place wins a tie, and the empty row stays at the foot.
function rowWith(texts, place) {
  const { rows } = grid.sheet;
  if (!texts.length) return rows.length;
  const shared = rows.map((row) => textsOf(row).filter((text) => texts.includes(text)).length);
  const most = shared.reduce((largest, count) => Math.max(largest, count), 0);
  if (most > 0 && shared[place] !== most) return shared.indexOf(most);
  return Math.min(place, rows.length);
}

// Others' changes may move the rows, so the cursor follows its set, and they wait while a cell is being typed in.
function showOthersChanges() {
  if (!draft.incoming || draft.isUnsaved) return;
  const isTyping = byId("grid").contains(document.activeElement) && typedIn === activeCell();
  if (isTyping) return setTimeout(showOthersChanges, SHOW_OTHERS_AFTER_MS);
  const name = shownContrast()?.name;
  const active = grid.sheet.rows[grid.row];
  const texts = active ? textsOf(active) : [];
  const place = grid.row;
  draft.showIncoming();
  const moved = draft.design.contrasts.findIndex((one) => one.name === name);
  if (moved >= 0 && moved !== shown) {
    shown = moved;
    render();
  }
  grid.moveToRow(rowWith(texts, place));
  render();
  if (document.activeElement === grid.box) grid.box.select();
  byId("saved").textContent = "Saved, with changes made elsewhere";
}

function showWhyUnsaved() {
  const reason = document.querySelector(":is(#save-errors, #clashes, #too-late):not([hidden])");
  reason?.scrollIntoView({ block: "center" });
}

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

draft.addEventListener("clash", ({ detail }) => {
  showClashes(byId("clashes"), detail.clashes, (choices) => draft.choose(choices));
});
draft.addEventListener("opened", ({ detail }) => {
  byId("clashes").hidden = true;
  offerWaysOut(
    setup.url,
    () => draft.edits,
    detail.correctable,
    () => draft.abandon(),
  );
});

draft.addEventListener("accepted", ({ detail }) => sizes.learn(detail));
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

const recordingsUrl = `${setup.url}recordings/`;
setUpPlaying(recordingsUrl, grid);
setUpAttributes(draft, grid);
setUpPager(grid);
setUpUploading({ url: recordingsUrl, draft, grid, passageFiles: setup.passageFiles, shownKey: () => shown, open });
byId("layer").value = firstLayer();
render(true);
