"""Planning as jobs. Each works for a moment and then queues again, so that it never holds up someone's results."""

from collections.abc import Callable
from typing import Any

import msgspec
from cachetools import TTLCache, cached

from experiments.design.materials import materials_of
from experiments.models import Experiment

from ..models import Analysis
from ..planning.pilots import with_choice_like
from ..planning.power import PowerStudy, Run, resampling
from ..stats import DataError
from ..stats.curves import EFFECT_SIZES, Curve
from ..stats.inputs import Claim
from ..stats.pipeline import judgments_for
from ..stats.study import Study
from .results import choice_of, table_and_claims

TURN_SECONDS = 0.5


def _study_and_claim(experiment: Experiment, counted: list[int], contrast: int) -> tuple[Study, Claim]:
    table, claims = table_and_claims(experiment, counted)
    return judgments_for(table, [claims[contrast]], experiment.task)[0].study, claims[contrast]


def _power(job: Analysis) -> tuple[Curve, Run]:
    experiment, options = job.experiment, job.options
    contrast = materials_of(experiment).contrasts[options["contrast"]]
    effect: float | Study
    if pilot := options.get("pilot"):
        source = Experiment.objects.get(pk=pilot["experiment"])
        answers, claim = _study_and_claim(source, pilot["counted"], pilot["contrast"])
        effect = with_choice_like(answers, claim.choice, choice_of(contrast))
    else:
        effect = EFFECT_SIZES[options["effect"]]
    study = PowerStudy(
        contrast.plan,
        experiment.task,
        contrast.starred,
        effect,
        len(experiment.scale_labels),
        smallest_effect=experiment.smallest_effect,
    )
    planned = options["planned"], len(contrast.sets)
    return study.usual_curve(planned, options["speakers"], options["sets"], options["runs"]), study.runner()


def _resampling(job: Analysis) -> tuple[Curve, Run]:
    options = job.options
    study, claim = _study_and_claim(job.experiment, options["counted"], options["contrast"])
    return resampling(study, claim.starred, options["runs"], job.experiment.smallest_effect)


@cached(TTLCache(4, 60), key=lambda job: (job.pk, job.created_at))
def _prepared(job: Analysis) -> tuple[Curve, Run]:
    """Kept between turns, as reading and fitting a whole study can take longer than a turn."""
    return (_power if job.kind == Analysis.Kind.POWER else _resampling)(job)


def take_a_turn(job: Analysis, report: Callable[[float], None]) -> dict[str, Any]:
    if job.experiment.revision != job.options.get("revision", job.experiment.revision):
        raise DataError("The design changed while this was running. Ask again.")
    empty, run = _prepared(job)
    curve = msgspec.convert(job.result or msgspec.to_builtins(empty), Curve)
    curve.advance(run, TURN_SECONDS)
    report(curve.progress)
    return msgspec.to_builtins(curve)
