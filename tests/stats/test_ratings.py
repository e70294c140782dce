"""Ratings, several levels and several contrasts, against pandas, SciPy and fit_mixed."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from analysis.stats import DataError, analyze, fit_mixed

from .data import COLUMNS, data_of


def standardised(data):
    return data.assign(z=data.groupby("Speaker").Judgment.transform(lambda own: (own - own.mean()) / own.std()))


def test_fillers_count_in_z_scores_and_in_no_contrast():
    targets = data_of("ordinal_slopes")
    data = pd.concat([targets, targets.query("Set < 9").assign(F=np.nan, G=np.nan, Judgment=1)], ignore_index=True)
    contrast = analyze(data, factors=["F", "G"], task="likert", **COLUMNS).contrasts[0]
    z = standardised(data).dropna(subset="F")
    means = z.groupby(["F", "G"]).z.mean()
    difference = means[1].mean() - means[-1].mean()
    pooled = np.sqrt(z.groupby(["F", "G"]).z.var().mean())
    assert contrast.judgments == len(targets)
    assert (contrast.ratings.effects[0].difference, contrast.ratings.effects[0].cohens_d) == pytest.approx(
        (difference, difference / pooled)
    )
    cells = z.groupby(["Speaker", "F", "G"]).z.mean().unstack(["F", "G"])
    scores = (cells[-1, 1] - cells[-1, -1]) - (cells[1, 1] - cells[1, -1])
    assert list(contrast.ratings.by_speaker.values()) == pytest.approx(list(scores))
    found = contrast.ratings.differences_in_differences
    assert (found.lower, found.upper) == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())
    assert contrast.effects[0].method == "cumulative-logit mixed model"


def test_mahowalds_likelihood_ratio_is_that_of_the_linear_model():
    data = data_of("linear_slopes")
    result = analyze(data, factors=["F"], task="slider", **COLUMNS)
    models = [fit_mixed(f"z ~ {fixed} + (F|Speaker) + (F|Set)", standardised(data)) for fixed in ("F", "1")]
    assert result.contrasts[0].ratings.effects[0].likelihood_ratio.p == pytest.approx(
        models[0].compare(models[1]).p, rel=0.01
    )
    assert 10 < result.contrasts[0].published_percentile < 40


def test_raw_ratings_serve_where_z_scores_would_erase_a_factor():
    data = data_of("linear_slopes")
    between = data.assign(F=data.Speaker % 2, Judgment=data.Judgment + 3 * (data.Speaker % 2))
    exact = analyze(between, factors=["F"], task="slider", **COLUMNS).contrasts[0].effects[0].exact
    assert (exact.scale, exact.size.estimate) == ("scale points", pytest.approx(3, abs=0.3))


def test_someone_who_gives_one_rating_throughout_has_z_scores_of_zero():
    data = data_of("ordinal_slopes")
    flat = data.assign(Judgment=data.Judgment.mask(data.Speaker == 1, 4))
    ratings = analyze(flat, factors=["F", "G"], task="likert", **COLUMNS).contrasts[0].ratings
    means = standardised(flat).fillna({"z": 0}).groupby("F").z.mean()
    assert (ratings.scale, ratings.effects[0].difference) == ("z-score units", pytest.approx(means[1] - means[-1]))


def test_three_levels_get_a_joint_test_and_holm_comparisons():
    data = pd.DataFrame(
        [(s, 1, level, int(level != "c")) for s in range(8) for level in "abc"],
        columns=["Speaker", "Set", "F", "Judgment"],
    )
    effect = analyze(data, factors=["F"], **COLUMNS).contrasts[0].effects[0]
    assert (effect.estimate, effect.p) == (None, 2 / 2**8)
    assert [(one.levels, one.p_holm) for one in effect.comparisons] == [
        (["a", "b"], 1),
        (["a", "c"], 6 / 2**8),
        (["b", "c"], 6 / 2**8),
    ]


def test_several_contrasts_get_holm_and_the_binomial_test():
    rows = []
    for contrast, rejecters in enumerate([9, 8, 7, 6, 2, 0]):
        for speaker in range(9):
            rows.append((speaker, 1, contrast, 1, 1))
            rows.append((speaker, 1, contrast, -1, int(speaker >= rejecters)))
    data = pd.DataFrame(rows, columns=["Speaker", "Set", "C", "F", "Judgment"])
    result = analyze(data, factors=["F"], contrast="C", **COLUMNS)
    assert [contrast.effects[0].p_holm for contrast in result.contrasts] == pytest.approx(
        [6 / 256, 5 / 128, 4 / 64, 3 / 32, 1, 1]
    )
    assert (result.tally.supported, result.tally.p) == (4, pytest.approx(8.64e-5, rel=1e-3))


def test_myers_models_are_lme4s():
    data = data_of("logit_satiation")
    models = analyze(data, factors=["F", "G"], order="Order", **COLUMNS).contrasts[0].myers_models
    assert [model.formula for model in models[::2]] == [
        "Judgment ~ F*G + (1|Speaker)",
        "Judgment ~ F*G + Order + (1|Speaker)",
        "Judgment ~ F*G*Order + (1|Speaker)",
    ]
    assert models[-1].log_likelihood == pytest.approx(-2464.90523838, abs=1e-4)
    assert models[-1].sentences_p < 0.001
    assert not analyze(data.query("Speaker < 8 and Set == 1"), factors=["F", "G"], **COLUMNS).contrasts[0].myers_models


def test_an_odd_set_is_pointed_out():
    data = data_of("linear_slopes")
    reversed_set = data.assign(Judgment=data.Judgment - 3 * data.F * (data.Set == 5))
    for table, odd in ((data, []), (reversed_set, ["5"])):
        by_set = analyze(table, factors=["F"], task="slider", **COLUMNS).contrasts[0].by_set
        assert [unit.label for unit in by_set if unit.odd] == odd


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"task": "yes-no"}, "must be 1 or 0"),
        ({"factors": ["Sentence"]}, "128 levels"),
        ({"set": "Item"}, "no column Item"),
        ({"factors": []}, "at least one factor"),
    ],
)
def test_a_misdescribed_table_is_refused(changes, message):
    with pytest.raises(DataError, match=message):
        analyze(data_of("ordinal_slopes"), **{**COLUMNS, "factors": ["F"], "task": "likert", **changes})
