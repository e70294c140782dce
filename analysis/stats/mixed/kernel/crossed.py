"""Linear algebra with H = ΛᵀTΛ + I, where T = ZᵀWZ, for crossed or nested grouping factors.

The wide factor's part of H is block diagonal. Eliminating it leaves a small dense Schur complement per island,
over the effects of all the narrow factors.
"""

from typing import NamedTuple

import numpy as np

from .arrays import (
    add_by_level,
    add_product,
    add_scaled,
    add_stack_product,
    dot,
    identity_stack,
    inverse_cholesky,
    stack_product,
    transposed,
)
from .native import (
    Array,
    Index,
    cholesky,
    cholesky_invert,
    cholesky_solve,
    compiled,
    inlined,
    mirror,
    multiply_into,
    subtract_gram,
)
from .problem import (
    FittingProblem,
    first_slot,
    levels_of,
    levels_per_island,
    sum_by_level,
    term_of,
    times_root,
    times_root_transposed,
)


class Blocks(NamedTuple):
    """The parts of a symmetric matrix over the random effects that rows of Z touch."""

    wide: Array  # a stack
    narrow: Array  # [island, slot, slot]
    cross: Array  # [wide term, slot, wide level]


class Factorisation(NamedTuple):
    products: Blocks  # T
    root: Array  # Λ
    whitener: Array  # a stack of L⁻¹, for H's wide blocks L Lᵀ
    coupling: Array  # L⁻¹ Λᵀ T_cross
    reduced: Array  # [island, slot, slot]: T's narrow part once the wide factor is eliminated
    schur: Array  # the Cholesky factor of Λᵀ reduced Λ + I
    half_log_determinant: float


@compiled
def weighted_products(problem: FittingProblem, weights: Array) -> Blocks:
    """T = ZᵀWZ."""
    z = problem.z
    split = problem.wide_terms
    wide_level = problem.level[0]
    slots = problem.slots.shape[1]
    wide = np.zeros((split, split, problem.offsets[1]))
    narrow = np.zeros((problem.islands, slots, slots))
    cross = np.zeros((split, slots, problem.offsets[1]))
    for term in range(len(z)):
        island_level = problem.island_level[problem.factor[term]]
        weighted = np.zeros(len(weights))
        add_product(weighted, 1.0, weights, z[term])
        for other in range(term + 1):
            if term < split:
                add_by_level(wide[term, other], wide_level, weighted, z[other])
                if other < term:
                    add_scaled(wide[other, term], 1.0, wide[term, other])
            elif other < split:
                table = cross[other, first_slot(problem, term) :]
                for row in range(len(weights)):
                    table[island_level[row], wide_level[row]] += weighted[row] * z[other, row]
            else:
                _add_narrow_products(problem, narrow, term, other, weighted)
    return Blocks(wide, narrow, cross)


@inlined
def _add_narrow_products(problem: FittingProblem, narrow: Array, term: int, other: int, weighted: Array) -> None:
    """Fill in T for two narrow terms, given the first one's weighted column."""
    down = first_slot(problem, term)
    across = first_slot(problem, other)
    levels = levels_per_island(problem, term)
    level = levels_of(problem, term)
    z = problem.z[other]
    if problem.factor[term] == problem.factor[other]:  # A row has one level of it, so the block is diagonal.
        sums = np.zeros(problem.islands * levels)
        add_by_level(sums, level, weighted, z)
        for island in range(problem.islands):
            for index in range(levels):
                narrow[island, down + index, across + index] = sums[island * levels + index]
                narrow[island, across + index, down + index] = sums[island * levels + index]
    else:
        own_level = problem.island_level[problem.factor[term]]
        other_level = problem.island_level[problem.factor[other]]
        for row in range(len(z)):
            island = level[row] // levels
            own_slot = down + own_level[row]
            other_slot = across + other_level[row]
            narrow[island, own_slot, other_slot] += weighted[row] * z[row]
            narrow[island, other_slot, own_slot] = narrow[island, own_slot, other_slot]


