"""Groups of levels that share no rows, such as the lists of a Latin square or the top levels of a nested design."""

from typing import NamedTuple

import numpy as np

from .kernel.setup import connected_levels

WORTH_SPLITTING_FROM = 24  # narrow levels
MOST_PADDING = 2


class Placement(NamedTuple):
    islands: int
    places: list[np.ndarray]  # for each factor, where its levels go
    sizes: list[int]  # for each factor, how many places it has, padding included


def island_places(wide: np.ndarray, narrow: np.ndarray, counts: tuple[int, int]) -> Placement:
    together = Placement(islands=1, places=[np.arange(count) for count in counts], sizes=list(counts))
    if counts[1] < WORTH_SPLITTING_FROM:
        return together
    roots = connected_levels(wide, narrow, *counts)
    if roots.max() == 0:
        return together
    found, island = np.unique(roots, return_inverse=True)
    places = []
    totals = []
    for own in np.split(island, [counts[0]]):
        sizes = np.bincount(own)
        order = np.argsort(own, kind="stable")
        padded_starts = np.arange(len(found)) * sizes.max()
        packed_starts = np.cumsum(sizes) - sizes
        place = np.empty(len(own), int)
        place[order] = np.arange(len(own)) + (padded_starts - packed_starts)[own[order]]
        places.append(place)
        totals.append(len(found) * int(sizes.max()))
    # Islands of very unequal size would gain less than their padding costs.
    padding = totals[0] * totals[1] / (counts[0] * counts[1])
    if padding < len(found) / MOST_PADDING + 0.5:
        return Placement(len(found), places, totals)
    return together
