import re

import pytest

from ..studies import design

REGION = {"key": "region", "type": "choice", "text": "Where?", "options": ["North; far", "South"]}


class Page:
    """The settings page as it was when it loaded."""

    def __init__(self, client, url):
        self.client = client
        self.address = f"{url.removeprefix('/api')}settings/"
        self.show(client.get(self.address))

    def show(self, response):
        form = response.context["form"]
        fields = [field for part in (form, form.questions.management_form, *form.questions) for field in part]
        self.values = {one.html_name: one.value() for one in fields if one.value() is not None}
        self.text = response.text

    def save(self, **typed):
        response = self.client.post(self.address, self.values | typed, format="multipart")
        if response.status_code == 200:
            self.show(response)
        return response.status_code == 302


def new_draft(owner, **settings):
    return f"/api/experiments/{owner.post('/api/experiments/', design(**settings)).json()['id']}/"


def test_two_editors_of_an_open_survey_keep_each_others_changes(survey, owner):
    url = survey().url
    first = Page(owner, url)
    second = Page(owner, url)
    assert first.save(text_consent="New consent.", completion="ABC", **{"questions-0-text": "Native?"})
    assert second.save(participants=40, text_title="Public", screen_out="OUT", **{"questions-2-key": ""})
    stored = owner.get(url).json()
    assert stored["participants"] == 40
    assert stored["wording"] == {"consent": "New consent.", "title": "Public"}
    assert (stored["recruitment"]["completion"], stored["recruitment"]["screen_out"]) == ("ABC", "OUT")
    assert [(one["key"], one["text"]) for one in stored["questions"]] == [
        ("native", "Native?"),
        ("native_language", ""),
    ]


@pytest.mark.parametrize(("side", "kept"), [("mine", "Second."), ("theirs", "First.")])
def test_one_setting_changed_twice_shows_both(owner, side, kept):
    url = new_draft(owner)
    first = Page(owner, url)
    second = Page(owner, url)
    first.save(text_consent="First.")
    assert not second.save(text_consent="Second.", participants=40)
    assert "<bdi>First.</bdi>" in second.text
    assert "<bdi>Second.</bdi>" in second.text
    assert second.save(**{re.search(r'name="(keep-\w+)"', second.text)[1]: side})
    stored = owner.get(url).json()
    assert (stored["wording"]["consent"], stored["participants"]) == (kept, 40)


def test_saving_untouched_or_twice_changes_nothing(owner):
    url = new_draft(owner, task="likert", questions=[REGION], closes_at="2020-01-01T00:00:30Z")
    before = owner.get(url).json()
    page = Page(owner, url)
    assert page.save()
    assert owner.get(url).json() == before
    assert page.save(scale_points=5, scale_labels="Bad\r\nGood")
    assert page.save(scale_points=5, scale_labels="Bad\r\nGood")
    assert owner.get(url).json()["scale_labels"] == ["Bad", "", "", "", "Good"]


def test_what_opening_has_fixed_is_not_called_saved(owner):
    url = new_draft(owner)
    page = Page(owner, url)
    owner.post(f"{url}open/")
    assert not page.save(non_native="on", text_consent="Typed.")
    assert "can no longer change: exclusion rules" in page.text
    assert page.save()
    stored = owner.get(url).json()
    assert (stored["wording"], stored["exclusion_rules"]["non_native"]) == ({"consent": "Typed."}, False)


@pytest.mark.parametrize(
    ("typed", "part"),
    [
        ({"least_comprehension": "7"}, "Exclusion rules"),
        ({"completion": "not a code"}, "Prolific, SONA"),
        ({"questions-3-key": "age"}, "Questions about"),
        ({"text_agree": "A\0"}, "Every other text"),
    ],
)
def test_an_error_unfolds_its_part_and_keeps_what_was_typed(owner, typed, part):
    page = Page(owner, new_draft(owner))
    assert not page.save(text_consent="Typed.", **typed)
    assert f" open><summary>{part}" in page.text
    assert "Nothing is saved yet" in page.text
    assert "Typed.</textarea>" in page.text


def test_a_closing_time_that_has_passed_is_never_dropped_in_silence(owner):
    url = new_draft(owner)
    page = Page(owner, url)
    assert not page.save(closes_at="2020-01-01T10:00")
    assert "That time has passed" in page.text
    owner.patch(url, {"closes_at": "2020-01-01T10:00Z"})
    assert "2020-01-01 10:00 UTC, had passed" in owner.post(f"{url.removeprefix('/api')}open/", follow=True).text
    owner.patch(url, {"closes_at": "2020-01-01T10:00Z"})
    assert "had passed" in owner.post(f"{url}open/").json()["notice"]


def test_thresholds_and_relative_rules_are_saved(owner):
    url = new_draft(owner)
    typed = {"least_known_answers": 0.8, "most_sds_below_on_known_answers": 2.5}
    assert Page(owner, url).save(**typed)
    assert typed.items() <= owner.get(url).json()["exclusion_rules"].items()
