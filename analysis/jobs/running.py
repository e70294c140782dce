"""Running a job under a lease, so that it runs again if its worker dies.

A worker runs several jobs at once, but only one long one, so that a short job never waits behind it.
"""

import logging
import threading
from collections.abc import Callable
from datetime import datetime
from typing import Any

from django.db import DatabaseError, connection, transaction
from django.db.models import F
from django.utils import timezone

from ..models import Analysis
from ..stats import DataError
from .plans import take_a_turn
from .requesting import LEASE, send
from .results import experiment_results
from .superseding import supersede_others

MOST_INTERRUPTIONS = 3
State = Analysis.State
logger = logging.getLogger(__name__)

Runner = Callable[[Analysis, Callable[[float], None]], dict[str, Any]]
# A runner reports its progress as it goes. One that returns short of 1 is queued again, with what it has so far.
RUNNERS: dict[str, Runner] = {
    Analysis.Kind.RESULTS: experiment_results,
    Analysis.Kind.POWER: take_a_turn,
    Analysis.Kind.RESAMPLING: take_a_turn,
}
_long_lane = threading.Lock()
_lapsed_at_last_look: set[tuple[int, datetime]] = set()


class LeaseLost(Exception):
    """The job was cancelled, superseded or given to another worker."""


class Lease(threading.Thread):
    """Renews a claim, and reports progress, for as long as this process lives."""

    def __init__(self, job: Analysis) -> None:
        super().__init__(daemon=True)
        self.key = {"pk": job.pk, "state": State.RUNNING, "claims": job.claims}
        self.progress = job.progress
        self.ended = threading.Event()

    def update(self, **fields: Any) -> bool:
        """Change the job, unless it is no longer this worker's."""
        return bool(Analysis.objects.filter(**self.key).update(**fields))

    def report(self, progress: float) -> None:
        if not Analysis.objects.filter(**self.key).exists():
            raise LeaseLost
        self.progress = progress

    def run(self) -> None:
        while not self.ended.wait(1):
            try:
                self.update(lease_until=timezone.now() + LEASE, progress=self.progress)
            except DatabaseError:
                connection.close()
        connection.close()


def _claim(pk: int) -> Analysis | None:
    with transaction.atomic():
        queued = Analysis.objects.filter(pk=pk, state=State.QUEUED)
        lease_until = timezone.now() + LEASE
        if queued.update(state=State.RUNNING, error="", claims=F("claims") + 1, lease_until=lease_until):
            return Analysis.objects.select_related("experiment").get(pk=pk)
    return None


def run_job(pk: int) -> None:
    if not Analysis.objects.filter(pk=pk, is_long=True).exists():
        _run(pk)
        return
    if not _long_lane.acquire(blocking=False):
        return  # It is sent again when its turn comes.
    try:
        _run(pk)
    finally:
        _long_lane.release()
    # A job that has just had a turn has the latest lease, so the others go first.
    waiting = Analysis.objects.filter(state=State.QUEUED, is_long=True).order_by("lease_until").only("pk").first()
    if waiting:
        send(waiting.pk)


def _run(pk: int) -> None:
    job = _claim(pk)
    if job is None:
        return
    lease = Lease(job)
    lease.start()
    try:
        result = RUNNERS[job.kind](job, lease.report)
        _store(job, lease, result)
    except LeaseLost:
        logger.info("Job %s is no longer wanted.", pk)
    except DatabaseError:
        logger.exception("Job %s lost the database. It runs again when its lease lapses.", pk)
    except DataError as error:
        lease.update(state=State.FAILED, error=str(error))
    except Exception as error:
        logger.exception("Job %s failed.", pk)
        reason = f"The analysis stopped on an unexpected error ({type(error).__name__}: {error}). The answers are safe."
        lease.update(state=State.FAILED, error=reason)
    finally:
        lease.ended.set()


@transaction.atomic
def _store(job: Analysis, lease: Lease, result: dict[str, Any]) -> None:
    if job.kind == Analysis.Kind.RESULTS:
        job.experiment.lock()  # A newer job must not be requested between finishing this one and clearing the rest.
    job.state = State.DONE if lease.progress >= 1 else State.QUEUED
    is_stored = lease.update(
        state=job.state, progress=lease.progress, result=result, lease_until=timezone.now() + LEASE
    )
    if is_stored and job.kind == Analysis.Kind.RESULTS:
        supersede_others(job)


def resend_lapsed_jobs() -> None:
    """Queue again what a dead worker held, and what the broker lost."""
    now = timezone.now()
    lapsed = Analysis.objects.filter(state__in=Analysis.PENDING, lease_until__lt=now)
    found = list(lapsed.values_list("pk", "state", "interruptions", "lease_until"))
    seen_before = _lapsed_at_last_look.copy()
    _lapsed_at_last_look.clear()
    _lapsed_at_last_look.update((pk, lease_until) for pk, _, _, lease_until in found)
    for pk, state, interruptions, lease_until in found:
        if state == State.RUNNING:
            # Every lease lapses while a laptop sleeps. A worker that is alive renews its own before the next look.
            if (pk, lease_until) not in seen_before:
                continue
            interruptions += 1
        job = lapsed.filter(pk=pk, state=state)
        if interruptions >= MOST_INTERRUPTIONS:
            reason = f"The worker stopped {interruptions} times during this job. It may have run out of memory."
            job.update(state=State.FAILED, error=reason)
        elif job.update(state=State.QUEUED, interruptions=interruptions, lease_until=now + LEASE):
            send(pk)


def cancel_jobs_of_deleted_experiments() -> None:
    orphans = Analysis.objects.filter(state__in=Analysis.PENDING, experiment__deleted_at__isnull=False)
    if pks := list(orphans.values_list("pk", flat=True)):
        Analysis.objects.filter(pk__in=pks, state__in=Analysis.PENDING).update(state=State.CANCELLED)
