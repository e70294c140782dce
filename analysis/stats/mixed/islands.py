"""Groups of levels that share no rows, such as the lists of a Latin square or the top levels of a nested design."""

from itertools import accumulate
from typing import NamedTuple

import numpy as np

from .kernel.setup import connected_levels

WORTH_SPLITTING_FROM = 24  # narrow levels
MOST_PADDING = 2


class Placement(NamedTuple):
    islands: int
    places: list[np.ndarray]  # for each factor, where its levels go
    sizes: list[int]  # for each factor, how many places it has, padding included


def island_places(levels: list[np.ndarray], counts: list[int]) -> Placement:
    """From each factor's level in each row, and its number of levels. The wide factor comes first."""
    together = Placement(islands=1, places=[np.arange(count) for count in counts], sizes=counts)
    wide_count = counts[0]
    narrow_count = sum(counts[1:])
    if narrow_count < WORTH_SPLITTING_FROM:
        return together
    # Number the narrow factors' levels in one series. A row links its wide level to one of each factor's.
    narrow = np.concatenate([levels[factor] + sum(counts[1:factor]) for factor in range(1, len(levels))])
    wide = np.concatenate([levels[0] for _ in levels[1:]])
    roots = connected_levels(wide, narrow, wide_count, narrow_count)
    if roots.max() == 0:
        return together
    found, island = np.unique(roots, return_inverse=True)
    places = []
    totals = []
    for own in np.split(island, list(accumulate(counts[:-1]))):
        sizes = np.bincount(own)
        order = np.argsort(own, kind="stable")
        padded_starts = np.arange(len(found)) * sizes.max()
        packed_starts = np.cumsum(sizes) - sizes
        place = np.empty(len(own), int)
        place[order] = np.arange(len(own)) + (padded_starts - packed_starts)[own[order]]
        places.append(place)
        totals.append(len(found) * int(sizes.max()))
    # Islands of very unequal size would gain less than their padding costs.
    padding = totals[0] * sum(totals[1:]) / (wide_count * narrow_count)
    if padding < len(found) / MOST_PADDING + 0.5:
        return Placement(len(found), places, totals)
    return together
