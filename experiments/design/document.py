"""A whole experiment as one typed document. It is stored as this, and the API's schema comes from it.

These types give only its shape. reading.py takes the short forms that people write, and rules.py has what spans fields.
"""

from collections.abc import Iterator
from datetime import datetime
from enum import StrEnum
from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from .. import limits
from ..tasks import TASKS, Task
from ..tasks.distributions import DISTRIBUTIONS, Distribution

VERSION = 1
USUAL_SMALLEST_EFFECT = 0.5
KEY_PATTERN = r"^[^\W\d]\w*$"

Text = Annotated[str, Meta(max_length=limits.LONGEST_TEXT)]
Passage = Annotated[str, Meta(max_length=limits.LONGEST_PASSAGE)]
Name = Annotated[str, Meta(min_length=1, max_length=60)]
Line = Annotated[str, Meta(max_length=200)]
Key = Annotated[str, Meta(max_length=40, pattern=KEY_PATTERN)]
Ending = Annotated[str, Meta(max_length=1000, description="A code to show, or an address to go on to.")]
Milliseconds = Annotated[int, Meta(ge=1, le=600_000)]
People = Annotated[int, Meta(ge=1, le=limits.MOST_PARTICIPANTS)]
Trials = Annotated[int, Meta(ge=1, le=limits.MOST_SENTENCES)]
TaskName = Annotated[str, Meta(extra_json_schema={"enum": ["", *TASKS]})]
ScalePoints = Annotated[int, Meta(ge=2, le=11)]
ScaleLabels = Annotated[
    list[Annotated[str, Meta(max_length=80)]],
    Meta(max_length=11, description="For the two ends of a scale or for every point; or the options to choose among."),
]
Attribute = Text | int | float
QuestionType = Literal["yes-no", "text", "number", "choice"]


class Role(StrEnum):
    TARGET = "target"
    ITEM = "item"
    FILLER = "filler"
    PRACTICE = "practice"
    CHECK = "check"


# The lists of items that are in no contrast, by their keys in a document.
ITEM_KEYS = {"fillers": Role.FILLER, "practice": Role.PRACTICE, "checks": Role.CHECK, "items": Role.ITEM}
SENTENCE_KEYS = ("contrasts", *ITEM_KEYS)
# What can still be changed after opening.
OPEN_KEYS = ("title", "participants", "language", "wording", "closes_at", "questions", "recruitment")


class Strict(Struct, frozen=True, forbid_unknown_fields=True):
    """A misspelt key would otherwise leave a default in force without a word."""


class Sentence(Strict, frozen=True, omit_defaults=True):
    """Something to judge. In a draft it may still lack its text."""

    text: Text
    context: Text = ""
    audio: Line = ""  # an uploaded file's name, as are the next two
    image: Line = ""
    video: Line = ""
    question: Text = ""  # a yes/no comprehension question
    # For papers, and never shown to participants.
    transliteration: Text = ""
    gloss: Text = ""
    translation: Text = ""
    question_answer: bool | None = None
    attributes: Annotated[dict[Name, Attribute], Meta(max_length=limits.MOST_ATTRIBUTES)] = {}
    # Given on saving. Contrasts that share a sentence give it one number, and it is judged once.
    number: Annotated[int, Meta(extra_json_schema={"readOnly": True})] = 0

    @property
    def files(self) -> list[str]:
        return [name for name in (self.audio, self.image, self.video) if name]

    @property
    def caption(self) -> str:
        """What a researcher knows it by. Empty if there is nothing to judge yet."""
        return self.text or self.audio or self.video or self.image

    @property
    def caption_with_image(self) -> str:
        """For examples, since a set may pair one sentence with several pictures."""
        if self.image and self.image != self.caption:
            return f"{self.caption} [{self.image}]"
        return self.caption

    @property
    def appearance(self) -> tuple[str, ...]:
        return (self.text, self.context, self.audio, self.image, self.video)


class SentenceSet(Strict, frozen=True):
    """A sentence for each condition, with null for one that is not written."""

    sentences: Annotated[list[Sentence | None], Meta(max_length=limits.MOST_CONDITIONS_IN_ALL)]
    label: Annotated[str, Meta(max_length=60)] = ""
    substitutes: Annotated[list[Text], Meta(max_length=limits.MOST_SEGMENTS)] = []  # for the generator's segments


class Item(Strict, frozen=True):
    """A sentence in no contrast, or the sentences of one choice. `expected` is then said of the first."""

    sentences: Annotated[list[Sentence], Meta(min_length=1, max_length=8)]
    expected: Literal["", "good", "bad"] = ""


class Factor(Strict, frozen=True):
    name: Name
    levels: Annotated[list[Name], Meta(max_length=limits.MOST_LEVELS_BETWEEN_SETS)]
    between_speakers: bool = False
    between_sets: bool = False


