"""Removing what is known about participants. Unlike an exclusion, this is final."""

from typing import Any

from django.db import transaction
from django.dispatch import Signal

from experiments.base.disk import empty_journal
from experiments.base.errors import Conflict
from experiments.design.materials import PartMaterials
from experiments.models import Experiment

from ..models import Participant, Trial, answering, new_token
from .exclusions import ALL_RULE_REASONS
from .outliers import judge_sample, lock_sample

# Sent with `experiment` when answers are deleted or replaced, so that results worked out from them go too.
answers_changed = Signal()


def _leave_no_trace(experiment: Experiment) -> None:
    answers_changed.send(Participant, experiment=experiment)
    transaction.on_commit(empty_journal)


@transaction.atomic
def delete_participant(participant: Participant) -> None:
    lock_sample(participant.experiment)
    participant.delete()
    judge_sample(participant.experiment)
    _leave_no_trace(participant.experiment)


def without_comments(replies: dict[str, Any] | None, part: PartMaterials) -> dict[str, Any] | None:
    return {key: reply for key, reply in (replies or {}).items() if key not in part.comment_keys} or None


def _erase_comments_on_items(experiment: Experiment) -> None:
    for part in experiment.materials.parts:
        if not part.comment_keys:
            continue
        trials = Trial.objects.filter(participant__experiment=experiment, part=part.index)
        for trial in trials.filter(replies__has_any_keys=part.comment_keys):
            trial.replies = without_comments(trial.replies, part)
            trial.save(update_fields=["replies"])


@transaction.atomic
def anonymise(experiment: Experiment) -> None:
    """Erase platform IDs, dates and times, comments, and typed background answers. Judgments stay."""
    experiment.lock()
    if experiment.current_state != Experiment.State.CLOSED:
        raise Conflict("Close the survey before anonymising it.")
    if experiment.participants.filter(answering(), on_paper=False).exists():
        raise Conflict("Someone is still answering, and would be cut off. Wait until they finish or go idle.")
    participants = list(experiment.participants.all())
    for one in participants:
        one.token = new_token()
        one.background = experiment.questionnaire.without_free_text(one.background)
    Participant.objects.bulk_update(participants, ["token", "background"], batch_size=200)
    experiment.participants.update(platform_id="", start_key="", comment="", started_at=None, finished_at=None)
    experiment.participants.exclude(exclusion__in=["", *ALL_RULE_REASONS]).update(exclusion="by the researcher")
    Trial.objects.filter(participant__experiment=experiment).update(answered_at=None)
    _erase_comments_on_items(experiment)
    experiment.consent_texts.update(created_at=experiment.opened_at)  # Each dates from someone's start.
    _leave_no_trace(experiment)
