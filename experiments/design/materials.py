"""An experiment's sentences in memory, read with a fixed number of queries."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from threading import Lock
from typing import Any, NamedTuple

from cachetools import LRUCache, cached
from django.db import connection, transaction

from ..models import Cell, Correction, Experiment, Role
from .lists import ListPlan


class Text(NamedTuple):
    """A sentence as it stands."""

    id: int
    number: int
    text: str
    context: str
    audio: str | None
    audio_key: str | None
    question: str
    question_answer: bool | None
    transliteration: str
    gloss: str
    translation: str


@dataclass(frozen=True)
class MatchedSet:
    label: str
    role: str
    expected: str
    sentences: dict[int, Text] = field(default_factory=dict)  # by condition
    lists: dict[int, int] = field(default_factory=dict)
    substitutes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class ContrastMaterials:
    name: str
    plan: ListPlan
    starred: list[int]
    sets: list[MatchedSet]
    generator: dict[str, Any] | None = None

    @property
    def list_count(self) -> int:
        return self.plan.list_count(len(self.sets))

    @property
    def predicted_choice(self) -> int:
        """In forced choice, the level of the first factor that is expected to win."""
        return int(0 in self.starred)


@dataclass(frozen=True)
class Item:
    """What one trial shows: a sentence, or a pair with the predicted one first."""

    sentences: tuple[Text, ...]
    source: MatchedSet
    contrast: int | None = None
    condition: int = 0
    list_number: int = 1

    @cached_property
    def key(self) -> tuple[int, ...]:
        return tuple(sorted(sentence.id for sentence in self.sentences))

    @property
    def question(self) -> Text | None:
        """The sentence whose comprehension question is asked."""
        return min((one for one in self.sentences if one.question), key=lambda one: one.number, default=None)

    def is_right(self, question_answer: bool | None) -> int | None:
        """1 or 0, or None if the question wasn't answered or has no right answer."""
        right = self.question.question_answer if self.question else None
        return None if question_answer is None or right is None else int(question_answer == right)

    def response(self, shown_first: int, value: int) -> int:
        """The stored answer; or for a pair, 1 if it chose this item's first sentence, whichever side that was on."""
        return value if len(self.sentences) == 1 else int((shown_first == self.sentences[0].id) != bool(value))


@dataclass(frozen=True)
class Materials:
    forced_choice: bool
    contrasts: list[ContrastMaterials]
    others: list[MatchedSet]  # fillers, practice items and checks
    sentences: dict[int, Text]
    corrections: dict[int, list[Correction]]  # by sentence, oldest first

    def with_role(self, role: str) -> list[MatchedSet]:
        return [other for other in self.others if other.role == role]

    def items_showing(self, first: int, second: int | None = None) -> list[Item]:
        return self.items_by_key[(first,) if second is None else (min(first, second), max(first, second))]

    def as_seen(self, sentence: Text, revision: int) -> Text:
        """The sentence as someone who started at this revision saw it."""
        for change in self.corrections.get(sentence.id, ()):
            if revision < change.revision:
                return sentence._replace(
                    text=change.earlier_text, context=change.earlier_context, question=change.earlier_question
                )
        return sentence

    @cached_property
    def target_items(self) -> list[dict[int, list[Item]]]:
        """By contrast, then by list."""
        by_contrast = []
        for index, contrast in enumerate(self.contrasts):
            by_list, half = defaultdict(list), len(contrast.plan.conditions) // 2
            for matched in contrast.sets:
                for condition, sentence in matched.sentences.items():
                    item = Item((sentence,), matched, index, condition, matched.lists[condition])
                    if self.forced_choice:
                        rival = matched.sentences.get((condition + half) % (2 * half))
                        if rival is None or condition // half != contrast.predicted_choice:
                            continue
                        item = replace(item, sentences=(sentence, rival))
                    by_list[item.list_number].append(item)
            by_contrast.append(dict(by_list))
        return by_contrast

    @cached_property
    def other_items(self) -> list[Item]:
        return [Item(tuple(other.sentences.values()), other) for other in self.others]

    @cached_property
    def items_by_key(self) -> dict[tuple[int, ...], list[Item]]:
        """Every place in the design that a sentence or pair fills."""
        items = defaultdict(list)
        targets = [item for by_list in self.target_items for listed in by_list.values() for item in listed]
        for item in targets + self.other_items:
            items[item.key].append(item)
        return dict(items)


@cached(LRUCache(32), key=lambda experiment: (experiment.slug, experiment.revision), lock=Lock())
def materials_of(experiment: Experiment) -> Materials:
    """Shared between requests, so never to be changed."""
    if not experiment.is_draft or connection.in_atomic_block:
        return _read(experiment)
    with transaction.atomic():  # The editor may save between the queries.
        Experiment.objects.select_for_update(no_key=True).only("pk").get(pk=experiment.pk)
        return _read(experiment)


def _read(experiment: Experiment) -> Materials:
    fields = [{"audio": "recording__name", "audio_key": "recording__key"}.get(name, name) for name in Text._fields]
    sentences = {row[0]: Text(*row) for row in experiment.sentences.order_by("number").values_list(*fields)}
    contrasts = {
        contrast.pk: ContrastMaterials(contrast.name, contrast.plan(), contrast.starred, [], contrast.generator)
        for contrast in experiment.contrasts.prefetch_related("factors")
    }
    sets: dict[int, MatchedSet] = {}
    others: list[MatchedSet] = []
    for pk, contrast, substitutes, label, role, expected in experiment.sets.values_list(
        "pk", "contrast", "substitutes", "label", "role", "expected"
    ):
        sets[pk] = matched = MatchedSet(label, role, expected, substitutes=substitutes)
        (contrasts[contrast].sets if matched.role == Role.TARGET else others).append(matched)
    cells = Cell.objects.filter(set__experiment=experiment).order_by("condition")
    for pk, condition, sentence, list_number in cells.values_list("set", "condition", "sentence", "list_number"):
        sets[pk].sentences[condition], sets[pk].lists[condition] = sentences[sentence], list_number
    corrections = defaultdict(list)
    for change in Correction.objects.filter(sentence__experiment=experiment):
        corrections[change.sentence_id].append(change)
    return Materials(experiment.is_forced_choice, list(contrasts.values()), others, sentences, dict(corrections))
