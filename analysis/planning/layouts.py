"""Who would judge what in a planned design, as a study with no answers yet. Needs no Django."""

from collections.abc import Iterator, Sequence

import numpy as np

from experiments.design.lists import ListPlan

from ..stats.inputs import task_named
from ..stats.results import StudyFactor
from ..stats.study import Study


def planned_layout(plan: ListPlan, task: str, speakers: int | Sequence[int], sets: int) -> Study:
    """Speakers take the lists in turn, or a sequence gives each one's list, from 1."""
    if isinstance(speakers, int):
        list_of_speaker = np.arange(speakers) % plan.list_count(sets) + 1
    else:
        list_of_speaker = np.array(speakers)
    set_of_item, condition_of_item, list_of_item = np.array(list(_items(plan, sets))).T
    speaker, item = np.nonzero(list_of_speaker[:, None] == list_of_item)

    varied = plan.factors[1:] if plan.compares else plan.factors
    factors = [StudyFactor(factor.name, list(factor.levels)) for factor in varied]
    answers = np.zeros(len(item))
    study = Study(task_named(task), factors, speaker, set_of_item[item], condition_of_item[item], answers)
    return study.rows(np.arange(len(item)))  # This renumbers them, in case a speaker or a set has no row.


def _items(plan: ListPlan, sets: int) -> Iterator[tuple[int, int, int]]:
    """The set, condition and list of each thing that is judged. A pair goes by the condition of its first sentence."""
    judged_conditions = len(plan.conditions) // 2 if plan.compares else len(plan.conditions)
    kinds = plan.combinations(plan.between_sets)
    for number in range(sets):
        for condition in plan.conditions_of_kind(number % kinds):
            if condition < judged_conditions:
                yield number, condition, plan.list_of(condition, number // kinds)
