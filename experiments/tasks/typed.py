"""Tasks whose answer is typed."""

import math
import re
from collections.abc import Sequence
from typing import Any

from .base import AnswerError, Task

REFERENCE_VALUE = 100
LARGEST_MAGNITUDE = 10**9
LONGEST_TYPED_ANSWER = 2_000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Magnitude(Task):
    name = "magnitude"
    label = "Magnitude estimation"
    summary = "Speakers give each sentence a number, against a reference sentence that is worth 100."
    is_usual = False
    needs_reference = True
    reference_value = REFERENCE_VALUE
    largest = LARGEST_MAGNITUDE
    measurement = "ratio"
    can_be_simulated = False
    heading = "Geometric mean"
    measure = "the geometric mean"
    action = "gave each {item} a number in proportion to its acceptability"

    @property
    def button_count(self) -> int:
        return 0

    def read(self, given: Any, sentences: int = 1) -> float:
        if type(given) not in (int, float) or not 1 / LARGEST_MAGNITUDE <= given <= LARGEST_MAGNITUDE:
            raise AnswerError("Give a number above 0, and no more than a billion.")
        return int(given) if given == int(given) else given

    def approval(self, response: Any) -> float:
        """A half for a sentence that is as good as the reference."""
        return response / (response + REFERENCE_VALUE)

    def right_ranges(self, expected: str, order: Sequence[int]) -> list[tuple[float, float]]:
        if expected == "good":
            return [(math.nextafter(REFERENCE_VALUE, math.inf), LARGEST_MAGNITUDE)]
        return [(0, math.nextafter(REFERENCE_VALUE, 0))]


class TypedText(Task):
    name = "text"
    label = "Typed text"
    summary = "Speakers type an answer, such as a correction or a completion."
    is_usual = False
    has_right_answers = False
    is_typed_text = True
    longest = LONGEST_TYPED_ANSWER
    measurement = "text"
    tested_as = "nothing"
    can_be_simulated = False
    action = "typed an answer for each {item}"

    @property
    def button_count(self) -> int:
        return 0

    def read(self, given: Any, sentences: int = 1) -> str:
        # Nobody can see a pasted control character to remove it, and a refusal would hold up their later answers.
        text = _UNPRINTABLE.sub("", given).strip() if isinstance(given, str) else ""
        if not 0 < len(text) <= LONGEST_TYPED_ANSWER:
            raise AnswerError(f"Give a text of up to {LONGEST_TYPED_ANSWER:,} characters.")
        return text
