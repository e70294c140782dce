"""Asking for a job. This runs in web processes, so it imports no statistics."""

import hashlib
import json
import logging
from dataclasses import replace
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any

import msgspec
from django.db import transaction
from django.db.models import Q
from django.shortcuts import get_object_or_404
from django.utils import timezone

from experiments.base.errors import Conflict
from experiments.models import Experiment
from surveys.models import Trial, counted

from ..models import Analysis
from ..rehearsal.people import rehearsed_count, trials_each
from ..sources.designs import has_more_judgments_than, planned_participants, refuse_unfinished_design
from .broker import app
from .series import Series, results_jobs
from .superseding import supersede, supersede_others

LEASE = timedelta(seconds=12)
MOST_JUDGMENTS_IN_SHORT_JOB = 50_000
MOST_UNFINISHED_RECIPES = 20  # for one experiment, as is the next
MOST_UNSAVED_RECIPES = 50  # whose results are kept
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


def _rehearsed_snapshot(experiment: Experiment) -> dict[str, Any]:
    count = rehearsed_count(experiment)
    return {"planned": count, "counted": list(range(1, count + 1)), "excluded": {}, "reinstated": 0}


def _options(series: Series) -> dict[str, Any]:
    """All that its results depend on."""
    experiment = series.experiment
    if series.rehearsal:
        options = _rehearsed_snapshot(experiment) | {"rehearsal": series.rehearsal, "stamp": experiment.stamp}
    else:
        options = data_snapshot(experiment)
    if series.recipe:
        planned_on = series.saved.planned_on if series.saved else None
        options["recipe"] = msgspec.to_builtins(series.recipe)
        options["saved"] = series.saved.pk if series.saved else None
        options["planned_on"] = planned_on.isoformat() if planned_on else None
        options["stamp"] = experiment.stamp  # Background questions, and so columns, can change after opening.
    return options


def finished_results(series: Series, options: dict[str, Any] | None = None) -> Analysis | None:
    """The results of the answers as they now stand, if they have been worked out."""
    fingerprint = _fingerprint(Analysis.Kind.RESULTS, options or _options(series))
    return series.experiment.analyses.filter(fingerprint=fingerprint, state=Analysis.State.DONE).first()


def _refuse_without_answers(series: Series) -> None:
    experiment = series.experiment
    if not series.rehearsal:
        if experiment.is_draft:
            raise Conflict("This survey has not been opened, so it has no answers.")
    elif not experiment.is_draft:
        raise Conflict("Only a survey that has not been opened can be rehearsed.")
    else:
        refuse_unfinished_design(experiment)


def _is_long(series: Series) -> bool:
    experiment = series.experiment
    if series.rehearsal:
        return rehearsed_count(experiment) * trials_each(experiment) > MOST_JUDGMENTS_IN_SHORT_JOB
    return has_more_judgments_than(experiment, MOST_JUDGMENTS_IN_SHORT_JOB)


def _make_room(series: Series) -> None:
    """A script can send any number of recipes."""
    others = results_jobs(series.experiment).exclude(**series.fields)
    of_recipes = others.exclude(saved_recipe=None, unsaved_recipe="")
    if of_recipes.filter(state__in=Analysis.PENDING).count() >= MOST_UNFINISHED_RECIPES:
        raise Conflict(
            f"{MOST_UNFINISHED_RECIPES} analyses are already under way for this experiment. Wait for one, or cancel it."
        )
    if series.unsaved:
        unsaved = others.exclude(unsaved_recipe="").order_by("-pk").values_list("unsaved_recipe", flat=True)
        kept = [series.fields["unsaved_recipe"], *dict.fromkeys(unsaved)][:MOST_UNSAVED_RECIPES]
        ended = series.experiment.analyses.exclude(state__in=Analysis.PENDING)
        ended.exclude(unsaved_recipe__in=["", *kept]).delete()


def request_results(series: Series, retry: bool = False) -> Analysis:
    _refuse_without_answers(series)
    options = _options(series)
    fingerprint = _fingerprint(Analysis.Kind.RESULTS, options)
    standing = list(series.jobs().values_list("fingerprint", "state"))
    if standing == [(fingerprint, Analysis.State.DONE)] and (finished := finished_results(series, options)):
        return finished  # the usual case, which takes no lock
    is_long = _is_long(series)
    with transaction.atomic():
        series.experiment.lock()
        if series.saved:  # It may have been changed or deleted meanwhile.
            series = replace(series, saved=get_object_or_404(series.experiment.recipes, pk=series.saved.pk))
        if series.recipe:
            _make_room(series)
        # Taken again, or of two requests at once the one with the older answers could win.
        job = request_job(series.experiment, Analysis.Kind.RESULTS, _options(series), retry, is_long, **series.fields)
        supersede_others(job)
    return job


def request_job(
    experiment: Experiment, kind: str, options: dict[str, Any], retry: bool = False, is_long: bool = True, **fields: Any
) -> Analysis:
    """The job for these inputs, queued unless it has been already.

    Only a retry starts one again that failed, or that someone may have cancelled.
    """
    waiting = {"state": Analysis.State.QUEUED, "is_long": is_long, "lease_until": timezone.now() + LEASE}
    job, created = experiment.analyses.get_or_create(
        fingerprint=_fingerprint(kind, options), defaults={"kind": kind, "options": options, **waiting, **fields}
    )
    is_stopped = job.state in (Analysis.State.CANCELLED, Analysis.State.FAILED)
    starts_again = (is_stopped and retry) or _was_dropped(job)
    if starts_again and Analysis.objects.filter(pk=job.pk, state=job.state).update(
        error="", interruptions=0, **waiting
    ):
        job.refresh_from_db()
        created = True
    if created:
        transaction.on_commit(lambda: send(job.pk))
    return job


def _was_dropped(job: Analysis) -> bool:
    """Whether it was cancelled only because its experiment was deleted for a while."""
    return job.state == Analysis.State.CANCELLED and not job.can_be_cancelled


def standing_for(job: Analysis) -> Analysis:
    """The job itself; or for results that are no longer wanted, the latest, so that a poll still ends well."""
    if job.state != Analysis.State.SUPERSEDED and not _was_dropped(job):
        return job
    series = Series.of(job)
    latest = series.jobs().order_by("pk").last()
    if latest is None or _was_dropped(latest):
        return request_results(series)
    return latest


def cancel(job: Analysis) -> None:
    if job.can_be_cancelled:
        Analysis.objects.filter(pk=job.pk, state__in=Analysis.PENDING).update(state=Analysis.State.CANCELLED)
        job.refresh_from_db()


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
