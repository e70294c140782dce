"""What the kernel is given, and products with its sparse matrix Z.

The grouping factor with most random effects is called wide and comes first, and any others are narrow. A vector of
random effects lists each factor's terms in turn, with each term's levels side by side.

Levels that share no rows, like the lists of a Latin square, fall into separate islands, all padded to one size. A slot
is a narrow effect's position within its island.
"""

from typing import NamedTuple

import numpy as np

from .arrays import add_by_level, add_scaled
from .native import Array, Index, compiled, inlined


class FittingProblem(NamedTuple):
    linear: bool
    reml: bool
    y: Array  # 0 or 1 for a logistic model
    x: Array  # [coefficient, row], orthogonal with mean square 1
    z: Array  # [term, row], with mean square 1
    factor: Array  # [term] → its grouping factor
    level: Array  # [factor, row]
    island_level: Array  # [factor, row]: the level, counted from the first in its island
    islands: int
    slots: Array  # [island, slot] → its place in a vector of random effects
    wide_terms: int
    offsets: Array  # where each term starts in a vector of random effects, then that vector's length
    entries: Array  # [parameter] → the (row, column) of Λ that it fills
    pairs: Array  # the (row, column) of each entry in Σ's lower triangle that is not always zero
    precision: Array  # of the normal prior on the coefficients
    sd_rates: Array  # [term], of the gamma prior on its standard deviation; 0 for none
    sd_power: float  # that prior's shape, less 1
    gaps: Array  # [inner scale point, coefficient]: times β, the distance between the point's two thresholds
    gap_counts: Array  # how often each inner scale point was used


@compiled
def term_of(problem: FittingProblem, effects: Array, term: Index) -> Array:
    return effects[problem.offsets[term] : problem.offsets[term + 1]]


@compiled
def levels_of(problem: FittingProblem, term: int) -> Array:
    return problem.level[problem.factor[term]]


@compiled
def levels_per_island(problem: FittingProblem, term: int) -> int:
    return (problem.offsets[term + 1] - problem.offsets[term]) // problem.islands


@compiled
def first_slot(problem: FittingProblem, term: int) -> int:
    """Where a narrow term's effects start in each island."""
    return (problem.offsets[term] - problem.offsets[problem.wide_terms]) // problem.islands


@compiled
def add_to_rows(problem: FittingProblem, effects: Array, rows: Array) -> None:
    """rows += Z effects."""
    for term in range(len(problem.z)):
        values = term_of(problem, effects, term)
        z = problem.z[term]
        level = levels_of(problem, term)
        for row in range(len(rows)):
            rows[row] += z[row] * values[level[row]]


@inlined
def sum_by_level(problem: FittingProblem, rows: Array) -> Array:
    """Zᵀ rows."""
    sums = np.zeros(problem.offsets[-1])
    for term in range(len(problem.z)):
        add_by_level(term_of(problem, sums, term), levels_of(problem, term), problem.z[term], rows)
    return sums


@inlined
def times_root(problem: FittingProblem, root: Array, effects: Array) -> Array:
    """Λ effects."""
    out = np.zeros(len(effects))
    for row, column in problem.entries:
        add_scaled(term_of(problem, out, row), root[row, column], term_of(problem, effects, column))
    return out


@inlined
def times_root_transposed(problem: FittingProblem, root: Array, effects: Array) -> Array:
    out = np.zeros(len(effects))
    for row, column in problem.entries:
        add_scaled(term_of(problem, out, column), root[row, column], term_of(problem, effects, row))
    return out
