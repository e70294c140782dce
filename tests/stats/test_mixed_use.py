"""Formulas, awkward data, and what can be done with a fit."""

import json

import numpy as np
import pandas as pd
import pytest

from analysis.stats import DataError, fit_mixed

from .data import CASES, FOLDER, data_of

DATA = data_of("logit_small").assign(
    A=lambda d: np.array(["b", "C", "a"])[d.Set % 3],
    Flag=lambda d: d.G > 0,
    Rating=lambda d: d.Judgment * 3 + d.Set % 2 + 1,
)
PLAIN = "Judgment ~ F*G + (1|Speaker)"


def notes_of_usable(fit):
    assert fit.converged
    assert np.isfinite(fit.coefficients.to_numpy()).all()
    assert np.isfinite(fit.log_likelihood)
    return " ".join(fit.notes)


@pytest.mark.parametrize(
    ("right", "terms"),
    [
        ("A*F", "(Intercept) Ab AC F Ab:F AC:F"),
        ("0 + A + Flag", "Aa Ab AC FlagTRUE"),
        ("A/F - 1", "Aa Ab AC Aa:F Ab:F AC:F"),
        ("G:F + F", "(Intercept) F G:F"),
        ("(F + G + Order)^2 - F:G", "(Intercept) F G Order F:Order G:Order"),
    ],
)
def test_terms_are_named_and_ordered_as_in_r(right, terms):
    assert list(fit_mixed(f"Judgment ~ {right} + (1|Speaker)", DATA, "binomial").coefficients.index) == terms.split()


def test_names_in_any_script():
    data = DATA.rename(columns={"F": "有", "Speaker": "who said it"})
    assert fit_mixed("Judgment ~ 有 + (1|`who said it`)", data, "binomial").terms == ["(Intercept)", "有"]


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("Judgment ~ sqrt(Order) + (1|Speaker)", r"sqrt\(\) are not supported"),
        ("Judgment ~ __import__('os').system('x') + (1|Speaker)", r"__import__\(\) are not supported"),
        ("cbind(Judgment, F) ~ G + (1|Speaker)", r"cbind\(\)"),
        ("Judgment ~ F", "no random effects"),
        ("Judgment ~ . + (1|Speaker)", "all other columns"),
        ("Judgment ~ F:(1|Speaker)", "only be added"),
        ("Judgment ~ F + (1|Speaker", "ends too early"),
        ("Judgment ~ H + (1|Speaker)", "no column H"),
        ("Rating ~ F + (1|Speaker)", "must be 0 or 1"),
    ],
)
def test_what_is_unsupported_is_refused_by_name(formula, message):
    with pytest.raises(DataError, match=message):
        fit_mixed(formula, DATA, "binomial")


@pytest.mark.parametrize(("family", "response", "top"), [("binomial", "Judgment", 1), ("ordinal", "Rating", 5)])
def test_separation_gives_finite_estimates_and_the_plain_likelihood(family, response, top):
    perfect = (DATA.F == 1) & (DATA.G == 1)
    data = DATA.assign(**{response: DATA[response].mask(perfect, top)})
    fit = fit_mixed(f"{response} ~ F*G + (1|Speaker)", data, family)
    assert "weak priors" in notes_of_usable(fit)
    assert fit.coefficients.se.max() < 2
    assert fit.coefficients.p["F"] < 0.01
    without = fit_mixed(f"{response} ~ F + G + (1|Speaker)", data[~perfect], family)
    assert fit.log_likelihood == pytest.approx(without.log_likelihood, abs=1e-3)


def test_awkward_data_gives_a_result_with_a_note():
    assert "weak priors" in notes_of_usable(fit_mixed(PLAIN, DATA.assign(Judgment=1), "binomial"))
    assert "singular" in notes_of_usable(fit_mixed("Order ~ F + (1|Speaker)", DATA))
    assert "determine them: H" in notes_of_usable(
        fit_mixed("Judgment ~ F + H + (1|Speaker)", DATA.assign(H=1 - 2 * DATA.F), "binomial")
    )
    assert "Set has a single level" in notes_of_usable(fit_mixed(f"{PLAIN} + (1|Set)", DATA.assign(Set=1), "binomial"))
    assert "implausibly large" in notes_of_usable(
        fit_mixed(PLAIN, DATA.assign(Judgment=(DATA.Speaker > 3).astype(int)), "binomial")
    )


def test_missing_answers_are_left_out_and_counted():
    fit = fit_mixed(PLAIN, DATA.assign(Judgment=DATA.Judgment.astype("Int64").mask(DATA.index < 7)), "binomial")
    assert "7 of 400 rows" in notes_of_usable(fit)
    assert fit.log_likelihood == pytest.approx(fit_mixed(PLAIN, DATA[7:], "binomial").log_likelihood)


