"""Descriptions of the answers: by condition, by speaker, by set and across the survey."""

from itertools import product
from math import isnan

import numpy as np
from scipy import special

from .intervals import t_interval, wilson_bounds
from .results import ALPHA, Condition, Interval, Scope, Unit, UnitName
from .study import Study, Term, mean_table, ranks, size_weights, term_codes

ORDER_BINS = 5
CONTINUOUS_BINS = 10


def _optional(values: np.ndarray) -> list[float | None]:
    return [None if isnan(value) else value for value in values.round(6).tolist()]


def _mean(study: Study, rows: np.ndarray, scope: Scope, answer_range: list[float]) -> Interval | None:
    """The interval allows for answers from one speaker, or one set, being alike."""
    answers = study.answer[rows]
    if not len(answers):
        return None
    mean = float(answers.mean())
    variance = 0.0
    fewest = len(answers)
    for name in ("speakers", "sets"):
        totals = np.bincount(study.units(name)[rows], answers - mean)
        units = np.count_nonzero(np.bincount(study.units(name)[rows]))
        if name in scope and units > 1:
            variance = max(variance, float(totals @ totals) * units / (units - 1) / len(answers) ** 2)
            fewest = min(fewest, int(units))
    if study.binary:
        effective = min(mean * (1 - mean) / variance, len(answers)) if variance > 1e-12 else fewest
        lower, upper = wilson_bounds(mean * effective, effective)
        return Interval(mean, min(lower, mean), max(upper, mean))
    if variance < 1e-20:
        return Interval(mean)
    interval = t_interval(mean, variance**0.5, fewest - 1)
    return Interval(mean, max(interval.lower or 0.0, answer_range[0]), min(interval.upper or 0.0, answer_range[1]))


def _counts(study: Study, answers: np.ndarray, answer_range: list[float]) -> list[int]:
    low, high = answer_range
    if study.task.measurement in ("continuous", "ratio"):
        return np.histogram(answers, CONTINUOUS_BINS, (low, high))[0].tolist()
    return np.bincount((answers - low).round().astype(int), minlength=round(high - low) + 1).tolist()


def describe_conditions(
    study: Study, order: np.ndarray | None, scope: Scope, answer_range: list[float]
) -> tuple[list[Condition], list[float]]:
    """Each condition, and the mean position of each stretch of the survey."""
    by_order = np.zeros((0, study.conditions))
    positions = []
    if order is not None and np.ptp(order) > 0:
        bins = min(ORDER_BINS, max(len(order) // (6 * study.conditions), 2))
        stretch = np.minimum((order - order.min()) / np.ptp(order) * bins, bins - 1).astype(int)
        stretch = ranks(stretch)
        by_order = mean_table(stretch, study.condition, study.answer, study.conditions)
        positions = (np.bincount(stretch, order) / np.bincount(stretch)).tolist()
    conditions = []
    for index, levels in enumerate(product(*(factor.levels for factor in study.factors))):
        rows = np.flatnonzero(study.condition == index)
        mean = _mean(study, rows, scope, answer_range)
        counts = _counts(study, study.answer[rows], answer_range)
        conditions.append(Condition(list(levels), len(rows), mean, counts, _optional(by_order[:, index])))
    return conditions, positions


def _condition_means(study: Study) -> tuple[np.ndarray, np.ndarray]:
    """With every judgment weighing the same, as in the plot; and with every set doing so."""
    by_set = mean_table(study.set, study.condition, study.answer, study.conditions)
    return np.bincount(study.condition, study.answer) / np.bincount(study.condition), np.nanmean(by_set, axis=0)


def plain_means_mislead(study: Study, term: Term) -> bool:
    """Simpson's paradox: with unequal lists, a condition can be lower overall and higher in every set."""
    plain, by_set = (term_codes(study.shape, term) @ (means - 0.5) for means in _condition_means(study))
    return bool((np.sign(plain.round(9)) * np.sign(by_set.round(9)) < 0).any())


def condition_means(study: Study, term: Term) -> np.ndarray:
    """Those that a verdict on the term quotes."""
    plain, by_set = _condition_means(study)
    return by_set if plain_means_mislead(study, term) else plain


def term_means(study: Study, term: Term) -> list[float]:
    """The mean answer at each combination of the term's levels. Other factors' levels weigh the same."""
    means = condition_means(study, term).reshape(study.shape)
    return means.mean(axis=tuple(set(range(len(study.shape))) - set(term))).ravel().tolist()


def describe_units(study: Study, name: UnitName, labels: list[str], term: Term) -> list[Unit]:
    unit = study.units(name)
    means = mean_table(unit, study.condition, study.answer, study.conditions)
    weights = size_weights(study.shape, term)
    scores = np.full(len(means), np.nan)
    odd = np.zeros(len(means), bool)
    if len(weights) == 1:
        scores = means @ weights[0]
        if name == "sets":
            counts = np.bincount(unit * study.conditions + study.condition, minlength=means.size).reshape(means.shape)
            noise = 0.25 if study.binary else float(np.mean((study.answer - means[unit, study.condition]) ** 2))
            odd = _stand_out(scores, noise * (1 / np.maximum(counts, 1)) @ weights[0] ** 2)
    return [
        Unit(label, _optional(row), score, bool(flag))
        for label, row, score, flag in zip(labels, means, _optional(scores), odd, strict=True)
    ]


def _stand_out(scores: np.ndarray, noise: np.ndarray) -> np.ndarray:
    """Grubbs' test of each score against the others, whose spread is taken as at least its sampling noise."""
    count = int(np.isfinite(scores).sum())
    if count < 4:
        return np.zeros(len(scores), bool)
    departures = scores - np.nanmean(scores)
    from_others = departures * count / (count - 1)
    variance = (np.nansum(departures**2) - departures * from_others) / (count - 2)
    limit = special.stdtrit(count - 2, 1 - ALPHA / (2 * count))
    chance = special.ndtri(1 - ALPHA / (2 * count))
    return from_others**2 > np.maximum(limit**2 * variance, chance**2 * noise + 1e-12) * count / (count - 1)
