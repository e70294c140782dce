"""The negative log likelihood and its exact gradient.

A logistic model's parameters are the entries of Λ, then β. A linear model has only Λ, in units of the residual
standard deviation, as β and σ have closed forms.
"""

from typing import NamedTuple

import numpy as np

from .arrays import add_product, add_scaled, dot, exp_of_minus_size, moved, times_vector
from .crossed import (
    Factorisation,
    column_sums,
    factorise,
    integrate_out,
    posterior_and_information,
    quadratic_forms,
    solve,
    times_posterior,
    times_products,
    weighted_products,
)
from .native import Array, cholesky, cholesky_invert, compiled
from .problem import FittingProblem, add_to_rows, sum_by_level, term_of, times_root, times_root_transposed

NEWTON_TOLERANCE = 1e-9
NEWTON_STEPS = 200


class Evaluation(NamedTuple):
    """The objective at some parameters, with what the next evaluation can start from."""

    value: float
    gradient: Array
    slope: Array  # ∂ value / ∂Σ
    information: Array  # ∂ log det H / ∂Σ
    effects: Array  # u for a logistic model; Λu for a linear one
    beta: Array
    variance: float  # σ²
    covariance: Array  # of β, for a linear model
    weights: Array
    factorisation: Factorisation
    sums: tuple[Array, Array]  # column_sums of X and y, for a linear model


@compiled
def _root(problem: FittingProblem, parameters: Array) -> Array:
    root = np.zeros((len(problem.z), len(problem.z)))
    for index in range(len(problem.entries)):
        root[problem.entries[index, 0], problem.entries[index, 1]] = parameters[index]
    return root


@compiled
def _add_outer(problem: FittingProblem, slope: Array, scale: float, left: Array, right: Array) -> None:
    """Add the symmetric part of scale · left rightᵀ, summed over levels."""
    for row, column in problem.pairs:
        forward = dot(term_of(problem, left, row), term_of(problem, right, column))
        backward = dot(term_of(problem, left, column), term_of(problem, right, row))
        slope[row, column] += scale * (forward + backward) / 2
        slope[column, row] = slope[row, column]


@compiled
def _finish_variances(problem: FittingProblem, root: Array, information: Array, slope: Array, gradient: Array) -> float:
    """Add the log determinant and the priors to the slope, carry it over to Λ, and return the priors' penalty."""
    penalty = 0.0
    for row, column in problem.pairs:
        slope[row, column] += information[row, column] / 2
        slope[column, row] = slope[row, column]
    for term in range(len(root)):
        if problem.sd_rates[term] > 0:
            sd = np.sqrt(dot(root[term], root[term]))
            rate = problem.sd_rates[term]
            power = problem.sd_power
            penalty += rate * sd - power * np.log(rate * sd / power) - power  # zero at the prior's mode
            slope[term, term] += (rate - power / sd) / (2 * sd)
    for index in range(len(problem.entries)):
        for inner in range(len(root)):
            gradient[index] += 2 * slope[problem.entries[index, 0], inner] * root[inner, problem.entries[index, 1]]
    return penalty


@compiled
def _bernoulli(problem: FittingProblem, fixed: Array, root: Array, u: Array, residuals: Array, weights: Array) -> float:
    """Fill in each row's ℓ′ and −ℓ″, and return −Σℓ + ½|u|²."""
    eta = fixed.copy()
    add_to_rows(problem, times_root(problem, root, u), eta)
    total = dot(u, u) / 2
    for start in range(0, len(eta), 512):
        part = eta[start : start + 512]
        y = problem.y[start:]
        part_residuals = residuals[start:]
        part_weights = weights[start:]
        exp_of_minus_size(part, part_weights)
        running = 1.0  # Each factor is at most 2, so one logarithm serves 512 rows.
        for row in range(len(part)):
            odds = part_weights[row]
            likelier = 1.0 / (1.0 + odds)
            running *= 1.0 + odds
            total += max(part[row], 0.0) - y[row] * part[row]
            part_residuals[row] = y[row] - (likelier if part[row] > 0 else odds * likelier)
            part_weights[row] = odds * likelier * likelier
        total += np.log(running)
    return total


@compiled
def _coefficient_penalty(problem: FittingProblem, beta: Array, gradient: Array) -> float:
    """The normal prior, and the part of an ordinal likelihood that depends only on the gaps between thresholds."""
    pull = times_vector(problem.precision, beta)
    add_scaled(gradient, 1.0, pull)
    penalty = dot(beta, pull) / 2
    for index in range(len(problem.gaps)):
        gap = dot(problem.gaps[index], beta)
        if gap <= 0:
            return np.inf
        penalty -= problem.gap_counts[index] * np.log(-np.expm1(-gap))
        add_scaled(gradient, -problem.gap_counts[index] / np.expm1(gap), problem.gaps[index])
    return penalty


