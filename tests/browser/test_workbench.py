import csv

import pytest
from playwright.sync_api import expect

from ..experiments.test_generator import EXAMPLE_10
from ..experiments.test_import import LONG, SETS, as_csv
from ..experiments.test_workbench import wav
from ..studies import GAP, THAT, design
from .conftest import begin, expect_finished, ready_trial


class Editor:
    def __init__(self, page, api, document):
        self.page = page
        self.api = api
        experiment_id = api.post("/api/experiments/", json=document).json()["id"]
        self.url = f"/api/experiments/{experiment_id}/"
        page.goto(f"/experiments/{experiment_id}/sentences/")

    def cell(self, row, column):
        return self.page.get_by_role("row").nth(row + 1).get_by_role("gridcell").nth(column)

    def paste(self, text):
        self.page.evaluate("text => navigator.clipboard.writeText(text)", text)
        self.page.keyboard.press("Control+v")

    def saved(self):
        expect(self.page.locator("#saved")).to_have_text("Saved", timeout=20_000)
        return self.api.get(self.url).json()

    def sets(self, contrast=0):
        sets = self.saved()["contrasts"][contrast]["sets"]
        return [own["sentences"] if isinstance(own, dict) else own for own in sets]


@pytest.fixture(scope="module")
def api(site, account):
    return site.researcher()


@pytest.fixture
def editor(researcher, api):
    researcher.context.grant_permissions(["clipboard-read", "clipboard-write"])
    researcher.on("dialog", lambda dialog: dialog.accept())
    return lambda document: Editor(researcher, api, document)


def test_myers_example_10_gives_11_and_a_touch_up_survives(editor):
    grid = editor({"contrasts": [{"sets": [EXAMPLE_10]}]})
    page = grid.page
    keys = page.keyboard
    page.get_by_role("button", name="Make more sets").click()
    expect(page.get_by_role("columnheader", name="the claim")).to_be_visible()
    grid.paste("what did Mary hear\tthat Jane ate\ta rumor")
    assert grid.sets()[1] == ["What did Mary hear that Jane ate?", "What did Mary hear a rumor that Jane ate?"]
    expect(page.get_by_label("The set in this row")).to_contain_text("(2b)What did Mary hear a rumor")
    expect(grid.cell(1, 4).locator("mark")).to_have_text("a rumor")

    grid.cell(1, 4).click()
    keys.type("What did Mary hear rumors that Jane ate?")
    page.get_by_role("button", name="Split before Bill").first.click()
    expect(page.get_by_role("columnheader", name="Bill saw", exact=True)).to_be_visible()
    grid.cell(1, 2).click()
    keys.type("Joe cooked")
    grid.cell(2, 0).click()
    grid.paste("∅\t∅\twho won")
    assert grid.sets()[1:] == [
        ["What did Mary hear that Joe cooked?", "What did Mary hear rumors that Jane ate?"],
        ["Who won?", "The claim who won?"],
    ]
    page.reload()
    expect(grid.cell(1, 5)).to_contain_text("touched up")


def test_typing_pasting_and_undo(editor):
    grid = editor({"contrasts": [{"sets": [[None, None]]}]})
    keys = grid.page.keyboard
    grid.cell(0, 0).click()
    for text in ("One.", "Two."):
        keys.type(text)
        keys.press("Tab")
    grid.paste('"Line one\nline two"\t"Hi," I said.\r\nFive.\tSix.\r\n')
    pasted = [["One.", "Two."], ["Line one\nline two", '"Hi," I said.'], ["Five.", "Six."]]
    assert grid.sets() == pasted
    for key in ("Shift+ArrowDown", "Shift+ArrowRight", "Delete"):
        keys.press(key)
    assert grid.sets() == pasted[:1]
    keys.press("Control+z")
    assert grid.sets() == pasted
    keys.press("Control+z")
    keys.press("Control+z")
    assert grid.sets() == [["One.", None]]


def test_an_edit_survives_a_lost_connection_and_a_reload(editor):
    grid = editor(design(sets=1))
    grid.page.route(f"**{grid.url}", lambda route: route.abort())
    grid.cell(0, 0).click()
    grid.page.keyboard.type("Kept.")
    expect(grid.page.locator("#saved")).to_contain_text("Not saved yet")
    grid.page.reload()
    grid.page.unroute(f"**{grid.url}")
    assert grid.sets()[0][0] == "Kept."


