"""The answers against each covariate, as points and fitted lines."""

from itertools import product

import numpy as np
from scipy import special

from .adjustment import Adjustment
from .headline import Tests
from .placing import judgments_in
from .portions import Portion
from .regression import Regression
from .results import ALPHA, ContrastResult, Covariate, Described
from .scales import AnswerScale
from .scatter import Scatter, ScatterSeries
from .study import Study, ranks

MOST_SERIES = 8
BINS = 10
LINE_POINTS = 21
POINTS: dict[Described, str] = {
    "speakers": "Each point is one speaker's mean.",
    "sets": "Each point is one item's mean.",
    "sentences": "Each point is one item's mean.",
    "trials": "Each point is the mean of the trials with one value, or in one stretch of values.",
}


def scatters_of(portion: Portion, contrast: ContrastResult, is_named: bool) -> list[Scatter]:
    """Where each option or rival has an analysis of its own, there are none."""
    if not contrast.analyses or not contrast.analyses[0].covariates:
        return []
    record = contrast.analyses[0]
    scale = contrast.answer_scale
    study = judgments_in(portion.rows, portion.claim, scale.task_class).study
    study = study.recast(record.factors, np.array(record.conditions))
    regression = Regression(Adjustment.of(study, Tests.of(study).wanted_scope))
    name = f"{contrast.name}. " if is_named else ""
    lines = "Least-squares lines have 95% bands"
    if len(regression.adjustment.covariates) > 1:
        lines += ", with the other covariates at their means"
    return [
        Scatter(
            x_title=covariate.name,
            y_title=scale.heading,
            caption=f"{name}{POINTS[covariate.describes]} {lines}.",
            series=[_series(regression, covariate, scale, *one) for one in _conditions_by_label(study).items()],
        )
        for covariate in regression.adjustment.covariates
    ]


def _conditions_by_label(study: Study) -> dict[str, list[int]]:
    if not study.factors or study.conditions > MOST_SERIES:
        return {"All": list(range(study.conditions))}
    crossing = product(*(factor.levels for factor in study.factors))
    return {", ".join(levels): [condition] for condition, levels in enumerate(crossing)}


def _point_of_each_row(study: Study, covariate: Covariate) -> np.ndarray:
    if covariate.describes == "speakers":
        return study.speaker
    if covariate.describes != "trials":
        return study.sentence
    values = study.covariates[covariate.name]
    if len(np.unique(values)) <= BINS:
        return ranks(values)
    return np.searchsorted(np.quantile(values, np.arange(1, BINS) / BINS), values)


def _series(
    regression: Regression, covariate: Covariate, scale: AnswerScale, label: str, conditions: list[int]
) -> ScatterSeries:
    study = regression.adjustment.study
    rows = np.isin(study.condition, conditions)
    values = study.covariates[covariate.name][rows]
    point = ranks(_point_of_each_row(study, covariate)[rows])
    counts = np.bincount(point)

    line_x = np.linspace(values.min(), values.max(), LINE_POINTS)
    weights = np.array([regression.weights_at(covariate, x)[conditions].mean(axis=0) for x in line_x])
    line = weights @ regression.coefficients
    variances = [((weights @ one) * weights).sum(axis=1) for one in regression.covariances(covariate).values()]
    critical = special.stdtrit(regression.adjustment.degrees_of_freedom(covariate.scope), 1 - ALPHA / 2)
    margin = critical * np.sqrt(np.max(variances, axis=0))

    def as_answers(scores: np.ndarray) -> list[float]:
        if scale.is_logged:
            return np.exp(scores.clip(*np.log(scale.answer_range))).tolist()
        return scores.clip(*scale.answer_range).tolist()

    return ScatterSeries(
        label=label,
        x=(np.bincount(point, values) / counts).tolist(),
        y=as_answers(np.bincount(point, study.answer[rows]) / counts),
        line_x=line_x.tolist(),
        line_y=as_answers(line),
        line_lower=as_answers(line - margin),
        line_upper=as_answers(line + margin),
    )
