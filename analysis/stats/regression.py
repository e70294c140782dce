"""Straight lines through the answers as given, with errors that assume little: they come from leaving out units."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .adjustment import Adjustment
from .condition_estimates import ConditionEstimates
from .model_terms import condition_columns
from .results import Covariate, Slope, Test, UnitName
from .scope import units_of
from .study import term_codes


@dataclass(frozen=True)
class Regression:
    """Least squares, on the mixed model's fixed effects."""

    adjustment: Adjustment

    @cached_property
    def coefficients(self) -> np.ndarray:
        columns = self.adjustment.fixed_columns.values
        return np.linalg.solve(columns @ columns.T, columns @ self.adjustment.study.answer)

    def _jackknife(self, level: np.ndarray) -> np.ndarray:
        """The coefficients' covariance, from how far they move as each level is left out (CR3)."""
        columns = self.adjustment.fixed_columns.values
        residuals = self.adjustment.study.answer - self.coefficients @ columns
        each_level = np.split(np.argsort(level), np.cumsum(np.bincount(level))[:-1])
        own_squares = np.array([columns[:, rows] @ columns[:, rows].T for rows in each_level])
        pulls = np.array([columns[:, rows] @ residuals[rows] for rows in each_level])
        moves = np.matvec(np.linalg.pinv(columns @ columns.T - own_squares, rtol=1e-10, hermitian=True), pulls)
        return moves.T @ moves * (1 - 1 / len(moves)) + 1e-18 * np.eye(len(columns))

    @cached_property
    def _covariances(self) -> dict[str, np.ndarray]:
        adjustment = self.adjustment
        return {unit: self._jackknife(adjustment.study.units(unit)) for unit in units_of(adjustment.scope)}

    def covariances(self, covariate: Covariate) -> dict[str, np.ndarray]:
        """Across each kind of unit that the covariate's effects must hold for."""
        return {unit: self._covariances[unit] for unit in units_of(covariate.scope)}

    def test(self, slope: Slope) -> Test:
        """The least significant of those across each kind of unit."""
        adjustment = self.adjustment
        study = adjustment.study
        covariate = adjustment.covariate_named(slope.covariate)
        weights = adjustment.weights(slope, len(self.coefficients)) * (100 if study.binary else 1)
        tests = []
        for unit in units_of(covariate.scope):
            estimates = ConditionEstimates(self.coefficients, self._covariances[unit])
            df = min(adjustment.degrees_across(unit), self._effective_units(covariate, unit) - 1)
            tests.append(estimates.test(weights, max(df, 1), "jackknife", f"jackknifed regression across {unit}"))
        return replace(max(tests, key=lambda test: test.p or 0), scale=study.scale_of_answers)

    def _effective_units(self, covariate: Covariate, unit: UnitName) -> float:
        """Fewer than there are, where a few that lie far out on the covariate carry its slope (Carter et al. 2017)."""
        study = self.adjustment.study
        leverage = np.bincount(study.units(unit), covariate.scaled(study.covariates[covariate.name]) ** 2)
        return float(leverage.sum() ** 2 / (leverage**2).sum())

    def weights_at(self, covariate: Covariate, value: float) -> np.ndarray:
        """[condition, coefficient]: what gives each condition's line at this value, with other covariates average."""
        adjustment = self.adjustment
        study = adjustment.study
        parts = [condition_columns(study, study.model_terms).values]
        for slope in adjustment.slopes:
            scaled = covariate.scaled(value) if slope.covariate == covariate.name else 0
            parts.append(term_codes(study.shape, slope.term) * scaled)
        return np.concatenate(parts).T
