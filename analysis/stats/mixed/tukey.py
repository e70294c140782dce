"""Tukey's adjustment for comparing every pair of several means.

SciPy's studentized range gives the same numbers, but takes seconds for a table of contrasts.
"""

import numpy as np
from scipy import special

_NORMAL = np.linspace(-8, 8, 65)
_NORMAL_WEIGHTS = np.exp(-(_NORMAL**2) / 2) / np.exp(-(_NORMAL**2) / 2).sum()
AS_GOOD_AS_INFINITE_DF = 1e7


def tukey_p(statistics: np.ndarray, means: int, df: np.ndarray) -> np.ndarray:
    """The chance that the largest t among all pairs of so many equal means is further from zero than each of these."""
    if means <= 2:
        return 2 * special.stdtr(df, -np.abs(statistics))
    return _range_exceeds(np.abs(statistics), means, _error_ratios(df))


def tukey_critical(means: int, df: np.ndarray) -> np.ndarray:
    """How many standard errors a 95% interval reaches to each side."""
    unadjusted = special.stdtrit(df, 0.975)
    if means <= 2:
        return unadjusted
    from scipy.optimize.elementwise import find_root  # Slow to import, and seldom needed.

    distinct, places = np.unique(df, return_inverse=True)
    ratios = _error_ratios(distinct)
    bonferroni = special.stdtrit(distinct, 1 - 0.05 / (means * (means - 1)))
    root = find_root(
        lambda statistics, rows: _range_exceeds(statistics, means, ratios[rows.astype(int)]) - 0.05,
        (special.stdtrit(distinct, 0.975), bonferroni),
        args=(np.arange(len(distinct)),),
        tolerances={"xrtol": 1e-6},
    )
    return root.x[places]


def _error_ratios(df: np.ndarray) -> np.ndarray:
    """An estimated standard error over the true one, at the quantiles that match `_NORMAL`."""
    finite = np.minimum(df, AS_GOOD_AS_INFINITE_DF)[:, None]
    return np.sqrt(special.chdtri(finite, special.ndtr(_NORMAL)) / finite)


def _range_exceeds(statistics: np.ndarray, means: int, error_ratios: np.ndarray) -> np.ndarray:
    """Integrates over the highest of the means, and then over the estimated error."""
    ranges = np.sqrt(2) * statistics[:, None] * error_ratios
    below_highest = special.ndtr(_NORMAL)
    within_range = below_highest - special.ndtr(_NORMAL - ranges[..., None])
    exceeds = means * (below_highest ** (means - 1) - within_range ** (means - 1)) @ _NORMAL_WEIGHTS
    return np.clip(exceeds @ _NORMAL_WEIGHTS, 0, 1)
