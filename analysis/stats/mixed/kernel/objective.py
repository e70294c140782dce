"""The negative log likelihood and its exact gradient.

A logistic model's parameters are the entries of Λ, then β. A linear model has only Λ, in units of the residual
standard deviation, as β and σ have closed forms.
"""

from typing import NamedTuple

import numpy as np

from .arrays import add_product, add_scaled, dot, exp_of_minus_size, moved, times_vector
from .crossed import (
    Factors,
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
from .problem import Problem, add_to_rows, sum_by_level, term_of, times_root, times_root_transposed

NEWTON_TOLERANCE = 1e-9
NEWTON_STEPS = 200


class Point(NamedTuple):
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
    factors: Factors
    sums: tuple[Array, Array]  # column_sums of X and y, for a linear model


@compiled
def _root(problem: Problem, parameters: Array) -> Array:
    root = np.zeros((len(problem.z), len(problem.z)))
    for index in range(len(problem.entries)):
        root[problem.entries[index, 0], problem.entries[index, 1]] = parameters[index]
    return root


@compiled
def _add_outer(problem: Problem, slope: Array, scale: float, left: Array, right: Array) -> None:
    """Add the symmetric part of scale · left rightᵀ, summed over levels."""
    for row, column in problem.pairs:
        forward = dot(term_of(problem, left, row), term_of(problem, right, column))
        backward = dot(term_of(problem, left, column), term_of(problem, right, row))
        slope[row, column] += scale * (forward + backward) / 2
        slope[column, row] = slope[row, column]


@compiled
def _finish_variances(problem: Problem, root: Array, information: Array, slope: Array, gradient: Array) -> float:
    """Add the log determinant and the priors to the slope, carry it over to Λ, and return the priors' penalty."""
    penalty = 0.0
    for row, column in problem.pairs:
        slope[row, column] += information[row, column] / 2
        slope[column, row] = slope[row, column]
    for term in range(len(root)):
        if problem.sd_rates[term] > 0:
            sd = np.sqrt(dot(root[term], root[term]))
            rate, power = problem.sd_rates[term], problem.sd_power
            penalty += rate * sd - power * np.log(rate * sd / power) - power  # zero at the prior's mode
            slope[term, term] += (rate - power / sd) / (2 * sd)
    for index in range(len(problem.entries)):
        for inner in range(len(root)):
            gradient[index] += 2 * slope[problem.entries[index, 0], inner] * root[inner, problem.entries[index, 1]]
    return penalty


@compiled
def _bernoulli(problem: Problem, fixed: Array, root: Array, u: Array, residuals: Array, weights: Array) -> float:
    """Fill in each row's ℓ′ and −ℓ″, and return −Σℓ + ½|u|²."""
    eta = fixed.copy()
    add_to_rows(problem, times_root(problem, root, u), eta)
    total = dot(u, u) / 2
    for start in range(0, len(eta), 512):
        part, y = eta[start : start + 512], problem.y[start:]
        part_residuals, part_weights = residuals[start:], weights[start:]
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
def _coefficient_penalty(problem: Problem, beta: Array, gradient: Array) -> float:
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
def _logistic(problem: Problem, parameters: Array, near: Point) -> Point:
    rows, variances = len(problem.y), len(problem.entries)
    root, beta = _root(problem, parameters), parameters[variances:].copy()
    gradient, fixed = np.zeros(len(parameters)), np.zeros(rows)
    for index in range(len(beta)):
        add_scaled(fixed, beta[index], problem.x[index])

    # Newton's method for u. It keeps an old factorisation for as long as that converges quickly.
    u, factors, residuals, weights = near.effects, near.factors, np.empty(rows), np.empty(rows)
    value = _bernoulli(problem, fixed, root, u, residuals, weights)
    step, decrement, earlier = u, np.inf, np.inf
    for iteration in range(NEWTON_STEPS):
        pull = moved(times_root_transposed(problem, root, sum_by_level(problem, residuals)), -1.0, u)
        step = solve(problem, factors, pull)
        decrement = dot(pull, step)
        if iteration > 0 and not NEWTON_TOLERANCE < decrement < earlier / 100:
            factors = factorise(problem, weighted_products(problem, weights), root)
            step = solve(problem, factors, pull)
            decrement = dot(pull, step)
            if not decrement > NEWTON_TOLERANCE:
                break
        earlier, length, before, start = decrement, 1.0, value, u
        for _ in range(40):
            u = moved(start, length, step)
            value = _bernoulli(problem, fixed, root, u, residuals, weights)
            if value <= before - length * decrement / 10 + 1e-12 * (1 + before):
                break
            length /= 2

    posterior, information = posterior_and_information(problem, factors)
    tilt = quadratic_forms(problem, posterior)  # becomes ∂(½ log det H) / ∂η
    for row in range(rows):
        tilt[row] *= weights[row] * (0.5 - problem.y[row] + residuals[row])

    # The last step is too small to need another pass over the rows: take it to first order.
    shift, response = np.zeros(rows), np.zeros(rows)
    add_to_rows(problem, times_root(problem, root, step), shift)
    add_product(residuals, -1.0, weights, shift)
    value += factors.half_log_determinant - decrement / 2 + dot(tilt, shift)

    add_to_rows(problem, times_posterior(problem, factors, sum_by_level(problem, tilt)), response)
    add_product(tilt, -1.0, weights, response)
    for index in range(len(beta)):
        gradient[variances + index] = dot(problem.x[index], tilt) - dot(problem.x[index], residuals)
    scores, slope = sum_by_level(problem, residuals), np.zeros(root.shape)
    _add_outer(problem, slope, 1.0, scores, moved(sum_by_level(problem, tilt), -0.5, scores))
    value += _finish_variances(problem, root, information, slope, gradient)
    value += _coefficient_penalty(problem, beta, gradient[variances:])
    if not decrement <= NEWTON_TOLERANCE:
        value = np.inf
    u = moved(u, 1.0, step)
    return Point(value, gradient, slope, information, u, beta, 1.0, near.covariance, weights, factors, near.sums)


@compiled
def _linear(problem: Problem, parameters: Array, near: Point) -> Point:
    count, root, products = len(problem.x), _root(problem, parameters), near.factors.products
    factors = factorise(problem, products, root)
    by_level, square = near.sums
    effects, marginal = integrate_out(problem, factors, by_level, square)
    covariance = np.zeros((count, count))
    for index in range(count):
        add_scaled(covariance[index], 1.0, marginal[index])
    half_log_determinant = cholesky(covariance)
    cholesky_invert(covariance)
    beta = times_vector(covariance, marginal[count])
    degrees = len(problem.y) - (count if problem.reml else 0)
    variance = (marginal[count, count] - dot(beta, marginal[count])) / degrees
    value = factors.half_log_determinant + degrees / 2 * (1 + np.log(2 * np.pi * variance))

    fitted, sums = effects[count].copy(), by_level[count].copy()
    for index in range(count):
        add_scaled(fitted, -beta[index], effects[index])
        add_scaled(sums, -beta[index], by_level[index])
    scores, slope = moved(sums, -1.0, times_products(problem, products, fitted)), np.zeros(root.shape)
    _add_outer(problem, slope, -0.5 / variance, scores, scores)
    if problem.reml:
        value += half_log_determinant
        mixed = np.zeros((count, len(scores)))
        for index in range(count):
            add_scaled(
                mixed[index], 1.0, moved(by_level[index], -1.0, times_products(problem, products, effects[index]))
            )
            for other in range(index + 1):
                copies = 0.5 if other == index else 1.0
                _add_outer(problem, slope, -copies * covariance[index, other], mixed[index], mixed[other])

    gradient, information = np.zeros(len(parameters)), posterior_and_information(problem, factors)[1]
    value += _finish_variances(problem, root, information, slope, gradient)
    if not (np.isfinite(half_log_determinant) and variance > 0):
        value = np.inf
    return Point(
        value, gradient, slope, information, fitted, beta, variance, covariance, near.weights, factors, near.sums
    )


@compiled
def evaluate(problem: Problem, parameters: Array, near: Point) -> Point:
    """The objective at the parameters, starting from a point near them."""
    return _linear(problem, parameters, near) if problem.linear else _logistic(problem, parameters, near)


@compiled
def blank_point(problem: Problem, parameters: Array, effects: Array) -> Point:
    """Something for the first evaluation to start from."""
    rows, count = len(problem.y), len(problem.x) + 1 if problem.linear else 0
    weights, columns = np.full(rows, 1.0 if problem.linear else 0.2), np.zeros((count, rows))
    for index in range(count):
        add_scaled(columns[index], 1.0, problem.x[index] if index < count - 1 else problem.y)
    root = _root(problem, parameters)
    factors = factorise(problem, weighted_products(problem, weights), root)
    sums = column_sums(problem, columns, weights)
    return Point(np.inf, parameters, root, root, effects, parameters, 1.0, root, weights, factors, sums)
