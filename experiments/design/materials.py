"""A design laid out for dealing: which list gets each sentence, and what each part can show."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple

from msgspec.structs import replace

from ..tasks import Task
from ..text.passages import files_in
from .document import ITEM_KEYS, Contrast, Design, Part, Role, Sentence
from .lists import ListPlan
from .part_rules import task_of_follow_up
from .questions import group_names

Shown = tuple[int, ...]  # sentences by number, in the order shown


class EarlierWording(NamedTuple):
    """Participants who started before this revision saw a sentence so."""

    revision: int
    text: str
    context: str
    question: str


@dataclass(frozen=True, eq=False)
class MatchedSet:
    """A contrast's matched sentences; or one item, filler, practice item or check."""

    label: str
    role: Role
    sentences: dict[int, Sentence]  # by condition, without those that are not written
    lists: dict[int, int] = field(default_factory=dict)  # by condition
    expected: str = ""


@dataclass(frozen=True, eq=False)
class Stimulus:
    """What one trial shows: a sentence, or those of a choice with the predicted one first."""

    sentences: tuple[Sentence, ...]
    source: MatchedSet
    contrast: int | None = None
    condition: int = 0
    list_number: int = 1

    @cached_property
    def numbers(self) -> Shown:
        return tuple(sentence.number for sentence in self.sentences)

    @cached_property
    def key(self) -> Shown:
        return tuple(sorted(self.numbers))

    @property
    def questioned(self) -> Sentence | None:
        """The sentence whose comprehension question is asked."""
        return min((one for one in self.sentences if one.question), key=lambda one: one.number, default=None)

    @property
    def attributes(self) -> dict[str, Any]:
        """Of a choice, the predicted sentence's come before the others'."""
        return {name: value for one in reversed(self.sentences) for name, value in one.attributes.items()}

    def order_of(self, shown: Shown) -> Shown:
        """For each sentence as shown, its place here."""
        return tuple(self.numbers.index(number) for number in shown)


@dataclass(frozen=True, eq=False)
class ContrastMaterials:
    index: int
    name: str
    plan: ListPlan
    starred: list[int]
    sets: list[MatchedSet]

    @property
    def list_count(self) -> int:
        return self.plan.list_count(len(self.sets))

    @property
    def predicted_choice(self) -> int:
        """Where sentences are compared, the level of the first factor that is expected to win."""
        unstarred = next(index for index in range(len(self.plan.conditions)) if index not in self.starred)
        return self.plan.conditions[unstarred][0]

    @cached_property
    def by_list(self) -> dict[int, list[Stimulus]]:
        predicted = self.predicted_choice
        stimuli = defaultdict(list)
        for matched in self.sets:
            for condition, list_number in matched.lists.items():
                if self.plan.compares and self.plan.conditions[condition][0] != predicted:
                    continue
                together = [condition, *self.plan.rivals_of(condition)]
                if all(one in matched.sentences for one in together):
                    sentences = tuple(matched.sentences[one] for one in together)
                    stimuli[list_number].append(Stimulus(sentences, matched, self.index, condition, list_number))
        return dict(stimuli)


@dataclass(frozen=True, eq=False)
class PartMaterials:
    index: int
    settings: Part
    task: Task
    contrasts: list[ContrastMaterials]
    others: list[Stimulus]  # those in no contrast

    @property
    def is_sampled(self) -> bool:
        return bool(self.settings.sample) or self.settings.fresh

    @cached_property
    def stimuli(self) -> list[Stimulus]:
        """Of every list."""
        targets = [one for contrast in self.contrasts for listed in contrast.by_list.values() for one in listed]
        return targets + self.others

    @cached_property
    def _by_key(self) -> dict[Shown, list[Stimulus]]:
        stimuli = defaultdict(list)
        for stimulus in self.stimuli:
            stimuli[stimulus.key].append(stimulus)
        return dict(stimuli)

    def showing(self, shown: Shown) -> list[Stimulus]:
        """Every place in the design that these sentences fill: one, unless contrasts share them."""
        return self._by_key.get(tuple(sorted(shown)), [])

    @cached_property
    def first_list(self) -> list[Stimulus]:
        """What one participant's trials are taken from."""
        targets = {one.key: one for contrast in self.contrasts for one in contrast.by_list.get(1, [])}
        return [*targets.values(), *self.others]

    @cached_property
    def always_given(self) -> list[Stimulus]:
        """Checks and practice items count towards a sample, but are sampled only where there is nothing else."""
        always = [stimulus for stimulus in self.others if stimulus.source.role in (Role.CHECK, Role.PRACTICE)]
        has_room = len(always) < min(self.settings.sample or len(self.first_list), len(self.first_list))
        return always if has_room else []

    @cached_property
    def follow_up_tasks(self) -> dict[str, Task]:
        return {follow_up.key: task_of_follow_up(follow_up) for follow_up in self.settings.follow_ups}

    @cached_property
    def comment_keys(self) -> list[str]:
        return [key for key, task in self.follow_up_tasks.items() if task.is_typed_text]


