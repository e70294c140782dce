"""Planning as jobs. Each works for a moment and then queues again, so that it never holds up someone's results."""

from collections.abc import Callable
from typing import Any

import msgspec
from cachetools import TTLCache, cached

from experiments.models import Experiment

from ..judgments.analysing import study_of
from ..models import Analysis
from ..planning.pilots import with_choice_like
from ..planning.power import PowerStudy, Run, resampling
from ..sources.designs import choice_of
from ..sources.loading import judgments_of
from ..stats.curves import EFFECT_SIZES, Curve
from ..stats.inputs import DataError
from ..stats.study import Study
from .plan_requests import SNAP_HAS_NO_P_VALUE

TURN_SECONDS = 0.5


def _power(job: Analysis) -> tuple[Curve, Run]:
    experiment = job.experiment
    options = job.options
    contrast = experiment.materials.contrasts[options["contrast"]]
    effect: float | Study = EFFECT_SIZES[options["effect"]]
    if pilot := options.get("pilot"):
        judgments = judgments_of(Experiment.objects.get(pk=pilot["experiment"]), pilot["counted"])
        pilot_choice = judgments.claims[pilot["contrast"]].choice
        effect = with_choice_like(study_of(judgments, pilot["contrast"]), pilot_choice, choice_of(contrast))
    task = experiment.design.task_for(contrast.name)
    study = PowerStudy(
        contrast.plan,
        task.name,
        contrast.starred,
        effect,
        len(task.labels),
        smallest_effect=experiment.design.smallest_effect,
    )
    planned = options["planned"], len(contrast.sets)
    return study.usual_curve(planned, options["speakers"], options["sets"], options["runs"]), study.runner()


def _resampling(job: Analysis) -> tuple[Curve, Run]:
    options = job.options
    judgments = judgments_of(job.experiment, options["counted"])
    claim = judgments.claims[options["contrast"]]
    if claim.snap_size:  # An import shows that only in its answers.
        raise DataError(SNAP_HAS_NO_P_VALUE)
    study = study_of(judgments, options["contrast"])
    return resampling(study, claim.starred, options["runs"], judgments.smallest_effect)


@cached(TTLCache(4, 60), key=lambda job: (job.pk, job.created_at))
def _prepared(job: Analysis) -> tuple[Curve, Run]:
    """Kept between turns, as reading and fitting a whole study can take longer than a turn."""
    if job.kind == Analysis.Kind.POWER:
        return _power(job)
    return _resampling(job)


def take_a_turn(job: Analysis, report: Callable[[float], None]) -> dict[str, Any]:
    if job.experiment.revision != job.options.get("revision", job.experiment.revision):
        raise DataError("The design changed while this was running. Ask again.")
    empty, run = _prepared(job)
    curve = msgspec.convert(job.result or msgspec.to_builtins(empty), Curve)
    curve.advance(run, TURN_SECONDS)
    report(curve.progress)
    return msgspec.to_builtins(curve)
