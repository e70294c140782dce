"""The results page. Asking for it queues a job, and it fills in when the job ends."""

from typing import Any

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils import timezone

from experiments.access import viewable
from experiments.storage.readiness import earlier_attempts

from ..exports.item_tables import ROWS_ON_A_PAGE, ItemsSection, ItemView, items_section
from ..exports.sections import summary_section
from ..findings.finished_jobs import findings_of
from ..jobs.requesting import request_results, standing_for, waits_its_turn
from ..jobs.stored_results import is_outdated
from ..models import Analysis
from ..stats.results import ContrastResult, Result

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
    if coverage.added or coverage.separations or contrast.task_class.tested_as != "whole":
        return None
    return [design.name for design in result.designs].index(coverage.contrast) + 1


def _job_context(request: HttpRequest, job: Analysis) -> dict[str, Any]:
    experiment = job.experiment
    context: dict[str, Any] = {"experiment": experiment, "job": job}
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
        "image_kinds": ("svg", "pdf", "png"),
    }
    if index is not None:
        whole = _whole_contrast(result.contrasts[index], result)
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


def results(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    if experiment.is_draft:
        return redirect(experiment)
    job = request_results(experiment, retry=request.method == "POST")
    if request.method == "POST":
        return redirect("results", pk)
    return render(request, "analysis/results.html", _job_context(request, job))


def job_state(request: HttpRequest, pk: int, job: int) -> HttpResponse:
    found = get_object_or_404(viewable(request, pk, or_imported=True).analyses, pk=job, kind=Analysis.Kind.RESULTS)
    found = standing_for(found)
    if found.state == Analysis.State.DONE and is_outdated(found):  # The site was upgraded while the page waited.
        found = request_results(found.experiment)
    return render(request, "analysis/_job.html", _job_context(request, found))
