"""Functions, codings, estimated means, tests of terms and comparisons, against what R gives."""

import functools
import json
import re
import subprocess
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from analysis.stats import DataError, estimated_means, fit_mixed, term_tests
from analysis.stats.mixed.reporting import ModelRequest, describe_models, fit_models
from analysis.stats.mixed.tukey import tukey_critical, tukey_p

from ..analysis.real_r import has_r
from ..requirements import needs
from .data import FOLDER, data_of

DATA = data_of("emmeans")
STORED = json.loads((FOLDER / "emmeans.json").read_text())
RANDOM = "(1|Speaker) + (1|Set)"


def described(formulas, family="gaussian", data=DATA, **options):
    request = ModelRequest(formulas, family, **options)
    return describe_models(request, fit_models(request, data))


@functools.cache
def models_for(name):
    case = STORED[name]
    return described(
        [case["formula"], *(other["formula"] for other in case["compared"][1:])],
        case["family"],
        DATA[case["without"] != DATA.A + " " + DATA.B],
        reml=case["reml"],
        coding=case["coding"],
        reference=dict(case["reference"]),
        means=[asked["request"] for asked in case["means"]],
    )


def assert_columns_agree(values, expected):
    for key, column in expected.items():
        assert [value is None for value in values] == [number is None for number in column]
        ours = [getattr(value, key) for value in values if value]
        theirs = [number for number in column if number is not None]
        assert ours == pytest.approx(theirs, rel=0.02 if key in ("df", "p") else 0.004, abs=0.002), key


def assert_agrees(models, case):
    model = models[0]
    assert model.log_likelihood == pytest.approx(case["log_likelihood"], abs=1e-3)
    assert list(model.coefficients) == list(case["estimate"])
    assert_columns_agree(model.coefficients.values(), {key: list(case[key].values()) for key in ("estimate", "se")})

    for ours, theirs in zip(model.means, case["means"], strict=True):
        assert_columns_agree([mean.value for mean in ours.means], theirs["means"])
        assert_columns_agree([contrast.value for contrast in ours.contrasts], theirs["contrasts"])
        if model.response_scale in ("probability", "geometric mean"):
            assert_columns_agree([mean.response for mean in ours.means], theirs["responses"])
            assert_columns_agree([contrast.ratio for contrast in ours.contrasts], theirs["ratios"])

    columns = {predictor.label: predictor.column for predictor in model.predictors}
    tests = {":".join(columns[label] for label in test.variables): test for test in model.terms}
    for term, df, ratio in zip(*case["joint"].values(), strict=True):
        if term != "(confounded)":
            test = tests[term]
            ours = test.statistic if test.denominator_df else test.statistic / test.df
            assert (test.df, ours) == pytest.approx((df, ratio), rel=0.005, abs=0.002), term

    for ours, theirs in zip(models, case["compared"], strict=False):
        assert (ours.aic, ours.bic) == pytest.approx((theirs["aic"], theirs["bic"]), abs=0.002)
        if ours is not model:
            assert ours.comparison.p == pytest.approx(theirs["p"], rel=0.005)


@pytest.mark.parametrize("name", STORED)
def test_agrees_with_what_r_gave(name):
    assert_agrees(models_for(name), STORED[name])


def test_agrees_with_r_itself():
    needs(has_r(), "needs R with lmerTest, ordinal and emmeans")
    quick_cases = ["linear", "empty_cell"]  # R takes a minute over the rest.
    ended = subprocess.run(
        ["Rscript", "emmeans.R", *quick_cases], cwd=FOLDER, capture_output=True, text=True, check=True
    )
    for name, case in json.loads(ended.stdout).items():
        assert_agrees(models_for(name), case)


@pytest.mark.parametrize("name", ["linear", "helmert"])
def test_terms_have_lmertests_degrees_of_freedom(name):
    ours = {test.term: test.denominator_df for test in models_for(name)[0].terms}
    assert ours == pytest.approx(STORED[name]["anova"], rel=0.01)


@pytest.mark.parametrize("coding", ["sum", "half-sum", "helmert"])
def test_coding_changes_neither_tests_nor_means(coding):
    formula = f"Time ~ A*B*Age + {RANDOM}"
    plain = fit_mixed(formula, DATA)
    coded = fit_mixed(formula, DATA, coding=coding, reference={"A": "long", "B": "that"})
    assert [test.p for test in term_tests(coded)] == pytest.approx([test.p for test in term_tests(plain)], rel=0.01)
    means = [
        {mean.levels["A"]: mean.value.estimate for mean in estimated_means(fit, "A").means} for fit in (plain, coded)
    ]
    assert means[0] == pytest.approx(means[1])


def test_a_term_stands_for_the_simpler_ones_that_are_left_out():
    *_, nested = term_tests(fit_mixed(f"Time ~ A/B + {RANDOM}", DATA))
    assert (nested.df, nested.includes) == (3, ["B"])
    (cells,) = term_tests(fit_mixed(f"Time ~ A:B + {RANDOM}", DATA))
    (condition,) = term_tests(fit_mixed(f"Time ~ 0 + C + {RANDOM}", DATA.assign(C=DATA.A + DATA.B)))
    assert (cells.df, cells.statistic) == pytest.approx((5, condition.statistic), rel=1e-4)


def test_a_term_that_the_data_cant_separate_has_no_test():
    tests = term_tests(fit_mixed(f"Time ~ B + Twin + Age + {RANDOM}", DATA.assign(Twin=DATA.B)))
    assert [(test.df, test.verdict is None) for test in tests] == [(0, True), (0, True), (1, False)]


