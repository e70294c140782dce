"""Asking for a job. This runs in web processes, so it imports no statistics."""

import hashlib
import json
import logging
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from experiments.base.errors import Conflict
from experiments.models import Experiment
from surveys.models import Trial, counted

from ..models import Analysis
from ..sources.designs import has_more_judgments_than, planned_participants
from .broker import app
from .superseding import results_jobs, supersede, supersede_others

LEASE = timedelta(seconds=12)
MOST_JUDGMENTS_IN_SHORT_JOB = 50_000
RUN_TASK = "analysis.run"
logger = logging.getLogger(__name__)


@cache
def _code_version() -> str:
    """A stored result is reused only by the code that made it."""
    root = Path(__file__).parents[2]
    patterns = (
        "analysis/**/*.py",
        "analysis/stats/*.csv",
        "surveys/records/*.py",
        "experiments/design/*.py",
        "experiments/tasks/*.py",
    )
    sources = [path for pattern in patterns for path in sorted(root.glob(pattern))]
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).hexdigest()


def data_snapshot(experiment: Experiment) -> dict[str, Any]:
    """Whose answers count. Any change to a stored answer forgets all results, so this pins the data down."""
    people = experiment.participants.filter(counted() | ~Q(exclusion=""))
    snapshot: dict[str, Any] = {
        "planned": planned_participants(experiment),
        "counted": [],
        "excluded": {},
        "reinstated": 0,
    }
    for number, exclusion, by_rule in people.values_list("number", "exclusion", "excluded_by_rule"):
        if exclusion:
            snapshot["excluded"][exclusion] = snapshot["excluded"].get(exclusion, 0) + 1
        else:
            snapshot["counted"].append(number)
            snapshot["reinstated"] += by_rule
    if experiment.dealing.needs_unanimity:  # Even someone who never finishes can dissent.
        snapshot["answers"] = Trial.objects.answered().filter(participant__experiment=experiment).count()
    return snapshot


def _fingerprint(kind: str, options: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps([kind, options, _code_version()], sort_keys=True).encode()).hexdigest()


def finished_results(experiment: Experiment, snapshot: dict[str, Any] | None = None) -> Analysis | None:
    """The results of the answers as they now stand, if they have been worked out."""
    fingerprint = _fingerprint(Analysis.Kind.RESULTS, snapshot or data_snapshot(experiment))
    return experiment.analyses.filter(fingerprint=fingerprint, state=Analysis.State.DONE).first()


def request_results(experiment: Experiment, retry: bool = False) -> Analysis:
    if experiment.is_draft:
        raise Conflict("This survey has not been opened, so it has no answers.")
    snapshot = data_snapshot(experiment)
    fingerprint = _fingerprint(Analysis.Kind.RESULTS, snapshot)
    standing = list(results_jobs(experiment).values_list("fingerprint", "state"))
    if standing == [(fingerprint, Analysis.State.DONE)] and (finished := finished_results(experiment, snapshot)):
        return finished  # the usual case, which takes no lock
    is_long = has_more_judgments_than(experiment, MOST_JUDGMENTS_IN_SHORT_JOB)
    with transaction.atomic():
        experiment.lock()
        # Taken again, or of two requests at once the one with the older answers could win.
        job = request_job(experiment, Analysis.Kind.RESULTS, data_snapshot(experiment), retry, is_long)
        supersede_others(job)
    return job


def request_job(
    experiment: Experiment, kind: str, options: dict[str, Any], retry: bool = False, is_long: bool = True
) -> Analysis:
    """The job for these inputs, queued unless it has been already. Only a retry starts a failed one again."""
    waiting = {"state": Analysis.State.QUEUED, "is_long": is_long, "lease_until": timezone.now() + LEASE}
    job, created = experiment.analyses.get_or_create(
        fingerprint=_fingerprint(kind, options), defaults={"kind": kind, "options": options, **waiting}
    )
    is_stopped = job.state == Analysis.State.CANCELLED or (retry and job.state == Analysis.State.FAILED)
    if is_stopped and Analysis.objects.filter(pk=job.pk, state=job.state).update(error="", interruptions=0, **waiting):
        job.refresh_from_db()
        created = True
    if created:
        transaction.on_commit(lambda: send(job.pk))
    return job


def standing_for(job: Analysis) -> Analysis:
    """The job itself; or for results that are no longer wanted, the latest, so that a poll still ends well."""
    is_dropped = job.state in (Analysis.State.SUPERSEDED, Analysis.State.CANCELLED)
    if job.kind != Analysis.Kind.RESULTS or not is_dropped:
        return job
    latest = results_jobs(job.experiment).exclude(state=Analysis.State.CANCELLED).order_by("pk").last()
    return latest or request_results(job.experiment)


def waits_its_turn(job: Analysis) -> bool:
    """Whether it is a long job, and a worker is busy with another."""
    running = Analysis.objects.filter(state=Analysis.State.RUNNING, is_long=True, lease_until__gt=timezone.now())
    return job.is_long and job.state == Analysis.State.QUEUED and running.exists()


def forget_results(experiment: Experiment, **_: Any) -> None:
    """Stored results hold each participant's means, so they go when answers do."""
    supersede(results_jobs(experiment).filter(state__in=Analysis.PENDING))
    results_jobs(experiment).delete()
    experiment.analyses.filter(kind=Analysis.Kind.RESAMPLING).delete()
    Analysis.objects.filter(options__pilot__experiment=experiment.pk).delete()


def send(pk: int) -> None:
    try:
        app.send_task(RUN_TASK, [pk], ignore_result=True)
    except Exception as error:  # Each transport has its own errors, and none of them loses the job.
        logger.warning("The broker can't be reached (%s). The job waits until it can.", type(error).__name__)
        reason = "The queue of jobs can't be reached. This one starts by itself once it can."
        Analysis.objects.filter(pk=pk, state=Analysis.State.QUEUED).update(error=reason)
