"""Items' shrunken estimates, from the model answer ~ kind + (1|item) + (1|rater).

The engine's exact fit grows with the cube of the number of raters, and a sampled study can have thousands. Here each
step is one pass over the answers: items and raters are fitted in turn, and their variances follow Schall (1991).
"""

from dataclasses import dataclass

import numpy as np
from scipy import special

MOST_PASSES = 200
TOLERANCE = 1e-4  # in standard deviations of the answers, or in log odds
LEAST_VARIANCE = 1e-6
KIND_PRIOR_SD = 5.0  # in log odds. It keeps the mean finite for a kind that everyone accepts.


@dataclass(frozen=True)
class RatedItems:
    """Everything is numbered from 0, with no gaps."""

    answer: np.ndarray
    item: np.ndarray  # of each answer
    rater: np.ndarray  # of each answer
    kind: np.ndarray  # of each item, which is drawn towards its kind's mean
    pool: np.ndarray  # of each kind. The items of one pool share a variance.
    is_logistic: bool = False


@dataclass(frozen=True)
class ShrunkenItems:
    """By item, for an average rater, and in log odds if the model is logistic."""

    estimate: np.ndarray
    error: np.ndarray
    departure: np.ndarray  # from its kind's mean: the conditional mode
    departure_variance: np.ndarray


