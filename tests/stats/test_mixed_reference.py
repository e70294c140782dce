"""The models against R, and against their formulas written out."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

from analysis.stats import Priors, fit_mixed
from analysis.stats.mixed import islands
from analysis.stats.mixed.kernel.search import probe

from .data import CASES, data_of


@pytest.mark.parametrize("name", CASES)
def test_agrees_with_r(name):
    case = CASES[name]
    fit = fit_mixed(case["formula"], data_of(name), family=case["family"])
    assert (fit.converged, fit.notes) == (True, [])
    assert list(fit.coefficients.index) == list(case["estimate"])
    assert fit.log_likelihood == pytest.approx(case["log_likelihood"], abs=1e-4)
    assert fit.coefficients.estimate.to_dict() == pytest.approx(case["estimate"], abs=5e-4)
    assert fit.coefficients.se.to_dict() == pytest.approx(case["se"], rel=0.005)
    if "satterthwaite_df" in case:
        assert fit.coefficients.df.to_dict() == pytest.approx(case["satterthwaite_df"], rel=0.01)


@pytest.mark.parametrize(
    ("name", "family", "options"),
    [
        ("logit_maximal", "binomial", {}),
        ("logit_maximal", "binomial", {"priors": True}),
        ("ordinal_slopes", "ordinal", {"priors": True}),
        ("linear_maximal", "gaussian", {}),
        ("linear_maximal", "gaussian", {"reml": True, "priors": True}),
    ],
)
@pytest.mark.parametrize("random", ["(F + G|Speaker) + (Order|Set)", "(F||Speaker)", "(Order|Speaker) + (1|Sentence)"])
def test_the_gradient_matches_finite_differences(name, family, options, random):
    fit = fit_mixed(f"Judgment ~ F*G + {random}", data_of(name), family, **options)
    size = len(fit._optimum.parameters)
    centre = fit._optimum.parameters + np.random.default_rng(1).uniform(0.01, 0.03, size)
    steps = 1e-5 * np.eye(size)
    values, gradients, _ = probe(fit._problem, np.vstack([centre, centre + steps, centre - steps]), fit._optimum.u)
    assert gradients[0] == pytest.approx((values[1 : size + 1] - values[size + 1 :]) / 2e-5, rel=1e-3, abs=1e-3)


def test_reml_on_a_balanced_design_is_the_paired_t_test():
    data = data_of("linear_maximal").query("Speaker <= 12")
    fit = fit_mixed("Judgment ~ F + (F|Speaker)", data, reml=True)
    means = data.groupby(["Speaker", "F"]).Judgment.mean().unstack()
    paired = stats.ttest_rel(means[1], means[-1])
    assert tuple(fit.coefficients.loc["F", ["statistic", "df", "p"]]) == pytest.approx(
        (paired.statistic, 11, paired.pvalue), rel=0.005
    )


@pytest.mark.parametrize("reml", [False, True])
def test_a_nested_linear_model_against_the_dense_formulas(reml):
    data = data_of("linear_maximal").query("Speaker <= 8").assign(Year=lambda d: 2000 + 9 * d.Order)
    fit = fit_mixed("Judgment ~ F + Year + (1|Speaker/G)", data, reml=reml)
    speaker = data.Speaker.to_numpy()
    group = data.G.to_numpy()
    same = speaker[:, None] == speaker
    variances = fit.variance_components.variance.droplevel("term")
    covariance = variances.Speaker * same + variances["Speaker:G"] * (same & (group[:, None] == group))
    covariance += variances.Residual * np.eye(len(data))
    x = np.column_stack([np.ones(len(data)), data.F, data.Year])
    information = x.T @ np.linalg.solve(covariance, x)
    residuals = data.Judgment.to_numpy() - x @ fit.estimates
    expected = stats.multivariate_normal.logpdf(residuals, cov=covariance)
    if reml:
        expected += (3 * np.log(2 * np.pi) - np.linalg.slogdet(information)[1]) / 2
    assert fit.log_likelihood == pytest.approx(expected, abs=1e-6)
    assert list(fit.coefficients.se) == pytest.approx(np.sqrt(np.linalg.inv(information).diagonal()), rel=1e-5)
    modes = variances.Speaker * np.bincount(speaker, np.linalg.solve(covariance, residuals))[1:]
    assert list(fit.random_effects["Speaker"]["(Intercept)"]) == pytest.approx(modes, abs=1e-6)


def test_priors_against_a_plain_laplace_approximation():
    data = data_of("logit_by_speaker")

    def objective(parameters):
        *beta, sd = parameters
        total = np.dot(beta, beta) / (2 * 2.5**2) + 2 * sd - np.log(sd)
        for _, rows in data.groupby("Speaker"):
            fixed = beta[0] + beta[1] * rows.F.to_numpy()
            y = rows.Judgment.to_numpy()
            u = 0.0
            for _ in range(8):
                mean = special.expit(fixed + sd * u)
                curvature = 1 + sd**2 * (mean * (1 - mean)).sum()
                u += (sd * (y - mean).sum() - u) / curvature
            total += u**2 / 2 + np.log(curvature) / 2 - np.log(np.where(y, mean, 1 - mean)).sum()
        return total

    fit = fit_mixed("Judgment ~ F + (1|Speaker)", data, "binomial", priors=Priors(2.5, 2))
    best = optimize.minimize(objective, [0, 0, 0.5], bounds=[(-3, 3), (-3, 3), (0.05, 3)]).x
    assert [*fit.estimates, fit.variance_components.sd.iloc[0]] == pytest.approx(best, abs=1e-3)


@pytest.mark.parametrize(("name", "family"), [("logit_maximal", "binomial"), ("linear_maximal", "gaussian")])
def test_splitting_into_islands_changes_nothing(name, family, monkeypatch):
    data = data_of(name).query("Speaker != 3 and Sentence != 5").sample(frac=0.9, random_state=1)
    formula = "Judgment ~ F + (G|Speaker) + (Order||Sentence)"
    split = fit_mixed(formula, data, family)
    monkeypatch.setattr(islands, "WORTH_SPLITTING_FROM", 10**6)
    whole = fit_mixed(formula, data, family)
    assert (split._problem.islands, whole._problem.islands) == (4, 1)
    assert split.log_likelihood == pytest.approx(whole.log_likelihood, abs=1e-5)
    for group in ("Speaker", "Sentence"):
        pd.testing.assert_frame_equal(split.random_effects[group], whole.random_effects[group], atol=2e-3)