@compiled
def quadratic_forms(problem: FittingProblem, matrix: Blocks) -> Array:
    """zᵀ matrix z for each row z of Z."""
    z = problem.z
    split = problem.wide_terms
    wide_level = problem.level[0]
    forms = np.zeros(z.shape[1])
    for term in range(len(z)):
        level = levels_of(problem, term)
        island_level = problem.island_level[problem.factor[term]]
        for other in range(term + 1):
            if problem.factor[term] == problem.factor[other]:
                values = _by_level(problem, matrix, term, other)
                copies = 1.0 if other == term else 2.0
                for row in range(len(forms)):
                    forms[row] += copies * z[term, row] * z[other, row] * values[level[row]]
            elif other < split:
                table = matrix.cross[other, first_slot(problem, term) :]
                for row in range(len(forms)):
                    forms[row] += 2.0 * z[term, row] * z[other, row] * table[island_level[row], wide_level[row]]
            else:
                block = matrix.narrow[:, first_slot(problem, term) :, first_slot(problem, other) :]
                other_level = problem.island_level[problem.factor[other]]
                levels = levels_per_island(problem, term)
                for row in range(len(forms)):
                    entry = block[level[row] // levels, island_level[row], other_level[row]]
                    forms[row] += 2.0 * z[term, row] * z[other, row] * entry
    return forms


@inlined
def _by_level(problem: FittingProblem, matrix: Blocks, term: int, other: int) -> Array:
    """Each level's entry for two terms of one factor."""
    if term < problem.wide_terms:
        return matrix.wide[term, other]
    down = first_slot(problem, term)
    across = first_slot(problem, other)
    levels = levels_per_island(problem, term)
    values = np.empty(problem.islands * levels)
    for island in range(problem.islands):
        for index in range(levels):
            values[island * levels + index] = matrix.narrow[island, down + index, across + index]
    return values


@compiled
def _wide_root_transposed(problem: FittingProblem, root: Array) -> Array:
    stack = np.zeros((problem.wide_terms, problem.wide_terms, problem.offsets[1]))
    for row, column in problem.entries:
        if row < problem.wide_terms:
            for level in range(stack.shape[2]):
                stack[column, row, level] = root[row, column]
    return stack


@compiled
def _sandwich(problem: FittingProblem, root: Array, square: Array, outward: Index) -> Array:
    """Λᵀ square Λ over the narrow factors, or Λ square Λᵀ if outward is 1."""
    out = np.zeros(square.shape)
    entries = problem.entries
    for left in range(len(entries)):
        if entries[left, 0] < problem.wide_terms:
            continue
        from_row = first_slot(problem, entries[left, outward])
        to_row = first_slot(problem, entries[left, 1 - outward])
        height = levels_per_island(problem, entries[left, 0])
        for right in range(len(entries)):
            if entries[right, 0] < problem.wide_terms:
                continue
            scale = root[entries[left, 0], entries[left, 1]] * root[entries[right, 0], entries[right, 1]]
            source = first_slot(problem, entries[right, outward])
            target = first_slot(problem, entries[right, 1 - outward])
            width = levels_per_island(problem, entries[right, 0])
            for island in range(len(out)):
                for level in range(height):
                    row = out[island, to_row + level, target : target + width]
                    add_scaled(row, scale, square[island, from_row + level, source:])
    return out


@compiled
def factorise(problem: FittingProblem, products: Blocks, root: Array) -> Factorisation:
    root_transposed = _wide_root_transposed(problem, root)
    blocks = identity_stack(problem.wide_terms, problem.offsets[1])
    add_stack_product(blocks, 1.0, stack_product(root_transposed, products.wide), transposed(root_transposed))
    whitener, half_log_determinant = inverse_cholesky(blocks)
    coupling = stack_product(stack_product(whitener, root_transposed), products.cross)

    width = problem.offsets[1] // problem.islands
    reduced = products.narrow.copy()
    for island in range(problem.islands):
        for term in range(len(coupling)):
            subtract_gram(coupling[term], island * width, width, reduced[island])
        mirror(reduced[island])
    schur = _sandwich(problem, root, reduced, np.int64(0))
    for island in range(problem.islands):
        for index in range(schur.shape[1]):
            schur[island, index, index] += 1.0
        half_log_determinant += cholesky(schur[island])
    return Factorisation(products, root, whitener, coupling, reduced, schur, half_log_determinant)


@inlined
def _add_to_narrow(problem: FittingProblem, target: Array, sign: float, cross: Array, effects: Array) -> None:
    """Carry the wide part of the effects across to the narrow part of the target."""
    width = problem.offsets[1] // problem.islands
    for term in range(len(cross)):
        for island in range(problem.islands):
            values = term_of(problem, effects, term)[island * width : (island + 1) * width]
            places = problem.slots[island]
            for slot in range(len(places)):
                target[places[slot]] += sign * dot(values, cross[term, slot, island * width :])


@inlined
def _add_to_wide(problem: FittingProblem, target: Array, sign: float, cross: Array, effects: Array) -> None:
    width = problem.offsets[1] // problem.islands
    for term in range(len(cross)):
        for island in range(problem.islands):
            values = term_of(problem, target, term)[island * width : (island + 1) * width]
            places = problem.slots[island]
            for slot in range(len(places)):
                add_scaled(values, sign * effects[places[slot]], cross[term, slot, island * width :])


@inlined
def _add_blocks_times(problem: FittingProblem, target: Array, stack: Array, effects: Array) -> None:
    for row in range(len(stack)):
        values = term_of(problem, target, row)
        for column in range(len(stack)):
            add_product(values, 1.0, stack[row, column], term_of(problem, effects, column))


@compiled
def times_products(problem: FittingProblem, products: Blocks, effects: Array) -> Array:
    """T effects."""
    out = np.zeros(len(effects))
    _add_blocks_times(problem, out, products.wide, effects)
    part = np.empty(problem.slots.shape[1])
    for island in range(problem.islands):
        places = problem.slots[island]
        for slot in range(len(places)):
            part[slot] = effects[places[slot]]
        for slot in range(len(places)):
            out[places[slot]] = dot(part, products.narrow[island, slot])
    _add_to_narrow(problem, out, 1.0, products.cross, effects)
    _add_to_wide(problem, out, 1.0, products.cross, effects)
    return out


@compiled
def solve(problem: FittingProblem, factorisation: Factorisation, vector: Array) -> Array:
    """H⁻¹ vector."""
    whitened = np.zeros(len(vector))
    _add_blocks_times(problem, whitened, factorisation.whitener, vector)
    out = np.zeros(len(vector))
    if problem.slots.size:
        _add_to_narrow(problem, out, -1.0, factorisation.coupling, whitened)
        out = times_root_transposed(problem, factorisation.root, out)
        part = np.empty(problem.slots.shape[1])
        for island in range(problem.islands):
            places = problem.slots[island]
            for slot in range(len(places)):
                part[slot] = out[places[slot]] + vector[places[slot]]
            cholesky_solve(factorisation.schur[island], part)
            for slot in range(len(places)):
                out[places[slot]] = part[slot]
        _add_to_wide(problem, whitened, -1.0, factorisation.coupling, times_root(problem, factorisation.root, out))
    _add_blocks_times(problem, out, transposed(factorisation.whitener), whitened)
    return out


@inlined
def times_posterior(problem: FittingProblem, factorisation: Factorisation, vector: Array) -> Array:
    """N vector, where N = Λ H⁻¹ Λᵀ is the covariance of the random effects given the data."""
    solved = solve(problem, factorisation, times_root_transposed(problem, factorisation.root, vector))
    return times_root(problem, factorisation.root, solved)


@compiled
def posterior_and_information(problem: FittingProblem, factorisation: Factorisation) -> tuple[Blocks, Array]:
    """N's blocks, and the sum over levels of the diagonal blocks of T − T N T, which is ∂ log det H / ∂Σ."""
    products = factorisation.products
    split = problem.wide_terms
    inverse = factorisation.schur.copy()
    width = problem.offsets[1] // problem.islands
    for island in range(problem.islands):
        cholesky_invert(inverse[island])
    dense = _sandwich(problem, factorisation.root, inverse, np.int64(1))
    carried = np.empty(products.cross.shape)
    for term in range(split):
        for island in range(problem.islands):
            multiply_into(dense[island], products.cross[term], island * width, width, carried[term])
    returned = np.zeros(products.wide.shape)
    for row in range(split):
        for column in range(split):
            for index in range(dense.shape[1]):
                add_product(returned[row, column], 1.0, carried[row, index], products.cross[column, index])

    half = stack_product(factorisation.whitener, _wide_root_transposed(problem, factorisation.root))
    alone = stack_product(transposed(half), half)  # N's wide blocks, were there no narrow factors
    if problem.linear:  # It never reads these two, so any arrays of the right type will do.
        wide = alone
        cross = carried
    else:
        wide = stack_product(stack_product(alone, returned), alone)
        cross = np.zeros(carried.shape)
        add_stack_product(wide, 1.0, transposed(half), half)
        add_stack_product(cross, -1.0, alone, carried)

    kept = identity_stack(split, problem.offsets[1])
    add_stack_product(kept, -1.0, products.wide, alone)
    by_level = stack_product(kept, products.wide)
    add_stack_product(by_level, -1.0, stack_product(kept, returned), transposed(kept))
    information = np.zeros(factorisation.root.shape)
    for row in range(split):
        for column in range(split):
            for level in range(by_level.shape[2]):
                information[row, column] += by_level[row, column, level]

    for island in range(problem.islands):
        reduced = factorisation.reduced[island]
        spread = inverse[island]  # Only its memory is reused.
        multiply_into(reduced, dense[island], np.int64(0), len(reduced), spread)
        for row in range(split, len(information)):
            for column in range(split, len(information)):
                if problem.factor[row] != problem.factor[column]:
                    continue
                down = first_slot(problem, row)
                across = first_slot(problem, column)
                for level in range(levels_per_island(problem, row)):
                    left = down + level
                    right = across + level
                    information[row, column] += reduced[left, right] - dot(spread[left], reduced[right])
    return Blocks(wide, dense, cross), information


@compiled
def column_sums(problem: FittingProblem, columns: Array, weights: Array) -> tuple[Array, Array]:
    """(ZᵀWU)ᵀ and UᵀWU, for the given columns of U."""
    by_level = np.zeros((len(columns), problem.offsets[-1]))
    square = np.empty((len(columns), len(columns)))
    for index in range(len(columns)):
        weighted = np.zeros(len(weights))
        add_product(weighted, 1.0, weights, columns[index])
        add_scaled(by_level[index], 1.0, sum_by_level(problem, weighted))
        for other in range(index + 1):
            square[index, other] = square[other, index] = dot(weighted, columns[other])
    return by_level, square


@compiled
def integrate_out(
    problem: FittingProblem, factorisation: Factorisation, by_level: Array, square: Array
) -> tuple[Array, Array]:
    """From column_sums: each column's random effects N ZᵀWU, and UᵀV⁻¹U for the marginal covariance V."""
    effects = np.zeros(by_level.shape)
    marginal = np.empty(square.shape)
    for index in range(len(square)):
        add_scaled(effects[index], 1.0, times_posterior(problem, factorisation, by_level[index]))
        for other in range(index + 1):
            entry = square[index, other] - dot(effects[index], by_level[other])
            marginal[index, other] = marginal[other, index] = entry
    return effects, marginal
