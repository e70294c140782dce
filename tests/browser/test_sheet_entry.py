"""Typing in paper sheets, by keyboard alone."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from ..studies import design

QUESTIONS = [
    {"key": "native", "type": "yes-no", "admit": [True]},
    {"key": "town", "type": "choice", "text": "Which town?", "options": [f"Town {n}" for n in range(1, 12)]},
    {"key": "age", "type": "number", "text": "How old?"},
    {"key": "native_language", "type": "text"},
]


@pytest.fixture
def sheet(site, researcher):
    """Opens a new survey's first sheet, perhaps with answers already in it."""

    def open_sheet(document, answers=None, background=None):
        study = site.survey({"questions": []} | document)
        study.researcher.post(f"{study.url}sheets/", json={"count": 1})
        if answers:
            entry = {"answers": answers, "background": background or {}}
            assert study.researcher.put(f"{study.url}sheets/1/", json=entry).status_code == 200
        researcher.goto(f"/experiments/{study.id}/paper/1/")
        expect(researcher.locator("#value-1")).to_be_focused()
        return study

    return open_sheet


def saved(page, study):
    expect(page.get_by_text("Sheet 1 is saved")).to_be_visible()
    return study.researcher.get(f"{study.url}participants/").json()["results"][0]


def boxes(page):
    return [box.input_value() for box in page.locator("[data-answers]").all()]


@pytest.mark.parametrize(
    ("task", "stored", "typed", "wanted"),
    [
        ("slider", "5 100 10 0", "70", "70 100 10 0"),
        ("slider", "5 100 10 0", "70\n8\n100\n9\n", "70 8 100 9"),
        ("yes-no", "1 1 1 1", "2", "2 1 1 1"),
        ("likert", "1 2 3 4", "7\n6\t5 ", "7 6 5 4"),
        ("likert", "1 2 3 4", "\n\n7", "1 2 7 4"),
    ],
)
def test_typing_replaces_a_stored_answer_and_enter_skips_none(sheet, researcher, task, stored, typed, wanted):
    study = sheet(design(task=task), stored.split())
    for key in typed:
        researcher.keyboard.press({"\n": "Enter", "\t": "Tab"}.get(key, key))
    assert boxes(researcher) == wanted.split()
    researcher.get_by_role("button", name="Save").click()
    saved(researcher, study)
    researcher.get_by_role("link", name="Sheet 1").click()
    expect(researcher.locator("#save")).to_be_visible()
    assert boxes(researcher) == wanted.split()


def test_backspace_erases_no_stored_answer_and_a_click_selects(sheet, researcher):
    sheet(design(task="slider"), ["5", "100", "10", "0"])
    researcher.keyboard.type("70")
    researcher.keyboard.press("Backspace")
    researcher.keyboard.type("71")
    researcher.locator("#value-3").click()
    researcher.keyboard.type("44")
    assert boxes(researcher) == ["71", "100", "44", "0"]


@pytest.mark.parametrize("keys", ["1212" + "n1134\nOld Norse\n\n", "1\n2\n1\n2\n" + "2\n11\n34\nOld Norse\n\n"])
def test_the_keyboard_goes_through_the_background_questions(sheet, researcher, keys):
    study = sheet(design(questions=QUESTIONS))
    assert not Axe().run(researcher).response["violations"]
    researcher.keyboard.type(keys)
    speaker = saved(researcher, study)
    assert speaker["background"] == {"native": False, "town": "Town 11", "age": 34, "native_language": "Old Norse"}
    assert speaker["exclusion"] == "screened out"


def test_enter_does_not_pass_an_unanswered_screening_question(sheet, researcher):
    sheet(design(questions=QUESTIONS))
    researcher.keyboard.type("1212\n\n\n\n\n\n")
    expect(researcher.get_by_role("radio", name="Yes")).to_be_focused()


def test_a_tick_can_be_cleared_by_key_or_by_mouse(sheet, researcher):
    study = sheet(design(questions=QUESTIONS), list("1212"), {"native": True, "town": "Town 2", "age": 34})
    researcher.keyboard.type("\n\n\n\n-")
    researcher.get_by_role("radio", name="Left blank").last.check()
    researcher.get_by_role("button", name="Save").click()
    assert saved(researcher, study)["background"] == {"age": 34}
