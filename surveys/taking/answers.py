"""Stores one answer. It is on disk by the time that this returns."""

from typing import Any

from django.db import transaction
from django.http import Http404
from django.shortcuts import get_object_or_404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.materials import PartMaterials
from experiments.models import materials_at

from ..models import QUESTIONNAIRE, Outcome, Participant, Trial, numbers_in
from ..records.exclusions import broken_rule, lock
from ..records.outliers import judge_sample
from .reading import read_answer


@transaction.atomic
def finish(pk: int) -> Participant:
    """Mark the participant complete, and apply the exclusion rules, once."""
    participant = get_object_or_404(Participant.objects.select_related("experiment"), pk=pk)  # They may have withdrawn.
    lock(participant)
    if participant.state == Participant.State.STARTED:
        participant.state = Participant.State.COMPLETE
        participant.finished_at = timezone.now()
        if not participant.exclusion and (reason := broken_rule(participant)):
            participant.exclusion = reason
            participant.excluded_by_rule = True
        participant.save(update_fields=["state", "finished_at", "exclusion", "excluded_by_rule"])
        judge_sample(participant.experiment)
    return participant


def _store_judgment(trial: int, part: PartMaterials, shown: str, data: Any) -> None:
    answer = read_answer(data, part, len(numbers_in(shown)))
    pending = Trial.objects.filter(pk=trial, outcome=Outcome.PENDING)
    if pending.update(answered_at=timezone.now(), **answer._asdict()):
        return
    stored = Trial.objects.filter(pk=trial).values_list("outcome", "value").first()
    if stored is None:  # They withdrew meanwhile.
        raise Http404
    if stored != (answer.outcome, answer.value):
        raise Conflict("This trial already has another answer.", "answered")


@transaction.atomic
def _store_questionnaire(trial: int, participant_pk: int, part: PartMaterials, data: Any) -> None:
    """Its answers belong to the person. The first sending stands, as with a judgment."""
    participant = Participant.objects.select_for_update(no_key=True).filter(pk=participant_pk).first()
    if participant is None:
        raise Http404
    given = data.get("background") if isinstance(data, dict) else None
    if not isinstance(given, dict):
        raise ValidationError({"background": ["Give this page's answers, by key."]})
    keys = part.settings.questions
    questionnaire = participant.experiment.questionnaire
    background = questionnaire.read({key: given.get(key) for key in keys})
    questionnaire.require(questionnaire.never_optional(keys), background)
    pending = Trial.objects.filter(pk=trial, outcome=Outcome.PENDING)
    if pending.update(outcome=Outcome.ANSWERED, answered_at=timezone.now()):
        participant.background |= background
        participant.save(update_fields=["background"])
    elif any(participant.background.get(key) != background.get(key) for key in keys):
        raise Conflict("This page already has other answers.", "answered")


def store_answer(token: str, position: int, data: Any) -> Participant | None:
    """Returns the participant if they have now answered everything. The same answer again is harmless."""
    found = Trial.objects.filter(participant__token=token, position=position).values_list(
        "pk", "part", "shown", "participant", "participant__experiment", "participant__experiment__stamp"
    )
    try:
        trial, part_index, shown, participant, experiment, stamp = found.get()
    except Trial.DoesNotExist:
        raise Http404 from None
    part = materials_at(experiment, stamp).parts[part_index]
    if shown == QUESTIONNAIRE:
        _store_questionnaire(trial, participant, part, data)
    else:
        _store_judgment(trial, part, shown, data)
    # The answer is committed before this look, so of two last answers that arrive together one sees both.
    if Trial.objects.filter(participant=participant, outcome=Outcome.PENDING).exists():
        return None
    return finish(participant)
