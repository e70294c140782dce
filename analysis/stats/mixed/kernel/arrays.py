"""Loops over vectors and stacks, which compile far faster than NumPy's operators and make no temporaries.

A stack holds one small matrix per level of a grouping factor, indexed [row, column, level]. With the level last,
every inner loop is long and contiguous however small the matrices are.
"""

import math

import numpy as np

from .native import Array, compiled

_SERIES = tuple(1 / math.factorial(power) for power in range(11, -1, -1))


@compiled
def dot(left: Array, right: Array) -> float:
    total = 0.0
    for index in range(len(left)):
        total += left[index] * right[index]
    return total


@compiled
def add_scaled(target: Array, scale: float, vector: Array) -> None:
    for index in range(len(target)):
        target[index] += scale * vector[index]


@compiled
def moved(start: Array, scale: float, direction: Array) -> Array:
    """start + scale · direction."""
    out = np.empty(len(start))
    for index in range(len(start)):
        out[index] = start[index] + scale * direction[index]
    return out


@compiled
def times_vector(matrix: Array, vector: Array) -> Array:
    out = np.empty(len(matrix))
    for row in range(len(matrix)):
        out[row] = dot(matrix[row], vector)
    return out


@compiled
def add_product(target: Array, sign: float, left: Array, right: Array) -> None:
    for index in range(len(target)):
        target[index] += sign * left[index] * right[index]


@compiled
def add_stack_product(target: Array, sign: float, left: Array, right: Array) -> None:
    """target += sign · left right, level by level."""
    for row in range(target.shape[0]):
        for inner in range(right.shape[0]):
            for column in range(target.shape[1]):
                for level in range(target.shape[2]):
                    target[row, column, level] += sign * left[row, inner, level] * right[inner, column, level]


@compiled
def stack_product(left: Array, right: Array) -> Array:
    out = np.zeros((left.shape[0], right.shape[1], left.shape[2]))
    add_stack_product(out, 1.0, left, right)
    return out


@compiled
def transposed(stack: Array) -> Array:
    out = np.empty((stack.shape[1], stack.shape[0], stack.shape[2]))
    for row in range(stack.shape[0]):
        for column in range(stack.shape[1]):
            for level in range(stack.shape[2]):
                out[column, row, level] = stack[row, column, level]
    return out


@compiled
def identity_stack(size: int, levels: int) -> Array:
    out = np.zeros((size, size, levels))
    for index in range(size):
        for level in range(levels):
            out[index, index, level] = 1.0
    return out


@compiled
def inverse_cholesky(stack: Array) -> tuple[Array, float]:
    """Each level's L⁻¹, where L Lᵀ is its matrix, and half the summed log determinants. Overwrites the stack."""
    size, _, levels = stack.shape
    inverse = identity_stack(size, levels)
    half_log_determinant = 0.0
    scale = np.empty(levels)
    for pivot in range(size):
        running = 1.0
        for level in range(levels):
            scale[level] = 1.0 / np.sqrt(stack[pivot, pivot, level])
        for level in range(levels):
            running *= scale[level]
            if running < 1e-200:  # One logarithm serves many levels.
                half_log_determinant -= np.log(running)
                running = 1.0
        half_log_determinant -= np.log(running)
        for index in range(size):
            for level in range(levels):
                stack[index, pivot, level] *= scale[level]
                inverse[pivot, index, level] *= scale[level]
        for row in range(pivot + 1, size):
            for column in range(pivot + 1, row + 1):
                add_product(stack[row, column], -1.0, stack[row, pivot], stack[column, pivot])
            for column in range(pivot + 1):
                add_product(inverse[row, column], -1.0, stack[row, pivot], inverse[pivot, column])
    return inverse, half_log_determinant


@compiled
def exp_of_minus_size(values: Array, out: Array) -> None:
    """out = exp(−|values|), to about 1e-14. Unlike calls to the C library's exp, this loop vectorises."""
    for index in range(len(values)):
        exponent = max(-abs(values[index]), -700.0)
        doublings = np.floor(exponent / np.log(2.0) + 0.5)
        rest = exponent - doublings * np.log(2.0)
        series = 0.0
        for coefficient in _SERIES:
            series = series * rest + coefficient
        out[index] = series * np.int64((np.int32(doublings) + 1023) << 52).view(np.float64)


@compiled
def add_by_level(sums: Array, level: Array, left: Array, right: Array) -> None:
    """sums[level] += left · right. Neighbouring rows share a level and would wait on each other, so it skips about."""
    quarter = len(level) // 4
    for start in range(quarter):
        for part in range(4):
            apart = np.uint64(start + part * quarter)
            sums[level[apart]] += left[apart] * right[apart]
    for row in range(4 * quarter, len(level)):
        sums[level[row]] += left[row] * right[row]
