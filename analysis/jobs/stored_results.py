"""A finished job's result as it now stands. The page, the API and the archive all read it here."""

import time
from typing import Any

from experiments.base.errors import Conflict
from experiments.models import Experiment

from ..models import Analysis
from ..stats.results import Result
from ..version import VERSION
from .requesting import finished_results, request_results
from .series import Series

# A worker that has just been started on a slow machine takes several seconds to load.
SECONDS_TO_WAIT = {Analysis.State.QUEUED.value: 20, Analysis.State.RUNNING.value: 100}


def results_once_ready(series: Series) -> Analysis | None:
    """Ask for the results of the answers as they now stand, and wait a while if a worker takes them up."""
    started = time.monotonic()
    job = request_results(series, retry=True)
    while job.is_pending and time.monotonic() - started < SECONDS_TO_WAIT[job.state]:
        time.sleep(0.1)
        job.refresh_from_db(fields=["state"])
    return finished_results(series)


def result_json(job: Analysis) -> Any:
    """Closing a survey makes its result final, though no answer has changed."""
    is_closed = job.experiment.current_state == Experiment.State.CLOSED
    if job.result and job.kind == Analysis.Kind.RESULTS and is_closed:
        return job.result | {"interim": False}
    return job.result


def is_outdated(job: Analysis) -> bool:
    """Whether an earlier version made it, or it is a rehearsal of a design that has changed since."""
    is_of_another_design = bool(job.rehearsal) and job.options["stamp"] != job.experiment.stamp
    return is_of_another_design or result_json(job).get("version") != VERSION


def typed_result(job: Analysis) -> Result:
    if job.rehearsal and is_outdated(job):
        raise Conflict("The design has changed since this rehearsal. It is being made again, so try later.", "outdated")
    if is_outdated(job):  # Today's words would misdescribe what an earlier version ran.
        raise Conflict(
            "An earlier version of MiniJudge made this analysis. It is being made again, so try later.", "outdated"
        )
    return Result.from_json(result_json(job))
