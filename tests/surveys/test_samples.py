"""Each participant gets some of a pool, and every item is judged about equally often."""

import random
from collections import Counter
from datetime import timedelta

import pytest
from django.utils import timezone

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
