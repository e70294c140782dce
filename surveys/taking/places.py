"""Which place the next person gets. A place decides their lists, so filling each once keeps the lists balanced."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from django.db.models import Max, Q, QuerySet
from django.db.models.functions import Coalesce
from django.utils import timezone

from experiments.models import Experiment

from ..models import IDLE_AFTER, Participant, answering, filling_place, unfinished

NEVER = datetime.min.replace(tzinfo=UTC)


@dataclass(frozen=True)
class Places:
    """Those of one group that is asked for, or of the whole survey if it has no such groups."""

    experiment: Experiment
    group: str = ""

    @property
    def quota(self) -> int | None:
        question = self.experiment.design.grouping_question
        return question.quotas.get(self.group) if question else None

    @property
    def planned(self) -> int:
        return self.quota or self.experiment.planned_participants

    @property
    def _cycle(self) -> int:
        """So many places in a row have each list once in each assigned group."""
        materials = self.experiment.materials
        return materials.list_counts[0] * materials.group_count

    def _people(self, holders: Q) -> QuerySet[Participant]:
        return self.experiment.participants.filter(holders, asked_group=self.group).order_by()

    def _held_by(self, holders: Q) -> list[int]:
        return list(self._people(holders).values_list("place", flat=True))

    def _people_by_list(self, places: Sequence[int]) -> Counter[int]:
        cycle = self._cycle
        return Counter(place % cycle for place in places)

    def _survey_is_full(self, holders: Q) -> bool:
        """Places that other groups' quotas reserve are not for a group with none."""
        question = self.experiment.design.grouping_question
        if question is None:
            return False
        everyone = self.experiment.participants.filter(holders)
        room = self.experiment.planned_participants
        if self.quota is None:
            everyone = everyone.exclude(asked_group__in=question.quotas)
            room -= sum(question.quotas.values())
        return everyone.count() >= room

    def free(self, over_address_quota: bool) -> int | None:
        """A place on the least-filled list. Those of idle and excluded participants are free again."""
        at_work = answering() if over_address_quota else answering() & Q(over_address_quota=False)
        holders = filling_place() | at_work
        held = self._held_by(holders)
        is_full = len(held) >= self.planned and not self.experiment.dealing.one_set_each
        if is_full or self._survey_is_full(holders):
            return None
        # Someone who has lost their hold lately may only be listening to the lecturer, so their place goes last.
        may_return = unfinished() & Q(started_at__gt=timezone.now() - IDLE_AFTER)
        taken = set(held)
        lapsed = set(self._held_by(may_return & ~holders)) - taken
        cycle = self._cycle
        filled = self._people_by_list([*held, *lapsed])
        # Beyond one run of lists past the last place given, every list has already been offered.
        in_reach = range(min(self.planned, max(taken | lapsed, default=0) + cycle + 1))
        return min(
            set(in_reach) - taken, key=lambda place: (place in lapsed, filled[place % cycle], place), default=None
        )

    def quietest(self) -> int | None:
        """The planned place, of those that nobody has finished, on which nothing has happened for longest.

        A platform replaces someone without saying whom. The newcomer's start then makes this place the least quiet, so
        the next replacement gets another.
        """
        settled = filling_place() | (unfinished() & Q(on_paper=True))
        if self._survey_is_full(settled):
            return None
        unsettled = set(range(self.planned)) - set(self._held_by(settled))
        last_act = Max(Coalesce("trials__answered_at", "started_at"))
        activity = self._people(unfinished()).values_list("place").annotate(last=last_act)
        last_active = {place: last for place, last in activity if last}
        # A group with no quota may have planned places that nobody ever took. They come last, so as to leave no gap.
        never_taken = NEVER if not self.group or self.quota else timezone.now()
        return min(unsettled, key=lambda place: (last_active.get(place, never_taken), place), default=None)

    def extra(self) -> int | None:
        """A place beyond the planned ones, on the least-filled list. A quota allows none."""
        if self.quota:
            return None
        held = self._held_by(filling_place() | answering())
        cycle = self._cycle
        filled = self._people_by_list(held)
        # A group with no quota shares the planned places with others, so it goes on from where it has got to.
        first = 0 if self.group else self.planned
        beyond = range(first, max([*held, first]) + cycle + 1)
        return min(set(beyond) - set(held), key=lambda place: (filled[place % cycle], place))
