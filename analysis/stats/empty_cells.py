"""What can still be compared when some combinations of levels have no answers, as with a 2×2 and a control."""

from itertools import combinations, product
from typing import NamedTuple

import numpy as np

from .results import StudyFactor
from .study import Study


class Crossing(NamedTuple):
    """Factors, and the study's conditions in the order in which they cross them."""

    factors: list[StudyFactor]
    conditions: list[int]


def supported_crossings(study: Study) -> list[Crossing]:
    """The whole design if it is complete. Otherwise its largest complete part, and its conditions side by side."""
    answered = np.unique(study.condition).tolist()
    if len(answered) == study.conditions:
        return [Crossing(study.factors, answered)]
    if len(answered) < 2:
        return []
    largest = _largest_crossing(study, answered)
    if largest and len(largest.conditions) == len(answered):
        return [largest]
    names = [", ".join(levels) for levels in product(*(factor.levels for factor in study.factors))]
    name = "Condition"
    while name in [factor.name for factor in study.factors]:
        name += "s"
    side_by_side = Crossing([StudyFactor(name, [names[condition] for condition in answered])], answered)
    if largest and len(largest.factors) > 1:
        return [largest, side_by_side]
    return [side_by_side]


def _largest_crossing(study: Study, answered: list[int]) -> Crossing | None:
    """That of the most factors, and then conditions. None if two tie, as choosing one would be arbitrary."""
    is_answered = np.isin(np.arange(study.conditions), answered).reshape(study.shape)
    # The factor with most levels keeps all that it can, so only the others' subsets need trying.
    widest = int(np.argmax(study.shape))
    subsets = [
        [tuple(range(levels))] if factor == widest else _subsets(levels) for factor, levels in enumerate(study.shape)
    ]
    crossings = []
    for chosen in product(*subsets):
        other_axes = tuple(factor for factor in range(len(study.shape)) if factor != widest)
        complete_levels = np.flatnonzero(is_answered[np.ix_(*chosen)].all(axis=other_axes)).tolist()
        kept = dict(enumerate(map(list, chosen))) | {widest: complete_levels}
        if complete_levels:
            crossings.append(Crossing(study.factors_with(kept), study.conditions_with(kept).tolist()))
    sizes = [(len(crossing.factors), len(crossing.conditions)) for crossing in crossings]
    if sizes.count(max(sizes)) > 1:
        return None
    return crossings[sizes.index(max(sizes))]


def _subsets(levels: int) -> list[tuple[int, ...]]:
    return [subset for size in range(1, levels + 1) for subset in combinations(range(levels), size)]
