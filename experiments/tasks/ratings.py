"""Tasks whose answer is a place on a scale."""

from collections.abc import Sequence
from typing import Self

from .base import AnswerError, Task

USUAL_SCALE_POINTS = 7


def end_labels(labels: Sequence[str]) -> list[str]:
    return [labels[0], labels[-1]] if labels else []


def _label_for_each(points: int, labels: Sequence[str]) -> tuple[str, ...]:
    if len(labels) == points:
        return tuple(labels)
    if len(labels) not in (0, 2):
        raise AnswerError(f"Give a label for each end, or for all {points} points.")
    low, high = labels or ("", "")
    between = [""] * (points - 2)
    return (low, *between, high)


class Likert(Task):
    name = "likert"
    label = "Rating scale"
    summary = "Speakers rate each sentence from 1 to 7. Usual for 2×2 designs."
    has_end_labels = True
    has_chosen_points = True
    paper_control = "surveys/paper/likert.html"
    measurement = "points"
    action = "rated each {item} on a scale{range}"

    @classmethod
    def with_scale(cls, points: int | None = None, labels: Sequence[str] = ()) -> Self:
        if points is None:
            points = len(labels) if len(labels) > 2 else USUAL_SCALE_POINTS
        return cls(_label_for_each(points, labels))

    @property
    def answer_range(self) -> tuple[int, int]:
        return (1, len(self.labels))


class Slider(Task):
    name = "slider"
    label = "Slider"
    summary = "Speakers place each sentence on a line, for fine differences."
    has_end_labels = True
    paper_control = "surveys/paper/slider.html"
    measurement = "continuous"
    action = "rated each {item} with a slider{range}"

    @classmethod
    def with_scale(cls, points: int | None = None, labels: Sequence[str] = ()) -> Self:
        return cls(_label_for_each(2, labels))

    @property
    def answer_range(self) -> tuple[int, int]:
        return (0, 100)

    @property
    def button_count(self) -> int:
        return 0
