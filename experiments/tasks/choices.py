"""Tasks whose answer is one of a few."""

from collections.abc import Sequence
from typing import Any, Self

from .base import AnswerError, Task, whole_number

MOST_ALTERNATIVES = 8


class YesNo(Task):
    name = "yes-no"
    label = "Yes or no"
    summary = "Speakers accept or reject each sentence. Works from six people up."
    paper_control = "surveys/paper/yes-no.html"
    paper_keys = {"1": 1, "y": 1, "2": 0, "n": 0, "0": 0}
    measurement = "binary"
    heading = "Accepted"
    measure = "acceptance"
    action = "judged whether each {item} was acceptable"


class ForcedChoice(Task):
    """The answer is the index of the chosen sentence as shown. The response is 1 if that was the predicted one."""

    name = "forced-choice"
    label = "Forced choice"
    summary = "Speakers pick the better of two. The most sensitive task."
    compares = True
    sizes = range(2, 3)
    sizes_in_words = "two"
    item_in_words = "a pair of sentences in forced choice"
    paper_control = "surveys/paper/choice.html"
    paper_keys = {"1": 0, "a": 0, "2": 1, "b": 1}
    measurement = "binary"
    heading = "Chosen"
    measure = "the preference for {chosen}"
    action = "chose the more acceptable {item} of each pair"

    def response(self, answer: Any, order: Sequence[int]) -> int:
        return int(order[answer] == 0)


class MultipleChoice(Task):
    """As forced choice, among more sentences. Which one was chosen has a column of its own."""

    name = "multiple-choice"
    label = "Choice among sentences"
    summary = "Speakers pick the best of three to eight sentences."
    is_usual = False
    compares = True
    sizes = range(3, MOST_ALTERNATIVES + 1)
    sizes_in_words = "three to eight"
    item_in_words = "three to eight sentences to choose among"
    measurement = "binary"
    tested_as = "each rival"
    can_be_simulated = False
    heading = "Chosen"
    measure = "the preference for {chosen}"
    action = "chose the most acceptable {item} of each set"

    @property
    def button_count(self) -> int:
        return 0

    def read(self, given: Any, sentences: int = 1) -> int:
        return whole_number(given, 0, sentences - 1)

    def response(self, answer: Any, order: Sequence[int]) -> int:
        return int(order[answer] == 0)


class Options(Task):
    """The answer is the option's index, and the response its label. The options have no order."""

    name = "options"
    label = "Labelled options"
    summary = "Speakers pick one of two to eight answers that you write, such as True, False and Can't tell."
    is_usual = False
    has_right_answers = False
    has_options = True
    measurement = "nominal"
    tested_as = "each option"
    can_be_simulated = False
    heading = "Chosen"
    measure = "the share of {chosen}"
    action = "chose one of several answers for each {item}"

    @classmethod
    def with_scale(cls, points: int | None = None, labels: Sequence[str] = ()) -> Self:
        if not 2 <= len(labels) <= MOST_ALTERNATIVES or not all(labels) or len(set(labels)) < len(labels):
            raise AnswerError(f"Give 2 to {MOST_ALTERNATIVES} different options, as the scale's labels.")
        return cls(tuple(labels))

    @property
    def answer_range(self) -> tuple[int, int]:
        return (0, len(self.labels) - 1)

    def response(self, answer: Any, order: Sequence[int]) -> str:
        return self.labels[answer]
