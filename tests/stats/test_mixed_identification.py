"""What a fit says of variances that its design can't measure."""

import numpy as np
import pytest
from scipy import stats

from analysis.stats import fit_mixed
from analysis.stats.mixed import Cause

from .data import data_of

DATA = data_of("crossed").assign(
    Row=lambda d: d.index,
    Login=lambda d: "user" + (100 - d.Speaker).astype(str),
    Dialect=lambda d: np.where(d.Speaker % 3, "north", "south"),
    Age=lambda d: 20 + d.Speaker,
    Year=lambda d: 2000 + d.Order,
    Third=lambda d: d.Set % 3,
    Word=lambda d: "word" + d.Name.astype(str),
    Gap=lambda d: np.where(d.F > 0, "subject", "object"),
    Pair=lambda d: d.index // 2,
)
ONE = "(Intercept)"


@pytest.mark.parametrize(("family", "response"), [("gaussian", "Score"), ("binomial", "Yes"), ("ordinal", "Rating")])
@pytest.mark.parametrize(
    ("right", "cause", "groups", "terms", "words"),
    [
        ("(1|Speaker) + (1|Row)", Cause.LEVEL_FOR_EACH_ROW, ["Row"], [ONE], "Each level of Row has one answer"),
        ("(F + Age|Speaker)", Cause.CONSTANT_SLOPE, ["Speaker"], ["Age"], "Age never varies within a level of Speaker"),
        ("(Dialect|Speaker)", Cause.CONSTANT_SLOPE, ["Speaker"], ["Dialectsouth"], "out of the random slopes"),
        ("(F|Speaker) + (1|Login) + (1|Set)", Cause.SAME_PARTITION, ["Speaker", "Login"], [ONE], "the same groups"),
        ("(Order|Pair)", Cause.TOO_MANY_EFFECTS, ["Pair"], [ONE, "Order"], f"only {len(DATA)} answers"),
        ("(1|Speaker) + (1|Third)", Cause.FEW_LEVELS, ["Third"], [ONE], "Third has only 3 levels"),
        ("Word + (1|Word) + (1|Set)", Cause.ALSO_FIXED, ["Word"], [ONE], "as fixed or as random"),
        ("(F|Speaker) + (1|Speaker:F) + (1|Set)", Cause.CONFOUNDED, ["Speaker", "Speaker:F"], [ONE, "F"], "overlap"),
        ("(1|Speaker) + (F|Speaker)", Cause.CONFOUNDED, ["Speaker"], [ONE, "F"], "the intercept and F by Speaker"),
    ],
)
def test_each_cause_is_named_and_the_fit_stays_usable(family, response, right, cause, groups, terms, words):
    fit = fit_mixed(f"{response} ~ F + {right}", DATA, family)
    [finding] = fit.unidentified
    assert finding.cause is cause
    assert list(finding.groups) == groups
    assert list(finding.terms) == terms
    assert words in finding.note
    assert finding.note in fit.notes
    assert np.isfinite(fit.coefficients.to_numpy()).all()


@pytest.mark.parametrize(
    "random",
    [
        "(F*Order|Speaker) + (F||Set) + (1|Predicate)",
        "(Year|Speaker)",
        "(Dialect|Set) + (1|Speaker)",
        "(1|Speaker) + (0 + F|Login)",
        "(1|Speaker/Gap)",
        "(0 + Gap|Speaker)",
        "(1|Pair)",
    ],
)
def test_a_sound_model_gets_no_such_note(random):
    assert fit_mixed(f"Score ~ F + {random}", DATA).unidentified == []


def test_uncorrelated_slopes_that_use_up_every_answer_are_confounded_with_the_noise():
    means = DATA.groupby(["Speaker", "F"], as_index=False).Score.mean()
    [finding] = fit_mixed("Score ~ F + (F||Speaker)", means).unidentified
    assert finding.cause is Cause.CONFOUNDED
    assert "can't be told from the noise" in finding.note


def test_more_correlated_terms_than_the_levels_can_show():
    [finding] = fit_mixed("Score ~ F + (F*Order + Age|Name)", DATA.query("Name <= 5")).unidentified
    assert finding.cause is Cause.FEW_LEVELS
    assert "its 5 random terms" in finding.note


def test_a_level_for_each_row_leaves_ordinary_regression():
    fit = fit_mixed("Score ~ F + (1|Row)", DATA, reml=True)
    line = stats.linregress(DATA.F, DATA.Score)
    found = fit.coefficients.loc["F", ["estimate", "se", "df"]]
    assert list(found) == pytest.approx([line.slope, line.stderr, len(DATA) - 2], rel=1e-3)


def test_a_repeated_partition_shares_one_variance_and_changes_no_test():
    once = fit_mixed("Score ~ F + (1|Speaker) + (1|Set)", DATA, reml=True)
    twice = fit_mixed("Score ~ F + (1|Speaker) + (1|Login) + (1|Set)", DATA, reml=True)
    assert twice.coefficients.to_numpy() == pytest.approx(once.coefficients.to_numpy(), rel=0.01)
    shared = twice.variance_components.variance[["Speaker", "Login"]].sum()
    assert shared == pytest.approx(once.variance_components.variance["Speaker"].sum(), rel=1e-3)
