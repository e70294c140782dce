from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

from surveys.models import Participant, Trial

from ..studies import GAP, THAT, design, prefers_a


def go_idle(session):
    long_ago = timezone.now() - timedelta(hours=1)
    Participant.objects.filter(token=session["token"]).update(started_at=long_ago)
    Trial.objects.filter(participant__token=session["token"], value__isnull=False).update(answered_at=long_ago)


def shown(session):
    return [sentence for trial in session["trials"] for sentence in trial["sentences"]]


def test_trials_give_no_hint_of_the_design(survey, visitor):
    study = survey(fillers=1)
    response = study.start()
    assert response.status_code == 201
    assert all(set(trial) == {"position", "part", "sentences"} for trial in response.json()["trials"])
    page = visitor.get(study.link).content.decode()
    assert not any(word in page + study.link for word in ("Secret", "absent", "present"))


def test_no_place_is_taken_without_consent(survey, visitor, owner):
    study = survey()
    assert study.start(consent=False).status_code == 400
    assert visitor.get(study.link).status_code == owner.get(f"/experiments/{study.id}/preview/").status_code == 200
    assert not Participant.objects.exists()


@pytest.mark.parametrize(("distribution", "per_person"), [("all", 16), ("latin-square", 4), ("between", 4)])
def test_distributions(survey, distribution, per_person):
    study = survey(sets=4, factors=[THAT, GAP], distribution=distribution)
    seen = [shown(study.start().json()) for _ in range(4)]
    assert {len(set(sentences)) for sentences in seen} == {per_person}
    assert set(Counter(s for sentences in seen for s in sentences).values()) == {per_person // 4}
    assert {len({s[-2] for s in sentences}) for sentences in seen} == {1 if distribution == "between" else 4}
    assert {len({s[4] for s in sentences}) for sentences in seen} == {4}


def test_snap_gives_five_people_one_pair_each(survey):
    study = survey(sets=5, distribution="snap")
    pairs = [shown(study.start().json()) for _ in range(5)]
    assert sorted(pair[0][4] for pair in pairs) == list("12345")
    assert sum(prefers_a(pair) for pair in pairs) in (2, 3)
    assert study.start().status_code == 409


def test_sides_are_balanced_for_each_person_and_each_pair(survey):
    study = survey(sets=6, task="forced-choice", participants=8)
    firsts = [[t["sentences"][0] for t in study.start().json()["trials"]] for _ in range(8)]
    assert {sum(s.endswith("a.") for s in sentences) for sentences in firsts} == {3}
    assert set(Counter(s for sentences in firsts for s in sentences).values()) == {4}


def test_everyone_has_their_own_order_and_gets_it_back(survey, visitor):
    study = survey(sets=8)
    sessions = [study.start().json() for _ in range(5)]
    assert len({tuple(shown(session)) for session in sessions}) == 5
    study.answer(sessions[0], 1, 1)
    assert visitor.get(f"/api/participants/{sessions[0]['token']}/").json() == sessions[0] | {"answered": [1]}


def test_a_repeated_start_takes_one_place(survey):
    study = survey(participants=1)
    assert study.start(start_key="k" * 20).json() == study.start(start_key="k" * 20).json()


def test_an_answer_can_be_repeated_but_not_changed(survey):
    study = survey()
    session = study.start().json()
    assert [study.answer(session, 1, value).status_code for value in (1, 1, 0)] == [200, 200, 409]
    assert [row["response"] for row in study.rows()] == ["1"]


@pytest.mark.parametrize("value", [2, -1, 0.5, "1", None, True, [1], 10**30])
def test_an_impossible_answer_is_refused(survey, value):
    study = survey()
    response = study.answer(study.start().json(), 1, value)
    assert (response.status_code, response.json()) == (400, {"value": ["Give a whole number from 0 to 1."]})
    assert study.rows() == []


def test_unknown_tokens_and_positions_are_not_found(survey):
    study = survey()
    session = study.start().json()
    assert {
        study.answer(*where, 1).status_code for where in [(session, 99), (session, 10**30), ({"token": "x"}, 1)]
    } == {404}


def test_the_last_answer_completes_the_survey_even_after_closing(survey, owner):
    study = survey(sets=1)
    session = study.start().json()
    owner.post(f"{study.url}close/")
    assert study.start().status_code == 409
    assert [study.answer(session, position, 1).json()["complete"] for position in (2, 1)] == [False, True]


def test_a_drop_outs_place_is_refilled_and_a_late_finish_is_kept(survey):
    study = survey(sets=4, factors=[THAT, GAP], distribution="latin-square", participants=4)
    sessions = [study.start().json() for _ in range(4)]
    study.answer(sessions[2], 1, prefers_a(sessions[2]["trials"][0]["sentences"]))
    assert study.start().status_code == 409
    go_idle(sessions[2])
    assert sorted(shown(study.start().json())) == sorted(shown(sessions[2]))
    study.finish(sessions[2])
    assert {(row["participant"], row["status"]) for row in study.rows()} == {("3", "complete")}


def test_the_least_filled_list_is_refilled_first(survey):
    study = survey(sets=2, distribution="latin-square", participants=6)
    sessions = [study.start().json() for _ in range(6)]
    for index in (0, 1, 3, 5):
        go_idle(sessions[index])
    assert [sorted(shown(study.start().json())) for _ in range(2)] == [sorted(shown(sessions[1]))] * 2


def test_numbers_survive_a_deletion(survey):
    study = survey()
    study.take(people=2)
    Participant.objects.get(number=2).delete()
    study.take()
    assert {row["participant"] for row in study.rows()} == {"1", "3"}


def test_a_sentence_in_two_contrasts_is_judged_once(survey):
    document = design(sets=1)
    document["contrasts"].append({"name": "other", "factors": [GAP], "sets": [["Set 1 version a.", "Another."]]})
    study = survey(document)
    assert len(study.take()[0]["trials"]) == 3
    shared = [row for row in study.rows() if row["sentence"] == "Set 1 version a."]
    assert [(row["contrast"], row["That"], row["Gap"]) for row in shared] == [
        ("main", "absent", ""),
        ("other", "", "object"),
    ]
