"""The page on which one figure is fitted for a journal. Its address holds the choices, and nothing is stored."""

from urllib.parse import urlencode

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.vary import vary_on_headers

from experiments.access import viewable

from ..findings.finished_jobs import findings_of
from ..jobs.series import Series
from ..plots.figure import Figure
from ..plots.options import COLUMN_WIDTHS, LEAST_WIDTH, MOST_WIDTH, OptionError, read_options
from .downloads import finished_job
from .results_links import page_of

ROLE_LABELS = {"axis": "On the axis", "colour": "In colour", "panels": "In panels"}
OTHER_WIDTH = "other"


def _given(request: HttpRequest) -> dict[str, str]:
    """The form has a second field for the width, which counts if the first says so."""
    given = {name: request.GET.get(name, "") for name in request.GET}
    millimetres = given.pop("millimetres", "")
    if given.get("width") == OTHER_WIDTH:
        given["width"] = millimetres.strip()
    return given


def _chosen_width(figure: Figure) -> str:
    if figure.options.width is None:
        return ""
    return next((name for name, width in COLUMN_WIDTHS.items() if width == figure.options.width), OTHER_WIDTH)


@vary_on_headers("HX-Request")  # or going back could show the cached fragment as the page
def figure_page(request: HttpRequest, pk: int, job: int, contrast: int, figure: str) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    found = finished_job(experiment, job)
    findings = findings_of(found)
    shown = findings.figure(contrast, figure)
    if shown is None:
        raise Http404
    errors = []
    try:
        shown = shown.with_options(read_options(_given(request)))
    except OptionError as error:
        errors.append(str(error))

    query = urlencode(shown.options.as_query())
    context = {
        "experiment": experiment,
        "figure": shown,
        "errors": errors,
        "file": f"{reverse('api-analysis', args=[pk, found.pk])}figure-{contrast}-{shown.name}",
        "query": query,
    }
    if request.headers.get("HX-Request"):
        response = render(request, "analysis/_figure_preview.html", context)
        if not errors:
            response["HX-Replace-Url"] = f"{request.path}?{query}"
        return response

    back = page_of(Series.of(found))
    if contrast and len(findings.result.contrasts) > 1:
        back += f"?contrast={contrast}"
    context |= {
        "back": back,
        "is_simulated": findings.result.simulated,
        "roles": [(role, label, getattr(shown.options, role)) for role, label in ROLE_LABELS.items()],
        "column_widths": [(name, name.replace("-", " "), round(width)) for name, width in COLUMN_WIDTHS.items()],
        "chosen_width": _chosen_width(shown),
        "millimetres": shown.options.as_query().get("width", "120"),
        "least_width": LEAST_WIDTH,
        "most_width": MOST_WIDTH,
    }
    return render(request, "analysis/figure.html", context, status=400 if errors else 200)
