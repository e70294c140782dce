"""What every task says of itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, Self

Measurement = Literal["binary", "points", "continuous", "ratio", "nominal", "text"]
TestedAs = Literal["whole", "each rival", "each option", "nothing"]


class AnswerError(ValueError):
    """An answer or a scale doesn't suit its task. The message is for the user."""


def whole_number(given: Any, lowest: int, highest: int) -> int:
    if type(given) not in (int, float) or given not in range(lowest, highest + 1):
        raise AnswerError(f"Give a whole number from {lowest} to {highest}.")
    return int(given)


@dataclass(frozen=True)
class Task:
    """A class is a kind of answer, and an instance is that kind with one study's scale.

    The defaults suit an answer that is a whole number in `answer_range`, and is higher for a better sentence.
    """

    # For the researcher.
    name: ClassVar[str]  # in documents, addresses and flags; its control is templates/surveys/answers/NAME.html
    label: ClassVar[str]
    summary: ClassVar[str]
    is_usual: ClassVar[bool] = True  # If so, the home page offers it.

    # For the survey.
    compares: ClassVar[bool] = False  # If so, the first factor's levels are shown together, and one is chosen.
    sizes: ClassVar[range] = range(1, 2)  # how many sentences a trial can show
    sizes_in_words: ClassVar[str] = "one"
    item_in_words: ClassVar[str] = "one sentence"
    needs_reference: ClassVar[bool] = False  # a sentence that the others are measured against
    has_right_answers: ClassVar[bool] = True  # for a sentence that is known to be good or bad
    is_typed_text: ClassVar[bool] = False  # If so, as a further question it is a comment, which anonymising erases.
    paper_control: ClassVar[str] = ""  # the template of a printed item's answer, if it can be printed
    has_end_labels: ClassVar[bool] = False
    has_options: ClassVar[bool] = False  # If so, its labels are the answers themselves.
    has_chosen_points: ClassVar[bool] = False
    paper_keys: ClassVar[dict[str, int]] = {}  # what is typed for each answer, if not its number

    # For the statistics.
    measurement: ClassVar[Measurement]
    tested_as: ClassVar[TestedAs] = "whole"  # “whole” if its responses are numbers that one model can take
    can_be_simulated: ClassVar[bool] = True  # for planning
    heading: ClassVar[str] = "Mean"  # of a column of means
    measure: ClassVar[str] = "the mean rating"  # in a sentence
    action: ClassVar[str]  # what participants did, in a methods paragraph

    labels: tuple[str, ...] = ()

    @classmethod
    def with_scale(cls, points: int | None = None, labels: Sequence[str] = ()) -> Self:
        """From a design's `scale_points` and `scale_labels`. A task that has no scale ignores them."""
        return cls()

    @classmethod
    def wording_key(cls, text: str) -> str:
        """Of its “instructions” or its “prompt”, in experiments/wording/."""
        return f"{text}_{cls.name.replace('-', '_')}"

    @classmethod
    def is_binary(cls) -> bool:
        return cls.measurement == "binary"

    @classmethod
    def is_logged(cls) -> bool:
        """Ratios are analysed as logs."""
        return cls.measurement == "ratio"

    @property
    def control(self) -> str:
        return f"surveys/answers/{self.name}.html"

    @property
    def sentences_shown(self) -> int:
        """At least."""
        return self.sizes.start

    @property
    def button_count(self) -> int:
        """How many answers can be given a key of their own. 0 if that depends on the trial, or there are no buttons."""
        lowest, highest = self.answer_range
        return highest - lowest + 1

    @property
    def scale_points(self) -> int | None:
        return len(self.labels) if self.has_chosen_points else None

    @property
    def answer_range(self) -> tuple[int, int]:
        return (0, 1)

    def read(self, given: Any, sentences: int = 1) -> Any:
        """The answer as it is stored, to a trial that showed so many sentences."""
        return whole_number(given, *self.answer_range)

    def response(self, answer: Any, order: Sequence[int]) -> Any:
        """The answer as it is analysed. `order` has, for each sentence as shown, its place in the item."""
        return answer

    def approval(self, response: Any) -> float:
        """From 0 for the worst to 1 for the best."""
        lowest, highest = self.answer_range
        return (response - lowest) / (highest - lowest)

    def is_right(self, response: Any, expected: str) -> bool:
        """Of something known to be “good” or “bad”. A scale's midpoint is right for neither."""
        approval = self.approval(response)
        return approval > 0.5 if expected == "good" else approval < 0.5

    def right_ranges(self, expected: str, order: Sequence[int]) -> list[tuple[float, float]]:
        """The answers that are right, as ranges with both their ends. A browser gives feedback by these."""
        answers = range(len(order)) if self.compares else range(self.answer_range[0], self.answer_range[1] + 1)
        return [(answer, answer) for answer in answers if self.is_right(self.response(answer, order), expected)]

    def from_paper(self, typed: str) -> Any:
        if self.paper_keys:
            return self.read(self.paper_keys.get(typed.lower()))
        is_number = typed.isdecimal() and len(typed) < 4
        return self.read(int(typed) if is_number else None)

    def to_paper(self, answer: Any) -> str:
        for key, meant in self.paper_keys.items():
            if meant == answer:
                return key
        return str(answer)

    @property
    def paper_answers(self) -> list[str]:
        """All that can be typed for it."""
        lowest, highest = self.answer_range
        return list(self.paper_keys) or [str(point) for point in range(lowest, highest + 1)]
