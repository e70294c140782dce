import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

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


GOOD = [{"text": f"Good {number}.", "expected": "good"} for number in range(10)]
OUTLIER = "far below the others on known answers"


def with_known_answers(participants=10, task="yes-no", **rules):
    document = design(sets=1, task=task, participants=participants, exclusion_rules=rules)
    return document | {"fillers": GOOD}


def getting_right(count, right=1, wrong=0):
    known = [filler["text"] for filler in GOOD[:count]]
    return lambda sentences: right if sentences[0] in known else wrong


@pytest.fixture
def sample(survey):
    """People finish with so many of ten known answers right, under a rule of 2 SD."""

    def finished(*counts, participants=10):
        study = survey(with_known_answers(participants, most_sds_below_on_known_answers=2))
        for count in counts:
            study.take(getting_right(count))
        return study

    return finished


@pytest.mark.parametrize(("task", "right", "wrong"), [("yes-no", 1, 0), ("likert", 5, 4)])
@pytest.mark.parametrize("least", [0.8, 0.3])
def test_a_threshold_for_known_answers_replaces_the_usual_one(survey, task, right, wrong, least):
    study = survey(with_known_answers(task=task, known_answers=True, least_known_answers=least))
    study.take(getting_right(round(10 * least), right, wrong))
    study.take(getting_right(round(10 * least) - 1, right, wrong))
    assert reasons(study) == ["", "disagreed with known answers"]
    assert f"got under {least:.0%} of the known answers right" in roster(study)
    assert "60%" not in roster(study)


@pytest.mark.parametrize("place", [0, 3, 6])
def test_an_outlier_is_excluded_wherever_they_come_in_the_order(sample, place):
    counts = [10, 9, 10, 9, 10, 10]
    counts.insert(place, 4)
    assert reasons(sample(*counts)) == [OUTLIER if count == 4 else "" for count in counts]


def test_an_outlier_counts_again_when_the_sample_changes(sample, owner):
    study = sample(8, 10, 10, 10, 10, 10)
    assert reasons(study)[0] == OUTLIER
    [worse] = study.take(getting_right(2))
    assert reasons(study) == ["", "", "", "", "", "", OUTLIER]
    study.visitor.delete(f"/api/participants/{worse['token']}/")
    assert reasons(study) == [OUTLIER, "", "", "", "", ""]


def test_the_researchers_decisions_stand_and_move_nobody_else(sample, owner):
    study = sample(2, 8, 10, 10, 10, 10, 10)
    owner.put(f"{study.url}participants/1/exclusion/", {"reason": "asleep"})
    study.take(getting_right(10))
    assert reasons(study)[:2] == ["asleep", ""]
    owner.delete(f"{study.url}participants/1/exclusion/")
    study.take(getting_right(10))
    assert not any(reasons(study))
    assert "kept despite a rule" in roster(study)
    press(study, apply_rules="")
    assert reasons(study)[:2] == [OUTLIER, ""]


def test_an_outlier_keeps_their_place_and_is_reported_alike_everywhere(sample, results, stranger):
    study = sample(4, 10, 10, 10, 10, 10, participants=6)
    assert study.start().status_code == 409
    assert progress_of(Experiment.objects.get()).is_done
    result = results(study)
    assert (result["participants"], result["left_out"], result["interim"]) == (5, {OUTLIER: 1}, False)
    assert {row["participant"] for row in study.rows() if row["exclusion"] == OUTLIER} == {"1"}
    job = study.researcher.post(f"{study.url}analyses/").json()["id"]
    methods = study.download(f"analyses/{job}/paragraphs.txt").decode()
    assert "on the known answers, more than 2 SD below the mean of everyone who finished" in methods
    assert "We had planned" not in methods

    archive = SimpleUploadedFile("study.zip", study.download("archive.zip?answers=1"))
    copy = stranger.post("/api/archives/", {"file": archive}, format="multipart").json()["id"]
    people = f"/api/experiments/{copy}/participants/"
    assert [one["exclusion"] for one in stranger.get(people).json()["results"]] == reasons(study)
    stranger.delete(f"{people}6/")  # Nobody of five can be 2 SD from their mean.
    assert not any(one["exclusion"] for one in stranger.get(people).json()["results"])


def test_each_group_is_a_sample_of_its_own(survey):
    language = {"key": "l1", "type": "choice", "text": "L1?", "options": ["English", "Korean"], "groups": True}
    study = survey(with_known_answers(most_sds_below_on_known_answers=1.5) | {"questions": [language]})
    for l1, count in [("Korean", 5), *[("English", 10)] * 4, ("English", 9)]:
        study.finish(study.start(background={"l1": l1}).json(), getting_right(count))
    assert reasons(study) == ["", "", "", "", "", OUTLIER]


def test_comprehension_can_be_judged_against_the_sample(survey):
    document = design(sets=1, exclusion_rules={"most_sds_below_on_comprehension": 1})
    document["fillers"] = [{"text": "It rained.", "question": "Did it rain?", "question_answer": True}]
    study = survey(document)
    for reply in (False, True, True):
        session = study.start().json()
        for trial in session["trials"]:
            study.answer(session, trial["position"], 1, question_answer=reply if "question" in trial else None)
    assert reasons(study) == ["far below the others on comprehension questions", "", ""]


def test_snap_refuses_a_relative_rule(owner):
    document = design(sets=5, distribution="snap", exclusion_rules={"most_sds_below_on_known_answers": 2})
    refused = owner.post("/api/experiments/", document, format="json")
    assert (refused.status_code, "relative to the sample" in refused.text) == (400, True)