def test_factors_contrasts_and_fillers(editor):
    grid = editor(design(sets=1))
    page = grid.page
    page.get_by_text("Name and factors").click()
    page.get_by_label("Factor 2", exact=True).fill("Gap")
    page.get_by_label("Levels of factor 2").fill("object, subject")
    page.get_by_label("Levels of factor 2").blur()
    page.get_by_role("button", name="Predict that present, subject is worse").click()
    page.get_by_role("button", name="Add a contrast").click()
    grid.cell(0, 0).click()
    grid.paste("Set 1 version a.\tOther.")
    page.get_by_role("button", name="Fillers").click()
    grid.cell(0, 0).click()
    grid.paste("Of the the.\tbad")
    document = grid.saved()
    assert grid.sets() == [["Set 1 version a.", None, "Set 1 version b.", None]]
    assert document["contrasts"][0]["starred"] == [["present", "subject"]]
    assert grid.sets(1) == [["Set 1 version a.", "Other."]]
    assert document["fillers"] == [{"sentences": ["Of the the."], "expected": "bad"}]
    expect(page.locator("#checks")).to_contain_text("has no sentence for “absent, subject”")


def test_only_rows_in_sight_are_drawn(editor):
    grid = editor(design(1200, [THAT, GAP]))
    grid.cell(0, 0).click()
    grid.page.keyboard.press("Control+ArrowDown")
    grid.page.keyboard.press("ArrowUp")
    grid.page.keyboard.type("Last.")
    assert grid.page.get_by_role("gridcell").count() < 400
    assert grid.sets()[-1][0] == "Last."


def test_audio_a_context_and_a_question_reach_the_participant(editor, new_page):
    sentence = {
        "text": "Ann<sub>i</sub> saw [her_i] *.",
        "context": "Her means Ann.",
        "question": "Did Ann see?",
        "question_answer": True,
    }
    grid = editor({"contrasts": [{"sets": [[sentence, sentence | {"context": "Her means Bo."}]]}]})
    grid.page.get_by_label("What the grid edits").select_option("audio")
    grid.page.get_by_label("Upload audio").set_input_files(
        [{"name": f"{n}.wav", "mimeType": "audio/wav", "buffer": wav(0.7)} for n in (10, 9)]
    )
    expect(grid.cell(0, 1)).to_contain_text("10.wav")
    grid.saved()
    page = begin(new_page(), grid.api.post(f"{grid.url}open/").json()["link"])
    for reply in "yn":
        assert ready_trial(page) == ["Anni saw [her_i] *."]
        expect(page.locator("#stimulus .context")).to_contain_text("Her means")
        page.keyboard.press("y")
        page.locator("#question [aria-disabled=false]:visible").first.wait_for()
        page.keyboard.press(reply)
    expect_finished(page)
    rows = list(csv.DictReader(grid.api.get(f"{grid.url}judgments.csv").text.splitlines()))
    assert [row["question_correct"] for row in rows] == ["1", "0"]
    assert all(int(row["rt_ms"]) >= 700 for row in rows)


def test_importing_a_file(researcher):
    researcher.get_by_role("link", name="From a file").click()
    researcher.get_by_label("File").set_input_files(
        {"name": "a.csv", "mimeType": "text/csv", "buffer": as_csv(LONG, ";").encode("cp1252")}
    )
    expect(researcher.locator("#preview")).to_contain_text(SETS[0][0])
    researcher.get_by_label("try another encoding").select_option("cp1251")
    expect(researcher.locator("#preview")).to_contain_text("Jцrg")
    researcher.get_by_label("try another encoding").select_option("cp1252")
    expect(researcher.locator("#preview")).to_contain_text("Jörg")
    researcher.get_by_role("button", name="Import").click()
    expect(researcher.get_by_role("gridcell").first).to_contain_text(SETS[0][0])


def test_sets_with_blank_lines_between_are_pasted_as_rows(editor):
    grid = editor({"contrasts": [{"sets": [[None, None]]}]})
    grid.cell(0, 0).click()
    grid.paste("Who left?\n*Left who?\n\nWho ran?\n*Ran who?\n")
    grid.cell(2, 0).click()
    grid.paste("Who won?\n*Won who?")
    grid.cell(3, 0).click()
    grid.paste("Who sang?\nWho slept?")
    assert grid.sets() == [
        ["Who left?", "Left who?"],
        ["Who ran?", "Ran who?"],
        ["Who won?", "Won who?"],
        ["Who sang?", None],
        ["Who slept?", None],
    ]
    assert grid.saved()["contrasts"][0]["starred"] == [["b"]]


