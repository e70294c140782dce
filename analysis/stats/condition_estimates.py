"""Each condition's underlying acceptability as a model estimates it, and Wald tests of differences among them."""

from dataclasses import dataclass

import numpy as np
from scipy import special

from .intervals import detectable_size, t_interval, t_probability
from .mixed import MixedFit
from .model_terms import condition_columns
from .results import Test, TestKind
from .study import Study


@dataclass(frozen=True)
class ConditionEstimates:
    """In log odds. An ordinal model's are centred on zero, as its thresholds stand for the intercept."""

    means: np.ndarray
    covariance: np.ndarray

    @staticmethod
    def of(study: Study, fit: MixedFit, later_columns: int = 0) -> ConditionEstimates:
        """The factors' columns are the last, but for any covariates'. Those are taken at their means."""
        columns = condition_columns(study, study.model_terms)
        codes = np.zeros((len(fit.terms), study.conditions))  # Thresholds keep their zeros.
        first = 0 if study.binary else 1
        end = len(fit.terms) - later_columns
        codes[end - study.conditions + first : end] = columns.values[first:]
        return ConditionEstimates(fit.estimates @ codes, codes.T @ fit.uncertainty.covariance @ codes)

    @staticmethod
    def of_coefficients(fit: MixedFit) -> ConditionEstimates:
        """With the coefficients in place of conditions, for the same tests."""
        return ConditionEstimates(fit.estimates, fit.uncertainty.covariance)

    def test(self, weights: np.ndarray, df: float | None, kind: TestKind, method: str) -> Test:
        """That each row of weights on the conditions gives zero: by t or F, or with no df by z or χ²."""
        sizes = weights @ self.means
        covariance = weights @ self.covariance @ weights.T
        count = len(weights)
        if count > 1:
            chi_squared = float(sizes @ np.linalg.solve(covariance, sizes))
            if df is None:
                statistic = chi_squared
                p = special.chdtrc(count, statistic)
            else:
                statistic = chi_squared / count
                p = special.fdtrc(count, df, statistic)
            return Test(kind, method, float(p), "log odds", statistic=statistic, df=df, contrasts=count)
        size = float(sizes[0])
        error = float(covariance[0, 0]) ** 0.5
        degrees = np.inf if df is None else df
        return Test(
            kind,
            method,
            t_probability(size / error, degrees),
            "log odds",
            size=t_interval(size, error, degrees),
            detectable=detectable_size(error, degrees),
            statistic=size / error,
            df=df,
        )
