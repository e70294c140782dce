"""How far a survey has got."""

from collections import Counter
from dataclasses import dataclass

from django.db.models import Count, Q

from experiments.models import Experiment

from ..assignment.seats import Seat
from ..models import answering, filling_place, unfinished


@dataclass(frozen=True)
class GroupProgress:
    name: str
    finished: int
    quota: int | None


@dataclass(frozen=True)
class Progress:
    planned: int
    finished: int
    answering: int  # on a screen
    sheets_out: int  # on paper, and not yet typed in
    left: int  # unfinished, and idle for long
    excluded: int
    by_list: list[int]  # how many finished
    by_group: list[GroupProgress]

    @property
    def is_done(self) -> bool:
        return self.finished >= self.planned


def progress_of(experiment: Experiment) -> Progress:
    counts = experiment.participants.aggregate(
        unfinished=Count("pk", filter=unfinished() & Q(on_paper=False)),
        answering=Count("pk", filter=answering() & Q(on_paper=False)),
        sheets_out=Count("pk", filter=unfinished() & Q(on_paper=True)),
        excluded=Count("pk", filter=~Q(exclusion="")),
    )
    materials = experiment.materials
    by_list = [0] * materials.list_counts[0]
    asked: Counter[str] = Counter()
    assigned: Counter[str] = Counter()
    for place, group in experiment.participants.filter(filling_place()).values_list("place", "asked_group"):
        seat = Seat(materials, experiment.seed, place, group)
        by_list[seat.turn % len(by_list)] += 1
        asked[group] += 1
        assigned[seat.assigned_group] += 1
    by_group = [GroupProgress(name, assigned[name], None) for name in materials.design.groups]
    if question := materials.design.grouping_question:
        by_group += [GroupProgress(name, asked[name], question.quotas.get(name)) for name in materials.asked_groups]
    return Progress(
        planned=experiment.planned_participants,
        finished=sum(by_list),
        answering=counts["answering"],
        sheets_out=counts["sheets_out"],
        left=counts["unfinished"] - counts["answering"],
        excluded=counts["excluded"],
        by_list=by_list,
        by_group=by_group,
    )
