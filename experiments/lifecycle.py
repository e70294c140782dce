"""Opening, closing and deleting an experiment."""

from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from .base.errors import Conflict
from .models import Experiment
from .storage.readiness import problems_of
from .storage.saving import store


@transaction.atomic
def open_survey(experiment: Experiment) -> str:
    """Returns what the researcher must be told, if opening changed anything else."""
    experiment.lock()
    if experiment.simulated:
        raise Conflict("Real answers can't join simulated ones. Duplicate this example to run it.")
    if experiment.is_draft:
        if blocking := [problem.message for problem in problems_of(experiment) if problem.blocking]:
            raise ValidationError({"design": blocking})
        experiment.opened_at = timezone.now()
    experiment.state = Experiment.State.OPEN
    notice = ""
    if experiment.current_state == Experiment.State.CLOSED:
        notice = (
            f"The closing time, {experiment.closes_at:%Y-%m-%d %H:%M %Z}, had passed, so it is removed. "
            "The survey stays open until you close it, or give a new time in Settings."
        )
        store(experiment, replace(experiment.design, closes_at=None))
    experiment.save(update_fields=["state", "opened_at"])
    return notice


@transaction.atomic
def _stop(experiment: Experiment, state: str) -> None:
    """Nobody new can start. Those who have started can still finish."""
    experiment.lock()
    if experiment.is_draft:
        raise Conflict("This survey has not been opened.")
    experiment.state = state
    experiment.save(update_fields=["state"])


def pause_survey(experiment: Experiment) -> None:
    _stop(experiment, Experiment.State.PAUSED)


def close_survey(experiment: Experiment) -> None:
    _stop(experiment, Experiment.State.CLOSED)


def delete_experiment(experiment: Experiment) -> None:
    """Hide it and end its survey. The rows stay until housekeeping purges them, so that this can be undone."""
    Experiment.objects.filter(pk=experiment.pk, deleted_at=None).update(deleted_at=timezone.now())


def restore_experiment(experiment: Experiment) -> None:
    Experiment.objects.filter(pk=experiment.pk).update(deleted_at=None)
