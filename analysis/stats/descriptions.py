"""The parts of a result that describe the answers and give no verdict."""

from dataclasses import dataclass, field
from typing import Literal

from .scales import AnswerScale

Expected = Literal["", "good", "bad"]  # what a filler or check is known to be


@dataclass(frozen=True)
class AnswerCount:
    answer: str
    count: int


@dataclass(frozen=True)
class Summary:
    """Of some trials, such as a condition's."""

    n: int
    mean: float | None = None
    median: float | None = None
    counts: list[AnswerCount] = field(default_factory=list)

    def count_of(self, answer: str) -> int:
        return next((one.count for one in self.counts if one.answer == answer), 0)


@dataclass(frozen=True)
class Replies:
    """To one further question. Typed ones are only counted, since anonymising erases them."""

    key: str
    prompt: str
    answer_scale: AnswerScale
    by_condition: list[Summary]


@dataclass(frozen=True)
class TrialDetails:
    """What trials gave besides their answers. A list has a summary for each condition, or is empty."""

    outcomes: list[Summary] = field(default_factory=list)  # `n` counts every trial, and `counts` those with no answer
    missing_differ: bool = False  # between conditions, by more than chance
    replies: list[Replies] = field(default_factory=list)
    times: list[Summary] = field(default_factory=list)  # in milliseconds, of answers given under a deadline


@dataclass(frozen=True)
class ItemResult:
    """One sentence, word or choice. Its mean weighs each person equally, and is geometric for magnitudes."""

    text: str
    n: int  # answers
    mean: float | None
    lower: float | None
    upper: float | None
    z_score: float | None
    missing: int
    item_list: int  # its place in the result's item_lists
    role: str
    sentence_id: int | None
    contrast: str
    set: str
    levels: list[str]
    counts: list[AnswerCount]  # where an answer is not a number
    by_group: dict[str, Summary]
    replies: dict[str, float]  # the mean reply to each further question that has one
    attributes: dict[str, str | int | float]
    # For an average rater, and drawn towards the mean of its condition, or of items like it.
    estimate: float | None = None
    estimate_lower: float | None = None
    estimate_upper: float | None = None
    expected: Expected = ""


@dataclass(frozen=True)
class Baseline:
    """The mean answer to one kind of filler, with its interval over people."""

    expected: Expected
    n: int  # answers
    mean: float
    lower: float | None
    upper: float | None


@dataclass(frozen=True)
class Correlation:
    """Of items' means with a numeric attribute."""

    attribute: str
    items: int
    pearson: float
    spearman: float


@dataclass(frozen=True)
class ItemList:
    """The items of the parts that asked one question."""

    parts: list[str]
    answer_scale: AnswerScale
    role: str  # of the items that the reliability and correlations are about
    participants: int
    reliability: float | None  # ICC(1,k) of the items' means
    correlations: list[Correlation]
    groups: list[str]
    details: TrialDetails  # of the items that are in no contrast, taken together
    baselines: list[Baseline] = field(default_factory=list)
