"""Myers' exact tests, against the values in his paper, SciPy and brute force."""

from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats import analyze
from analysis.stats.exact import claims_test, conditional_test, fisher_test, sign_test
from analysis.stats.randomisation import permutation_test, sign_flip_test

from .data import COLUMNS

CODES = [(1, 1, -1, -1), (1, -1, 1, -1), (1, -1, -1, 1)]
CELLS = [(1, 1), (1, -1), (-1, 1), (-1, -1)]


def run(rows, factors=("F", "G"), **options):
    data = pd.DataFrame(rows, columns=["Speaker", "Set", *factors, "Judgment"])
    return analyze(data, factors=factors, **COLUMNS, **options)


def between(yes, totals, cells=CELLS):
    """Rows in which each speaker gives one answer: in each cell, so many yeses of so many."""
    answers = [(*cell, int(i < y)) for cell, y, n in zip(cells, yes, totals, strict=True) for i in range(n)]
    return [(speaker, 1, *answer) for speaker, answer in enumerate(answers)]


@pytest.mark.parametrize(("discordant", "p"), [(6, 0.03125), (7, 0.015625), (5, 0.0625)])
def test_mcnemar_ignores_concordant_speakers(discordant, p):
    assert sign_test(discordant, 0) == pytest.approx(p)
    rows = [(s, 1, f, int(f == 1 or s >= discordant)) for s in range(discordant + 3) for f in (1, -1)]
    effect = run(rows, ["F"]).effects.loc["F"]
    assert (effect.p, effect.exact_p) == pytest.approx((p, p))
    assert (effect.method, effect.scope) == ("exact McNemar test", "speakers")


@pytest.mark.parametrize(("yes", "totals", "p"), [((0, 4), (3, 4), 0.028571), ((14, 8), (23, 24), 0.081980)])
def test_fisher(yes, totals, p):
    effect = run(between(yes, totals, [(1,), (-1,)]), ["F"]).effects.loc["F"]
    assert effect.p == pytest.approx(p, abs=1e-6)
    assert effect.method == "Fisher's exact test"


def test_fisher_agrees_with_scipy():
    for a, b in product(range(8), range(12)):
        assert fisher_test([a, b], [7, 11]) == pytest.approx(stats.fisher_exact([[a, 7 - a], [b, 11 - b]]).pvalue)


def test_two_factors_within():
    result = run([(s, 1, f, g, int(f == 1)) for s in range(6) for f, g in CELLS])
    assert list(result.effects.p) == pytest.approx([0.03125, 1, 1])
    assert [effect.further[0].p for effect in result.contrasts[0].effects] == pytest.approx([0.03125, 1, 1])
    assert list(result.effects.estimate) == pytest.approx([100, 0, 0])


@pytest.mark.parametrize(
    ("yes", "n", "p"), [((0, 3, 3, 0), 3, 1 / 82), ((0, 5, 5, 4), 5, 5 / 130), ((0, 4, 4, 3), 4, 1 / 17)]
)
def test_conditional_interaction(yes, n, p):
    assert run(between(yes, [n] * 4)).effects.p["F:G"] == pytest.approx(p)


def test_conditional_test_gives_table_1():
    assert list(run(between((1, 5, 5, 4), [6] * 4)).effects.p) == pytest.approx([0.425, 0.425, 0.103], abs=5e-4)


def test_conditional_test_with_unequal_cells_by_brute_force():
    yes = (1, 3, 2, 1)
    totals = (3, 4, 2, 3)
    design = np.array([(1, *code) for code in zip(*CODES, strict=True)]).repeat(totals, axis=0)
    sums = np.array(list(product((0, 1), repeat=sum(totals)))) @ design
    observed = np.array([row[-1] for row in between(yes, totals)]) @ design
    for index, code in enumerate(CODES, 1):
        alike = sums[(np.delete(sums, index, 1) == np.delete(observed, index)).all(1), index]
        expected = np.mean(abs(alike - alike.mean()) >= abs(observed[index] - alike.mean()) - 1e-9)
        assert conditional_test(yes, totals, code) == pytest.approx(expected)


