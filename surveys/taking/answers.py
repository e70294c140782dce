"""Stores one answer. It is on disk by the time that this returns."""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.task_kinds import answer_range

from ..models import Participant, Trial
from ..records.exclusions import broken_rule

LONGEST_RT_MS = 2**31 - 1


def read_answer(data: Any, lowest: int, highest: int) -> dict[str, Any]:
    value, rt_ms, question_answer = (
        data.get(key) if isinstance(data, dict) else None for key in ("value", "rt_ms", "question_answer")
    )
    if type(value) not in (int, float) or value not in range(lowest, highest + 1):
        raise ValidationError({"value": [f"Give a whole number from {lowest} to {highest}."]})
    if rt_ms is not None and (type(rt_ms) not in (int, float) or not rt_ms >= 0):
        raise ValidationError({"rt_ms": ["Give a number of milliseconds, not below 0."]})
    if question_answer not in (None, True, False):
        raise ValidationError({"question_answer": ["Give true or false."]})
    return {"value": value, "question_answer": question_answer, "rt_ms": rt_ms and round(min(rt_ms, LONGEST_RT_MS))}


@transaction.atomic
def finish(pk: int) -> Participant:
    """Mark the participant complete, and apply the exclusion rules, once."""
    participant = Participant.objects.select_for_update(no_key=True).filter(pk=pk).first()
    if participant is None:  # They withdrew meanwhile.
        raise Http404
    if participant.state == Participant.State.STARTED:
        participant.state, participant.finished_at = Participant.State.COMPLETE, timezone.now()
        if not participant.exclusion and (reason := broken_rule(participant)):
            participant.exclusion, participant.excluded_by_rule = reason, True
        participant.save(update_fields=["state", "finished_at", "exclusion", "excluded_by_rule"])
    return participant


def store_answer(token: str, position: int, data: Any) -> Participant | None:
    """Returns the participant if they have now answered everything. The same answer again is harmless."""
    found = (
        Participant.objects.filter(token=token)
        .order_by()
        .values_list("pk", "experiment__task", "experiment__scale_labels")
    )
    for pk, task, scale_labels in found:
        answer, trials = read_answer(data, *answer_range(task, scale_labels)), Trial.objects.filter(participant=pk)
        unanswered = trials.filter(value=None)
        if not unanswered.filter(position=position).update(answered_at=timezone.now(), **answer):
            stored = trials.filter(position=position).values_list("value", flat=True).first()
            if stored is None:
                raise Http404
            if stored != answer["value"]:
                raise Conflict("This trial already has another answer.", "answered")
        # The answer is committed before this look, so of two last answers that arrive together one sees both.
        return None if unanswered.exists() else finish(pk)
    raise Http404
