"""Which place the next person gets. A place decides their lists, so filling each once keeps the lists balanced."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime

from django.db.models import Max, Q
from django.db.models.functions import Coalesce
from django.utils import timezone

from experiments.design.materials import materials_of
from experiments.models import Experiment

from ..models import IDLE_AFTER, answering, counted, unfinished

NEVER = datetime.min.replace(tzinfo=UTC)


def _list_count(experiment: Experiment) -> int:
    return materials_of(experiment).contrasts[0].list_count


def _places_of(experiment: Experiment, holders: Q) -> list[int]:
    return list(experiment.participants.filter(holders).order_by().values_list("place", flat=True))


def _people_by_list(places: Sequence[int], lists: int) -> Counter[int]:
    return Counter(place % lists for place in places)


def free_place(experiment: Experiment, gives_way: bool) -> int | None:
    """A place on the least-filled list. Those of idle and excluded participants are free again."""
    holds = counted() | (answering() & (Q() if gives_way else Q(gives_way=False)))
    held = _places_of(experiment, holds)
    if not experiment.is_snap and len(held) >= experiment.planned_participants:
        return None
    # Someone who has lost their hold lately may only be listening to the lecturer, so their place goes last.
    may_return = unfinished() & Q(started_at__gt=timezone.now() - IDLE_AFTER)
    taken = set(held)
    lapsed = set(_places_of(experiment, may_return & ~holds)) - taken
    lists = _list_count(experiment)
    filled = _people_by_list([*held, *lapsed], lists)
    # Beyond one run of lists past the last place given, every list has already been offered.
    in_reach = range(min(experiment.planned_participants, max(taken | lapsed, default=0) + lists + 1))
    return min(set(in_reach) - taken, key=lambda place: (place in lapsed, filled[place % lists], place), default=None)


def quietest_place(experiment: Experiment) -> int | None:
    """The planned place, of those that nobody has finished, on which nothing has happened for longest.

    A platform replaces someone without saying whom. The newcomer's start then makes this place the least quiet, so
    the next replacement gets another.
    """
    settled = _places_of(experiment, counted() | (unfinished() & Q(on_paper=True)))
    unsettled = set(range(experiment.planned_participants)) - set(settled)
    activity = (
        experiment.participants.filter(unfinished())
        .order_by()
        .values_list("place")
        .annotate(last=Max(Coalesce("trials__answered_at", "started_at")))
    )
    last_active = {place: last for place, last in activity if last}
    return min(unsettled, key=lambda place: (last_active.get(place, NEVER), place), default=None)


def extra_place(experiment: Experiment) -> int:
    """A place beyond the planned ones, on the least-filled list."""
    held = _places_of(experiment, counted() | answering())
    lists = _list_count(experiment)
    filled = _people_by_list(held, lists)
    beyond = range(experiment.planned_participants, max([*held, experiment.planned_participants]) + lists + 1)
    return min(set(beyond) - set(held), key=lambda place: (filled[place % lists], place))
