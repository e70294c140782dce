"""Tasks whose answer is one of two."""

from collections.abc import Sequence
from typing import Any

from .base import Task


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
