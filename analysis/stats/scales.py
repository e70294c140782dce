"""A task with its scale, as results record it."""

from dataclasses import dataclass
from math import exp, isnan, log
from typing import TYPE_CHECKING

from experiments.tasks import TASKS, Task

if TYPE_CHECKING:
    import numpy as np


@dataclass(frozen=True)
class AnswerScale:
    """Answers can be averaged, or z-scored together, only where their scales are equal."""

    task: str  # its name
    answer_range: tuple[float, float] = (0, 1)
    labels: tuple[str, ...] = ()  # of its points, or its options
    reference: str = ""  # the sentence that magnitudes are measured against
    quantity: str = ""  # what a mean is called, where a recipe made it another than the task's: “mean z-score”

    @property
    def task_class(self) -> type[Task]:
        return TASKS[self.task]

    def measure(self, chosen: str = "") -> str:
        """In a sentence, such as “the mean rating”."""
        return f"the {self.quantity}" if self.quantity else self.task_class.measure.format(chosen=chosen)

    @property
    def heading(self) -> str:
        """Of a column of means."""
        return self.quantity[:1].upper() + self.quantity[1:] or self.task_class.heading

    @property
    def underlying(self) -> str:
        """What a model takes to lie behind the answers."""
        return "tendency" if self.quantity else "acceptability"

    @property
    def has_shares(self) -> bool:
        """Whether a mean is a share of the answers."""
        return self.task_class.measurement in ("binary", "nominal")

    @property
    def has_ratings(self) -> bool:
        return self.task_class.measurement in ("points", "continuous", "ratio")

    @property
    def has_numbers(self) -> bool:
        return self.has_ratings or self.task_class.is_binary()

    @property
    def is_logged(self) -> bool:
        return self.task_class.is_logged()

    @property
    def score_range(self) -> tuple[float, float]:
        """A score is an answer, or its log."""
        return (log(1e-12), log(1e12)) if self.is_logged else self.answer_range

    def as_answers(self, scores: np.ndarray) -> list[float | None]:
        """NaN becomes None."""
        answers = map(exp, scores.tolist()) if self.is_logged else scores.tolist()
        return [None if isnan(answer) else answer for answer in answers]