def test_a_new_contrast_predicts_only_what_is_typed(editor):
    grid = editor(design(sets=1))
    page = grid.page
    page.get_by_label("What the grid edits").select_option("context")
    page.get_by_role("button", name="Add a contrast").click()
    assert grid.saved()["contrasts"][1]["starred"] == []
    grid.cell(0, 0).click()
    page.keyboard.type("*Left who?")
    page.keyboard.press("Tab")
    page.keyboard.type("Who left?")
    assert grid.sets(1) == [["Left who?", "Who left?"]]
    assert grid.saved()["contrasts"][1]["starred"] == [["a"]]
    page.get_by_role("button", name="Fillers").click()
    grid.cell(0, 0).click()
    page.keyboard.type("*Dog the barked.")
    page.get_by_role("heading", level=1).click()
    assert grid.saved()["fillers"] == [{"sentences": ["Dog the barked."], "expected": "bad"}]


def test_pasted_stars_become_the_prediction(editor):
    grid = editor(design(sets=1))
    grid.cell(0, 0).click()
    grid.paste("*Left who?\tWho left?\n??Ran who?\tWho ran?")
    assert grid.sets() == [["Left who?", "Who left?"], ["Ran who?", "Who ran?"]]
    assert grid.saved()["contrasts"][0]["starred"] == [["absent"]]


def test_numbers_and_marks_come_off_whatever_is_pasted_or_typed(editor):
    grid = editor({"contrasts": [{"sets": [[None, None]]}]})
    page = grid.page
    grid.cell(0, 0).click()
    grid.paste("(1a) Who left?\n(1b)∗Left who?\n（2）a. Who ran?\nb. #Ran who?")
    grid.cell(2, 0).click()
    page.keyboard.type("(3) a. A man won.")
    page.keyboard.press("Tab")
    page.keyboard.type("b.(?)Won a man.")
    page.get_by_role("button", name="Fillers").click()
    expect(page.get_by_role("columnheader", name="Known to be")).to_be_visible()
    grid.cell(0, 0).click()
    grid.paste("(9) *Kettle the boiled.")
    page.get_by_role("link", name="Preview and open").click()
    expect(page.get_by_role("heading", name="Try it, then open it")).to_be_visible()
    document = grid.api.get(grid.url).json()
    (contrast,) = document["contrasts"]
    assert contrast["sets"] == [["Who left?", "Left who?"], ["Who ran?", "Ran who?"], ["A man won.", "Won a man."]]
    assert contrast["starred"] == [["b"]]
    assert document["fillers"] == [{"sentences": ["Kettle the boiled."], "expected": "bad"}]


def test_one_more_row_leaves_the_prediction_alone_and_says_so(editor):
    document = design(2, [THAT, GAP])
    document["contrasts"][0]["starred"] = [["present", "subject"]]
    grid = editor(document)
    grid.cell(2, 0).click()
    grid.paste("One.\t?Two.\tThree.\tFour.")
    expect(grid.page.locator("#reading-notice")).to_contain_text("still that (d) present, subject is worse")
    assert grid.sets()[2] == ["One.", "Two.", "Three.", "Four."]
    assert grid.saved()["contrasts"][0]["starred"] == [["present", "subject"]]
    expect(grid.page.get_by_role("columnheader", name="(b) absent, subject")).to_be_visible()


def test_in_forced_choice_marks_move_the_prediction_aloud_and_undo_moves_it_back(editor):
    grid = editor(design(1, [THAT, GAP], task="forced-choice"))
    notice = grid.page.locator("#reading-notice")
    grid.cell(0, 0).click()
    grid.paste("*One.\tTwo.\tThree.\tFour.")
    expect(notice).to_contain_text("now that (a) absent, object and (b) absent, subject are worse")
    assert [levels[0] for levels in grid.saved()["contrasts"][0]["starred"]] == ["absent"] * 2
    grid.page.get_by_role("button", name="Undo").click()
    expect(notice).to_be_empty()
    assert [levels[0] for levels in grid.saved()["contrasts"][0]["starred"]] == ["present"] * 2


def test_a_paste_that_cannot_be_read_says_so(editor):
    grid = editor(design(sets=1))
    grid.page.route("**/api/examples/", lambda route: route.abort())
    grid.cell(1, 0).click()
    grid.paste("One.\tTwo.")
    expect(grid.page.locator("#reading-notice")).to_contain_text("Not pasted. The server can't be reached")