def test_fewest_speakers_per_cell_for_one_two_and_three_effects():
    def most_effects(n):
        tables = (yes for yes in product(range(n + 1), repeat=4) if yes[0] == min(yes) and yes[1] <= yes[2])
        return max(sum((conditional_test(yes, [n] * 4, code) or 1) < 0.05 for code in CODES) for yes in tables)

    assert [most_effects(n) for n in (2, 3, 5, 6, 8, 9)] == [0, 1, 1, 2, 2, 3]


def test_one_possible_table_has_no_p_value_and_fisher_tests_take_over():
    interaction = run(between((0, 20, 20, 20), [20] * 4)).contrasts[0].effects[2]
    assert interaction.p is None
    fisher = stats.fisher_exact([[0, 20], [20, 0]]).pvalue
    assert [one.p_holm for one in interaction.comparisons] == pytest.approx([4 * fisher, 1, 4 * fisher, 1], rel=1e-6)


def test_several_claims():
    assert claims_test(4, 6) == pytest.approx(8.64e-5, rel=1e-3)
    assert claims_test(0, 6) == 1


@pytest.mark.parametrize(
    "draw_scores",
    [
        pytest.param(lambda generator: generator.integers(-3, 6, 10) / 1, id="whole"),
        pytest.param(lambda generator: generator.integers(-3, 6, 10) / 3, id="thirds"),
        pytest.param(lambda generator: generator.normal(0.5, 1, 10), id="real"),
    ],
)
def test_sign_flips_by_brute_force(draw_scores):
    generator = np.random.default_rng(1)
    for _ in range(20):
        scores = draw_scores(generator)
        sums = np.array(list(product((-1, 1), repeat=10))) @ scores
        assert sign_flip_test(scores[:, None]) == (pytest.approx(np.mean(abs(sums) >= abs(scores.sum()) - 1e-9)), False)


def test_many_real_scores_are_resampled_repeatably():
    scores = np.random.default_rng(2).normal(0.2, 1, (80, 1))
    assert sign_flip_test(scores) == sign_flip_test(scores)
    assert sign_flip_test(scores) == (pytest.approx(stats.ttest_1samp(scores[:, 0], 0).pvalue, abs=0.015), True)


def test_permutations_by_brute_force():
    generator = np.random.default_rng(3)
    for _ in range(20):
        scores = generator.integers(0, 5, 10) / 4
        group = np.repeat([0, 1], [4, 6])
        splits = [np.isin(range(10), chosen) for chosen in combinations(range(10), 4)]
        differences = np.array([abs(scores[first].mean() - scores[~first].mean()) for first in splits])
        found = permutation_test(scores[:, None], group, np.zeros(10, int), np.array([[1, -1]]))
        assert found == (pytest.approx(np.mean(differences >= differences[0] - 1e-9)), False)


def test_unequal_lists_do_not_turn_a_difference_between_sets_into_an_effect():
    # Set 1 is always accepted and set 2 never. Unweighted, 18 against 6 speakers would give p = .023.
    rows = [(s, n, 1 if (n == 1) == (s < 18) else -1, int(n == 1)) for s in range(24) for n in (1, 2)]
    effect = run(rows, ["F"]).effects.loc["F"]
    assert (effect.p, effect.estimate) == pytest.approx((1, 0))


def test_forced_choice_scores_are_predicted_minus_other_choices():
    chosen = np.array([3, 3, 2, 3, 1, 2, 3])
    result = run([(s, n, int(n < wins)) for s, wins in enumerate(chosen) for n in range(3)], [], task="forced-choice")
    sums = np.array(list(product((-1, 1), repeat=7))) @ (2 * chosen - 3)
    assert result.effects.p["(Intercept)"] == pytest.approx(np.mean(abs(sums) >= 13))
