"""The measures of Mahowald et al. (2016, §2.1) for ratings, and the differences-in-differences score."""

from dataclasses import replace

import numpy as np

from .across_units import UnitTable, exact_test
from .inputs import DataError
from .mixed import fit_design
from .model_terms import column_names, formula_of, model_design, model_table, without
from .random_effects import has_full_model, plain_effects
from .results import Interval, ModelTable, RatingEffect, Ratings, Scope, Test
from .scope import FEWEST_JUDGMENTS
from .study import Study, Term, size_weights


def rating_measures(study: Study, scope: Scope, speaker_labels: list[str]) -> Ratings:
    means = np.bincount(study.condition, study.scores) / np.bincount(study.condition)
    squares = ((study.scores - means[study.condition]) ** 2).sum()
    spread = float(np.sqrt(squares / max(len(study.scores) - len(means), 1)))
    table, ratios = _linear_model(study, scope)
    effects = []
    for term in study.terms:
        weights = size_weights(study.shape, term)
        difference = float(weights[0] @ means) if len(weights) == 1 else None
        d = difference / spread if difference is not None and spread > 1e-9 else None
        effects.append(RatingEffect(study.name(term), difference, d, ratios.get(term)))
    score, by_speaker = _differences_in_differences(study, speaker_labels)
    return Ratings(study.scale, effects, table, score, by_speaker)


def _linear_model(study: Study, scope: Scope) -> tuple[ModelTable | None, dict[Term, Test]]:
    """Its table, and each term's likelihood-ratio test."""
    # Slopes correlate for a pair of conditions, as in the paper. It has no larger designs.
    random = [
        replace(effects, correlation="all" if study.conditions == 2 else "none")
        for effects in plain_effects(study, scope)
        if study.count(effects.unit) > 1
    ]
    if study.covariates or study.sampled:  # It would ignore them, and its refits take as long as the headline.
        return None, {}
    if len(study.answer) < FEWEST_JUDGMENTS or not has_full_model(study) or not random:
        return None, {}
    design, answers = model_design(study, "gaussian", random)
    tests = {}
    try:
        fit = fit_design(design, answers)
        for term in study.terms:
            ratio = fit.compare(fit_design(without(design, column_names(study, term)), answers))
            tests[term] = Test(
                "likelihood ratio",
                "likelihood-ratio test",
                ratio.p,
                study.scale,
                statistic=ratio.statistic,
                df=ratio.df,
            )
    except DataError:  # Ratings with no noise at all have no such model.
        return None, {}
    return model_table(fit, formula_of(study, random)), tests


def _differences_in_differences(study: Study, labels: list[str]) -> tuple[Interval | None, dict[str, float]]:
    """(c − d) − (a − b): positive when the last condition is worse than its two parts would make it."""
    if study.shape != (2, 2):
        return None, {}
    interaction = (0, 1)
    units = UnitTable.of(study, "speakers")
    size = exact_test(units, interaction).size
    assert size is not None
    overall = Interval(-size.estimate)
    if size.lower is not None and size.upper is not None:
        overall = Interval(-size.estimate, -size.upper, -size.lower)
    if units.between:
        return overall, {}
    scores = (-units.means @ size_weights(study.shape, interaction)[0]).tolist()
    return overall, {labels[unit]: score for unit, score in zip(units.kept, scores, strict=True) if not np.isnan(score)}