def test_unused_scale_points_are_skipped():
    data = DATA.assign(Rating=pd.Categorical(DATA.Rating, range(1, 8), ordered=True))
    assert fit_mixed("Rating ~ F + (1|Speaker)", data, "ordinal").terms == ["1|2", "2|4", "4|5", "F"]


@pytest.mark.parametrize(
    ("family", "changes", "message"),
    [
        ("binomial", {"Speaker": 1}, "at least two levels of Speaker"),
        ("binomial", {"Judgment": np.nan}, "No row has a value"),
        ("binomial", {"F": np.inf}, "infinite"),
        ("ordinal", {"Judgment": 3}, "same scale point"),
        ("gaussian", {"Judgment": DATA.F}, "exactly"),
        ("gaussian", {"Judgment": DATA.Speaker}, "exactly"),
        ("poisson", {}, "poisson family is not supported"),
    ],
)
def test_hopeless_data_gives_a_plain_message(family, changes, message):
    with pytest.raises(DataError, match=message):
        fit_mixed(PLAIN, DATA.assign(**changes), family)


@pytest.mark.parametrize("family", ["binomial", "gaussian", "ordinal"])
def test_tiny_random_studies_never_crash(family):
    generator = np.random.default_rng(7)
    response = "Judgment" if family == "binomial" else "Rating"
    formula = f"{response} ~ F*G + (F|Speaker) + (1|Set)"
    fitted = 0
    for _ in range(60):
        data = DATA[(DATA.Speaker <= generator.integers(2, 6)) & (DATA.Set <= generator.integers(1, 4))]
        data = data.sample(frac=0.8, random_state=generator).assign(
            Rating=lambda d: d.Rating * generator.choice([1, 1000])
        )
        try:
            notes_of_usable(fit_mixed(formula, data, family))
            fitted += 1
        except DataError:
            continue
    assert fitted > 30


def test_likelihood_ratio():
    small = fit_mixed("Judgment ~ F + G + (1|Speaker)", DATA, "binomial")
    large = fit_mixed("Judgment ~ F*G + (1|Speaker)", DATA, "binomial")
    ratio = large.compare(small)
    assert (ratio.statistic, ratio.df) == (2 * (large.log_likelihood - small.log_likelihood), 1)
    assert ratio.p == pytest.approx(large.coefficients.p["F:G"], rel=0.1)
    with pytest.raises(DataError, match="simpler version"):
        large.compare(fit_mixed("Judgment ~ Order + (1|Speaker)", DATA, "binomial"))


@pytest.mark.parametrize("name", ["logit_intercept_only", "linear_slopes", "ordinal_slopes"])
def test_refits_to_simulated_answers_recover_the_fit_and_equal_fresh_fits(name):
    case = CASES[name]
    data = data_of(name)
    generator = np.random.default_rng(3)
    fit = fit_mixed(case["formula"], data, case["family"])
    refits = [fit.refit(fit.simulate(generator)) for _ in range(100)]
    estimates = np.array([refit.estimates for refit in refits])
    errors = fit.coefficients.se.to_numpy()
    assert np.abs((estimates.mean(axis=0) - fit.estimates) / errors).max() < 0.4
    assert estimates.std(axis=0) == pytest.approx(errors, rel=0.25)
    fresh = fit_mixed(case["formula"], data.assign(Judgment=refits[0].answers), case["family"])
    assert refits[0].coefficients.to_numpy()[:, :2] == pytest.approx(fresh.coefficients.to_numpy()[:, :2], abs=1e-3)


def run_fit(command, path):
    return command("fit", path, CASES["logit_small"]["formula"], "--family", "binomial", "--json")


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode(),
        lambda text: text.replace(",", ";").replace(".", ",").encode("utf-16"),
        lambda text: f'Résultats, "pilote\n\n{text.upper()},,,\n'.replace('"', "").replace("\n", "\r").encode("cp1252"),
        lambda text: text.replace(",1\n", ",Yes\n").replace(",0\n", ",no\n").replace(",", "\t").encode(),
    ],
)
def test_the_command_reads_files_as_people_save_them(command, tmp_path, resave):
    (tmp_path / "data").write_bytes(resave((FOLDER / "logit_small.csv").read_text()))
    code, output = run_fit(command, tmp_path / "data")
    assert (code, output.err) == (0, "")
    printed = json.loads(output.out)
    assert printed["log_likelihood"] == pytest.approx(CASES["logit_small"]["log_likelihood"])
    assert printed["coefficients"]["F:G"]["se"] == pytest.approx(CASES["logit_small"]["se"]["F:G"], rel=1e-3)


def test_the_command_names_a_stray_value(command, tmp_path):
    (tmp_path / "data").write_text((FOLDER / "logit_small.csv").read_text().replace("0.15,", "O.15,", 1))
    code, output = run_fit(command, tmp_path / "data")
    assert code == 2
    assert "Row 2: Order is “O.15”, but the rest are numbers" in output.err
