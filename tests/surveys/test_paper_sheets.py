"""Entering a sheet again changes only what was retyped."""

import re

import pytest

from surveys.models import Participant

from .test_exclusions import reasons

NATIVE = {"key": "native", "type": "yes-no"}


class Sheet:
    """The first sheet of a survey with two items."""

    def __init__(self, study):
        self.study = study
        self.client = study.researcher
        self.page = f"/experiments/{study.id}/paper/1/"
        self.exclusion = f"{study.url}participants/1/exclusion/"
        self.client.post(f"{study.url}sheets/", {"count": 1})

    def save(self, answers="yn", **fields):
        items = {f"value-{position}": answer for position, answer in enumerate(answers, 1)}
        about = {name if name == "seen" else f"about-{name}": value for name, value in fields.items()}
        return self.client.post(self.page, items | about, "multipart", follow=True).text

    def responses(self):
        return [row["response"] for row in self.study.rows()]


def version_in(page):
    return re.search(r'name="seen" value="(\w+)"', page)[1]


@pytest.fixture
def sheet(survey):
    return Sheet(survey(sets=1, questions=[NATIVE], exclusion_rules={"non_native": True}))


def test_a_rule_judges_a_corrected_sheet_afresh_and_says_so(sheet):
    assert "A rule excludes it: “not a native speaker”" in sheet.save(native="false")
    assert "It now breaks no rule" in sheet.save(native="true")
    assert reasons(sheet.study) == [""]
    assert "A rule excludes it" in sheet.save(native="false")


def test_include_again_outlasts_saving_again(sheet, results):
    sheet.save(native="false")
    sheet.client.delete(sheet.exclusion)
    assert "It stays included" in sheet.save("ny", native="false")
    assert reasons(sheet.study) == [""]
    assert results(sheet.study)["reinstated"] == 1


@pytest.mark.parametrize("reason", ["copied a neighbour", "not a native speaker"])
@pytest.mark.parametrize("native_at_first", ["true", "false"])
def test_an_exclusion_by_hand_outlasts_saving_again(sheet, native_at_first, reason):
    sheet.save(native=native_at_first)
    sheet.client.delete(sheet.exclusion)
    sheet.client.put(sheet.exclusion, {"reason": reason})
    for native in ("true", "false"):
        assert f"It stays excluded: “{reason}”" in sheet.save(native=native)
        assert reasons(sheet.study) == [reason]


def test_a_second_typist_is_told_where_the_two_differ(sheet):
    opened = version_in(sheet.client.get(sheet.page).text)
    for _ in range(2):  # a double click
        assert "Sheet 1 is saved" in sheet.save("yn", seen=opened)
    mistyped = sheet.save("y7", seen=opened)
    refused = sheet.save("yy", native="true", seen=version_in(mistyped))
    assert "yours differs in item 2, “native”" in refused
    assert 'name="value-2" value="y"' in refused
    assert sheet.responses() == ["1", "0"]
    sheet.save("yy", seen=version_in(refused))
    assert sheet.responses() == ["1", "1"]


def test_saving_again_keeps_answers_to_questions_that_have_changed(survey):
    region = {"key": "region", "type": "choice", "text": "Where?", "options": ["East", "South", "West"]}
    sheet = Sheet(survey(sets=1, questions=[NATIVE, region]))
    sheet.save(native="true", region="East")
    changed = sheet.client.patch(sheet.study.url, {"questions": [region | {"options": ["South", "West"]}]})
    assert changed.status_code == 200
    assert "East (no longer offered)" in sheet.client.get(sheet.page).text
    sheet.save("nn", region="East")
    assert Participant.objects.get().background == {"native": True, "region": "East"}
    sheet.save("nn", region="")
    assert Participant.objects.get().background == {"native": True}


def test_correcting_an_anonymised_sheet_does_not_date_it(sheet):
    sheet.save()
    sheet.client.post(f"{sheet.study.url}close/")
    sheet.client.post(f"{sheet.study.url}anonymise/")
    sheet.save("nn")
    assert sheet.responses() == ["0", "0"]
    assert Participant.objects.get().finished_at is None


def test_a_reply_is_kept_where_the_judgment_was_left_blank(survey, owner):
    study = survey({"contrasts": [{"sets": [[{"text": text, "question": "Well?"} for text in ("One.", "Two.")]]}]})
    owner.post(f"{study.url}sheets/", {"count": 1})
    owner.put(f"{study.url}sheets/1/", {"answers": ["- y", "y -"]})
    assert [(row["response"], row["question_reply"]) for row in study.rows()] == [("", "1"), ("1", "")]


def test_a_double_click_adds_sheets_once(sheet):
    page = f"/experiments/{sheet.study.id}/paper/"
    assert 'name="newest" value="1"' in sheet.client.get(page).text
    sheet.client.post(page, {"count": 2, "newest": 1}, "multipart")
    assert "have just been added" in sheet.client.post(page, {"count": 2, "newest": 1}, "multipart").text
    assert Participant.objects.count() == 3


def test_discarding_twice_ends_on_the_list_of_sheets(sheet):
    for _ in range(2):
        assert (
            sheet.client.post(f"/experiments/{sheet.study.id}/paper/", {"discard": 1}, "multipart").status_code == 302
        )


@pytest.mark.parametrize(
    ("wording", "printed"), [({}, "0 to 100"), ({"instructions_slider": "Оцените каждое."}, "Оцените каждое.")]
)
def test_a_printed_sheet_has_no_slider_to_move(survey, owner, wording, printed):
    sheet = Sheet(survey(sets=1, task="slider", wording=wording))
    page = owner.get(f"/experiments/{sheet.study.id}/paper/print/").text
    assert printed in page
    assert "Move the slider" not in page
