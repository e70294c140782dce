"""A study's parts and groups, as far as they bear on its analysis."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from .descriptions import Expected
from .inputs import Extras
from .scales import AnswerScale

Attributes = Mapping[str, str | int | float]


@dataclass(frozen=True)
class FollowUpLayout:
    key: str
    prompt: str
    answer_scale: AnswerScale

    @property
    def column(self) -> str:
        return f"reply_{self.key}"


@dataclass(frozen=True)
class PartLayout:
    name: str
    answer_scale: AnswerScale
    contrasts: list[str]
    has_items: bool = False  # that are judged for their own sake
    prompt: str = ""
    group: str = ""  # if it is for only one
    has_deadline: bool = False
    follow_ups: list[FollowUpLayout] = field(default_factory=list)


@dataclass(frozen=True)
class Division:
    """A way in which judgments differ that no contrast names: by part, or by group."""

    name: str  # as a factor
    column: str
    levels: list[str]
    is_of_speakers: bool


@dataclass(frozen=True)
class Layout:
    parts: list[PartLayout]
    groupings: list[Division] = field(default_factory=list)
    attributes: Mapping[int, Attributes] = field(default_factory=dict)  # by sentence_id
    extras: Extras = field(default_factory=Extras)
    expected: Mapping[int, Expected] = field(default_factory=dict)  # by sentence_id

    @staticmethod
    def of_one_part(answer_scale: AnswerScale, contrasts: list[str]) -> Layout:
        """That of a file, whose part has no name."""
        return Layout([PartLayout("", answer_scale, contrasts)])

    def parts_on(self, answer_scale: AnswerScale) -> list[str]:
        return [part.name for part in self.parts if part.answer_scale == answer_scale]

    def parts_asking_as(self, names: list[str]) -> list[str]:
        """These parts, and any others with the same task, scale and prompt."""
        alike = [[part.name for part in parts] for parts in by_question(self.parts)]
        return [name for together in alike if set(together) & set(names) for name in together]


def by_question(parts: Iterable[PartLayout]) -> list[list[PartLayout]]:
    """Parts go together if they have the same task, scale and prompt."""
    together = defaultdict(list)
    for part in parts:
        together[part.answer_scale, part.prompt].append(part)
    return list(together.values())