class _Fit:
    def __init__(self, rated: RatedItems, answer: np.ndarray) -> None:
        self.rated = rated
        self.answer = answer
        self.item_pool = rated.pool[rated.kind]
        self.kind_mean = np.zeros(len(rated.pool))
        self.departure = np.zeros(len(rated.kind))
        self.leniency = np.zeros(rated.rater.max() + 1)
        self.pool_variance = np.full(rated.pool.max() + 1, 0.5)
        self.rater_variance = 0.5
        self.noise_variance = 0.5
        self.rater_doubt = np.zeros(len(answer))  # the variance of each answer's rater, given their other answers

    @property
    def estimate(self) -> np.ndarray:
        return self.kind_mean[self.rated.kind] + self.departure

    @property
    def fitted(self) -> np.ndarray:
        return self.estimate[self.rated.item] + self.leniency[self.rated.rater]

    @property
    def item_variance(self) -> np.ndarray:
        return self.pool_variance[self.item_pool]

    @property
    def pool_df(self) -> np.ndarray:
        return np.bincount(self.item_pool) - np.bincount(self.rated.pool)

    def improve(self) -> None:
        working, weight = self._linearised()
        self._fit_items(working, weight)
        self._fit_raters(working, weight)
        self._fit_variances(weight)

    def _linearised(self) -> tuple[np.ndarray, np.ndarray]:
        """The answers and their weights, as in iteratively reweighted least squares."""
        if not self.rated.is_logistic:
            return self.answer, np.full(len(self.answer), 1 / self.noise_variance)
        fitted = self.fitted
        chance = special.expit(fitted)
        weight = np.maximum(chance * (1 - chance), 1e-3)
        return fitted + (self.answer - chance) / weight, weight

    def _fit_items(self, working: np.ndarray, weight: np.ndarray) -> None:
        rated = self.rated
        total_weight = np.bincount(rated.item, weight)
        self.own_mean = np.bincount(rated.item, weight * (working - self.leniency[rated.rater])) / total_weight
        precision = 1 / (self.item_variance + 1 / total_weight)
        self.kind_precision = np.bincount(rated.kind, precision)
        if rated.is_logistic:
            self.kind_precision += KIND_PRIOR_SD**-2
        self.kind_mean = np.bincount(rated.kind, precision * self.own_mean) / self.kind_precision
        self.departure = self.item_variance * precision * (self.own_mean - self.kind_mean[rated.kind])

    def _fit_raters(self, working: np.ndarray, weight: np.ndarray) -> None:
        rated = self.rated
        totals = np.bincount(rated.rater, weight * (working - self.estimate[rated.item]))
        leniency = totals / (np.bincount(rated.rater, weight) + 1 / self.rater_variance)
        # Leniencies average zero at the optimum, and would otherwise take hundreds of passes to drift there.
        self.leniency = leniency - leniency.mean()
        self.kind_mean += leniency.mean()

    def _fit_variances(self, weight: np.ndarray) -> None:
        rated = self.rated
        self.departure_variance, item_doubt = _variances(rated.item, 1 / weight + self.rater_doubt, self.item_variance)
        leniency_variance, self.rater_doubt = _variances(rated.rater, 1 / weight + item_doubt, self.rater_variance)

        # Each effect uses up the share of a degree of freedom by which the answers have cut its variance.
        item_df = np.bincount(self.item_pool, 1 - self.departure_variance / self.item_variance)
        item_df *= self.pool_df / np.bincount(self.item_pool)
        rater_df = (1 - leniency_variance / self.rater_variance).mean() * (len(self.leniency) - 1)
        squares = np.bincount(self.item_pool, self.departure**2)
        self.pool_variance = np.maximum(squares / np.maximum(item_df, 1e-12), LEAST_VARIANCE)
        self.rater_variance = max(self.leniency @ self.leniency / max(rater_df, 1e-12), LEAST_VARIANCE)
        if not rated.is_logistic:
            noise_df = len(self.answer) - len(self.kind_mean) - item_df.sum() - rater_df
            self.noise_variance = max(((self.answer - self.fitted) ** 2).sum() / max(noise_df, 1), LEAST_VARIANCE)

    def _doubt_from_tastes(self) -> np.ndarray:
        """The variance of each kind's mean beyond noise. Raters may disagree on a kind more than the model allows."""
        rated = self.rated
        working, weight = self._linearised()
        kind = rated.kind[rated.item]
        pairs, pair = np.unique(kind * len(self.leniency) + rated.rater, return_inverse=True)
        pair_kind = pairs // len(self.leniency)
        totals = np.bincount(pair, weight * (working - self.estimate[rated.item]))
        raters = np.bincount(pair_kind)
        total_weight = np.bincount(kind, weight)
        sandwich = np.bincount(pair_kind, totals**2) / total_weight**2 * raters / np.maximum(raters - 1, 1)
        return sandwich - 1 / total_weight

    def error(self) -> np.ndarray:
        """With doubt about the kind's mean, the average rater and, as in Morris (1983), the items' variance."""
        shrinkage = np.minimum(self.departure_variance / self.item_variance, 1)
        from_kind = shrinkage**2 / self.kind_precision[self.rated.kind]
        from_raters = np.maximum(self.rater_variance / len(self.leniency), self._doubt_from_tastes()[self.rated.kind])
        from_variance = 2 * (self.own_mean - self.estimate) ** 2 / np.maximum(self.pool_df - 2, 2)[self.item_pool]
        return np.sqrt(self.departure_variance + from_kind + from_raters + from_variance)


def _variances(unit: np.ndarray, noise: np.ndarray, prior: np.ndarray | float) -> tuple[np.ndarray, np.ndarray]:
    """Each unit's conditional variance; and for each answer, that of its unit without it, as in belief propagation."""
    precision = np.bincount(unit, 1 / noise) + 1 / prior
    return 1 / precision, 1 / (precision[unit] - 1 / noise)


def shrunken(rated: RatedItems) -> ShrunkenItems | None:
    """None where items can't be told from noise: no item has two answers, there is one rater, or nothing varies."""
    if len(rated.answer) == len(rated.kind) or rated.rater.max() == 0 or np.ptp(rated.answer) == 0:
        return None
    unit = 1.0 if rated.is_logistic else float(rated.answer.std())
    fit = _Fit(rated, rated.answer / unit)
    for _ in range(MOST_PASSES):
        before = fit.estimate
        fit.improve()
        if np.abs(fit.estimate - before).max() < TOLERANCE:
            break
    return ShrunkenItems(
        fit.estimate * unit, fit.error() * unit, fit.departure * unit, fit.departure_variance * unit**2
    )
