"""Matching a pilot's factors and levels to those of the study that it informs. Needs no Django."""

from dataclasses import replace

import numpy as np

from ..stats import DataError
from ..stats.results import StudyFactor
from ..stats.study import Study

MISMATCH = "The pilot must have the same task, and the same numbers of factors and levels."


def arranged_like(pilot: Study, planned: Study) -> Study:
    """The pilot with its factors and levels in the planned order. Names decide where they can, and places otherwise."""
    if pilot.task != planned.task or len(pilot.factors) != len(planned.factors):
        raise DataError(MISMATCH)
    axes = _matched([factor.name for factor in pilot.factors], [factor.name for factor in planned.factors])
    if tuple(pilot.shape[axis] for axis in axes) != planned.shape:
        raise DataError(MISMATCH)
    levels = [_matched(pilot.factors[axis].levels, own.levels) for axis, own in zip(axes, planned.factors, strict=True)]
    conditions = np.arange(pilot.conditions).reshape(pilot.shape).transpose(axes)[np.ix_(*levels)].ravel()
    return pilot.recast(planned.factors, conditions)


def with_choice_like(pilot: Study, pilot_choice: StudyFactor | None, planned_choice: StudyFactor | None) -> Study:
    """A pilot of choices in which 1 means the sentence that the planned study predicts."""
    if pilot_choice and planned_choice and _matched(pilot_choice.levels, planned_choice.levels) == [1, 0]:
        return replace(pilot, answer=1 - pilot.answer)
    return pilot


def _matched(given: list[str], wanted: list[str]) -> list[int]:
    """For each wanted name, the place of the same given one. Those with no match take what is left, in order."""
    places = {name.casefold(): place for place, name in enumerate(given)}
    named = [places.pop(name.casefold(), None) for name in wanted]
    left = (place for place in range(len(given)) if place not in named)
    return [next(left) if place is None else place for place in named]
