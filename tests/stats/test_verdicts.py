"""Which verdict an effect gets, on data that keep the model's assumptions and on data that break them."""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats import Priors, analyze, fit_mixed
from analysis.stats.dissent import dissent_from
from analysis.stats.evidence import evidence_for
from analysis.stats.headline import Tests as StudyTests
from analysis.stats.mixed import fit_design
from analysis.stats.model_terms import model_design, ordered_categories
from analysis.stats.random_effects import headline_effects
from analysis.stats.results import USUAL_SMALLEST_EFFECT
from benchmarks.calibration import LATIN, Cell, claims
from benchmarks.populations import Even, Fitted, Uneven
from experiments.design import document

from .data import COLUMNS, data_of


def simulated(cell, seed=1):
    return cell.population.study(cell.layout(), cell.term, np.random.default_rng(seed))


def analysed(study, **options):
    levels = {
        factor.name: np.array(factor.levels)[level] for factor, level in zip(study.factors, study.levels, strict=True)
    }
    data = pd.DataFrame({"Speaker": study.speaker, "Set": study.set, "Judgment": study.answer, **levels})
    return analyze(data, factors=list(levels), task=study.task.name, **COLUMNS, **options)


@pytest.mark.parametrize(
    ("name", "task", "priors", "pinned"),
    [
        ("logit_maximal", "yes-no", Priors(2.5, 1, 1.5), [8.467e-05, 0.004021, 6.43e-05]),
        ("ordinal_slopes", "likert", Priors(2.5, 0.5, 1.5), [7.527e-05, 0.0008859, 0.0001075]),
        ("linear_maximal", "slider", Priors(2.5, 0.5, 1.5), [0.0001983, 0.006184, 0.2196]),
    ],
)
def test_the_headline_is_the_documented_model_with_a_t_test(name, task, priors, pinned):
    data = data_of(name)
    effects = analyze(data, factors=["F", "G"], task=task, **COLUMNS).effects
    assert list(effects.p) == pytest.approx(pinned, rel=0.01)

    family = "binomial" if task == "yes-no" else "ordinal"
    data = data.assign(Judgment=ordered_categories(data.Judgment.to_numpy()))
    fit = fit_mixed("Judgment ~ F*G + (F*G|Speaker) + (F*G||Set)", data, family, priors=priors)
    expected = fit.coefficients.loc[["F", "G", "F:G"]]
    df = min(data.Speaker.nunique(), data.Set.nunique()) - 1
    assert list(effects.estimate) == pytest.approx(list(expected.estimate * [2, 2, 4]), rel=1e-3)
    assert list(effects.p) == pytest.approx(list(2 * stats.t.sf(expected.statistic.abs(), df)), rel=0.01)


def test_a_forced_choices_headline_is_pinned():
    data = data_of("logit_intercept_only")
    effects = analyze(data, task="forced-choice", **COLUMNS).effects
    assert effects.p["(Intercept)"] == pytest.approx(0.8261, rel=0.01)


def test_a_sliders_ends_are_bins_of_their_own():
    answers = np.array([0] * 30 + list(range(1, 91)) + [100] * 50, float)
    assert np.bincount(ordered_categories(answers)).tolist() == [30, *[10] * 9, 50]


def test_slopes_that_correlate_through_the_intercept_reach_the_brute_force_optimum():
    """In a linear model the likelihood can be written out, so any slope that is left shows a wrong gradient."""
    study = simulated(Cell("slider", "all", 10, 2, levels=(3, 3), population=Uneven()))
    speakers = headline_effects(study, "speakers")[0][0]
    design, answers = model_design(study, "gaussian", [speakers])
    fit = fit_design(design, answers)
    covariance = fit.covariance_of("Speaker")
    loadings = covariance[0] / np.sqrt(covariance[0, 0])
    own = np.diag(covariance) - loadings**2
    assert covariance == pytest.approx(np.outer(loadings, loadings) + np.diag(own))

    def log_likelihood(loadings):
        codes = design.fixed.values
        shared = codes.T @ (np.outer(loadings, loadings) + np.diag(own)) @ codes
        full = shared * (study.speaker[:, None] == study.speaker) + fit.residual_sd**2 * np.eye(len(answers))
        return stats.multivariate_normal.logpdf(answers, fit.estimates @ codes, full)

    assert log_likelihood(loadings) == pytest.approx(fit.log_likelihood)
    for step in 0.005 * np.concatenate([np.eye(9), -np.eye(9)]):
        assert log_likelihood(loadings + step) < fit.log_likelihood + 1e-5


