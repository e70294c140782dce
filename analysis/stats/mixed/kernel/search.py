"""The optimiser: BFGS, started from the expected Hessian. It is compiled because a small fit takes microseconds."""

from typing import NamedTuple

import numpy as np

from .arrays import add_scaled, dot, moved, times_vector
from .crossed import column_sums, integrate_out
from .native import Array, borrowed, cholesky, cholesky_invert, compiled, entry_point
from .objective import Evaluation, blank_point, evaluate
from .problem import FittingProblem, times_root

TOLERANCE = 5e-8  # on twice the gain that a further step promises
ROUNDING_TOLERANCE = 1e-5  # the same, once rounding hides any gain
ITERATIONS = 2000


class Optimum(NamedTuple):
    parameters: Array
    value: float
    converged: bool
    evaluations: int
    slope: Array  # ∂ value / ∂Σ
    u: Array
    effects: Array
    beta: Array
    variance: float
    inverse_hessian: Array  # BFGS's approximation, good for starting a refit


@compiled
def _coefficient_information(problem: FittingProblem, point: Evaluation) -> Array:
    """XᵀV⁻¹X, with the variances and the weights taken as known."""
    by_level, square = column_sums(problem, problem.x, point.weights)
    return integrate_out(problem, point.factorisation, by_level, square)[1]


@compiled
def _expected_inverse_hessian(problem: FittingProblem, point: Evaluation) -> Array:
    size = len(point.gradient)
    entries = problem.entries
    root = point.factorisation.root
    hessian = np.zeros((size, size))
    scaled = np.zeros(root.shape)  # Q Λ, for the information Q
    squared = np.zeros(root.shape)  # Λᵀ Q Λ
    for row, column in entries:
        for other in range(len(root)):
            scaled[other, column] += point.information[other, row] * root[row, column]
    for row, column in entries:
        add_scaled(squared[column], root[row, column], scaled[row])
    for index in range(len(entries)):
        row = entries[index, 0]
        column = entries[index, 1]
        levels = problem.offsets[row + 1] - problem.offsets[row]
        for other in range(len(entries)):
            across = entries[other, 0]
            down = entries[other, 1]
            expected = (
                point.information[row, across] * squared[column, down] + scaled[row, down] * scaled[across, column]
            )
            hessian[index, other] = expected / levels
        hessian[index, index] *= 1.01
        hessian[index, index] += max(2 * point.slope[row, row], 0.0) + 1e-3 * point.information[row, row] + 1e-12
        if problem.sd_rates[row] > 0:
            hessian[index, index] += problem.sd_power / dot(root[row], root[row])
    if not problem.linear:
        marginal = _coefficient_information(problem, point)
        for index in range(len(marginal)):
            block = hessian[len(entries) + index, len(entries) :]
            add_scaled(block, 1.0, moved(marginal[index], 1.0, problem.precision[index]))
            block[index] += 1e-8
            for inner in range(len(problem.gaps)):
                gaps = problem.gaps[inner]
                curvature = problem.gap_counts[inner] / (2 * np.sinh(dot(gaps, point.beta) / 2)) ** 2
                add_scaled(block, curvature * gaps[index], gaps)
    if np.isfinite(cholesky(hessian)):
        cholesky_invert(hessian)
        return hessian
    steepest = np.zeros((size, size))
    for index in range(size):
        steepest[index, index] = 1.0
    return steepest


@compiled
def _rescaled(problem: FittingProblem, parameters: Array, point: Evaluation, inverse: Array) -> Array:
    """A Newton step for β, and a multiplicative one for each variance, which finds its order of magnitude at once."""
    out = moved(parameters, -1.0, times_vector(inverse, point.gradient))
    for index in range(len(problem.entries)):
        term = problem.entries[index, 0]
        ratio = 1 - 2 * point.slope[term, term] / max(point.information[term, term], 1e-12)
        largest_ratio = 25.0 if problem.linear else 4.0
        out[index] = parameters[index] * min(max(ratio, 0.2), largest_ratio) ** 0.5
    return out


