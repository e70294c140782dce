"""Weighted sums of a fit's fixed effects, of which estimated means, contrasts and tests of terms are all made.

Weights are [combination, column of the design], and include any columns that the fit left out as aliased.
"""

from collections.abc import Mapping
from functools import cached_property

import numpy as np
from scipy import special

from ..fitted_models import BackTransformed, Estimate, ResponseScale
from ..formulas.syntax import Variable
from ..inputs import DataError
from .design import multiplied
from .fit import MixedFit
from .tukey import tukey_critical, tukey_p

NEGLIGIBLE_WEIGHT = 1e-7


class Combinations:
    def __init__(self, fit: MixedFit) -> None:
        if fit.design.source is None:
            raise DataError("Estimated means and tests of terms need a model that was fitted from a formula.")
        self.fit = fit
        self.source = fit.design.source
        names = fit.design.fixed.names
        self._is_ordinal = fit.design.family == "ordinal"
        self._is_kept = np.array([name in fit.terms for name in names])
        if self._is_ordinal:
            self._is_kept[0] = True  # The thresholds stand for the intercept.
        self._threshold_count = len(fit.terms) - int(self._is_kept[1:].sum()) if self._is_ordinal else 0

    def weights_at(self, features: Mapping[Variable, np.ndarray], points: int) -> np.ndarray:
        """For the model's prediction at some points. A predictor with no [feature, point] given is averaged over."""
        terms = []
        for term in self.source.terms:
            parts = []
            for predictor, is_contrasted in term:
                average = predictor.at_settings.mean(axis=1, keepdims=True)
                parts.append(predictor.matrix(is_contrasted) @ features.get(predictor.variable, average))
            terms.append(multiplied(parts, points))
        return np.concatenate(terms).T

    @cached_property
    def column_sizes(self) -> np.ndarray:
        sizes = np.abs(self.fit.design.fixed.values).max(axis=1)
        return np.where(sizes > 0, sizes, 1)

    @cached_property
    def blind_directions(self) -> np.ndarray:
        """[column, direction]: changes to the coefficients, in units of `column_sizes`, that no row would show."""
        aliased = ~self._is_kept
        directions = np.zeros((len(aliased), aliased.sum()))
        if aliased.any():
            columns = self.fit.design.fixed.values.T / self.column_sizes
            directions[self._is_kept] = np.linalg.lstsq(columns[:, self._is_kept], columns[:, aliased])[0]
            directions[aliased] = -np.eye(aliased.sum())
        return directions

    def on_estimates(self, weights: np.ndarray) -> np.ndarray:
        """The same combinations, as weights on the fit's own coefficients."""
        kept = weights[:, self._is_kept]
        if not self._is_ordinal:
            return kept
        # As in emmeans, zero on the underlying scale is the mean of the thresholds.
        on_thresholds = np.repeat(-kept[:, :1] / self._threshold_count, self._threshold_count, axis=1)
        return np.concatenate([on_thresholds, kept[:, 1:]], axis=1)

    def is_estimable(self, weights: np.ndarray) -> np.ndarray:
        scaled = weights / self.column_sizes
        blind = np.linalg.norm(scaled @ self.blind_directions, axis=1)
        return blind < NEGLIGIBLE_WEIGHT * np.linalg.norm(scaled, axis=1)

    def estimates(self, weights: np.ndarray, among: int = 2) -> list[Estimate | None]:
        """None for one that the data don't determine. Differences `among` more than two means are adjusted."""
        places = np.flatnonzero(self.is_estimable(weights))
        found: list[Estimate | None] = [None] * len(weights)
        if not len(places):
            return found
        rows = self.on_estimates(weights[places])
        uncertainty = self.fit.uncertainty
        values = rows @ self.fit.estimates
        errors = np.sqrt(((rows @ uncertainty.covariance) * rows).sum(axis=1))
        df = uncertainty.degrees_of_freedom(rows)
        p = tukey_p(values / errors, among, df)
        margins = tukey_critical(among, df) * errors
        table = np.array([values, errors, values / errors, p, values - margins, values + margins, df])
        for place, (value, error, statistic, p_value, lower, upper, own_df) in zip(
            places, table.T.tolist(), strict=True
        ):
            found[place] = Estimate(value, error, statistic, p_value, lower, upper, own_df if own_df < np.inf else None)
        return found

    @cached_property
    def response_scale(self) -> ResponseScale:
        if self.fit.design.family == "binomial":
            return "probability"
        if self._is_ordinal:
            return "expected rating"
        return "geometric mean" if self.source.formula.outcome.outermost == "log" else ""

    @cached_property
    def point_values(self) -> np.ndarray:
        """Of an ordinal model's scale points: their own numbers, or their ranks if they are words."""
        labels = self.fit.design.scale_points
        try:
            return np.array([float(str(label)) for label in labels])
        except ValueError:
            return np.arange(1.0, len(labels) + 1)

    def as_response(self, values: np.ndarray) -> np.ndarray:
        """From the model's scale to that of the answers."""
        match self.response_scale:
            case "probability":
                return special.expit(values)
            case "geometric mean":
                return exponential(values)
            case "expected rating":
                points = self.point_values[np.unique(self.fit.answers).astype(int)]
                thresholds = self.fit.estimates[: self._threshold_count]
                above = special.expit(values[:, None] - (thresholds - thresholds.mean()))
                return points[0] + above @ np.diff(points)
        return values

    def mean_as_response(self, mean: Estimate | None) -> BackTransformed | None:
        if mean is None or not self.response_scale:
            return None
        return BackTransformed(*self.as_response(np.array([mean.estimate, mean.lower, mean.upper])).tolist())

    def difference_as_ratio(self, difference: Estimate | None) -> BackTransformed | None:
        if difference is None or self.response_scale not in ("probability", "geometric mean"):
            return None
        return BackTransformed(
            *exponential(np.array([difference.estimate, difference.lower, difference.upper])).tolist()
        )


def exponential(values: np.ndarray) -> np.ndarray:
    """Always finite, as JSON needs."""
    return np.exp(np.minimum(values, 700))
