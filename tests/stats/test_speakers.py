"""Speakers' own effects, the share who have an effect, and dialects, on simulated studies."""

import numpy as np
import pytest

from analysis.stats.own_effects import own_effects
from analysis.stats.prevalence import share_reaching
from analysis.stats.simulation import with_answers
from benchmarks.calibration import LATIN, Cell, F
from benchmarks.speakers import Dialects, Guessing, variation_in

LAYOUT = Cell("likert", LATIN, 24, 16, F, (2,)).layout()


def variations(population, studies):
    generator = np.random.default_rng(1)
    return [variation_in(population.study(LAYOUT, F, generator), F) for _ in range(studies)]


def test_without_noise_the_share_has_the_binomial_likelihood_interval():
    share = share_reaching(np.repeat([0.0, 3.0], [6, 14]), np.full(20, 0.1), 1)
    assert (share.estimate, share.lower, share.upper) == (0.7, 0.49, 0.86)


def test_noise_is_not_taken_for_speakers_who_lack_the_effect():
    sizes = np.random.default_rng(1).normal(1, 1, 300)
    share = share_reaching(sizes, np.ones(300), 1 / 3)
    assert np.mean(sizes > 1 / 3) < 0.8
    assert share.estimate > 0.9
    assert share.upper == 1


def test_dialects_are_found_and_careless_speakers_are_not_one():
    assert sum(bool(one.dialects) for one in variations(Dialects(), 10)) >= 9
    assert sum(bool(one.dialects) for one in variations(Guessing(), 20)) <= 1


def test_speakers_who_never_waver_can_form_dialects():
    layout = Cell("yes-no", "all", 16, 4, F, (2,)).layout()
    answers = (layout.condition == 0) | (layout.speaker % 2 == 0)
    variation = variation_in(with_answers(layout, answers.astype(float)), F)
    assert [dialect.mean_effect for dialect in variation.dialects] == pytest.approx([1, 0], abs=1e-3)


def test_own_intervals_cover_the_true_effects_whatever_the_list():
    generator = np.random.default_rng(1)
    covered = []
    for _ in range(40):
        true = generator.normal(1, 1, 24)
        sentences = generator.normal(0, 1, (16, 2))
        answers = true[LAYOUT.speaker] * (LAYOUT.condition == 0) + generator.normal(0, 1, len(LAYOUT.set))
        answers += (sentences - sentences.mean(axis=0))[LAYOUT.set, LAYOUT.condition]
        own = own_effects(with_answers(LAYOUT, answers), F)
        covered += list(np.abs(own.size - true) < 2.07 * own.error)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)
