"""Compiled steps of setting a model up."""

import numpy as np

from .arrays import add_scaled, dot
from .native import Array, entry_point


@entry_point
def orthogonalise(columns: Array) -> tuple[Array, Array, Array]:
    """Gram–Schmidt, skipping aliased columns as R does.

    Returns orthogonal columns with mean square 1, the matrix that turns their coefficients into those of the kept
    columns, and which columns were kept.
    """
    count, rows = columns.shape
    basis = np.zeros((count, rows))
    combinations = np.zeros((count, count))
    kept = np.zeros(count, np.bool_)
    rank = 0
    for index in range(count):
        rest = columns[index].copy()
        combination = np.zeros(count)
        combination[rank] = 1.0
        for earlier in range(rank):
            share = dot(basis[earlier], rest) / rows
            add_scaled(rest, -share, basis[earlier])
            add_scaled(combination, -share, combinations[earlier])
        if dot(rest, rest) > 1e-14 * dot(columns[index], columns[index]):
            scale = np.sqrt(rows / dot(rest, rest))
            add_scaled(basis[rank], scale, rest)
            add_scaled(combinations[rank], scale, combination)
            kept[index] = True
            rank += 1
    to_coefficients = np.empty((rank, rank))
    for row in range(rank):
        for column in range(rank):
            to_coefficients[row, column] = combinations[column, row]
    return basis[:rank], to_coefficients, kept


@entry_point
def connected_levels(wide: Array, narrow: Array, wide_count: int, narrow_count: int) -> Array:
    """Union–find: for each wide level and then each narrow one, the lowest level that rows connect it to."""
    parent = np.arange(wide_count + narrow_count)
    for row in range(len(wide)):
        one = parent[wide[row]]
        other = parent[wide_count + narrow[row]]
        while one != other:
            lower = min(one, other)
            higher = max(one, other)
            above = parent[higher]
            parent[higher] = min(lower, above)
            if above == higher:  # It was a root, so the two trees are now joined.
                break
            one = lower
            other = above
    for level in range(len(parent)):
        parent[level] = parent[parent[level]]
    return parent
