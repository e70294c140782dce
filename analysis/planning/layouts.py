"""Who would judge what in a planned design, as a study with no answers yet. Needs no Django."""

from collections.abc import Sequence

import numpy as np

from experiments.design.lists import ListPlan

from ..stats.inputs import task_named
from ..stats.results import Factor
from ..stats.study import Study


def planned_layout(plan: ListPlan, task: str, speakers: int | Sequence[int], sets: int) -> Study:
    """Speakers take the lists in turn, or a sequence gives each one's list, from 1."""
    shown = len(plan.conditions) // (2 if plan.compares else 1)
    kinds = plan.combinations(plan.between_sets)
    cells = np.array(
        [
            (number, condition, plan.list_of(condition, number // kinds))
            for number in range(sets)
            for condition in plan.conditions_of_kind(number % kinds)
            if condition < shown
        ]
    )
    lists = np.arange(speakers) % plan.list_count(sets) + 1 if isinstance(speakers, int) else np.array(speakers)
    speaker, cell = np.nonzero(lists[:, None] == cells[:, 2])
    factors = [Factor(factor.name, list(factor.levels)) for factor in plan.factors[plan.compares :]]
    study = Study(task_named(task), factors, speaker, cells[cell, 0], cells[cell, 1], np.zeros(len(cell)))
    return study.rows(np.arange(len(cell)))
