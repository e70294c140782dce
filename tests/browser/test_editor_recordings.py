"""Uploading and playing recordings in the editor."""

import base64

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..encoders import ENCODINGS, encoded
from ..experiments.test_workbench import wav
from ..studies import design, sets_of
from .test_workbench import Editor

RECORD_IN_THE_BROWSER = """async (mimeType) => {
  const context = new AudioContext();
  const tone = new OscillatorNode(context);
  const output = new MediaStreamAudioDestinationNode(context);
  tone.connect(output);
  tone.start();
  const recorder = new MediaRecorder(output.stream, { mimeType });
  recorder.start();
  setTimeout(() => recorder.stop(), 1500);
  const { data } = await new Promise((done) => (recorder.ondataavailable = done));
  return btoa(String.fromCharCode(...new Uint8Array(await data.arrayBuffer())));
}"""


class AudioEditor(Editor):
    def __init__(self, page, api, document):
        super().__init__(page, api, document)
        page.get_by_label("What the grid edits").select_option("audio")
        self.report = page.locator("#upload-report")

    def upload(self, files):
        chosen = [{"name": name, "mimeType": "audio/wav", "buffer": content} for name, content in files.items()]
        self.page.get_by_label("Upload audio").set_input_files(chosen)
        expect(self.page.get_by_label("Upload audio")).to_be_enabled(timeout=60_000)
        expect(self.report).to_contain_text("Uploaded")

    def names(self, contrast=0):
        sentences = [sentence for matched in self.sets(contrast) for sentence in matched]
        return [sentence.get("audio") if isinstance(sentence, dict) else None for sentence in sentences]

    def stored(self, name):
        keys = {one["name"]: one["key"] for one in self.api.get(f"{self.url}recordings/").json()}
        return self.api.get(f"{self.url}recordings/{keys[name]}/").content


@pytest.fixture
def editor(site, researcher):
    return lambda document: AudioEditor(researcher, site.researcher(), document)


def two_contrasts(sets_of_second):
    return {"contrasts": [{"name": "one", "sets": sets_of(1, 2)}, {"name": "two", "sets": sets_of_second}]}


def test_a_second_contrasts_file_with_the_same_name_leaves_the_first_alone(editor):
    grid = editor(two_contrasts(sets_of(1, 2, "Other ")))
    grid.upload({"1a.wav": wav(0.1), "1b.wav": wav(0.2)})
    grid.page.get_by_role("button", name="two", exact=True).click()
    grid.upload({"1a.wav": wav(0.3)})
    expect(grid.report).to_contain_text("A different 1a.wav was already here, and is kept")
    assert grid.names(0) == ["1a.wav", "1b.wav"]
    assert grid.names(1) == ["1a (upload 2).wav", None]
    assert grid.stored("1a.wav") == wav(0.1)
    assert grid.stored("1a (upload 2).wav") == wav(0.3)


def test_a_new_take_goes_to_its_own_cell_says_so_and_can_be_undone(editor):
    grid = editor(design(sets=1))
    grid.upload({"1a.wav": wav(0.1), "1b.wav": wav(0.2)})
    grid.upload({"1b.wav": wav(0.3)})
    grid.upload({"1b.wav": wav(0.4)})
    expect(grid.report).to_contain_text("1b (upload 3).wav took the place of 1b (upload 2).wav")
    assert grid.names() == ["1a.wav", "1b (upload 3).wav"]
    grid.page.get_by_role("button", name="Put the cells back").click()
    assert grid.names() == ["1a.wav", "1b (upload 2).wav"]


@pytest.mark.parametrize("sent_again", [["2a.wav"], ["1a.wav", "1b.wav", "2a.wav", "2b.wav"]])
def test_a_damaged_third_file_is_named_and_keeps_its_cell(editor, sent_again):
    grid = editor(design(sets=2))
    files = {"1a.wav": wav(0.1), "1b.wav": wav(0.2), "2a.wav": wav(0.3), "2b.wav": wav(0.4)}
    if len(sent_again) == 1:  # The cursor must find the gap among files that go by name, too.
        grid.upload({"1a.wav": files["1a.wav"]})
    grid.upload(files | {"2a.wav": wav(0.3)[:-500]})
    expect(grid.page.locator("#saved")).to_have_text("1 recording not saved")
    expect(grid.report).to_contain_text("Uploaded 3 of 4 recordings.2a.wav is cut short")
    assert not Axe().run(grid.page).response["violations"]
    grid.page.get_by_role("button", name="Dismiss").click()
    assert grid.names() == ["1a.wav", "1b.wav", None, "2b.wav"]

    grid.upload({name: files[name] for name in sent_again})
    assert grid.names() == list(files)


def test_files_that_an_imported_design_names_go_to_their_cells_in_every_contrast(editor):
    document = two_contrasts([[{"audio": "a.wav"}, {"audio": "b.wav"}]])
    document["contrasts"][0]["sets"] = [[{"audio": "z.wav"}, {"audio": "y.wav"}]]
    grid = editor(document)
    expect(grid.page.locator("#checks")).to_contain_text("Upload z.wav, y.wav, a.wav, b.wav")
    grid.page.get_by_role("button", name="Play z.wav").click()
    expect(grid.page.get_by_text("z.wav has not been uploaded")).to_be_visible()
    grid.upload({f"{name}.wav": wav(0.1) for name in ("a", "b", "spare", "y", "z")})
    expect(grid.report).to_contain_text("spare.wav is stored, but no cell names it")
    expect(grid.page.get_by_text("z.wav has not been uploaded")).to_be_hidden()
    expect(grid.page.locator("#checks")).not_to_contain_text("Upload")
    assert grid.names(0) == ["z.wav", "y.wav"]
    assert grid.names(1) == ["a.wav", "b.wav"]


def test_every_accepted_format_plays_to_its_end(editor):
    files = {name: encoded(name) for name in ENCODINGS}
    grid = editor(design(sets=1))
    grid.cell(0, 0).click()  # A browser makes no sound before a click.
    recorded = base64.b64decode(grid.page.evaluate(RECORD_IN_THE_BROWSER, "audio/webm"))
    files["recorded"] = recorded
    grid.upload(files)
    expect(grid.report).to_contain_text(f"Uploaded {len(files)} recordings")
    for name in files:
        with grid.page.expect_request(lambda request: request.resource_type == "media"):
            grid.page.get_by_role("button", name=f"Play {name}", exact=True).click()
        expect(grid.page.get_by_role("button", name=f"Play {name}", exact=True)).to_be_visible(timeout=15_000)
        expect(grid.page.locator("#playing-fault")).to_have_count(0)


def test_the_keyboard_plays_and_stops_the_active_cell(editor):
    grid = editor(design(sets=1))
    grid.upload({"long.wav": wav(30)})
    grid.cell(0, 0).click()
    for offered in ("Stop long.wav", "Play long.wav"):
        grid.page.keyboard.press("Control+Enter")
        expect(grid.page.get_by_role("button", name=offered)).to_be_visible()


def test_small_files_go_in_batches_and_a_refused_one_costs_no_other_its_place(editor):
    grid = editor(design(sets=20))
    files = {f"{number}.wav": wav() for number in range(40)} | {"25.wav": b"not a sound"}
    sent = []
    grid.page.on("request", lambda request: sent.append(request.url))
    grid.upload(files)
    expect(grid.report).to_contain_text("Uploaded 39 of 40 recordings")
    assert sum("keep_both" in url for url in sent) == 2 + 20
    grid.page.get_by_role("button", name="Dismiss").click()
    assert grid.names() == [None if name == "25.wav" else name for name in files]
