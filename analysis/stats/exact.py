"""The exact tests of Myers (2009). Every p value is two-tailed."""

from collections.abc import Sequence

import numpy as np
from scipy import special

from .results import ALPHA

TIES = 1e-9  # Equally extreme outcomes count, whatever rounding does to them.


def sign_test(positive: int, negative: int) -> float:
    """On discordant pairs this is the exact McNemar test."""
    if not positive + negative:
        return 1.0
    return min(1.0, 2 * float(special.bdtr(min(positive, negative), positive + negative, 0.5)))


def _possible_tables(yes: Sequence[int], totals: Sequence[int], code: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Each k for which yes + k·code is a possible table, and its probability."""
    counts = np.asarray(yes)
    sizes = np.asarray(totals)
    shifts = np.arange(-sizes.min(), sizes.min() + 1)
    tables = counts + shifts[:, None] * np.asarray(code)
    possible = ((tables >= 0) & (tables <= sizes)).all(axis=1)
    tables = tables[possible]
    log_weights = -(special.gammaln(tables + 1) + special.gammaln(sizes - tables + 1)).sum(axis=1)
    return shifts[possible], special.softmax(log_weights)


def fisher_test(yes: Sequence[int], totals: Sequence[int]) -> float:
    shifts, probabilities = _possible_tables(yes, totals, (1, -1))
    return min(1.0, float(probabilities[probabilities <= probabilities[shifts == 0] * (1 + 1e-7)].sum()))


def conditional_test(yes: Sequence[int], totals: Sequence[int], code: Sequence[int]) -> float | None:
    """Exact conditional logistic regression for a 2×2 between speakers. None if only one table is possible."""
    shifts, probabilities = _possible_tables(yes, totals, code)
    if len(shifts) == 1:
        return None
    expected = shifts @ probabilities
    return min(1.0, float(probabilities[np.abs(shifts - expected) >= abs(expected) - TIES].sum()))


def claims_test(supported: int, claims: int) -> float:
    """The chance of at least so many significant results if no claim were true."""
    return float(special.bdtrc(supported - 1, claims, ALPHA))
