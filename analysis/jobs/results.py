"""The job that works out an experiment's results."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import msgspec

from surveys.models import RELATIVE_REASONS

from ..judgments.analysing import result_of
from ..judgments.frame import JudgmentFrame
from ..models import Analysis
from ..recipe import Recipe
from ..recipes.running import run_recipe
from ..rehearsal.table import SimulatedTable
from ..sources.loading import judgments_of, table_judgments
from ..stats.results import Result


def _judgments(job: Analysis) -> JudgmentFrame:
    counted = job.options["counted"]
    if job.rehearsal:
        return table_judgments(SimulatedTable(job.experiment, job.rehearsal), counted, whole=job.has_recipe)
    return judgments_of(job.experiment, counted, whole=job.has_recipe)


def _result(job: Analysis, report: Callable[[float], None]) -> Result:
    if not job.has_recipe:
        return result_of(_judgments(job), report)
    result = run_recipe(_judgments(job), msgspec.convert(job.options["recipe"], Recipe), report)
    report(1)
    planned_on = job.options["planned_on"]
    return replace(result, standing="planned" if planned_on else "exploratory", planned_on=planned_on)


def experiment_results(job: Analysis, report: Callable[[float], None]) -> dict[str, Any]:
    snapshot = job.options
    result = _result(job, report)
    heard = result.participants
    if job.has_recipe:  # It may leave some people out, whose answers are in all the same.
        heard = len(snapshot["counted"])
    elif job.experiment.dealing.needs_unanimity:
        heard = min(contrast.sets for contrast in result.contrasts)
    outliers = sum(snapshot["excluded"].get(reason, 0) for reason in RELATIVE_REASONS.values())
    planned = snapshot["planned"]
    return replace(
        result,
        planned=planned,
        interim=planned is not None and heard + outliers < planned,
        outliers=outliers,
        left_out=snapshot["excluded"],
        reinstated=snapshot["reinstated"],
    ).to_json()
