"""The editor's items, attributes, images, videos, wide choices and factors with many levels."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..encoders import video
from ..experiments.test_media import picture
from ..experiments.test_workbench import wav
from ..studies import design
from .test_workbench import Editor


class ItemEditor(Editor):
    def open(self, sheet):
        self.page.get_by_role("button", name=sheet, exact=True).click()
        self.cell(0, 0).click()

    def add_attribute(self, name):
        self.page.get_by_label("Name of a new attribute").fill(name)
        self.page.get_by_role("button", name="Add the attribute").click()

    def upload(self, layer, label, files):
        self.page.get_by_label("What the grid edits").select_option(layer)
        chosen = [
            {"name": name, "mimeType": "application/octet-stream", "buffer": content} for name, content in files.items()
        ]
        self.page.get_by_label(label).set_input_files(chosen)
        expect(self.page.get_by_label(label)).to_be_enabled(timeout=60_000)
        expect(self.page.locator("#upload-report")).to_contain_text(f"Uploaded {len(files)}", timeout=60_000)


@pytest.fixture
def editor(site, researcher):
    researcher.context.grant_permissions(["clipboard-read", "clipboard-write"])
    return lambda document: ItemEditor(researcher, site.researcher(), document)


def test_a_pasted_table_makes_items_and_the_last_contrast_can_then_go(editor):
    grid = editor({"contrasts": [{"name": "Empty", "sets": [[None, None]]}]})
    page = grid.page
    page.get_by_text("Name and factors").click()
    expect(page.get_by_role("button", name="Remove this contrast")).to_be_hidden()
    grid.open("Items")
    grid.paste("code\tword\tbigram\taudio\n007\tblick\t-3.2\tblick.wav\n008\tbnick\t\t\n")
    expect(grid.cell(0, 1)).to_have_text("007")
    page.get_by_role("button", name="Empty").click()
    page.get_by_role("button", name="Remove this contrast").click()
    document = grid.saved()
    assert document["contrasts"] == []
    assert document["items"] == [
        {"text": "blick", "audio": "blick.wav", "attributes": {"code": "007", "bigram": -3.2}},
        {"text": "bnick", "attributes": {"code": "008"}},
    ]
    page.reload()
    expect(grid.cell(1, 0)).to_have_text("bnick")
    expect(page.locator("#checks")).to_contain_text("Upload blick.wav")


def test_attributes_are_added_typed_renamed_and_removed_and_nothing_else_is_lost(editor):
    hidden = {"gloss": "who", "video": "a.mp4", "question": "Who?", "question_answer": False}
    grid = editor({"items": [{"text": "blick", **hidden}, "bnick"]})
    page = grid.page
    page.get_by_text("Attributes", exact=True).click()
    grid.add_attribute("score")
    grid.add_attribute("score")
    expect(page.get_by_text("already has an attribute called “score”")).to_be_visible()
    assert not Axe().run(page).response["violations"]
    grid.cell(0, 1).click()
    page.keyboard.type("1.50\n007")
    page.get_by_label("Name of the attribute score").fill("bigram")
    page.keyboard.press("Enter")
    renamed = [
        {"text": "blick", "attributes": {"bigram": 1.5}, **hidden},
        {"text": "bnick", "attributes": {"bigram": "007"}},
    ]
    assert grid.saved()["items"] == renamed
    page.get_by_role("button", name="Remove the attribute bigram").click()
    assert grid.saved()["items"] == [{"text": "blick", **hidden}, "bnick"]
    page.get_by_role("button", name="Undo").click()
    assert grid.saved()["items"] == renamed
    expect(page.get_by_role("columnheader")).to_have_text(["No.", "Sentence", "bigram"])


def test_an_attribute_is_given_to_a_whole_set_or_to_one_sentence(editor):
    grid = editor(design(sets=1))
    page = grid.page
    page.get_by_text("Attributes", exact=True).click()
    grid.add_attribute("length")
    grid.cell(0, 2).click()
    page.keyboard.type("4")
    page.get_by_label("What the grid edits").select_option(label="length")
    grid.cell(0, 1).click()
    page.keyboard.type("5")
    assert [sentence["attributes"] for sentence in grid.sets()[0]] == [{"length": 4}, {"length": 5}]
    expect(grid.cell(0, 2)).to_have_text("4 / 5")


def test_a_sets_attribute_leaves_the_other_levels_empty(editor):
    factors = [{"name": "Verb", "levels": ["know", "say"], "between_sets": True}]
    known = {"text": "Ann knows it.", "attributes": {"name": "Ann"}}
    grid = editor({"contrasts": [{"factors": factors, "sets": [[known, None], [None, "Bo says so."]]}]})
    grid.cell(1, 2).click()
    grid.page.keyboard.type("Bo")
    assert grid.sets()[1] == [None, {"text": "Bo says so.", "attributes": {"name": "Bo"}}]


def test_each_sheet_follows_its_parts_task_even_after_a_renaming(editor):
    order = {"name": "Order", "factors": [{"name": "Order", "levels": list("xyz")}], "sets": [["A.", "B.", "C."]]}
    parts = [
        {"name": "rate", "contents": ["items"]},
        {"name": "choose", "task": "multiple-choice", "contents": ["Order", "fillers"]},
    ]
    grid = editor({"contrasts": [order], "items": ["Ann left."], "parts": parts})
    page = grid.page
    page.get_by_text("Name and factors").click()
    page.get_by_label("Name of this contrast").fill("Word order")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Predict that z is worse").click()
    grid.open("Fillers")
    grid.paste("Of the.\t*The of.\t*Of of.\nOne.\tTwo.\tThree.\tFour.\tFive.")
    document = grid.saved()
    assert document["contrasts"][0]["starred"] == [["x"], ["y"]]
    assert document["parts"][1]["contents"] == ["Word order", "fillers"]
    assert document["fillers"] == [
        {"sentences": ["Of the.", "The of.", "Of of."], "expected": "good"},
        ["One.", "Two.", "Three.", "Four.", "Five."],
    ]
    grid.open("Items")
    expect(page.get_by_role("columnheader")).to_have_text(["No.", "Sentence"])


def test_a_set_shows_its_level_of_67(editor):
    grid = editor({"task": "forced-choice", "contrasts": [{"sets": [[None, None]]}]})
    page = grid.page
    levels = [f"kind {number}" for number in range(67) for _ in range(5)]
    page.get_by_text("Name and factors").click()
    page.get_by_label("How factor 2 varies").select_option("speakers")
    expect(page.get_by_text("is assigned at random")).to_be_visible()
    page.get_by_label("How factor 2 varies").select_option("sets")
    page.get_by_label("Factor 2", exact=True).fill("Phenomenon")
    page.get_by_label("Levels of factor 2").click()
    grid.paste("\n".join(levels))
    page.keyboard.press("Tab")
    expect(page.get_by_role("columnheader")).to_have_text(["Set", "Phenomenon", "a *", "b * worse"])
    grid.cell(0, 0).click()
    grid.paste("\n".join(f"{level}\tShe saw {n} cats.\t*Her saw {n} cats." for n, level in enumerate(levels)))
    sets = grid.sets()
    assert len(sets) == 335
    assert (sets[-1][66], sets[-1][133]) == ("She saw 334 cats.", "Her saw 334 cats.")

    page.keyboard.press("Control+a")
    page.keyboard.type("nonsense\n")
    expect(page.get_by_text("Phenomenon has no level “nonsense”")).to_be_visible()
    page.keyboard.type("KIND 2\n")
    assert [index for index, sentence in enumerate(grid.sets()[1]) if sentence] == [2, 69]


def test_recordings_find_their_items_by_name(editor):
    named = [{"text": "one", "audio": "sounds/W1.wav"}, {"text": "two", "audio": "w2"}]
    grid = editor({"items": ["zug", "Plim", "blick", *named]})
    grid.upload("audio", "Upload audio", {f"{name}.wav": wav() for name in ("plim", "stray", "w1", "w2", "zug")})
    names = [item["audio"] if isinstance(item, dict) else None for item in grid.saved()["items"]]
    assert names == ["zug.wav", "plim.wav", None, "w1.wav", "w2.wav"]
    expect(grid.page.locator("#upload-report")).to_contain_text("stray.wav is stored, but no cell names it")


def test_an_image_is_viewed_and_a_video_played(editor):
    grid = editor({"items": ["All are red."]})
    page = grid.page
    grid.upload("image", "Upload images", {"red.png": picture()})
    page.get_by_role("button", name="View red.png").click()
    expect(page.get_by_role("dialog").get_by_role("img")).to_have_js_property("naturalWidth", 64)
    assert not Axe().run(page).response["violations"]
    page.get_by_role("button", name="Close").click()
    grid.upload("video", "Upload video", {"sign.webm": video("-c:v libvpx -f webm")})
    page.get_by_role("button", name="Play sign.webm").click()
    expect(page.locator("#viewer video")).to_have_js_property("ended", True, timeout=15_000)
    assert grid.saved()["items"] == [{"text": "All are red.", "image": "red.png", "video": "sign.webm"}]


def test_a_long_list_has_pages_and_a_search(editor):
    grid = editor({"items": [f"word{number}" for number in range(1, 2501)]})
    page = grid.page
    page.get_by_role("button", name="Later rows").click()
    expect(page.get_by_text("Rows 1,001 to 2,000 of 2,500")).to_be_visible()
    page.get_by_label("Words to find").fill("word2345")
    page.get_by_role("button", name="Find").click()
    page.keyboard.type("found")
    assert grid.saved()["items"][2343:2346] == ["word2344", "found", "word2346"]


def test_many_contrasts_are_chosen_from_a_menu(editor):
    contrasts = [{"name": f"P{number}", "sets": [[f"Good {number}.", f"Bad {number}."]]} for number in range(9)]
    grid = editor({"contrasts": contrasts})
    menu = grid.page.get_by_label("Contrast", exact=True)
    menu.select_option(label="P7")
    expect(grid.cell(0, 0)).to_have_text("Good 7.")
    grid.page.keyboard.press("ArrowDown")
    expect(grid.cell(0, 0)).to_have_text("Good 8.")
    grid.open("Fillers")
    expect(menu).to_have_value("")
    assert not Axe().run(grid.page).response["violations"]


def test_items_with_no_text_open_on_their_recordings(editor):
    grid = editor({"items": [{"audio": "blick.wav"}]})
    expect(grid.cell(0, 0)).to_contain_text("blick.wav")
    expect(grid.page.get_by_text("Upload audio")).to_be_visible()
