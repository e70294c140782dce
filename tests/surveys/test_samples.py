"""Each participant gets some of a pool, and every item is judged about equally often."""

import random
from collections import Counter, defaultdict
from datetime import timedelta

import pytest
from django.utils import timezone

from experiments.design.checks import design_problems
from experiments.design.materials import Materials
from experiments.design.reading import read_design
from surveys.assignment.dealing import trials_at
from surveys.assignment.seats import Seat
from surveys.models import Participant

from ..studies import GAP, THAT, design, sets_of


def pool(size, sample, **settings):
    items = [f"word{number}" for number in range(size)]
    return {"items": items, "parts": [{"name": "words", "contents": ["items"], "sample": sample}], **settings}


def dealt(document, people, seed=1):
    materials = Materials(read_design(document))
    return [trials_at(Seat(materials, seed, place), place) for place in range(people)]


def spread(counts, size):
    return max(counts.values()) - (min(counts.values()) if len(counts) == size else 0)


@pytest.mark.parametrize("seed", range(40))
def test_items_stay_within_one_of_each_other_after_every_participant(seed):
    generator = random.Random(seed)
    size = generator.randint(2, 60)
    sample = generator.randint(1, size)
    groups = generator.choice([[], ["A", "B", "C"]])
    counts = Counter()
    for trials in dealt(pool(size, sample, groups=groups), 40, seed):
        shown = {trial.shown for trial in trials}
        assert len(shown) == len(trials) == sample
        counts.update(shown)
        assert spread(counts, size) <= 1


def test_items_do_not_always_keep_the_same_company():
    samples = {frozenset(trial.shown for trial in trials) for trials in dealt(pool(40, 10), 40)}
    assert len(samples) == 40


def test_a_sample_of_a_latin_square_has_every_condition_and_covers_every_sentence():
    document = design(sets=16, factors=[THAT, GAP], distribution="latin-square")
    document["parts"] = [{"name": "some", "contents": ["main"], "sample": 8}]
    counts = Counter()
    for trials in dealt(document, 24):
        assert Counter(trial.stimulus.condition for trial in trials) == dict.fromkeys(range(4), 2)
        assert len({trial.stimulus.source for trial in trials}) == 8
        counts.update(trial.shown for trial in trials)
        assert spread(counts, 64) <= 1


def test_a_post_test_repeats_nothing_of_the_pre_test():
    document = design(sets=16, factors=[THAT, GAP], distribution="latin-square", fillers=8)
    document["parts"] = [
        {"name": "pre", "contents": ["main", "fillers"], "sample": 12},
        {"name": "post", "contents": ["main", "fillers"], "fresh": True},
    ]
    for trials in dealt(document, 12):
        assert len({trial.stimulus.source for trial in trials}) == len(trials) == 24
        for name in ("pre", "post"):
            own = [trial.stimulus for trial in trials if trial.part.settings.name == name]
            conditions = Counter(one.condition for one in own if one.contrast is not None)
            assert (len(own), conditions) == (12, dict.fromkeys(range(4), 2))


def test_equal_samples_of_the_same_contents_are_the_same_items():
    document = pool(30, 7)
    document["parts"].append({"name": "again", "contents": ["items"], "sample": 7})
    for trials in dealt(document, 5):
        assert {trial.shown for trial in trials[:7]} == {trial.shown for trial in trials[7:]}


def test_everyone_gets_the_check_and_pairs_from_different_phenomena():
    contrasts = [{"name": f"P{number}", "sets": sets_of(5, 2, f"{number} ")} for number in range(67)]
    document = {
        "task": "forced-choice",
        "contrasts": contrasts,
        "checks": [{"sentences": ["Pick this.", "Not this."], "expected": "good"}],
        "parts": [{"name": "pairs", "contents": [*(one["name"] for one in contrasts), "checks"], "sample": 5}],
    }
    counts = Counter()
    for trials in dealt(document, 335):
        assert len({trial.stimulus.contrast for trial in trials}) == 5
        assert sum(trial.stimulus.source.role == "check" for trial in trials) == 1
        counts.update(trial.stimulus.key for trial in trials if trial.stimulus.contrast is not None)
    assert set(counts.values()) == {4}