class Contrast(Strict, frozen=True, kw_only=True):
    """One claim. Its prediction is the conditions that a linguist would star."""

    name: Line = ""
    factors: Annotated[list[Factor], Meta(min_length=1, max_length=limits.MOST_FACTORS)] = field(
        default_factory=lambda: [Factor("Version", ["a", "b"])]
    )
    starred: Annotated[
        list[list[str]],
        Meta(
            max_length=limits.MOST_CONDITIONS_IN_ALL,
            description="The conditions predicted to be worse, each as its levels.",
        ),
    ] = []
    predicted: Annotated[
        str | None, Meta(description="In place of starred: the first factor's level predicted to be better.")
    ] = None
    sets: Annotated[list[SentenceSet], Meta(min_length=1)]
    generator: Annotated[dict[str, Any] | None, Meta(description="The segments of the first set.")] = None


class Question(Strict, frozen=True):
    """About the participant. It is asked before consent, unless a part names it."""

    key: Key
    type: QuestionType = "text"
    text: Annotated[str, Meta(max_length=500)] = ""
    options: Annotated[list[Annotated[str, Meta(min_length=1, max_length=200)]], Meta(max_length=50)] = []
    admit: Annotated[
        list[Any],
        Meta(max_length=50, description="Screening: the answers that admit someone, or a number's lowest and highest."),
    ] = []
    required: bool = False
    groups: Annotated[bool, Meta(description="Lists are balanced within each answer.")] = False
    quotas: Annotated[dict[str, People], Meta(description="With groups: the most participants, by answer.")] = {}


# These have no text of their own, so they follow the survey's language.
USUAL_QUESTIONS = (Question("native", "yes-no"), Question("native_language", "text"), Question("training", "yes-no"))


class ExclusionRules(Strict, frozen=True):
    """Rules that leave a participant out of the results. They can be set only before opening."""

    most_failed_checks: Annotated[int, Meta(ge=0, le=10_000)] | None = 0
    non_native: bool = False
    known_answers: bool = False
    least_comprehension: Annotated[float, Meta(ge=0, le=1)] | None = None
    least_median_rt_ms: Annotated[int, Meta(ge=0, le=60_000)] | None = None
    least_known_answers: Annotated[float, Meta(ge=0, le=1)] | None = None  # in place of `known_answers`' standards
    most_sds_below_on_known_answers: Annotated[float, Meta(ge=1, le=10)] | None = None
    most_sds_below_on_comprehension: Annotated[float, Meta(ge=1, le=10)] | None = None

    @property
    def relative_limits(self) -> dict[str, float]:
        """How far below the sample's mean someone may be, on each measure that has such a rule."""
        sds = {"known": self.most_sds_below_on_known_answers, "questions": self.most_sds_below_on_comprehension}
        return {measure: limit for measure, limit in sds.items() if limit is not None}


class Recruitment(Strict, frozen=True):
    platform: Literal["", "prolific", "sona", "connect", "other"] = ""
    repeats: Literal["resume", "refuse"] = "resume"
    completion: Ending = ""
    screen_out: Ending = ""
    no_consent: Ending = ""


class FollowUp(Strict, frozen=True, omit_defaults=True):
    """A further question on each item of a part. Its answers are the CSV's column reply_KEY."""

    key: Key
    prompt: Annotated[str, Meta(min_length=1, max_length=limits.LONGEST_TEXT)]
    task: TaskName
    scale_points: ScalePoints | None = None
    scale_labels: ScaleLabels = []
    optional: bool = False


class Part(Strict, frozen=True, omit_defaults=True):
    """A stretch of a survey. With no contents it is a break, or a page of questions."""

    name: Name
    intro: Annotated[Passage, Meta(description="Shown first. Markdown, in which ![](name) is an uploaded file.")] = ""
    questions: Annotated[list[Key], Meta(description="Keys of the background questions that are asked here.")] = []
    contents: Annotated[list[Line], Meta(description="Names of contrasts, or items, fillers, practice, checks.")] = []

    # Who gets which of it, and when.
    sample: Annotated[Trials | None, Meta(description="Each participant gets this many of its trials.")] = None
    fresh: Annotated[bool, Meta(description="Leave out what an earlier part with the same contents sampled.")] = False
    shuffled: bool = True
    balanced: Annotated[bool, Meta(description="Parts that are marked so change places between people.")] = False
    group: Annotated[Line, Meta(description="Only for this group, whether it is assigned or asked.")] = ""
    break_every: Trials | None = None

    # What is asked, in place of what the document says.
    task: TaskName = ""
    scale_points: ScalePoints | None = None
    scale_labels: ScaleLabels = []
    prompt: Annotated[Text, Meta(description="It can name a sentence's attribute, as in {name}.")] = ""
    reference: Text = ""
    cant_rate: bool = False
    keys: Annotated[list[Name], Meta(max_length=11, description="A key for each answer, in the order shown.")] = []
    deadline_ms: Milliseconds | None = None
    feedback: Annotated[
        Literal["", "once", "until-right"], Meta(description="On practice items whose answer is known.")
    ] = ""
    follow_ups: Annotated[list[FollowUp], Meta(max_length=limits.MOST_FOLLOW_UPS)] = []

    # What is shown before that, in this order.
    gap_ms: Annotated[Milliseconds | None, Meta(description="A blank screen before each trial.")] = None
    fixation_ms: Milliseconds | None = None
    context_ms: Annotated[Milliseconds | None, Meta(description="The context is shown alone, and then goes.")] = None
    display: Literal["whole", "timed", "words", "self-paced"] = "whole"
    display_ms: Annotated[Milliseconds | None, Meta(description="For the whole if timed, or for each word.")] = None
    word_gap_ms: Milliseconds | None = None

    @property
    def is_timed(self) -> bool:
        """If so, a second showing would not be the same trial."""
        return self.display != "whole" or bool(self.context_ms or self.deadline_ms)


