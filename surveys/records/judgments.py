"""The tidy table of judgments, from which every download and every analysis starts."""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast, Substr

from experiments.design.materials import Item, Text, materials_of
from experiments.models import Experiment

from ..models import Participant, Trial

Row = tuple[Any, ...]
LEADING = ["participant", "status", "list", "order", "contrast", "set", "sentence_id", "sentence"]
ANSWER = ["response", "rt_ms", "answered_at"]
CHOICE = ["other_sentence_id", "other_sentence", "side", "other_side"]
TRAILING = ["role", "context", "audio", "question_correct", "exclusion", "simulated"]
# Scripts may count on the places of the columns above and of platform_id, so these come after them.
QUESTION = ["question_text", "question_reply"]
OTHER_STIMULUS = ["other_context", "other_audio"]
COLUMN_MEANINGS = {
    "participant": "The participant's number, in order of starting.",
    "status": "complete, unfinished or excluded. Only complete participants count in the results.",
    "list": "The list of sentences that the participant was given.",
    "order": "The trial's position for this participant, from 1.",
    "contrast": "The contrast that the sentence belongs to. Blank for a filler.",
    "set": "The set of matched sentences.",
    "sentence_id": "The sentence's number in the experiment.",
    "sentence": "The sentence. In forced choice, the one predicted to be better.",
    "response": "1 for yes and 0 for no; 1 if the predicted sentence was chosen; or the rating.",
    "rt_ms": "Milliseconds from showing the trial to the answer.",
    "other_sentence_id": "The number of the pair's other sentence.",
    "other_sentence": "The pair's other sentence.",
    "side": "Whether the predicted sentence was shown first or second.",
    "other_side": "Whether the other sentence was shown first or second.",
    "role": "target, filler, practice or check.",
    "context": "The text shown before the sentence.",
    "audio": "The name of the sentence's recording.",
    "question_correct": "1 if the comprehension question was answered rightly, and 0 if not.",
    "exclusion": "Why the participant was excluded.",
    "simulated": "1 if the answer is simulated.",
    "question_text": "The comprehension question that was asked.",
    "question_reply": "The reply to it: 1 for yes and 0 for no.",
    "other_context": "The text shown before the pair's other sentence.",
    "other_audio": "The name of the other sentence's recording.",
}
TRIALS_PER_QUERY = 20_000


class Shown(NamedTuple):
    """An item, with the runs of columns that depend only on what was shown."""

    item: Item
    before_answer: Row
    after_answer: Row
    question: str
    other_stimulus: Row


class JudgmentTable:
    """A row for each answer. A sentence that serves two contrasts is judged once, and has a row in each.

    In forced choice, `sentence` is the predicted one, and `response` is 1 if it was chosen.
    """

    def __init__(
        self, experiment: Experiment, participants: QuerySet[Participant] | None = None, platform_ids: bool = False
    ) -> None:
        self.experiment, self.materials = experiment, materials_of(experiment)
        self.platform_ids = platform_ids
        self.participants = experiment.participants.all() if participants is None else participants

    @cached_property
    def factor_columns(self) -> dict[str, str]:
        """Each factor's column, which has its name unless a standard column already does."""
        names = dict.fromkeys(factor.name for contrast in self.materials.contrasts for factor in contrast.plan.factors)
        standard = {*LEADING, *ANSWER, *CHOICE, *TRAILING, "platform_id", *QUESTION, *OTHER_STIMULUS}
        columns = {}
        for name in names:
            column = name
            while column in standard or (column != name and column in names):
                column += "_factor"
            columns[name] = column
        return columns

    @property
    def columns(self) -> list[str]:
        columns = [*LEADING, *self.factor_columns.values(), *ANSWER]
        if self.experiment.is_forced_choice:
            columns += CHOICE
        columns += TRAILING
        if self.platform_ids:
            columns.append("platform_id")
        columns += QUESTION
        if self.experiment.is_forced_choice:
            columns += OTHER_STIMULUS
        return columns

    def _describe(self, item: Item, first: int, revision: int, escape: Callable[[Any], Any]) -> Shown:
        seen: list[Text] = [self.materials.as_seen(sentence, revision) for sentence in item.sentences]
        name, levels = "", {}
        if item.contrast is not None:
            contrast = self.materials.contrasts[item.contrast]
            name = contrast.name
            levels = dict(
                zip((f.name for f in contrast.plan.factors), contrast.plan.labels(item.condition), strict=True)
            )
        before = (
            name,
            item.source.label,
            seen[0].number,
            seen[0].text,
            *(levels.get(f, "") for f in self.factor_columns),
        )
        sides = ("first", "second") if seen[0].id == first else ("second", "first")
        choice = (seen[1].number, seen[1].text, *sides) if len(seen) > 1 else ()
        other_stimulus = (seen[1].context, seen[1].audio) if len(seen) > 1 else ()
        return Shown(
            item,
            before_answer=tuple(map(escape, before)),
            after_answer=tuple(map(escape, (*choice, item.source.role, seen[0].context, seen[0].audio))),
            question=escape(item.question.question) if item.question else "",
            other_stimulus=tuple(map(escape, other_stimulus)),
        )

    def _batches(self) -> Iterator[list[Participant]]:
        participants = list(self.participants)
        size = max(min(TRIALS_PER_QUERY // max(len(self.materials.sentences), 1), 500), 1)
        return (participants[start : start + size] for start in range(0, len(participants), size))

    def _answers(self, participants: list[Participant]) -> list[Row]:
        # An item left blank on a finished sheet is a missing answer, and has a row.
        sheets = [one for one in participants if one.on_paper and one.state == Participant.State.COMPLETE]
        trials = Trial.objects.filter(Q(value__isnull=False) | Q(participant__in=sheets), participant__in=participants)
        trials = trials.order_by("participant", "position")
        # Making a datetime of each row's text, only to print it again, would double the cost of a download.
        moment = Substr(Cast("answered_at", TextField()), 1, len("2009-03-01 12:00:00"))
        return list(
            trials.values_list(
                "participant", "position", "first", "second", "value", "question_answer", "rt_ms", moment
            )
        )

    def rows(self, escape: Callable[[Any], Any] = lambda value: value) -> Iterator[Row]:
        """`escape` is applied to every value that may be a user's text."""
        described: dict[tuple[int, int | None, int], list[Shown]] = {}
        for batch in self._batches():
            people = {
                one.pk: (
                    one.number,
                    one.status,
                    one.lists,
                    one.revision,
                    (
                        escape(one.exclusion),
                        int(self.experiment.simulated),
                        *[escape(one.platform_id)] * self.platform_ids,
                    ),
                )
                for one in batch
            }
            for pk, position, first, second, value, replied, rt_ms, moment in self._answers(batch):
                number, status, lists, revision, trailing = people[pk]
                if (shown := (first, second, revision)) not in described:
                    items = self.materials.items_showing(first, second)
                    described[shown] = [self._describe(item, first, revision, escape) for item in items]
                for item, before, after, question, other_stimulus in described[shown]:
                    list_number = lists[item.contrast or 0]
                    if item.contrast is None or item.list_number == list_number:
                        answer = (
                            value if second is None or value is None else item.response(first, value),
                            rt_ms,
                            moment and f"{moment[:10]}T{moment[11:]}Z",
                        )
                        right = None if replied is None else item.is_right(replied)
                        reply = int(replied) if question and replied is not None else None
                        yield (
                            number,
                            status,
                            list_number,
                            position,
                            *before,
                            *answer,
                            *after,
                            right,
                            *trailing,
                            question,
                            reply,
                            *other_stimulus,
                        )
