"""How far a survey has got."""

from dataclasses import dataclass

from django.db.models import Count, Q

from experiments.design.materials import materials_of
from experiments.models import Experiment

from ..models import answering, counted, unfinished


@dataclass(frozen=True)
class Progress:
    planned: int
    finished: int
    answering: int  # on a screen
    sheets_out: int  # on paper, and not yet typed in
    left: int  # unfinished, and idle for long
    excluded: int
    by_list: list[int]  # how many finished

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
    by_list = [0] * materials_of(experiment).contrasts[0].list_count
    for place in experiment.participants.filter(counted()).values_list("place", flat=True):
        by_list[place % len(by_list)] += 1
    return Progress(
        planned=experiment.planned_participants,
        finished=sum(by_list),
        answering=counts["answering"],
        sheets_out=counts["sheets_out"],
        left=counts["unfinished"] - counts["answering"],
        excluded=counts["excluded"],
        by_list=by_list,
    )