def test_a_fit_that_has_not_converged_gives_no_verdict():
    fit = fit_mixed(f"Time ~ A + {RANDOM}", DATA)
    stopped = replace(fit, _optimum=fit._optimum._replace(converged=False))
    assert [term_tests(one)[0].verdict for one in (fit, stopped)] == ["reliable", None]


@pytest.mark.parametrize("means", [3, 8, 24])
def test_tukeys_adjustment_is_scipys(means):
    df = np.array([2, 5.5, 40, np.inf])
    statistics = np.array([9, 4, 3.5, 1.5])
    expected = stats.studentized_range.sf(statistics * 2**0.5, means, df)
    assert tukey_p(statistics, means, df) == pytest.approx(expected, abs=2e-4, rel=0.005)
    assert stats.studentized_range.sf(tukey_critical(means, df) * 2**0.5, means, df) == pytest.approx(0.05, abs=2e-4)


@pytest.mark.parametrize(
    ("other", "df"),
    [
        ("Time ~ Age + (B|Speaker)", 1),
        ("Time ~ poly(Age, 2) + (1|Speaker)", 2),
        ("Time ~ log(Age) + (B|Speaker)", None),
        ("Time ~ Age + (1|Set)", None),
        ("Time ~ poly(Age, 2) + (B|Speaker)", None),
        ("Time ~ poly(Age, 2) + A + (1|Speaker) + (0 + Late|Speaker) + (0 + Block|Speaker)", None),
    ],
)
def test_only_nested_models_get_a_likelihood_ratio(other, df):
    _, model = described(["Time ~ poly(Age, 2) + (B|Speaker)", other])
    assert (model.comparison.df, model.comparison.obstacle) == (df, "" if df else "not nested")
    assert model.aic < model.bic


def test_correlated_effects_are_not_nested_in_uncorrelated_ones():
    correlated = fit_mixed("Time ~ A + (Late|Speaker)", DATA)
    with pytest.raises(DataError, match="simpler version"):
        correlated.compare(fit_mixed("Time ~ A + (Late + Block + Freq||Speaker)", DATA))


def test_compared_models_share_their_rows():
    data = DATA.assign(Age=DATA.Age.mask(DATA.Speaker == 1))
    small, large = described([f"Time ~ B + {RANDOM}", f"Time ~ B + Age + {RANDOM}"], data=data)
    assert small.rows == large.rows == data.Age.count()
    assert (large.comparison.df, large.comparison.is_simpler) == (1, False)
    with pytest.raises(DataError, match="same response"):
        described([f"Time ~ B + {RANDOM}", f"log(Time) ~ B + {RANDOM}"])


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("Time ~ log(Late)", {}, "log(Late) needs numbers above zero, but meets 0"),
        ("Time ~ log(Late + 1)", {}, "log() takes one column, and no arithmetic"),
        ("Time ~ poly(Block, 3)", {}, "needs at least 4 different values"),
        ("Time ~ poly(Age, 2, raw = TRUE)", {}, "Write poly() as poly(x, 2)"),
        ("Time ~ scale(A)", {}, "A must hold numbers"),
        ("Time ~ scale(system(Age))", {}, "system() are not supported"),
        ("Time ~ log(factor(Age))", {}, "can't be applied to factor(Age)"),
        ("Time ~ Block + factor(Block)", {}, "both as a number and as a factor"),
        ("Time ~ A + (1|factor(Set))", {}, "a column by itself"),
        ("poly(Time, 2) ~ A", {}, "can't be the response"),
        ("factor(Rating) ~ A", {}, "needs the ordinal or the binomial family"),
        ("log(Time) ~ A", {"family": "ordinal"}, "needs the gaussian family"),
        ("Time ~ A", {"reference": {"A": "tall"}}, "no level “tall”. Its levels are long, mid, short"),
        ("Time ~ A", {"reference": {"B": "gap"}}, "not a factor in the formula"),
        ("Time ~ A", {"coding": "sliding"}, "no coding called sliding"),
        ("Time ~ A", {"means": ["B"]}, "not among the fixed effects (A)"),
        ("Time ~ Age", {"means": ["Age"]}, "write factor(Age)"),
        ("Time ~ A", {"means": ["A | A"]}, "name a column twice"),
        ("Time ~ A", {"means": ["A |"]}, "can't be read"),
        ("Time ~ A + factor(Set)", {"means": ["A*Set"]}, "630 pairs"),
    ],
)
def test_what_cant_be_done_says_why(formula, options, message):
    with pytest.raises(DataError, match=re.escape(message)):
        described([f"{formula} + (1|Speaker)"], **options)


def test_the_command_gives_means_and_comparisons(command):
    case = STORED["logistic"]
    arguments = ["fit", FOLDER / "emmeans.csv", case["formula"], "--family", "binomial", "--coding", "half-sum"]
    arguments += ["--reference", "B=gap", "--means", "A | B", "--compare-with", case["compared"][1]["formula"]]
    code, output = command(*arguments, "--json")
    printed = json.loads(output.out)
    assert code == 0
    assert printed["coefficients"]["B1"]["estimate"] == pytest.approx(case["estimate"]["B1"], abs=1e-3)
    assert len(printed["means"][0]["contrasts"]) == 6
    assert printed["compared"][0]["comparison"]["p"] == pytest.approx(case["compared"][1]["p"], rel=0.005)
    text = command(*arguments)[1].out
    assert all(words in text for words in ("Odds ratio", "AIC", "scale(Age)", "Tukey"))