class Design(Strict, frozen=True, kw_only=True):
    title: Line = ""
    task: TaskName = ""
    distribution: Annotated[str, Meta(extra_json_schema={"enum": list(DISTRIBUTIONS)})] = "all"
    participants: People | None = None
    language: Annotated[str, Meta(max_length=35)] = "en"
    wording: Annotated[dict[str, Passage], Meta(description="Texts that replace those that participants see.")] = {}
    closes_at: datetime | None = None
    questions: Annotated[list[Question], Meta(max_length=limits.MOST_QUESTIONS)] = field(
        default_factory=lambda: list(USUAL_QUESTIONS)
    )
    recruitment: Recruitment = Recruitment()  # Its endings are secret from participants until they earn them.
    scale_points: ScalePoints | None = None
    scale_labels: ScaleLabels = []
    reference: Annotated[Text, Meta(description="In magnitude estimation, the sentence that is worth 100.")] = ""
    exclusion_rules: ExclusionRules = ExclusionRules()
    smallest_effect: Annotated[
        float,
        Meta(ge=0.01, le=10, description="In log odds. An effect whose whole interval is smaller is negligible."),
    ] = USUAL_SMALLEST_EFFECT
    groups: Annotated[
        list[Name], Meta(max_length=limits.MOST_GROUPS, description="Groups to which participants are assigned.")
    ] = []
    parts: Annotated[list[Part], Meta(max_length=limits.MOST_PARTS)] = []
    contrasts: Annotated[list[Contrast], Meta(max_length=limits.MOST_CONTRASTS)] = []
    items: list[Item] = []
    fillers: list[Item] = []
    practice: list[Item] = []
    checks: list[Item] = []

    @property
    def dealing(self) -> Distribution:
        return DISTRIBUTIONS[self.distribution]

    @property
    def main_task(self) -> Task:
        """That of every part which names none."""
        return TASKS[self.task].with_scale(self.scale_points, self.scale_labels)

    @property
    def all_parts(self) -> list[Part]:
        """A document that names no parts has one, with everything in it."""
        everything = [contrast.name for contrast in self.contrasts] + list(ITEM_KEYS)
        return self.parts or [Part("main", contents=everything)]

    @property
    def grouping_question(self) -> Question | None:
        return next((question for question in self.questions if question.groups), None)

    def task_of(self, part: Part) -> Task:
        name = part.task or self.task
        has_own_scale = part.scale_points is not None or bool(part.scale_labels)
        if name == self.task and not has_own_scale:
            return self.main_task
        return TASKS[name].with_scale(part.scale_points, part.scale_labels)

    def task_for(self, content: str) -> Task:
        """That of the first part with this contrast, or this list of items."""
        holder = next((part for part in self.parts if content in part.contents), None)
        return self.task_of(holder) if holder else self.main_task

    def can_meet(self, one: Part, other: Part) -> bool:
        """Whether some participant gets both."""
        if not one.group or not other.group or one.group == other.group:
            return True
        return (one.group in self.groups) != (other.group in self.groups)

    def left_out_by(self, part: Part) -> list[Part]:
        """The earlier parts whose trials this one must not repeat."""
        if not part.fresh:
            return []
        earlier = self.parts[: self.parts.index(part)]
        return [other for other in earlier if set(other.contents) == set(part.contents) and self.can_meet(other, part)]

    def items_under(self, key: str) -> list[Item]:
        return getattr(self, key)

    def sentences(self) -> Iterator[Sentence]:
        """In the order written. One that contrasts share comes once for each."""
        for contrast in self.contrasts:
            for matched in contrast.sets:
                yield from (sentence for sentence in matched.sentences if sentence)
        for key in ITEM_KEYS:
            for item in self.items_under(key):
                yield from item.sentences


class VersionedDesign(Struct):
    """A design as it is stored. A change of shape raises VERSION, and migrates what is stored."""

    version: int
    design: Design
