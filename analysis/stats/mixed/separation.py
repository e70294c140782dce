"""Separation: some combination of the fixed effects predicts answers without error, so its estimate is infinite."""

import numpy as np

from .kernel.problem import FittingProblem

SUSPICIOUS_LOG_ODDS = 9


def is_separated(problem: FittingProblem, beta: np.ndarray) -> bool:
    """Whether there is a direction for β in which no answer becomes less likely and some become more so."""
    if problem.linear or np.abs(beta @ problem.x).max() < SUSPICIOUS_LOG_ODDS:
        return False
    from scipy.optimize import linprog  # Slow to import, and seldom needed.

    margins = np.unique((problem.x * (2 * problem.y - 1)).T.round(12), axis=0)
    limits = np.concatenate([margins, problem.gaps])
    widest = linprog(-margins.sum(axis=0), A_ub=-limits, b_ub=np.zeros(len(limits)), bounds=(-1, 1))
    return bool(widest.success and -widest.fun > 1e-5)
