"""A survey's table of judgments, which joins answers, items, people and parts. Every download and analysis reads it."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from itertools import batched
from operator import itemgetter
from typing import Any, NamedTuple

import msgspec
from django.db.models import TextField
from django.db.models.functions import Cast, Substr

from experiments.design.materials import Shown
from experiments.models import Experiment

from ..models import Participant, Trial, numbers_in
from .columns import ANSWERED_AT, LIST, ORDER, RT_MS, Given, Person, Seen, columns_for, factor_columns

Row = tuple[Any, ...]
Escape = Callable[[Any], Any]
TRIALS_PER_QUERY = 20_000
MOST_PEOPLE_PER_QUERY = 500


class Scoring(NamedTuple):
    """All that an answer's columns depend on, besides the answer."""

    part: int
    order: Shown
    is_questioned: bool
    right_reply: bool | None


class Described(NamedTuple):
    """One place in the design that a trial fills, with its columns' values."""

    contrast: int | None
    list_number: int
    values: Row
    scoring: Scoring


def _decoded(stored: str | None) -> Any:
    return None if stored is None else msgspec.json.decode(stored)


class JudgmentTable:
    """A row for each trial that has ended. A sentence that serves two contrasts is judged once, and has a row in each.

    In a choice, `sentence` is the predicted one, and `response` is 1 if it was chosen.
    """

    def __init__(
        self, experiment: Experiment, participants: Iterable[Participant] | None = None, platform_ids: bool = False
    ) -> None:
        self.experiment = experiment
        self.materials = experiment.materials
        self.participants = experiment.participants.all() if participants is None else participants
        self.factor_columns = factor_columns(self.materials)
        self.definitions = columns_for(self.materials, platform_ids)
        self.columns = [column.name for column in self.definitions]

    def _values(self, source: Person | Seen | Given, escape: Escape) -> Row:
        return tuple(escape(column.value(source)) for column in self.definitions if column.source is type(source))

    def _in_column_order(self) -> Callable[[Row], Row]:
        """For the values of a person, a stimulus, an answer and a trial, joined in that order."""
        joined = [column for source in (Person, Seen, Given) for column in self.definitions if column.source is source]
        names = [column.name for column in (*joined, LIST, ORDER, RT_MS, ANSWERED_AT)]
        return itemgetter(*map(names.index, self.columns))

    def _person(self, participant: Participant, escape: Escape) -> Row:
        background = self.experiment.questionnaire.without_free_text(participant.background)
        person = Person(participant, background, participant.seat.assigned_group, self.experiment.simulated)
        return self._values(person, escape)

    def _described(self, part_index: int, shown: Shown, revision: int, escape: Escape) -> list[Described]:
        part = self.materials.parts[part_index]
        described = []
        for stimulus in part.showing(shown):
            name = ""
            levels = {}
            if stimulus.contrast is not None:
                contrast = self.materials.contrasts[stimulus.contrast]
                name = contrast.name
                factors = [factor.name for factor in contrast.plan.factors]
                levels = dict(zip(factors, contrast.plan.labels(stimulus.condition), strict=True))
            sentences = [self.materials.as_seen(sentence, revision) for sentence in stimulus.sentences]
            seen = Seen(part, stimulus, sentences, stimulus.order_of(shown), name, levels)
            questioned = stimulus.questioned
            right_reply = questioned.question_answer if questioned else None
            scoring = Scoring(part_index, seen.order, questioned is not None, right_reply)
            described.append(Described(stimulus.contrast, stimulus.list_number, self._values(seen, escape), scoring))
        return described

    def stimuli(self) -> Iterator[dict[str, Any]]:
        """For all that anyone can be shown, the columns that don't depend on who answers or how."""
        names = [column.name for column in self.definitions if column.source is Seen]
        for part in self.materials.parts:
            for shown in dict.fromkeys(stimulus.numbers for stimulus in part.stimuli):
                for described in self._described(part.index, shown, self.experiment.revision, lambda value: value):
                    yield dict(zip(names, described.values, strict=True))

    def _given(
        self, scoring: Scoring, outcome: str, value: str | None, replies: str | None, display: str | None
    ) -> Given:
        part_index, order, is_questioned, right_reply = scoring
        part = self.materials.parts[part_index]
        answer = _decoded(value)
        given_replies = _decoded(replies) or {}
        for key, task in part.follow_up_tasks.items():
            if key in given_replies:
                given_replies[key] = task.response(given_replies[key], (0,))
        return Given(
            outcome=outcome,
            response=None if answer is None else part.task.response(answer, order),
            chosen=order[answer] if answer is not None and part.task.compares else None,
            right_reply=right_reply,
            is_questioned=is_questioned,
            replies=given_replies,
            display=_decoded(display) or {},
        )

    def _batches(self) -> Iterator[tuple[Participant, ...]]:
        trials_each = sum(map(self.materials.trial_count, self.materials.parts))
        size = min(TRIALS_PER_QUERY // max(trials_each, 1), MOST_PEOPLE_PER_QUERY)
        return batched(self.participants, max(size, 1), strict=False)

    def _trials(self, participants: tuple[Participant, ...]) -> list[Row]:
        """JSON and times stay text. Decoding each row's would double the cost of a download."""
        trials = Trial.objects.ended().filter(participant__in=participants).order_by("participant", "position")
        as_text = [Cast(field, TextField()) for field in ("value", "replies", "display")]
        moment = Substr(Cast("answered_at", TextField()), 1, len("2009-03-01 12:00:00"))
        return list(
            trials.values_list("participant", "position", "part", "shown", "outcome", *as_text, "rt_ms", moment)
        )

    def rows(self, escape: Escape = lambda value: value) -> Iterator[Row]:
        """`escape` is applied to every value that may be a user's text."""
        in_column_order = self._in_column_order()

        # Stimuli and answers recur, so each one's columns are worked out once.
        @cache
        def described(part: int, shown: str, revision: int) -> list[Described]:
            return self._described(part, numbers_in(shown), revision, escape)

        @lru_cache(maxsize=TRIALS_PER_QUERY)
        def answered(*answer: Any) -> Row:
            return self._values(self._given(*answer), escape)

        for batch in self._batches():
            people = {one.pk: (self._person(one, escape), one.lists, one.revision) for one in batch}
            for pk, position, part, shown, outcome, value, replies, display, rt_ms, moment in self._trials(batch):
                person, lists, revision = people[pk]
                answered_at = moment and f"{moment[:10]}T{moment[11:]}Z"
                for contrast, on_list, values, scoring in described(part, shown, revision):
                    list_number = lists[contrast or 0]
                    if contrast is None or on_list == list_number:
                        answer = answered(scoring, outcome, value, replies, display)
                        trial = (list_number, position, rt_ms, answered_at)
                        yield in_column_order(person + values + answer + trial)
