"""Finds a model's best optimum: starting values, escapes from saddles, and second opinions on small data."""

from contextlib import AbstractContextManager, nullcontext
from functools import cache
from typing import Any

import numpy as np
from threadpoolctl import ThreadpoolController

from .encoding import Encoding
from .kernel.problem import FittingProblem
from .kernel.search import Optimum, minimise

NO_HESSIAN = np.zeros((0, 0))
SINGULAR_BELOW = 1e-3
FEW_LEVELS = 12


@cache
def _blas() -> Any:
    return ThreadpoolController().select(user_api="blas")


def one_thread(problem: FittingProblem) -> AbstractContextManager[Any]:
    """BLAS threads only slow matrices this small, and would take cores from the web server."""
    may_start_threads = problem.slots.shape[1] > 16 or problem.slots.size * problem.offsets[1] > 4000
    if may_start_threads:
        return _blas().limit(limits=1)
    return nullcontext()


def is_singular(encoding: Encoding, parameters: np.ndarray) -> bool:
    return bool(np.abs(encoding.root(parameters).diagonal()).min() < SINGULAR_BELOW)


def find_optimum(encoding: Encoding, problem: FittingProblem, near: Optimum | None = None) -> Optimum:
    """The lowest minimum found, starting near an earlier optimum of the same parameters if there is one."""
    with one_thread(problem):
        # Zero is a stationary point, which a search would never leave, so a singular optimum is no place to start.
        if near is None or is_singular(encoding, near.parameters):
            best = _search(encoding, problem, _start(encoding, problem, sd=0.6), rescalings=2)
        else:
            best = _search(encoding, problem, near.parameters, rescalings=0, inverse_hessian=near.inverse_hessian)
        if _may_have_rivals(encoding, problem, best):
            for sd in (0.1, 1.0, 3.0, 10.0):
                rival = _search(encoding, problem, _start(encoding, problem, sd), rescalings=0)
                best = _better(best, rival._replace(evaluations=rival.evaluations + best.evaluations))
    return best


def _better(first: Optimum, second: Optimum) -> Optimum:
    margin = 1e-7 if first.converged else -1e-4
    if second.value < first.value - margin or not np.isfinite(first.value):
        return second
    return first._replace(evaluations=second.evaluations)


def _may_have_rivals(encoding: Encoding, problem: FittingProblem, optimum: Optimum) -> bool:
    """Whether the data are thin enough for the likelihood to have several peaks."""
    if not optimum.converged:
        return True
    if problem.sd_rates[0] > 0:
        return False
    return min(len(grouping.labels) for grouping in encoding.groupings) < FEW_LEVELS and len(problem.y) < 150


def _start(encoding: Encoding, problem: FittingProblem, sd: float) -> np.ndarray:
    variances = sd * (problem.entries[:, 0] == problem.entries[:, 1])
    if problem.linear:
        return variances
    if not encoding.thresholds:
        return np.concatenate([variances, problem.x @ (4.6 * problem.y - 2.3) / len(problem.y)])
    counts = encoding.point_counts
    below = np.cumsum(counts)[:-1]
    coefficients = np.zeros(len(problem.x))
    coefficients[: encoding.thresholds] = 1.2 * np.log(below / (counts.sum() - below))
    return np.concatenate([variances, np.linalg.solve(encoding.to_coefficients, coefficients)])


def _search(
    encoding: Encoding,
    problem: FittingProblem,
    start: np.ndarray,
    rescalings: int,
    inverse_hessian: np.ndarray = NO_HESSIAN,
) -> Optimum:
    optimum = minimise(problem, start, np.zeros(problem.offsets[-1]), inverse_hessian, rescalings)
    for _ in range(5):
        escape = _escape(encoding, optimum)
        if escape is None:
            break
        retry = minimise(problem, escape, np.zeros(problem.offsets[-1]), NO_HESSIAN, 0)
        if not retry.value < optimum.value - 1e-7:
            break
        optimum = retry._replace(evaluations=optimum.evaluations + retry.evaluations)
    return optimum


def _escape(encoding: Encoding, optimum: Optimum) -> np.ndarray | None:
    """A better start, if more variance in some direction would raise the likelihood.

    At a singular Λ the gradient can vanish although Σ is not optimal. The slope in Σ itself has no such blind spot.
    """
    root = encoding.root(optimum.parameters)
    entries = encoding.problem.entries
    if not np.isfinite(optimum.value) or np.abs(root.diagonal()).min() > 0.05:
        return None
    slopes, directions = np.linalg.eigh(optimum.slope)
    if slopes[0] > -2e-3:
        return None
    covariance = root @ root.T + 0.02 * np.outer(directions[:, 0], directions[:, 0]) + 1e-4 * np.eye(len(root))
    for block in encoding.blocks:
        root[block, block] = np.linalg.cholesky(covariance[block, block])
    return np.concatenate([root[entries[:, 0], entries[:, 1]], optimum.parameters[len(entries) :]])
