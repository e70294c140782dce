"""The kinds of answer that a participant can give. Design, survey and statistics all ask these. Needs no Django."""

from .base import AnswerError, Task
from .choices import ForcedChoice, MultipleChoice, Options, YesNo
from .ratings import Likert, Slider
from .typed import Magnitude, TypedText

__all__ = ["TASKS", "AnswerError", "ForcedChoice", "Likert", "Slider", "Task", "YesNo"]

TASKS: dict[str, type[Task]] = {
    task.name: task for task in (YesNo, ForcedChoice, Likert, Slider, MultipleChoice, Options, Magnitude, TypedText)
}