@compiled
def _logistic(problem: FittingProblem, parameters: Array, near: Evaluation) -> Evaluation:
    rows = len(problem.y)
    variances = len(problem.entries)
    root = _root(problem, parameters)
    beta = parameters[variances:].copy()
    gradient = np.zeros(len(parameters))
    fixed = np.zeros(rows)
    for index in range(len(beta)):
        add_scaled(fixed, beta[index], problem.x[index])

    # Newton's method for u. It keeps an old factorisation for as long as that converges quickly.
    u = near.effects
    factorisation = near.factorisation
    residuals = np.empty(rows)
    weights = np.empty(rows)
    value = _bernoulli(problem, fixed, root, u, residuals, weights)
    step = u
    decrement = np.inf
    earlier = np.inf
    for iteration in range(NEWTON_STEPS):
        pull = moved(times_root_transposed(problem, root, sum_by_level(problem, residuals)), -1.0, u)
        step = solve(problem, factorisation, pull)
        decrement = dot(pull, step)
        if iteration > 0 and not NEWTON_TOLERANCE < decrement < earlier / 100:
            factorisation = factorise(problem, weighted_products(problem, weights), root)
            step = solve(problem, factorisation, pull)
            decrement = dot(pull, step)
            if not decrement > NEWTON_TOLERANCE:
                break
        earlier = decrement
        length = 1.0
        before = value
        start = u
        for _ in range(40):
            u = moved(start, length, step)
            value = _bernoulli(problem, fixed, root, u, residuals, weights)
            if value <= before - length * decrement / 10 + 1e-12 * (1 + before):
                break
            length /= 2

    posterior, information = posterior_and_information(problem, factorisation)
    tilt = quadratic_forms(problem, posterior)  # becomes ∂(½ log det H) / ∂η
    for row in range(rows):
        tilt[row] *= weights[row] * (0.5 - problem.y[row] + residuals[row])

    # The last step is too small to need another pass over the rows: take it to first order.
    shift = np.zeros(rows)
    response = np.zeros(rows)
    add_to_rows(problem, times_root(problem, root, step), shift)
    add_product(residuals, -1.0, weights, shift)
    value += factorisation.half_log_determinant - decrement / 2 + dot(tilt, shift)

    add_to_rows(problem, times_posterior(problem, factorisation, sum_by_level(problem, tilt)), response)
    add_product(tilt, -1.0, weights, response)
    for index in range(len(beta)):
        gradient[variances + index] = dot(problem.x[index], tilt) - dot(problem.x[index], residuals)
    scores = sum_by_level(problem, residuals)
    slope = np.zeros(root.shape)
    _add_outer(problem, slope, 1.0, scores, moved(sum_by_level(problem, tilt), -0.5, scores))
    value += _finish_variances(problem, root, information, slope, gradient)
    value += _coefficient_penalty(problem, beta, gradient[variances:])
    if not decrement <= NEWTON_TOLERANCE:
        value = np.inf
    u = moved(u, 1.0, step)
    return Evaluation(
        value, gradient, slope, information, u, beta, 1.0, near.covariance, weights, factorisation, near.sums
    )


@compiled
def _linear(problem: FittingProblem, parameters: Array, near: Evaluation) -> Evaluation:
    count = len(problem.x)
    root = _root(problem, parameters)
    products = near.factorisation.products
    factorisation = factorise(problem, products, root)
    by_level, square = near.sums
    effects, marginal = integrate_out(problem, factorisation, by_level, square)
    covariance = np.zeros((count, count))
    for index in range(count):
        add_scaled(covariance[index], 1.0, marginal[index])
    half_log_determinant = cholesky(covariance)
    cholesky_invert(covariance)
    beta = times_vector(covariance, marginal[count])
    degrees = len(problem.y) - (count if problem.reml else 0)
    variance = (marginal[count, count] - dot(beta, marginal[count])) / degrees
    value = factorisation.half_log_determinant + degrees / 2 * (1 + np.log(2 * np.pi * variance))

    fitted = effects[count].copy()
    sums = by_level[count].copy()
    for index in range(count):
        add_scaled(fitted, -beta[index], effects[index])
        add_scaled(sums, -beta[index], by_level[index])
    scores = moved(sums, -1.0, times_products(problem, products, fitted))
    slope = np.zeros(root.shape)
    _add_outer(problem, slope, -0.5 / variance, scores, scores)
    if problem.reml:
        value += half_log_determinant
        mixed = np.zeros((count, len(scores)))
        for index in range(count):
            explained = times_products(problem, products, effects[index])
            add_scaled(mixed[index], 1.0, moved(by_level[index], -1.0, explained))
            for other in range(index + 1):
                copies = 0.5 if other == index else 1.0
                _add_outer(problem, slope, -copies * covariance[index, other], mixed[index], mixed[other])

    gradient = np.zeros(len(parameters))
    _, information = posterior_and_information(problem, factorisation)
    value += _finish_variances(problem, root, information, slope, gradient)
    if not (np.isfinite(half_log_determinant) and variance > 0):
        value = np.inf
    return Evaluation(
        value, gradient, slope, information, fitted, beta, variance, covariance, near.weights, factorisation, near.sums
    )


@compiled
def evaluate(problem: FittingProblem, parameters: Array, near: Evaluation) -> Evaluation:
    """The objective at the parameters, starting from a point near them."""
    return _linear(problem, parameters, near) if problem.linear else _logistic(problem, parameters, near)


@compiled
def blank_point(problem: FittingProblem, parameters: Array, effects: Array) -> Evaluation:
    """Something for the first evaluation to start from."""
    rows = len(problem.y)
    count = len(problem.x) + 1 if problem.linear else 0
    weights = np.full(rows, 1.0 if problem.linear else 0.2)
    columns = np.zeros((count, rows))
    for index in range(count):
        add_scaled(columns[index], 1.0, problem.x[index] if index < count - 1 else problem.y)
    root = _root(problem, parameters)
    factorisation = factorise(problem, weighted_products(problem, weights), root)
    sums = column_sums(problem, columns, weights)
    return Evaluation(np.inf, parameters, root, root, effects, parameters, 1.0, root, weights, factorisation, sums)