def test_drop_outs_are_replaced_with_the_same_items(survey):
    study = survey(pool(25, 5, participants=10))
    sessions = [study.start().json() for _ in range(10)]
    for session in sessions[::2]:
        study.finish(session, lambda sentences: 1)
    study.answer(sessions[1], 1, 1)
    hours_ago = timezone.now() - timedelta(hours=3)
    Participant.objects.filter(state="started").update(started_at=hours_ago)
    study.take(lambda sentences: 1, people=5)
    counts = Counter(row["sentence"] for row in study.rows() if row["status"] == "complete")
    assert Counter(counts.values()) == {2: 25}


def test_a_sample_larger_than_its_pool_keeps_the_survey_from_opening(owner):
    created = owner.post("/api/experiments/", pool(3, 4)).json()
    refusal = owner.post(f"/api/experiments/{created['id']}/open/").json()
    assert "takes 4 trials, but there are only 3" in refusal["design"][0]


def blocking_codes(document):
    return [problem.code for problem in design_problems(Materials(read_design(document))) if problem.blocking]


def shown_by_part(trials):
    shown = defaultdict(set)
    for trial in trials:
        shown[trial.part.settings.name].add(trial.stimulus.key)
    return shown


def words(name, **settings):
    return {"name": name, "contents": ["items"], **settings}


def test_a_fresh_part_leaves_out_each_groups_own_earlier_sample():
    parts = [words("pre A", sample=6, group="A"), words("pre B", sample=8, group="B"), words("post", fresh=True)]
    for trials in dealt(pool(20, 1, groups=["A", "B"]) | {"parts": parts}, 12):
        before, after = shown_by_part(trials).values()
        assert len(after) == 12
        assert not before & after


def test_each_group_can_have_its_own_post_test_of_all_that_is_left():
    parts = [words("pre", sample=5), words("post A", fresh=True, group="A"), words("post B", fresh=True, group="B")]
    document = pool(10, 1, groups=["A", "B"]) | {"parts": parts}
    assert blocking_codes(document) == []
    for trials in dealt(document, 6):
        assert len({trial.shown for trial in trials}) == len(trials) == 10


def test_a_fresh_part_leaves_out_a_sample_that_was_given_twice():
    parts = [words("pre", sample=7), words("again", sample=7), words("post", sample=7, fresh=True)]
    for trials in dealt(pool(30, 1) | {"parts": parts}, 12):
        shown = shown_by_part(trials)
        assert shown["pre"] == shown["again"]
        assert len(shown["pre"] | shown["post"]) == 14


def test_two_halves_leave_out_nothing_though_both_have_the_check():
    contents = ["main", "fillers", "checks"]
    document = design(sets=3, distribution="latin-square", fillers=3, checks=[{"text": "Yes.", "expected": "good"}])
    document["parts"] = [
        {"name": "pre", "contents": contents, "sample": 4},
        {"name": "post", "contents": contents, "fresh": True},
    ]
    for trials in dealt(document, 6):
        assert len(trials) == 8
        assert len({trial.shown for trial in trials}) == 7


def with_shared_baseline(**settings):
    contrasts = [{"name": name, "sets": [[f"Base {n}.", f"{name} {n}."] for n in range(4)]} for name in ("X", "Y")]
    return {"contrasts": contrasts, "parts": [{"name": "some", "contents": ["X", "Y"], "sample": 6}], **settings}


def test_a_sentence_that_contrasts_share_is_sampled_as_often_as_any_other():
    counts = Counter()
    for trials in dealt(with_shared_baseline(), 12):
        assert len(trials) == 6
        counts.update(trial.shown for trial in trials)
        assert spread(counts, 12) <= 1


def test_lists_that_cannot_be_sampled_evenly_keep_the_survey_from_opening():
    assert blocking_codes(with_shared_baseline(distribution="latin-square")) == ["sample-uneven"]
    factor = THAT | {"between_sets": True, "between_speakers": True}
    contrast = {"name": "main", "factors": [factor], "sets": [["A.", None], [None, "B."], [None, "C."]]}
    parts = [{"name": "some", "contents": ["main"], "sample": 1}]
    assert blocking_codes({"contrasts": [contrast], "parts": parts}) == ["sample-uneven"]


def test_a_group_with_nothing_to_judge_keeps_the_survey_from_opening():
    document = pool(4, 1, groups=["A", "B"]) | {"parts": [words("words", group="A")]}
    assert blocking_codes(document) == ["idle-group"]


def test_one_person_cannot_be_given_a_whole_large_pool(monkeypatch):
    monkeypatch.setattr("experiments.design.part_checks.MOST_TRIALS_EACH", 10)
    assert blocking_codes(pool(11, None)) == ["too-many-trials"]
    assert blocking_codes(pool(11, 10)) == []
