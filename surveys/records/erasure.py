"""Removing what is known about participants. Unlike an exclusion, this is final."""

from django.db import transaction
from django.dispatch import Signal

from experiments.base.disk import empty_journal
from experiments.base.errors import Conflict
from experiments.design.questions import without_free_text
from experiments.models import Experiment

from ..models import Participant, Trial, answering, new_token
from .exclusions import RULE_REASONS

# Sent with `experiment` when answers are deleted or replaced, so that results worked out from them go too.
answers_changed = Signal()


def _leave_no_trace(experiment: Experiment) -> None:
    answers_changed.send(Participant, experiment=experiment)
    transaction.on_commit(empty_journal)


@transaction.atomic
def delete_participant(participant: Participant) -> None:
    participant.delete()
    _leave_no_trace(participant.experiment)


@transaction.atomic
def anonymise(experiment: Experiment) -> None:
    """Erase platform IDs, dates and times, and all typed text. Judgments and response times stay."""
    experiment.lock()
    if experiment.current_state != Experiment.State.CLOSED:
        raise Conflict("Close the survey before anonymising it.")
    if experiment.participants.filter(answering(), on_paper=False).exists():
        raise Conflict("Someone is still answering, and would be cut off. Wait until they finish or go idle.")
    participants = list(experiment.participants.all())
    for one in participants:
        one.token = new_token()
        one.background = without_free_text(experiment, one.background)
    Participant.objects.bulk_update(participants, ["token", "background"], batch_size=200)
    experiment.participants.update(platform_id="", start_key="", comment="", started_at=None, finished_at=None)
    experiment.participants.exclude(exclusion__in=["", *RULE_REASONS.values()]).update(exclusion="by the researcher")
    Trial.objects.filter(participant__experiment=experiment).update(answered_at=None)
    experiment.consent_texts.update(created_at=experiment.opened_at)  # Each dates from someone's start.
    _leave_no_trace(experiment)