@compiled
def _update(inverse: Array, step: Array, change: Array) -> None:
    curvature = dot(step, change)
    if curvature > 0:
        carried = times_vector(inverse, change)
        stretch = (1 + dot(change, carried) / curvature) / curvature
        for row in range(len(step)):
            add_scaled(inverse[row], stretch * step[row] - carried[row] / curvature, step)
            add_scaled(inverse[row], -step[row] / curvature, carried)


@entry_point
def minimise(problem: FittingProblem, start: Array, u: Array, inverse_hessian: Array, rescalings: int) -> Optimum:
    """Search from the start. An empty inverse Hessian asks for the expected one."""
    problem = borrowed(problem)
    parameters = start
    evaluations = 1
    point = evaluate(problem, parameters, blank_point(problem, parameters, u))
    inverse = inverse_hessian.copy() if inverse_hessian.size else _expected_inverse_hessian(problem, point)
    for _ in range(rescalings):
        proposal = _rescaled(problem, parameters, point, inverse)
        candidate = evaluate(problem, proposal, point)
        evaluations += 1
        if not candidate.value < point.value:
            break
        parameters = proposal
        point = candidate
        inverse = _expected_inverse_hessian(problem, point)

    converged = False
    restarted = False
    for _ in range(ITERATIONS):
        descent = times_vector(inverse, point.gradient)
        promised = dot(point.gradient, descent)
        if 0 <= promised < TOLERANCE and dot(point.gradient, point.gradient) < 1e-7 * len(problem.y):
            converged = True
            break
        # Bisect until the weak Wolfe conditions hold.
        longest = (2 + np.sqrt(dot(parameters, parameters))) / np.sqrt(dot(descent, descent))
        length = min(1.0, longest)
        short = 0.0
        long = np.inf
        best = point
        for _ in range(25 if promised > ROUNDING_TOLERANCE else 5):
            candidate = evaluate(problem, moved(parameters, -length, descent), point)
            evaluations += 1
            if candidate.value < min(point.value - 1e-4 * length * promised, best.value):
                short = length
                best = candidate
                if dot(candidate.gradient, descent) < 0.9 * promised or length >= longest:
                    break
            else:
                long = length
            length = min(4 * length, longest) if long == np.inf else short + (long - short) * 0.4
        if short > 0:
            following = moved(parameters, -short, descent)
            _update(inverse, moved(following, -1.0, parameters), moved(best.gradient, -1.0, point.gradient))
            parameters = following
            point = best
            restarted = False
        elif restarted or 0 <= promised < TOLERANCE:
            converged = 0 <= promised < ROUNDING_TOLERANCE
            break
        else:
            inverse = _expected_inverse_hessian(problem, point)
            restarted = True

    effects = point.effects if problem.linear else times_root(problem, point.factorisation.root, point.effects)
    converged = converged and np.isfinite(point.value)
    return Optimum(
        parameters, point.value, converged, evaluations, point.slope, point.effects, effects, point.beta,
        point.variance, inverse,
    )  # fmt: skip


@entry_point
def probe(problem: FittingProblem, places: Array, u: Array) -> tuple[Array, Array, Array]:
    """The value and gradient at some places close to the first, and β's covariance were the variances known.

    For a logistic model that covariance is worked out only when there is a single place.
    """
    problem = borrowed(problem)
    count = len(problem.x)
    values = np.empty(len(places))
    gradients = np.zeros(places.shape)
    covariances = np.zeros((len(places), count, count))
    centre = evaluate(problem, places[0], blank_point(problem, places[0], u))
    for index in range(len(places)):
        point = evaluate(problem, places[index], centre) if index else centre
        values[index] = point.value
        add_scaled(gradients[index], 1.0, point.gradient)
        if problem.linear or len(places) == 1:
            covariance = point.covariance
            if not problem.linear:
                covariance = _coefficient_information(problem, point)
                cholesky(covariance)
                cholesky_invert(covariance)
            for row in range(count):
                add_scaled(covariances[index, row], point.variance, covariance[row])
    return values, gradients, covariances
