import pytest

from experiments.models import Experiment
from surveys.records.progress import progress_of

from ..studies import design, prefers_a, sets_of


def reasons(study):
    return [person["exclusion"] for person in study.researcher.get(f"{study.url}participants/").json()["results"]]


def test_a_manual_exclusion_needs_a_reason_is_reported_and_can_be_undone(survey, owner, results):
    study = survey(participants=2)
    study.take(people=2)
    url = f"{study.url}participants/1/exclusion/"
    assert owner.put(url, {"reason": " "}).status_code == 400
    owner.put(url, {"reason": "a linguist"})
    assert {(row["status"], row["exclusion"]) for row in study.rows()} == {("excluded", "a linguist"), ("complete", "")}
    assert [results(study)[key] for key in ("participants", "left_out")] == [1, {"a linguist": 1}]
    assert study.start().status_code == 201
    owner.delete(url)
    assert [results(study)[key] for key in ("participants", "left_out")] == [2, {}]


@pytest.mark.parametrize(("task", "right", "wrong"), [("yes-no", 0, 1), ("likert", 3, 4), ("slider", 10, 80)])
def test_a_failed_check_excludes(survey, owner, results, task, right, wrong):
    study = survey(task=task, checks=[{"text": "Of the the.", "expected": "bad"}])
    for answer in (right, wrong):
        study.take(lambda _, answer=answer: answer)
    assert reasons(study) == ["", "failed attention checks"]
    owner.delete(f"{study.url}participants/2/exclusion/")
    assert results(study)["reinstated"] == 1


def test_only_a_no_to_the_native_question_excludes(survey):
    study = survey(exclusion_rules={"non_native": True})
    for background in ({}, {"native": True}, {"native": False}):
        study.finish(study.start(background=background).json())
    assert reasons(study) == ["", "", "not a native speaker"]


@pytest.mark.parametrize(("contrasts", "reason"), [(9, ""), (10, "disagreed with known answers")])
def test_predictions_exclude_only_over_ten_contrasts(survey, contrasts, reason):
    document = design(task="forced-choice", exclusion_rules={"known_answers": True})
    document["contrasts"] = [{"name": str(n), "sets": sets_of(1, 2, f"{n} ")} for n in range(contrasts)]
    study = survey(document)
    study.take()
    study.take(lambda sentences: 1 - prefers_a(sentences))
    assert reasons(study) == ["", reason]


def test_rules_are_fixed_at_opening_and_snap_has_no_others(survey, owner):
    study = survey(sets=5, distribution="snap")
    study.take()
    assert owner.patch(study.url, {"exclusion_rules": {"least_median_rt_ms": 2000}}).status_code == 409
    assert owner.put(f"{study.url}participants/1/exclusion/", {"reason": "dissented"}).status_code == 409


def test_one_answer_throughout_is_marked(survey):
    study = survey(sets=4)
    study.take()
    study.take(lambda sentences: 1)
    assert study.researcher.get(f"/experiments/{study.id}/participants/").text.count("One answer throughout") == 1


@pytest.mark.parametrize(("right", "reason"), [(4, ""), (3, ""), (2, "failed comprehension questions")])
def test_too_few_right_replies_exclude(survey, right, reason):
    def asking(text, answer):
        return {"text": text, "question": f"Is it {text}", "question_answer": answer}

    document = design(sets=1, exclusion_rules={"least_comprehension": 0.75})
    document["fillers"] = [*(asking(f"scored {n}.", True) for n in range(4)), asking("an opinion.", None)]
    document["practice"] = [asking("practice.", True)]
    study = survey(document)
    session = study.start().json()
    known = [f"scored {n}." for n in range(right)]
    for trial in session["trials"]:
        reply = trial["sentences"][0] in known if "question" in trial else None
        study.answer(session, trial["position"], 1, question_answer=reply)
    assert reasons(study) == [reason]


@pytest.mark.parametrize(
    ("times", "reason"),
    [([500, 500, 500], ""), ([1, 500, 500], ""), ([499, 499, 60_000], "answered too fast"), ([None] * 3, "")],
)
def test_the_median_time_excludes_and_practice_is_not_timed(survey, times, reason):
    study = survey(sets=1, fillers=1, practice=["Practice."], exclusion_rules={"least_median_rt_ms": 500})
    session = study.start().json()
    for trial, rt_ms in zip(session["trials"], [1, *times], strict=True):
        assert study.answer(session, trial["position"], 1, rt_ms=rt_ms).status_code == 200
    assert reasons(study) == [reason]


@pytest.mark.parametrize(("task", "low", "high"), [("likert", 2, 3), ("slider", 80, 81)])
def test_rating_known_bad_sentences_above_known_good_ones_excludes(survey, task, low, high):
    document = design(task=task, exclusion_rules={"known_answers": True})
    document["fillers"] = [{"text": "Good.", "expected": "good"}, {"text": "Bad.", "expected": "bad"}]
    study = survey(document)
    for favourite in ("Good.", None, "Bad."):
        study.take(lambda shown, favourite=favourite: high if shown == [favourite] else low)
    assert reasons(study) == ["", "", "disagreed with known answers"]


def roster(study):
    return study.researcher.get(f"/experiments/{study.id}/participants/").text


def press(study, **fields):
    """A button in participant 1's row. Gives the page that follows."""
    return study.researcher.post(f"/experiments/{study.id}/participants/1/", fields, "multipart", follow=True).text


def test_someone_screened_out_cannot_be_excluded(survey, owner):
    study = survey(questions=[{"key": "native", "type": "yes-no", "admit": [True]}])
    study.start(background={"native": False})
    assert "Screened-out" in roster(study)
    assert "Reason for excluding" not in roster(study)
    refused = owner.put(f"{study.url}participants/1/exclusion/", {"reason": "not native"})
    assert (refused.status_code, refused.json()["code"]) == (409, "screened-out")
    assert "has no answers to exclude" in press(study, reason="not native")
    assert progress_of(Experiment.objects.get()).left == 0


def test_the_api_says_which_reason_it_replaced(survey, owner):
    study = survey()
    study.take()
    url = f"{study.url}participants/1/exclusion/"
    for _ in range(2):
        assert owner.put(url, {"reason": "a linguist"}).json() == {"reason": "a linguist"}
    assert owner.put(url, {"reason": "asleep"}).json() == {"reason": "asleep", "replaced": "a linguist"}


def test_an_old_page_cannot_replace_a_colleagues_decision(survey):
    study = survey()
    study.take()
    for _ in range(2):  # a double click
        assert "Participant 1 is excluded: “a linguist”" in press(study, reason="a linguist")
    assert "was excluded (“a linguist”) after your page loaded" in press(study, reason="asleep")
    assert "That decision stands" in press(study, include="", seen="an earlier reason")
    assert reasons(study) == ["a linguist"]


def test_including_again_shows_the_reason_and_offers_to_undo(survey):
    study = survey()
    study.take()
    press(study, reason="a linguist")
    assert 'name="reason" value="a linguist">Undo' in press(study, include="", seen="a linguist")
    assert reasons(study) == [""]
    assert "Undo" not in roster(study)


def test_overruling_a_rule_is_marked_and_can_be_undone_even_in_snap(survey):
    study = survey(sets=5, distribution="snap", exclusion_rules={"least_median_rt_ms": 2000})
    study.take()
    page = press(study, include="", seen="answered too fast")
    assert 'name="apply_rules">Undo' in page
    assert "kept despite a rule" in page
    press(study, apply_rules="")
    assert reasons(study) == ["answered too fast"]