def test_answers_and_levels_are_read_or_refused_aloud(editor):
    grid = editor({"contrasts": [{"sets": [[{"text": text, "question": "Kam er?"} for text in ("Eins.", "Zwei.")]]}]})
    page = grid.page
    page.get_by_label("What the grid edits").select_option("question_answer")
    grid.cell(0, 0).click()
    grid.paste("ja\tvielleicht")
    expect(page.locator("#save-errors")).to_contain_text("“vielleicht” for “Kam er?” is neither yes nor no")
    grid.paste("oui\tnon")
    assert [one["question_answer"] for one in grid.sets()[0]] == [True, False]

    page.get_by_text("Name and factors").click()
    levels = page.get_by_label("Levels of factor 1")
    levels.fill("object subject")
    levels.blur()
    expect(page.locator("#factors")).to_contain_text("Version needs at least two levels")
    expect(page.locator("#saved")).to_have_text("Factors not saved")
    levels.fill("object/subject")
    levels.blur()
    assert grid.saved()["contrasts"][0]["factors"][0]["levels"] == ["object", "subject"]
    expect(page.locator("#factors .notice")).to_have_count(0)


def test_a_new_set_after_a_gap_in_the_numbers_saves_though_it_has_only_a_context(editor):
    grid = editor({"contrasts": [{"sets": [{"label": n, "sentences": [f"A{n}.", f"B{n}."]} for n in "1245"]}]})
    grid.page.get_by_label("What the grid edits").select_option("context")
    grid.cell(4, 1).click()
    grid.page.keyboard.type("It was late.")
    new = grid.saved()["contrasts"][0]["sets"][4]
    assert new == {"label": "6", "sentences": [None, {"text": "", "context": "It was late."}]}
    expect(grid.page.get_by_role("rowheader")).to_have_text(["1", "2", "4", "5", "6", "+"])
    expect(grid.page.locator("#checks")).to_contain_text("no sentence yet in set 6 (b)")


def test_substitutes_work_after_the_generator_is_stopped_and_started(editor):
    grid = editor({"contrasts": [{"sets": [EXAMPLE_10, ["Quite.", "Other."]]}]})
    page = grid.page
    page.get_by_role("button", name="Make more sets").click()
    expect(page.get_by_role("columnheader", name="the claim")).to_be_visible()
    grid.paste("what did Mary hear\tthat Jane ate\ta rumor")
    page.get_by_role("button", name="Stop making sets").click()
    page.get_by_role("button", name="Make more sets").click()
    expect(grid.cell(2, 2)).to_have_text("a rumor")
    for row in (2, 1):
        grid.cell(row, 1).click()
        page.keyboard.type("that Joe won")
    expect(page.locator("#reading-notice")).to_contain_text("Undo brings back “Quite.”")
    assert [own[0] for own in grid.sets()[1:]] == [
        "Who does John believe that Joe won?",
        "What did Mary hear that Joe won?",
    ]


def test_a_quick_start_error_is_shown_once_and_goes_when_mended(researcher):
    researcher.goto("/new/yes-no/")
    sets = researcher.get_by_label("Sets of sentences")
    sets.fill("One.\nTwo.\n\nThree.\nFour.\n\nFive.")
    researcher.get_by_role("button", name="Save and preview").click()
    expect(researcher.locator("#refusal")).to_contain_text("Set 3 needs 2")
    expect(researcher.get_by_text("Set 3 needs 2")).to_have_count(1)
    researcher.wait_for_load_state()
    sets.fill("One.\nTwo.")
    expect(researcher.get_by_role("alert")).to_have_count(0)


def test_the_closing_time_is_the_researchers_own(site, new_page, account):
    study = site.survey(design())
    page = new_page(storage_state=account, timezone_id="Asia/Taipei")
    settings = f"/experiments/{study.id}/settings/"
    page.goto(settings)
    page.get_by_label("Closing time").fill("2099-01-01T08:00")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("time")).to_contain_text("8:00")
    assert study.researcher.get(study.url).json()["closes_at"] == "2099-01-01T00:00:00Z"
    page.goto(settings)
    expect(page.get_by_label("Closing time")).to_have_value("2099-01-01T08:00")


def test_an_upload_that_fails_says_so(researcher):
    researcher.goto("/import/")
    researcher.route("**/import/", lambda route: route.abort())
    researcher.locator("#file").set_input_files({"name": "a.csv", "mimeType": "text/csv", "buffer": b"a"})
    expect(researcher.get_by_role("alert")).to_contain_text("can't be reached")
