"""The planning page: how many speakers and sets are needed, and how few would have done."""

import re
from typing import Any

import msgspec
from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from experiments.access import viewable
from experiments.base.errors import Conflict
from experiments.design.validation import errors_of
from experiments.models import Experiment
from experiments.tasks.distributions import DISTRIBUTIONS

from ..jobs.plan_requests import NO_CONTRAST, request_plan, why_not_planned
from ..jobs.requesting import cancel, waits_its_turn
from ..models import Analysis
from ..plots.figures import curve_figure
from ..sources.designs import contrast_names
from ..stats.curves import EFFECT_SIZES, WANTED_POWER, Curve
from ..words.plans import curve_table, power_sentences, resampling_sentence


def _asked(form: Any) -> dict[str, Any]:
    asked = {key: form[key] for key in ("kind", "contrast", "runs", "effect") if form.get(key)}
    if asked.get("effect", "").isdecimal():
        asked["pilot"] = asked.pop("effect")
    return asked | {key: re.findall(r"[^\s,;]+", form.get(key, "")) for key in ("speakers", "sets")}


def _as_typed(job: Analysis | None) -> dict[str, str]:
    """The form that asks for this job again."""
    options = job.options if job and job.kind == Analysis.Kind.POWER else {}
    pilot = options.get("pilot")
    return {
        "contrast": str(options.get("contrast", 0) + 1),
        "effect": str(pilot["experiment"]) if pilot else options.get("effect", "medium"),
        "speakers": ", ".join(map(str, options.get("speakers", []))),
        "sets": ", ".join(map(str, options.get("sets", []))),
        "runs": str(options.get("runs") or ""),
    }


def _job_context(job: Analysis | None) -> dict[str, Any]:
    if job is None or not job.result:
        return {"job": job, "waits_its_turn": job and waits_its_turn(job)}
    curve = msgspec.convert(job.result, Curve)
    is_power = job.kind == Analysis.Kind.POWER
    return {
        "job": job,
        "sentences": power_sentences(curve) if is_power else [resampling_sentence(curve)],
        "figure": curve_figure(curve, WANTED_POWER if is_power else 0.5),
        "table": curve_table(curve),
    }


def _possible_pilots(request: HttpRequest, experiment: Experiment) -> QuerySet[Experiment]:
    has_answers = Q(imported=True) | Q(participants_started__gt=0, simulated=experiment.simulated)
    of_same_task = Experiment.objects.visible_to(request.user).filter(task=experiment.task)
    without_p_values = [name for name, dealing in DISTRIBUTIONS.items() if dealing.needs_unanimity]
    return of_same_task.filter(has_answers).exclude(distribution__in=without_p_values)


def _refusals(experiment: Experiment) -> list[str]:
    """Why nothing can be planned. Empty if some contrast can."""
    reasons = [why_not_planned(experiment, index) for index in range(len(experiment.design.contrasts))]
    if not all(reasons):
        return []
    return reasons or [NO_CONTRAST]


def plan(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    errors = []
    if request.method == "POST":
        try:
            started = request_plan(experiment, request.user, _asked(request.POST))
            return redirect(f"{reverse('plan', args=[pk])}?job={started.pk}")
        except (ValidationError, Conflict) as error:
            errors = errors_of(error)
    plans = experiment.analyses.exclude(kind=Analysis.Kind.RESULTS)
    asked = request.GET.get("job", "")
    wanted = plans.filter(pk=asked) if asked.isdecimal() else plans.filter(kind=Analysis.Kind.POWER)
    job = wanted.last()
    context: dict[str, Any] = {"experiment": experiment, "errors": errors}
    if not experiment.imported:
        context |= {
            "typed": request.POST if errors else _as_typed(job),
            "effects": EFFECT_SIZES,
            "pilots": _possible_pilots(request, experiment),
            "contrasts": contrast_names(experiment),
            "refusals": _refusals(experiment),
        }
    return render(request, "analysis/plan.html", context | _job_context(job))


def plan_job(request: HttpRequest, pk: int, job: int) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    found = get_object_or_404(experiment.analyses.exclude(kind=Analysis.Kind.RESULTS), pk=job)
    if request.method == "POST":
        cancel(found)
        return redirect(f"{reverse('plan', args=[pk])}?job={job}")
    return render(request, "analysis/_plan_job.html", {"experiment": experiment, **_job_context(found)})
