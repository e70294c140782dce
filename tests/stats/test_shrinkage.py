"""Items' shrunken estimates, against lme4 and against the truth."""

import subprocess

import numpy as np
import pandas as pd
import pytest

from analysis.stats.shrinkage import RatedItems, shrunken

from ..analysis.real_r import has_r
from ..requirements import needs

LME4 = """
library(lme4)
d <- read.csv("answers.csv")
formula <- answer ~ 0 + factor(kind) + (1|item) + (1|rater)
fit <- if (all(d$answer %in% 0:1)) glmer(formula, d, binomial) else lmer(formula, d)
modes <- subset(as.data.frame(ranef(fit)), grpvar == "item")
write.csv(modes[order(as.integer(as.character(modes$grp))), ], "modes.csv")
"""


def sampled(generator, items, raters, each, is_logistic=False):
    """Each rater judges a sample of the items, which are of two kinds. Also gives the items' true values."""
    item = np.concatenate([generator.choice(items, each, replace=False) for _ in range(raters)])
    item = np.unique(item, return_inverse=True)[1]
    rater = np.repeat(np.arange(raters), each)
    kind = np.arange(item.max() + 1) % 2
    true = generator.normal(kind, 1)
    felt = true[item] + generator.normal(0, 1, raters)[rater]
    answer = (generator.logistic(felt) > 0).astype(float) if is_logistic else generator.normal(felt, 1)
    return RatedItems(answer, item, rater, kind, np.zeros(2, int), is_logistic), true


@pytest.mark.parametrize(("each", "is_logistic", "tolerance"), [(10, False, 0.01), (60, False, 0.01), (30, True, 0.15)])
def test_estimates_agree_with_lme4s_conditional_modes(tmp_path, each, is_logistic, tolerance):
    needs(has_r(), "needs R")
    rated, _ = sampled(np.random.default_rng(1), 60, 40, each, is_logistic)
    columns = {"answer": rated.answer, "item": rated.item, "rater": rated.rater, "kind": rated.kind[rated.item]}
    pd.DataFrame(columns).to_csv(tmp_path / "answers.csv")
    subprocess.run(["Rscript", "-e", LME4], cwd=tmp_path, check=True, capture_output=True)
    modes = pd.read_csv(tmp_path / "modes.csv")
    assert shrunken(rated).departure == pytest.approx(modes.condval.to_numpy(), abs=tolerance)


@pytest.mark.parametrize(("each", "is_logistic"), [(4, False), (40, False), (15, True)])
def test_intervals_cover_the_true_values(each, is_logistic):
    generator = np.random.default_rng(1)
    covered = []
    for _ in range(40):
        rated, true = sampled(generator, 40, 40, each, is_logistic)
        fit = shrunken(rated)
        covered += list(np.abs(fit.estimate - true) < 1.96 * fit.error)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.035)


def test_intervals_widen_for_a_kind_on_which_raters_disagree():
    rater, item = np.indices((16, 8)).reshape(2, -1)
    answer = np.random.default_rng(1).normal(4 * (item % 2) * (rater % 2), 0.5)
    fit = shrunken(RatedItems(answer, item, rater, np.arange(8) % 2, np.zeros(2, int)))
    assert fit.error[1] == pytest.approx(2 / 15**0.5, abs=0.07)


def test_there_is_no_estimate_where_no_item_has_two_answers():
    numbers = np.arange(4)
    assert shrunken(RatedItems(numbers * 1.0, numbers, numbers % 2, np.zeros(4, int), np.zeros(1, int))) is None
