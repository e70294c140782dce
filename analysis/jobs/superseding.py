"""A series has one job for its latest results. Earlier ones keep only their address, which leads to that one."""

from django.db.models import CharField, QuerySet, Value
from django.db.models.functions import Cast, Concat

from ..models import Analysis
from .series import Series


def supersede(jobs: QuerySet[Analysis]) -> None:
    """A worker that holds one of them notices, and stops."""
    if jobs.exists():  # Even an update of no rows would queue for SQLite's one writer.
        # The fingerprint is freed, as the same answers may count again after an exclusion is undone.
        freed = Concat(Value("superseded-"), Cast("pk", CharField()))
        jobs.update(state=Analysis.State.SUPERSEDED, fingerprint=freed, options={}, result=None, error="")


def supersede_others(job: Analysis) -> None:
    """A finished result stays until the new one is ready, so that a page's downloads keep working."""
    others = Series.of(job).jobs().exclude(pk=job.pk)
    if job.state != Analysis.State.DONE:
        others = others.exclude(state=Analysis.State.DONE)
    supersede(others)
