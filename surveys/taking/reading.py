"""Checks what was sent for one trial against its part."""

from typing import Annotated, Any, NamedTuple

import msgspec
from rest_framework.exceptions import ValidationError

from experiments.design.materials import PartMaterials
from experiments.design.part_rules import COMPREHENSION
from experiments.design.validation import converted, errors_under
from experiments.tasks import AnswerError, Task

from ..models import Outcome

LONGEST_RT_MS = 2**31 - 1
Duration = Annotated[float, msgspec.Meta(ge=0, le=LONGEST_RT_MS)]


class Display(msgspec.Struct, omit_defaults=True):
    """What the browser really showed, and for how many milliseconds."""

    hidden: bool = False  # whether the tab was hidden at any time
    fixation_ms: Duration | None = None
    context_ms: Duration | None = None
    shown_ms: Annotated[list[Duration], msgspec.Meta(max_length=2000)] = []  # the whole sentence, or each word
    attempts: Annotated[int, msgspec.Meta(ge=1, le=10_000)] = 1  # at a practice item that is repeated until right


class StoredAnswer(NamedTuple):
    """As a trial stores it."""

    outcome: str
    value: Any
    rt_ms: int | None
    replies: dict[str, Any] | None
    display: dict[str, Any] | None


def outcomes_of(part: PartMaterials) -> list[str]:
    """The ways in which its trials can end on a screen."""
    outcomes = [Outcome.ANSWERED.value]
    if part.settings.cant_rate:
        outcomes.append(Outcome.CANT_RATE.value)
    if part.settings.deadline_ms:
        outcomes.append(Outcome.TIMED_OUT.value)
    if part.settings.is_timed:
        outcomes.append(Outcome.INTERRUPTED.value)
    return outcomes


def _value(field: str, task: Task, given: Any, sentences: int = 1) -> Any:
    try:
        return task.read(given, sentences)
    except AnswerError as error:
        raise ValidationError({field: [str(error)]}) from None


def _rt_ms(given: Any) -> int | None:
    if given is None:
        return None
    if type(given) not in (int, float) or not given >= 0:
        raise ValidationError({"rt_ms": ["Give a number of milliseconds, not below 0."]})
    return round(min(given, LONGEST_RT_MS))


def read_replies(given: Any, part: PartMaterials) -> dict[str, Any]:
    """Any may be missing, since a reload can cut a timed trial short."""
    if not isinstance(given, dict) or not set(given) <= {COMPREHENSION, *part.follow_up_tasks}:
        raise ValidationError({"replies": ["Give the answers to this part's further questions, by key."]})
    replies = {}
    for key, reply in given.items():
        if reply is None:
            continue
        if key != COMPREHENSION:
            replies[key] = _value("replies", part.follow_up_tasks[key], reply)
        elif reply in (True, False):
            replies[key] = bool(reply)
        else:
            raise ValidationError({"question_answer": ["Give true or false."]})
    return replies


def read_display(given: Any) -> dict[str, Any] | None:
    if given is None:
        return None
    with errors_under("display"):
        return msgspec.to_builtins(converted(given, Display, "The display")) or None


def read_answer(data: Any, part: PartMaterials, sentences: int) -> StoredAnswer:
    sent = data if isinstance(data, dict) else {}
    outcome = sent.get("outcome", Outcome.ANSWERED.value)
    if outcome not in outcomes_of(part):
        raise ValidationError({"outcome": [f"This trial can end as: {', '.join(outcomes_of(part))}."]})
    value = _value("value", part.task, sent.get("value"), sentences) if outcome == Outcome.ANSWERED else None
    replies = read_replies(sent.get("replies") or {}, part)
    replies |= read_replies({COMPREHENSION: sent.get("question_answer")}, part)
    return StoredAnswer(outcome, value, _rt_ms(sent.get("rt_ms")), replies or None, read_display(sent.get("display")))
