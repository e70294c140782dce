"""Sign-flip and permutation tests on one score per speaker or set: enumerated where possible, else resampled."""

from collections.abc import Callable
from fractions import Fraction
from math import lcm
from typing import NamedTuple

import numpy as np

from .exact import TIES

DRAWS = 10_000
SEED = 2009
MOST_ADDITIONS = 100_000_000  # what an enumeration may cost
MOST_FOR_BRUTE_FORCE = 30


class Probability(NamedTuple):
    p: float
    resampled: bool = False


def whole_numbers(scores: np.ndarray, largest: int) -> np.ndarray | None:
    """The scores as the smallest whole numbers in the same proportions, if those stay within the limit."""
    peak = np.abs(scores).max()
    if peak == 0:
        return np.zeros(len(scores), int)
    multiple = 1
    for value in np.unique(np.abs(scores) / peak).tolist():
        if abs(value * multiple - round(value * multiple)) > 1e-9:
            multiple = lcm(multiple, Fraction(value).limit_denominator(largest).denominator)
            if multiple > largest or abs(value * multiple - round(value * multiple)) > 1e-9:
                return None
    return np.rint(scores / peak * multiple).astype(int)


def sign_flip_test(scores: np.ndarray) -> Probability:
    """How often flipping signs at random gives a sum as far from zero. Scores are [unit, contrast]."""
    scores = scores[np.abs(scores).max(axis=1) > TIES * max(np.abs(scores).max(), 1e-3)]
    count, contrasts = scores.shape
    if not count:
        return Probability(1.0)
    if contrasts == 1:
        single = scores[:, 0]
        whole = whole_numbers(single, max(min(MOST_ADDITIONS // count**2, 100_000), 1))
        if whole is not None:
            return Probability(_flips_by_convolution(whole))
        if count <= MOST_FOR_BRUTE_FORCE:
            return Probability(_flips_by_halves(single))
    observed = (scores.sum(axis=0) ** 2).sum()
    if 2**count <= 2 * DRAWS:
        sums = (_every_sum(scores) ** 2).sum(axis=1)
        return Probability(float(np.mean(sums >= observed * (1 - TIES))))

    def flipped(generator: np.random.Generator, draws: int) -> np.ndarray:
        signs = generator.integers(0, 2, (draws, count), np.int8) * 2.0 - 1
        return ((signs @ scores) ** 2).sum(axis=1)

    return _resample(flipped, observed, count)


def _flips_by_convolution(scores: np.ndarray) -> float:
    sizes = np.sort(np.abs(scores))
    tail = (sizes.sum() - abs(scores.sum())) // 2  # the total of the minority's scores
    chances = np.zeros(tail + 1)
    chances[0] = 1
    for size in sizes:
        if size <= tail:
            chances[size:] += chances[: tail + 1 - size]
        chances /= 2
    return min(1.0, 2 * float(chances.sum()))


def _every_sum(scores: np.ndarray) -> np.ndarray:
    sums = np.zeros((1, *scores.shape[1:]))
    for score in scores:
        sums = np.concatenate([sums - score, sums + score])
    return sums


def _flips_by_halves(scores: np.ndarray) -> float:
    left = np.sort(_every_sum(scores[::2]))
    right = np.sort(_every_sum(scores[1::2]))
    bound = abs(scores.sum()) - TIES * np.abs(scores).sum()
    return min(1.0, 2 * int((len(right) - np.searchsorted(right, bound - left)).sum()) / 2 ** len(scores))


def permutation_test(scores: np.ndarray, group: np.ndarray, stratum: np.ndarray, weights: np.ndarray) -> Probability:
    """Whether weighted group means, [contrast, group] by [group, score], are as far from zero by chance.

    Units change groups only within their stratum. Beyond two groups per stratum the statistic is studentised, which
    keeps the test valid when other effects are present.
    """
    members = [np.flatnonzero(stratum == value) for value in np.unique(stratum)]
    simple = len(weights) == scores.shape[1] == 1 and weights.shape[1] == 2 * len(members)
    if simple:
        p = _permutations_by_convolution(scores[:, 0], weights[0, group] > 0, members)
        if p is not None:
            return Probability(p)

    sizes = np.bincount(group)
    averaging = np.eye(len(sizes))[group] / sizes
    centred = (scores - scores.mean(axis=0)).T
    floor = 1e-6 * centred.var() + 1e-300

    def statistic(arranged: np.ndarray) -> np.ndarray:
        means = arranged @ averaging  # [score, draw, group]
        squares = ((means @ weights.T) ** 2).sum(axis=(0, 2))
        if simple:
            return squares
        spread = (arranged**2 @ averaging - means**2).sum(axis=0)
        pooled = spread @ sizes / max(len(group) - len(sizes), 1)
        errors = np.where(sizes > 1, spread / np.maximum(sizes - 1, 1), pooled[:, None])
        return squares / (errors @ (weights**2).sum(axis=0) + floor)

    def permuted(generator: np.random.Generator, draws: int) -> np.ndarray:
        order = np.empty((draws, len(group)), int)
        for units in members:
            order[:, units] = generator.permuted(np.tile(units, (draws, 1)), axis=1)
        return statistic(centred[:, order])

    observed = statistic(centred[:, None])[0] * (1 - 1e-7) - 1e-12 * centred.var()  # a little less, so that ties count
    return _resample(permuted, observed, scores.size)


def _permutations_by_convolution(scores: np.ndarray, first: np.ndarray, members: list[np.ndarray]) -> float | None:
    whole = whole_numbers(scores - scores.min(), max(min(4 * MOST_ADDITIONS // len(scores) ** 3, 100_000), 1))
    if whole is None or len(scores) > 800:
        return None
    chances: np.ndarray = np.ones(1)
    values = np.zeros(1)
    observed = 0.0
    for units in members:
        own = whole[units]
        chosen = int(first[units].sum())
        ways = np.zeros((chosen + 1, np.sort(own)[-chosen:].sum() + 1))  # [how many are chosen, their total]
        ways[0, 0] = 1
        for score in own:
            ways[1:, score:] += ways[:-1, : ways.shape[1] - score]
        totals = np.flatnonzero(ways[-1])
        if len(totals) * len(values) > 5_000_000:
            return None
        differences = totals / chosen - (own.sum() - totals) / (len(own) - chosen)
        observed += own[first[units]].mean() - own[~first[units]].mean()
        values, merged = np.unique(np.add.outer(values, differences).round(9), return_inverse=True)
        chances = np.bincount(merged.ravel(), np.outer(chances, ways[-1, totals] / ways[-1].sum()).ravel())
    return min(1.0, float(chances[np.abs(values) >= abs(observed) - 1e-7].sum()))


def _resample(draw: Callable[[np.random.Generator, int], np.ndarray], observed: float, size: int) -> Probability:
    generator = np.random.default_rng(SEED)
    batch = max(2_000_000 // size, 1)
    batches = (draw(generator, min(batch, DRAWS - done)) for done in range(0, DRAWS, batch))
    hits = sum(int((statistics >= observed * (1 - TIES)).sum()) for statistics in batches)
    return Probability((hits + 1) / (DRAWS + 1), resampled=True)
