"""From an estimate and its standard error to what is reported of its size."""

import numpy as np
from scipy import special

from .results import ALPHA, Interval
from .scales import AnswerScale

POWER = 0.8


def t_interval(estimate: float, error: float, df: float) -> Interval:
    margin = float(special.stdtrit(df, 1 - ALPHA / 2)) * error
    return Interval(estimate, estimate - margin, estimate + margin)


def detectable_size(error: float, df: float) -> float:
    return float(special.stdtrit(df, 1 - ALPHA / 2) + special.stdtrit(df, POWER)) * error


def t_probability(statistic: float, df: float) -> float:
    return float(2 * special.stdtr(df, -abs(statistic)))


def wilson_bounds(successes: float, trials: float, alpha: float = ALPHA) -> tuple[float, float]:
    from statsmodels.stats.proportion import proportion_confint  # It takes longer to load than most analyses.

    lower, upper = proportion_confint(successes, trials, alpha, "wilson")
    return float(lower), float(upper)


def bounds_over_people(
    people: np.ndarray, mean: np.ndarray, variance: np.ndarray, scale: AnswerScale
) -> tuple[np.ndarray, np.ndarray]:
    """Of mean scores: Wilson's for a share, and otherwise a t interval."""
    with np.errstate(invalid="ignore", divide="ignore"):
        if scale.has_shares:
            z = special.ndtri(1 - ALPHA / 2)
            centre = (mean * people + z**2 / 2) / (people + z**2)
            margin = z * np.sqrt(people * mean * (1 - mean) + z**2 / 4) / (people + z**2)
        else:
            centre = mean
            error = np.where(variance > 1e-20, np.sqrt(variance / people), np.nan)
            margin = special.stdtrit(people - 1, 1 - ALPHA / 2) * error
    low, high = scale.score_range
    return np.maximum(centre - margin, low), np.minimum(centre + margin, high)