@pytest.mark.parametrize(
    ("task", "distribution", "speakers", "sets", "population"),
    [
        ("yes-no", LATIN, 24, 16, Fitted("uneven")),
        ("likert", LATIN, 40, 4, Fitted("uneven")),
        ("slider", LATIN, 24, 16, Fitted("near-ceiling")),
        ("yes-no", "all", 24, 4, Fitted("near-ceiling")),
        ("likert", "all", 4, 12, Fitted("uneven")),
        ("likert", LATIN, 40, 4, Fitted("uneven", "careless speakers")),
    ],
)
def test_floors_and_uneven_speakers_make_no_interaction(task, distribution, speakers, sets, population):
    cell = Cell(task, distribution, speakers, sets, population=population)
    assert sum(claims(cell, 60, np.random.default_rng(1))) <= 6


@pytest.mark.parametrize(("sets", "scope"), [(4, "speakers"), (24, "speakers and sets")])
def test_two_costs_under_a_ceiling_depend_on_the_scale(sets, scope):
    study = simulated(Cell("slider", LATIN, 48, sets, population=Fitted("uneven")))
    interaction = analysed(study).contrasts[0].effects[2]
    assert (interaction.verdict, interaction.scope) == ("depends-on-scale", scope)
    assert interaction.own_scale.significant
    assert not interaction.model.significant


@pytest.mark.parametrize("task", ["yes-no", "likert", "slider"])
def test_a_real_island_is_found(task):
    study = simulated(Cell(task, LATIN, 48, 24, population=Fitted("uneven", with_interaction=True)))
    assert analysed(study).effects.verdict["F:G"] == "reliable"


def test_sets_count_against_a_large_design_too():
    """F's effect differs so much between sets that its average is in doubt, however many speakers there are."""
    study = simulated(Cell("slider", "all", 16, 12, levels=(2, 3, 2), population=Even(0)))
    by_set = np.tile([25, -21], 6)
    study = replace(study, answer=study.answer + by_set[study.set] * (study.levels[0] - 0.5))
    tests = StudyTests.of(study)
    assert tests.model.second_random
    assert tests.exact((0,)).significant
    assert evidence_for(tests, (0,), 0.5) == "not-settled"


@pytest.mark.parametrize(
    ("speakers", "sets", "smallest_effect", "verdict"),
    [(120, 48, 0.5, "negligible"), (120, 48, 0.05, "not-settled"), (12, 8, 0.5, "not-settled")],
)
def test_no_effect_is_negligible_only_when_its_interval_is_small(speakers, sets, smallest_effect, verdict):
    study = simulated(Cell("likert", LATIN, speakers, sets, population=Even(0.2)))
    interaction = analysed(study, smallest_effect=smallest_effect).contrasts[0].effects[2]
    assert interaction.verdict == verdict
    assert interaction.negligible_below == 2 * smallest_effect
    assert interaction.headline.size.lies_within(2 * smallest_effect) == (verdict == "negligible")


def test_several_levels_are_negligible_only_if_every_pair_is():
    cell = Cell("likert", "all", 40, 16, (0,), (3,), population=Even(0))
    study = simulated(cell)
    assert analysed(study).effects.verdict["F"] == "negligible"
    lowered = np.maximum(study.answer - (study.condition == 2), 1)
    assert analysed(replace(study, answer=lowered)).effects.verdict["F"] == "reliable"


