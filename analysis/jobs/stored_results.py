"""A finished job's result as it now stands. The page, the API and the archive all read it here."""

from typing import Any

from experiments.models import Experiment
from minijudge_web.errors import Conflict

from ..models import Analysis
from ..stats.results import Result
from ..version import VERSION


def result_json(job: Analysis) -> Any:
    """Closing a survey makes its result final, though no answer has changed."""
    is_closed = job.experiment.current_state == Experiment.State.CLOSED
    if job.result and job.kind == Analysis.Kind.RESULTS and is_closed:
        return job.result | {"interim": False}
    return job.result


def is_outdated(job: Analysis) -> bool:
    return bool(result_json(job).get("version") != VERSION)


def typed_result(job: Analysis) -> Result:
    if is_outdated(job):  # Today's words would misdescribe what an earlier version ran.
        raise Conflict("An earlier version of MiniJudge made this analysis. Ask for the results again.", "outdated")
    return Result.from_json(result_json(job))
