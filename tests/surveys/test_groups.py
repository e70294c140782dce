"""Groups that are assigned, groups that are asked for, and parts in a balanced order."""

from collections import Counter
from itertools import pairwise

import pytest

from surveys.assignment.seats import balanced_orders

from ..studies import csv_rows, design

LANGUAGE = {
    "key": "l1",
    "type": "choice",
    "text": "Your first language?",
    "options": ["English", "Korean", "Other"],
    "admit": ["English", "Korean"],
    "groups": True,
}


def start_as(study, language, **extra):
    return study.start(background={"l1": language}, **extra)


def part_order(session):
    return tuple(dict.fromkeys(trial["part"] for trial in session["trials"]))


def test_lists_are_balanced_within_each_answer(survey):
    study = survey(distribution="latin-square", participants=8, questions=[LANGUAGE])
    for language in ["English", "Korean"] * 4:  # Dealt in turn, each language would get one list.
        study.finish(start_as(study, language).json())
    people = {(row["participant"], row["about_l1"], row["list"]) for row in study.rows()}
    assert set(Counter((language, number) for _, language, number in people).values()) == {2}


def test_a_quota_turns_away_its_own_group_alone(survey):
    study = survey(questions=[LANGUAGE | {"quotas": {"English": 1, "Korean": 2}}])
    assert start_as(study, "English").status_code == 201
    assert start_as(study, "English").json()["code"] == "full"
    assert start_as(study, "Other").json()["code"] == "screened"
    assert [start_as(study, "Korean").status_code for _ in range(3)] == [201, 201, 409]


def test_a_group_with_no_quota_leaves_room_for_those_with_one(survey):
    study = survey(participants=3, questions=[LANGUAGE | {"quotas": {"Korean": 2}}])
    assert [start_as(study, "English").status_code for _ in range(2)] == [201, 409]
    assert [start_as(study, "Korean").status_code for _ in range(2)] == [201, 201]


def test_a_platform_cannot_overfill_a_quota_that_is_met(survey):
    quotas = {"quotas": {"English": 1, "Korean": 1}}
    study = survey(questions=[LANGUAGE | quotas], recruitment={"platform": "prolific"})
    study.finish(start_as(study, "English", platform_id="one").json())
    assert start_as(study, "English", platform_id="two").json()["code"] == "full"


def test_the_grouping_question_must_be_answered(survey):
    assert survey(questions=[LANGUAGE]).start().json() == {"background": ["l1 needs an answer."]}


def test_after_opening_quotas_can_change_but_not_groups(survey, owner):
    study = survey(questions=[LANGUAGE])
    assert owner.patch(study.url, {"questions": [LANGUAGE | {"quotas": {"Korean": 5}}]}).status_code == 200
    assert owner.patch(study.url, {"questions": [LANGUAGE | {"groups": False}]}).status_code == 409


def test_a_factor_that_repeats_a_questions_answers_cannot_open(owner):
    factor = {"name": "L1", "levels": ["English", "Korean"], "between_speakers": True}
    created = owner.post("/api/experiments/", design(factors=[factor], questions=[LANGUAGE])).json()
    refusal = owner.post(f"/api/experiments/{created['id']}/open/").json()
    assert "People would be labelled with a level that is not theirs" in refusal["design"][0]


def test_assigned_groups_are_crossed_with_lists_and_get_their_own_parts(survey):
    parts = [
        {"name": "test", "contents": ["main"]},
        {"name": "exposure", "contents": ["fillers"], "group": "B"},
    ]
    study = survey(distribution="latin-square", fillers=1, participants=8, groups=["A", "B"], parts=parts)
    study.take(people=8)
    rows = study.rows()
    assert {row["assigned_group"] for row in rows if row["part"] == "exposure"} == {"B"}
    people = {(row["participant"], row["assigned_group"], row["list"]) for row in rows}
    assert set(Counter((group, number) for _, group, number in people).values()) == {2}
    roster = csv_rows(study.download("participants.csv"))
    assert Counter(row["assigned_group"] for row in roster) == {"A": 4, "B": 4}


def test_balanced_parts_change_places_and_the_others_stay(survey):
    parts = [
        {"name": "warm-up", "contents": ["fillers"]},
        {"name": "one", "contents": ["main"], "balanced": True},
        {"name": "two", "contents": ["main"], "balanced": True, "prompt": "Again?"},
    ]
    study = survey(distribution="latin-square", fillers=1, parts=parts)
    sessions = study.take(people=4)
    lists = {row["participant"]: row["list"] for row in study.rows()}
    assert set(zip(map(part_order, sessions), lists.values(), strict=True)) == {
        (order, number) for order in [("warm-up", "one", "two"), ("warm-up", "two", "one")] for number in "12"
    }


@pytest.mark.parametrize("count", range(2, 8))
def test_each_part_comes_equally_often_in_each_place_and_after_each_other(count):
    orders = balanced_orders(count)
    places = Counter(pair for order in orders for pair in enumerate(order))
    neighbours = Counter(pair for order in orders for pair in pairwise(order))
    assert (len(places), len(set(places.values()))) == (count**2, 1)
    assert (len(neighbours), len(set(neighbours.values()))) == (count * (count - 1), 1)


def test_groups_share_the_cap_on_a_platform_that_gives_no_ids(survey):
    study = survey(participants=2, questions=[LANGUAGE], recruitment={"platform": "other"})
    for language in ("English", "Korean"):
        study.finish(start_as(study, language).json())
    assert start_as(study, "English").json()["code"] == "full"


def test_people_sent_beyond_the_plan_keep_their_groups_lists_even(survey):
    study = survey(
        distribution="latin-square", participants=2, questions=[LANGUAGE], recruitment={"platform": "prolific"}
    )
    for number, language in enumerate(["English", "Korean"] * 2):
        study.finish(start_as(study, language, platform_id=f"P{number}").json())
    assert len({(row["about_l1"], row["list"]) for row in study.rows()}) == 4


def test_an_option_that_was_removed_makes_no_group_of_its_own(survey):
    study = survey(questions=[LANGUAGE])
    narrowed = LANGUAGE | {"options": ["English", "Korean"], "admit": []}
    assert study.researcher.patch(study.url, {"questions": [narrowed]}).status_code == 200
    assert start_as(study, "Other").json()["code"] == "screened"
