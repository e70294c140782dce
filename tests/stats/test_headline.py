"""Which test is the headline, and how it behaves at the edges."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.planning.layouts import planned_layout
from analysis.stats import analyze
from analysis.stats.headline import Tests as StudyTests
from analysis.stats.simulation import with_answers
from experiments.design.document import Factor
from experiments.design.lists import ListPlan
from experiments.tasks import TASKS

LOW_AND_HIGH = {"binary": (0, 1), "points": (1, 7), "continuous": (5, 95)}


def layout(distribution, speakers, sets, factors=1, task="yes-no"):
    plans = [Factor(name, "ab") for name in "FG"[:factors]]
    compares = TASKS[task].compares
    if compares:
        plans.insert(0, Factor("Choice", "ab"))
    return planned_layout(ListPlan(plans, distribution, compares), task, speakers, sets)


def answered(study, good):
    """Everyone gives the good conditions one high answer, and the rest one low one."""
    low, high = LOW_AND_HIGH[study.task.measurement]
    return with_answers(study, np.where(np.isin(study.condition, good), high, low).astype(float))


@pytest.mark.parametrize(
    ("speakers", "sets", "scope"),
    [
        (8, 8, "speakers and sets"),
        (7, 8, "speakers"),
        (48, 7, "speakers"),
        (5, 6, "sets"),
        (1, 12, "sets"),
        (5, 5, "speakers"),
    ],
)
def test_the_design_picks_the_scope(speakers, sets, scope):
    for good in ([0], [0, 1], []):
        assert StudyTests.of(answered(layout("all", speakers, sets), good)).scope == scope


@pytest.mark.parametrize("task", ["yes-no", "likert", "slider"])
@pytest.mark.parametrize("distribution", ["all", "latin-square", "between"])
@pytest.mark.parametrize(("factors", "good", "term"), [(1, [0], (0,)), (2, [0, 1], (0,)), (2, [0, 1, 2], (0, 1))])
def test_unanimous_data_never_loses_significance_as_it_grows(task, distribution, factors, good, term):
    lists = 1 if distribution == "all" else 2**factors
    sizes = [n for n in (4, 6, 7, 8, 12, 16) if n % lists == 0]
    significant = {}
    for speakers, sets in product(sizes, sizes):
        study = answered(layout(distribution, speakers, sets, factors, task), good)
        significant[speakers, sets] = StudyTests.of(study).headline(term).significant
    assert significant[16, 16]
    for (speakers, sets), found in significant.items():
        if found:
            larger = [size for size in significant if size[0] >= speakers and size[1] >= sets]
            assert all(significant[size] for size in larger), significant


def test_a_unanimous_forced_choice_is_significant_from_six_speakers_on():
    for speakers, sets in [(6, 1), (7, 8), (8, 8), (30, 8), (8, 30)]:
        assert StudyTests.of(answered(layout("all", speakers, sets, 0, "forced-choice"), [0])).headline(()).significant


def test_an_all_or_nothing_cell_gives_a_finite_interval_that_agrees_with_p():
    study = answered(layout("all", 12, 12, 2), [0, 1, 2])
    study.answer[np.flatnonzero(study.condition == 1)[:3]] = 0
    test = StudyTests.of(study).headline((0, 1))
    assert (test.kind, test.significant) == ("model", True)
    assert -25 < test.size.lower < test.size.estimate < test.size.upper < 0


@pytest.mark.parametrize(
    ("levels", "distribution", "speakers"),
    [(("ab", "abc"), "latin-square", 12), (("ab",) * 3, "all", 8), (("ab",) * 3, "latin-square", 16)],
)
def test_unanimity_in_a_larger_design_stays_significant_at_eight_sets(levels, distribution, speakers):
    factors = [Factor(name, own) for name, own in zip("FGH", levels, strict=False)]
    study = planned_layout(ListPlan(factors, distribution), "yes-no", speakers, 8)
    tests = StudyTests.of(answered(study, range(study.conditions - 1)))
    assert (tests.scope, tests.headline(study.terms[-1]).significant) == ("speakers and sets", True)


def test_a_small_varied_group_is_held_to_welchs_test():
    study = layout("between", [1] * 18 + [2] * 6, 2, task="slider")
    means = np.array([49, 50, 51] * 6 + [20, 30, 35, 40, 50, 70], float)
    tests = StudyTests.of(replace(study, answer=means[study.speaker]))
    assert tests.exact((0,)).p < 0.05
    assert tests.headline((0,)).p == pytest.approx(stats.ttest_ind(means[:18], means[18:], equal_var=False).pvalue)


@pytest.mark.parametrize(("set_gap", "means", "noted"), [(1, [2.8, 3.2], False), (4, [4, 5], True)])
def test_means_are_the_plots_unless_unequal_lists_reverse_them(set_gap, means, noted):
    """In every set b is a point above a, and four in five people saw a in the better set."""
    rows = [
        (f"{group}-{n}", item, "ab"[(item + group) % 2], 2 + set_gap * (item == 0) + (item + group) % 2)
        for group, size in enumerate((8, 2))
        for n in range(size)
        for item in range(2)
    ]
    data = pd.DataFrame(rows, columns=["P", "S", "F", "Y"])
    [found] = analyze(data, response="Y", participant="P", set="S", factors=["F"], task="likert").contrasts
    assert found.effects[0].means == pytest.approx(means)
    assert any("weighs sets equally" in note for note in found.notes) == noted
