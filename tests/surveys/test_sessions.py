"""What a participant's browser is told, and what it is not."""

import pytest

from ..browser.taking import items_in


def test_a_plain_trial_has_only_its_place_and_its_sentences(survey):
    session = survey().start().json()
    assert "parts" not in session
    assert {tuple(trial) for trial in session["trials"]} == {("position", "part", "sentences")}


def test_attributes_reach_the_browser_only_inside_a_prompt(survey, visitor):
    items = [{"text": "One.", "attributes": {"speaker_name": "Ann", "kind": "factive"}}]
    study = survey(items_in({"prompt": "Is {speaker_name} sure?"}, items=items))
    reply = study.start()
    assert reply.json()["trials"][0]["prompt"] == "Is Ann sure?"
    for sent in (reply.text, visitor.get(study.link).text):
        assert "factive" not in sent
        assert "speaker_name" not in sent


@pytest.mark.parametrize(("feedback", "right"), [("", None), ("once", [[1, 1], [2, 2]])])
def test_right_answers_are_sent_only_for_practice_with_feedback(survey, feedback, right):
    part = {"contents": ["practice", "checks", "items"], "feedback": feedback}
    known = {"practice": [{"text": "Try.", "expected": "bad"}], "checks": [{"text": "Check.", "expected": "good"}]}
    practice, *others = survey(items_in(part, task="likert", scale_points=5, **known)).start().json()["trials"]
    assert practice.get("right") == right
    assert {tuple(trial) for trial in others} == {("position", "part", "sentences")}


def test_where_people_begin_with_different_tasks_each_part_explains_its_own(survey, visitor):
    study = survey(items_in({"balanced": True}, {"balanced": True, "task": "slider"}))
    assert "You will see sentences" not in visitor.get(study.link).text
    assert all("You will see sentences" in part["intro"] for part in study.start().json()["parts"])


def test_bars_are_left_out_where_the_same_items_are_shown_whole(survey):
    study = survey(items_in({"display": "self-paced"}, {}, items=["The man | left."]))
    paced, whole = study.start().json()["trials"]
    assert paced["words"] == ["The man", "left."]
    assert whole["sentences"] == ["The man left."]