def _laid_out(design: Design, index: int, contrast: Contrast) -> ContrastMaterials:
    plan = ListPlan(contrast.factors, design.distribution, design.task_for(contrast.name).compares)
    sets = []
    sets_of_kind: dict[int, int] = defaultdict(int)
    for matched in contrast.sets:
        sentences = {condition: sentence for condition, sentence in enumerate(matched.sentences) if sentence}
        kind = plan.set_kind(min(sentences, default=0))
        lists = {condition: plan.list_of(condition, sets_of_kind[kind]) for condition in sentences}
        sets.append(MatchedSet(matched.label, Role.TARGET, sentences, lists))
        sets_of_kind[kind] += 1
    starred = [one for one in range(len(plan.conditions)) if plan.labels(one) in contrast.starred]
    return ContrastMaterials(index, contrast.name, plan, starred, sets)


@dataclass(frozen=True, eq=False)
class Materials:
    """Shared between requests, so never to be changed. Each view of the design is worked out when first wanted."""

    design: Design
    corrections: dict[int, list[EarlierWording]] = field(default_factory=dict)  # by sentence, oldest first

    @cached_property
    def sentences(self) -> dict[int, Sentence]:
        return {sentence.number: sentence for sentence in self.design.sentences()}

    @cached_property
    def contrasts(self) -> list[ContrastMaterials]:
        return [_laid_out(self.design, index, contrast) for index, contrast in enumerate(self.design.contrasts)]

    @cached_property
    def others(self) -> list[MatchedSet]:
        return [
            MatchedSet(f"{role}-{number}", role, dict(enumerate(item.sentences)), expected=item.expected)
            for key, role in ITEM_KEYS.items()
            for number, item in enumerate(self.design.items_under(key), 1)
        ]

    @cached_property
    def parts(self) -> list[PartMaterials]:
        others = [Stimulus(tuple(other.sentences.values()), other) for other in self.others]
        parts = []
        for index, part in enumerate(self.design.all_parts):
            roles = {role for key, role in ITEM_KEYS.items() if key in part.contents}
            contrasts = [contrast for contrast in self.contrasts if contrast.name in part.contents]
            own = [other for other in others if other.source.role in roles]
            parts.append(PartMaterials(index, part, self.design.task_of(part), contrasts, own))
        return parts

    @cached_property
    def list_counts(self) -> list[int]:
        """Of each contrast. A design with none has one list."""
        return [contrast.list_count for contrast in self.contrasts] or [1]

    @cached_property
    def attribute_names(self) -> list[str]:
        return list(dict.fromkeys(name for sentence in self.sentences.values() for name in sentence.attributes))

    @cached_property
    def media(self) -> dict[str, set[str]]:
        """The names of the sentences' files, by the field that names them."""
        sentences = self.sentences.values()
        return {kind: {getattr(one, kind) for one in sentences} - {""} for kind in ("audio", "image", "video")}

    @cached_property
    def passage_files(self) -> list[str]:
        return [name for part in self.design.parts for name in files_in(part.intro)]

    @cached_property
    def files(self) -> list[str]:
        """The name of every uploaded file that a participant may meet."""
        names = [name for sentence in self.sentences.values() for name in sentence.files]
        return list(dict.fromkeys(names + self.passage_files))

    @property
    def group_count(self) -> int:
        """Of assigned groups. With none, everyone is in one."""
        return len(self.design.groups) or 1

    @property
    def asked_groups(self) -> list[str]:
        """With none, everyone is in one that has no name."""
        question = self.design.grouping_question
        return group_names(question) if question else [""]

    @property
    def version_count(self) -> int:
        """How many previews it takes to see each list in each group."""
        return max(self.list_counts) * self.group_count * len(self.asked_groups)

    def parts_for(self, assigned_group: str, asked_group: str) -> list[PartMaterials]:
        return [part for part in self.parts if part.settings.group in ("", assigned_group, asked_group)]

    def left_out_by(self, part: PartMaterials) -> list[PartMaterials]:
        """The earlier parts whose trials this one must not repeat."""
        names = {earlier.name for earlier in self.design.left_out_by(part.settings)}
        return [earlier for earlier in self.parts if earlier.settings.name in names]

    def sharing_a_draw(self, part: PartMaterials) -> list[PartMaterials]:
        """If any sample of these contents must be fresh, all of them are pieces of one draw."""
        contents = set(part.settings.contents)
        samples = [other for other in self.parts if other.is_sampled and set(other.settings.contents) == contents]
        return samples if part in samples and any(other.settings.fresh for other in samples) else [part]

    @cached_property
    def pieces(self) -> dict[PartMaterials, range]:
        """Each part's piece of its draw. What is always given is not drawn."""
        pieces: dict[PartMaterials, range] = {}
        for part in self.parts:
            always = len(self.sharing_a_draw(part)[0].always_given)
            start = max((pieces[earlier].stop for earlier in self.left_out_by(part)), default=0)
            wanted = max((part.settings.sample or len(part.first_list)) - always, 0)
            pieces[part] = range(start, min(start + wanted, len(part.first_list) - always))
        return pieces

    def trial_count(self, part: PartMaterials) -> int:
        """How many of its trials one participant gets."""
        return len(self.sharing_a_draw(part)[0].always_given) + len(self.pieces[part])

    def with_role(self, role: Role) -> list[MatchedSet]:
        return [other for other in self.others if other.role == role]

    def as_seen(self, sentence: Sentence, revision: int) -> Sentence:
        """The sentence as someone who started at this revision saw it."""
        for earlier in self.corrections.get(sentence.number, ()):
            if revision < earlier.revision:
                return replace(sentence, text=earlier.text, context=earlier.context, question=earlier.question)
        return sentence
