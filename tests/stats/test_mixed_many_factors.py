"""Three or more grouping factors, against lme4, lmerTest and clmm."""

import json
import re
import subprocess

import numpy as np
import pandas as pd
import pytest

from analysis.stats import DataError, fit_mixed
from analysis.stats.mixed import islands
from analysis.stats.mixed.kernel.search import probe
from tests.analysis.real_r import has_r
from tests.requirements import needs

from .data import FOLDER, data_of

MODELS = json.loads((FOLDER / "many_factors_models.json").read_text())
ANSWERS = json.loads((FOLDER / "many_factors_answers.json").read_text())
RESPONSES = {"gaussian": "Score", "binomial": "Yes", "ordinal": "Rating"}
TYPICAL = "F + (F|Speaker) + (1|Set) + (1|Predicate)"


def by_group_and_term(groups):
    """R's Town:Region is our Region:Town, and its Speaker.1 is the second block of Speaker."""
    return {
        (*sorted(re.findall("[A-Za-z]+", group)), term): value
        for group, terms in groups.items()
        for term, value in terms.items()
    }


def assert_agrees(model, data, answer):
    fit = fit_mixed(model["formula"], data, model["family"], reml=model["reml"])
    assert fit.converged
    assert fit.unidentified == []
    assert fit.log_likelihood == pytest.approx(answer["log_likelihood"], abs=1e-4)
    assert fit.coefficients.estimate.to_dict() == pytest.approx(answer["estimate"], abs=5e-4)
    assert fit.coefficients.se.to_dict() == pytest.approx(answer["se"], rel=0.005)
    sds = {group: fit.variance_components.sd[group] for group in fit.random_covariances}
    assert by_group_and_term(sds) == pytest.approx(by_group_and_term(answer["sd"]), abs=2e-3)
    first_level = {group: effects.iloc[0] for group, effects in fit.random_effects.items()}
    assert by_group_and_term(first_level) == pytest.approx(by_group_and_term(answer["first_level"]), abs=2e-3)
    if model["family"] == "gaussian":
        assert fit.coefficients.df.to_dict() == pytest.approx(answer["df"], rel=0.01)
        assert fit.residual_sd == pytest.approx(answer["residual_sd"], abs=1e-4)


@pytest.mark.parametrize("name", MODELS)
def test_agrees_with_the_stored_answers_of_r(name):
    assert_agrees(MODELS[name], data_of(MODELS[name]["data"]), ANSWERS[name])


def test_agrees_with_r_itself_on_an_unbalanced_sample(tmp_path):
    needs(has_r(), "R with lmerTest and ordinal is not installed")
    data = data_of("crossed").query("Speaker <= 20").sample(frac=0.7, random_state=1)
    data.to_csv(tmp_path / "sample.csv", index=False)
    models = {
        family: {
            "data": "sample",
            "family": family,
            "reml": family == "gaussian",
            "formula": f"{response} ~ F + (1|Speaker) + (1|Set) + (1|Predicate)",
        }
        for family, response in RESPONSES.items()
    }
    (tmp_path / "models.json").write_text(json.dumps(models))
    subprocess.run(["Rscript", FOLDER / "many_factors.R", "models.json", "answers.json"], cwd=tmp_path, check=True)
    answers = json.loads((tmp_path / "answers.json").read_text())
    for family, model in models.items():
        assert_agrees(model, data, answers[family])


@pytest.mark.parametrize("family", RESPONSES)
@pytest.mark.parametrize(
    ("name", "random"),
    [("crossed", "(F|Speaker) + (Order|Set) + (F||Predicate) + (1|Name)"), ("nested", "(F|Region/Town/Speaker)")],
)
def test_the_gradient_matches_finite_differences(name, random, family):
    formula = f"{RESPONSES[family]} ~ F + {random}"
    fit = fit_mixed(formula, data_of(name), family, reml=family == "gaussian", priors=True)
    size = len(fit._optimum.parameters)
    centre = fit._optimum.parameters + np.random.default_rng(1).uniform(0.01, 0.03, size)
    steps = 1e-5 * np.eye(size)
    values, gradients, _ = probe(fit._problem, np.vstack([centre, centre + steps, centre - steps]), fit._optimum.u)
    assert gradients[0] == pytest.approx((values[1 : size + 1] - values[size + 1 :]) / 2e-5, rel=1e-3, abs=1e-3)


@pytest.mark.parametrize("family", RESPONSES)
def test_splitting_into_islands_changes_nothing(family, monkeypatch):
    formula = f"{RESPONSES[family]} ~ F + (F|Region/Town) + (1|Region:Town:Speaker)"
    split = fit_mixed(formula, data_of("nested"), family, priors=True)
    monkeypatch.setattr(islands, "WORTH_SPLITTING_FROM", 10**6)
    whole = fit_mixed(formula, data_of("nested"), family, priors=True)
    assert split._problem.islands == 9
    assert whole._problem.islands == 1
    assert split.log_likelihood == pytest.approx(whole.log_likelihood, abs=1e-5)
    for group, effects in whole.random_effects.items():
        pd.testing.assert_frame_equal(split.random_effects[group], effects, atol=2e-3)


@pytest.mark.parametrize("family", RESPONSES)
def test_refits_to_simulated_answers_recover_every_variance(family):
    response = RESPONSES[family]
    data = data_of("crossed")
    fit = fit_mixed(f"{response} ~ {TYPICAL}", data, family)
    generator = np.random.default_rng(3)
    refits = [fit.refit(fit.simulate(generator)) for _ in range(40)]
    sds = np.mean([refit.variance_components.sd for refit in refits], axis=0)
    assert sds == pytest.approx(fit.variance_components.sd.to_numpy(), abs=0.15)
    fresh = fit_mixed(f"{response} ~ {TYPICAL}", data.assign(**{response: refits[0].answers}), family)
    assert refits[0].log_likelihood == pytest.approx(fresh.log_likelihood, abs=1e-4)


def test_comparing_models_tests_a_third_factor():
    without = fit_mixed("Yes ~ F + (F|Speaker) + (1|Set)", data_of("crossed"), "binomial")
    ratio = fit_mixed(f"Yes ~ {TYPICAL}", data_of("crossed"), "binomial").compare(without)
    assert ratio.df == 1
    assert ratio.p < 0.001


def test_a_model_past_the_limits_is_refused():
    generator = np.random.default_rng(1)
    data = pd.DataFrame(generator.integers(0, 3000, (20_000, 4)), columns=["Score", "A", "B", "C"])
    with pytest.raises(DataError, match=r"crossed with 5,9\d\d of . and \w\. The second number can be at most 5,000"):
        fit_mixed("Score ~ 1 + (1|A) + (1|B) + (1|C)", data)
    with pytest.raises(DataError, match="at most 8 grouping factors, not 9"):
        fit_mixed("Score ~ 1" + "".join(f" + (1|{name})" for name in "ABCDEFGHI"), data)
