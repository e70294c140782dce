"""The job that works out an experiment's results."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from surveys.models import RELATIVE_REASONS

from ..judgments.analysing import result_of
from ..models import Analysis
from ..sources.loading import judgments_of


def experiment_results(job: Analysis, report: Callable[[float], None]) -> dict[str, Any]:
    snapshot = job.options
    result = result_of(judgments_of(job.experiment, snapshot["counted"]), report)
    # Outliers keep their places, so nobody more is awaited.
    heard = result.participants + sum(snapshot["excluded"].get(reason, 0) for reason in RELATIVE_REASONS.values())
    if job.experiment.dealing.needs_unanimity:
        heard = min(contrast.sets for contrast in result.contrasts)
    planned = snapshot["planned"]
    return replace(
        result,
        planned=planned,
        interim=planned is not None and heard < planned,
        left_out=snapshot["excluded"],
        reinstated=snapshot["reinstated"],
    ).to_json()