def test_a_ceiling_that_hides_everything_is_not_negligible():
    study = simulated(Cell("yes-no", LATIN, 48, 24, population=Even(0, intercept=7)))
    assert set(analysed(study).effects.verdict) == {"not-settled"}


def test_surveys_and_imports_have_the_same_usual_smallest_effect():
    assert document.USUAL_SMALLEST_EFFECT == USUAL_SMALLEST_EFFECT


def test_dissent_is_reported_where_speakers_differ_and_seldom_where_they_do_not():
    def dissents(slopes, seed):
        cell = Cell("likert", "all", 24, 12, (0,), (2,), population=Even(slopes, effect=0.6))
        return dissent_from(StudyTests.of(simulated(cell, seed)).model, (0,))

    assert sum(bool(dissents(0, seed)) for seed in range(40)) <= 1
    shares = [one.share for seed in range(40) for one in dissents(0.9, seed) if one.unit == "speakers"]
    assert len(shares) >= 32
    assert np.mean(shares) == pytest.approx(stats.norm.cdf(-0.6 / 0.9), abs=0.05)


def table_of(conditions, speakers, sets, rating):
    generator = np.random.default_rng(1)
    rows = [(speaker, item, f, g) for speaker, item, (f, g) in product(range(speakers), range(sets), conditions)]
    data = pd.DataFrame(rows, columns=["Speaker", "Set", "F", "G"])
    means = [rating(f + g) for f, g in zip(data.F, data.G, strict=True)]
    return data.assign(Judgment=generator.normal(means, 1.2).round().clip(1, 7))


@pytest.mark.parametrize("control", ["cz", "cx"])
@pytest.mark.parametrize("sets", [2, 10])
def test_a_two_by_two_with_a_control_gets_both_analyses(control, sets):
    data = table_of(["ax", "ay", "bx", "by", control], 16, sets, lambda cell: 2 if cell == "by" else 5)
    result = analyze(data, factors=["F", "G"], task="likert", **COLUMNS)
    alone = analyze(data[data.F != "c"], factors=["F", "G"], task="likert", **COLUMNS)
    assert list(result.effects.index) == ["F", "G", "F:G", "Condition"]
    assert result.effects.verdict["F:G"] == "reliable"
    assert result.contrasts[0].effects[2].model.p == pytest.approx(alone.contrasts[0].effects[2].model.p)
    differing = [one.levels for one in result.contrasts[0].effects[3].comparisons if one.significant]
    assert len(differing) == 4
    assert all("b, y" in levels for levels in differing)


def test_three_cells_of_four_are_compared_side_by_side():
    data = table_of(["ax", "ay", "bx"], 12, 2, lambda cell: 2 if cell == "bx" else 5)
    [effect] = analyze(data, factors=["F", "G"], task="likert", **COLUMNS).contrasts[0].effects
    assert (effect.term, effect.verdict, effect.levels) == ("Condition", "reliable", [["a, x", "a, y", "b, x"]])


def test_one_answer_for_each_speaker_and_level_still_gets_a_model():
    generator = np.random.default_rng(1)
    data = pd.DataFrame(product(range(40), range(20)), columns=["Speaker", "Set"])
    data["F"] = (data.Speaker + data.Set) % 20
    data["Judgment"] = generator.normal(30 + 2 * data.F + generator.normal(0, 8, 40)[data.Speaker], 10)
    contrast = analyze(data, factors=["F"], task="slider", **COLUMNS).contrasts[0]
    assert (contrast.effects[0].verdict, contrast.effects[0].scope) == ("reliable", "speakers and sets")
    assert contrast.plain_model.formula == "Judgment ~ F + (1|Speaker) + (1|Set)"


def test_the_largest_design_is_fitted_with_a_cost_that_grows_in_step():
    study = simulated(Cell("likert", LATIN, 48, 24, levels=(3, 4, 2), population=Even(0.2)))
    model = StudyTests.of(study).model
    assert model.fit.parameter_count < 4 * study.conditions
    assert analysed(study).effects.verdict["F"] == "reliable"
