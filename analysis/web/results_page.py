"""The results page. Asking for it queues a job, and it fills in when the job ends."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from experiments.access import viewable
from experiments.base.errors import Conflict
from experiments.storage.readiness import earlier_attempts

from ..exports.item_tables import ROWS_ON_A_PAGE, ItemsSection, ItemView, items_section
from ..exports.sections import summary_section
from ..findings.finished_jobs import findings_of
from ..jobs.requesting import cancel, request_results, standing_for, waits_its_turn
from ..jobs.series import Series
from ..jobs.stored_results import is_outdated
from ..models import Analysis
from ..stats.results import ContrastResult, Result
from .results_links import heading_context, page_of

SLOW_AFTER_SECONDS = 4


def chosen_contrast(request: HttpRequest, result: Result) -> int | None:
    """The index of the contrast to show in full; None for the overview of several."""
    asked = request.GET.get("contrast")
    if asked is None:
        return 0 if len(result.contrasts) == 1 else None
    if asked not in map(str, range(1, len(result.contrasts) + 1)):
        raise Http404
    return int(asked) - 1


def _whole_number(request: HttpRequest, name: str) -> int:
    given = request.GET.get(name, "")
    return int(given) if given.isdecimal() and len(given) < 9 else 0


def _item_sections(request: HttpRequest, result: Result) -> list[ItemsSection]:
    """The address can sort and page one of the lists."""
    asked = ItemView(request.GET.get("sort", ""), _whole_number(request, "page"), ROWS_ON_A_PAGE)
    sections = []
    for index in range(len(result.item_lists)):
        view = asked if index + 1 == _whole_number(request, "items") else ItemView(rows=ROWS_ON_A_PAGE)
        sections.append(items_section(result, index, view))
    return sections


def _whole_contrast(contrast: ContrastResult, result: Result) -> int | None:
    """Its number in the design, if it was analysed just as designed. Only then has it a Myers' file or a resampling."""
    coverage = contrast.coverage
    if coverage.added or coverage.separations or contrast.task_class.tested_as != "whole" or result.preparation:
        return None
    return [design.name for design in result.designs].index(coverage.contrast) + 1


def _has_options_apart(contrast: ContrastResult) -> bool:
    """Such parts can share one model once their answers are made binary."""
    return contrast.task_class.has_options and "other question" in contrast.coverage.separations


def _job_context(request: HttpRequest, job: Analysis) -> dict[str, Any]:
    experiment = job.experiment
    context: dict[str, Any] = {"experiment": experiment, "job": job, "page": page_of(Series.of(job))}
    if job.state != Analysis.State.DONE:
        context["slow"] = (timezone.now() - job.created_at).total_seconds() > SLOW_AFTER_SECONDS
        return context | {"waits_its_turn": waits_its_turn(job)}
    findings = findings_of(job)
    result = findings.result
    index = chosen_contrast(request, result)
    context |= {
        "result": result,
        "summary": summary_section(result),
        "paragraphs": findings.paragraphs(),
        "files": reverse("api-analysis", args=[experiment.pk, job.pk]),
        "has_options_apart": not job.has_recipe and any(map(_has_options_apart, result.contrasts)),
        "image_kinds": ("svg", "pdf", "png"),
    }
    if index is not None:
        is_automatic = not job.has_recipe and not job.rehearsal
        whole = _whole_contrast(result.contrasts[index], result) if is_automatic else None
        context |= {"section": findings.section(index), "contrast_number": index + 1, "whole_contrast": whole}
        main = result.contrasts[index].main_effect
        context["can_resample"] = whole and main is not None and main.is_claimed and main.p is not None
    if index is None or len(result.contrasts) == 1:
        context |= {
            "item_sections": _item_sections(request, result),
            "viewed_items": _whole_number(request, "items"),
            "unfold_items": result.has_untested,
        }
    context["earlier_snap"] = earlier_attempts(experiment)
    return context


def _results_page(request: HttpRequest, series: Series) -> HttpResponse:
    context = heading_context(series)
    try:
        job = request_results(series, retry=request.method == "POST")
    except Conflict as conflict:
        return render(request, "analysis/results.html", context | {"errors": [str(conflict)]})
    if request.method == "POST":
        return redirect(page_of(series))
    return render(request, "analysis/results.html", context | _job_context(request, job))


def results(request: HttpRequest, pk: int, recipe: int | None = None, effect: str = "") -> HttpResponse:
    """Of the automatic analysis or a saved recipe. With an `effect` it is a draft's rehearsal."""
    experiment = viewable(request, pk, or_imported=True)
    if effect not in ("", *Analysis.Rehearsal):
        raise Http404
    saved = None if recipe is None else get_object_or_404(experiment.recipes, pk=recipe)
    if effect and not experiment.is_draft:
        return redirect(page_of(Series(experiment, saved)))
    if experiment.is_draft and not effect:
        rehearsal = Series(experiment, saved, rehearsal=Analysis.Rehearsal.PREDICTED)
        return redirect(page_of(rehearsal) if saved else experiment)
    return _results_page(request, Series(experiment, saved, rehearsal=effect))


def job_state(request: HttpRequest, pk: int, job: int) -> HttpResponse:
    """What a waiting page asks for. A POST cancels the job."""
    found = get_object_or_404(viewable(request, pk, or_imported=True).analyses, pk=job, kind=Analysis.Kind.RESULTS)
    try:
        found = standing_for(found)
        if found.state == Analysis.State.DONE and is_outdated(found):  # The site was upgraded while the page waited.
            found = request_results(Series.of(found))
    except Conflict:
        raise Http404 from None  # The page then reloads, and says why.
    if request.method == "POST":
        cancel(found)
        return redirect(page_of(Series.of(found)))
    return render(request, "analysis/_job.html", _job_context(request, found))
