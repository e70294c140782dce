"""What participants were shown, as far as only the survey knows it."""

from dataclasses import dataclass, field
from typing import Literal

from experiments.design.document import Part, Role
from experiments.tasks import Task


@dataclass(frozen=True)
class Dealing:
    """How one contrast's items were given out."""

    method: Literal["all", "latin-square", "groups", "snap"]
    lists: int


@dataclass(frozen=True)
class BackgroundTally:
    """The counted participants' answers to one question that isn't typed text."""

    question: str
    counts: dict[str, int] = field(default_factory=dict)  # of each option
    numbers: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Asking:
    task: Task
    prompt: str
    labels: dict[int, str]  # by point
    reference: str


@dataclass(frozen=True)
class PartRecord:
    settings: Part
    asking: Asking
    trials: int  # for one participant
    pool: dict[Role, int]  # on one list, before any sampling
    media: list[str]  # as in “an image”
    has_media_throughout: bool
    has_contexts: bool
    has_lists: bool  # If so, other participants' pools hold other sentences.


@dataclass(frozen=True)
class Procedure:
    dealings: dict[str, Dealing]  # by contrast
    item: Literal["sentence", "word", "recording", "item"]
    spoken: Literal["none", "some", "all"]  # of the targets, how many have a recording
    language: str
    prompt: str
    scale_labels: dict[int, str]
    fillers: int
    practice: int
    checks: int
    questions: int  # items with a comprehension question
    corrected: int  # items reworded after someone had seen them
    unfinished: int
    on_paper: int
    rules: list[str]
    background: list[BackgroundTally]
    platform: str
    has_contexts: bool
    shares_sentences: bool
    parts: list[PartRecord] = field(default_factory=list)  # none in a plain survey of contrasts
    has_balanced_order: bool = False
    assigned_groups: list[str] = field(default_factory=list)
    grouping_question: str = ""
