"""Importing results collected elsewhere, and remapping them. Pandas is loaded only when a view here runs."""

from dataclasses import replace
from functools import partial
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django_htmx.http import HttpResponseClientRedirect

from experiments.access import editable
from experiments.base.errors import Conflict
from experiments.files import FileError
from experiments.web.repeats import made_once

from ..importing.mapping import Mapping, results_table
from ..importing.predictions import stars_of


def import_results(request: HttpRequest) -> HttpResponse:
    """The browser sends the file again with each change, so its other columns are never stored."""
    if request.method != "POST":
        return render(request, "analysis/import.html")
    # The page posts as it loads, so pandas loads while a file is being chosen.
    from ..datasets import create_import
    from ..importing.tidy import import_table
    from .mapping_preview import Preview, preview_of

    upload: Any = request.FILES.get("file")
    if upload is None:
        return render(request, "analysis/_mapping.html")
    signature = f"{upload.name}:{upload.size}"
    data = request.POST if request.POST.get("signature") == signature else None  # Another file starts afresh.
    try:
        table = results_table(upload.read())
    except FileError as error:
        preview = Preview(errors=str(error).split("\n"))
    else:
        preview = preview_of(table, Mapping(), data, partial(import_table, table))
    if data and "accept" in data and preview.acceptable:
        experiment = made_once(request, partial(create_import, request.user, upload.name, preview.acceptable))
        return HttpResponseClientRedirect(experiment.get_absolute_url())
    return render(request, "analysis/_mapping.html", {"signature": signature, "preview": preview})


def change_mapping(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk, or_imported=True)
    if not experiment.imported:
        return redirect(experiment)
    from ..datasets import replace_mapping
    from ..importing.tidy import remapped
    from .mapping_preview import preview_of

    stored = experiment.dataset.unpacked()
    table = stored.source.table()
    start = replace(stored.mapping, star=stars_of(stored.claims))  # The page has a box for each condition.
    preview = preview_of(table, start, request.POST, partial(remapped, stored.source, table))
    context = {"experiment": experiment, "preview": preview}
    if request.method != "POST":
        return render(request, "analysis/remap.html", context)
    if "accept" in request.POST and preview.acceptable:
        try:
            replace_mapping(experiment, preview.acceptable, _seen_revision(request))
            return HttpResponseClientRedirect(experiment.get_absolute_url())
        except Conflict as error:
            preview.errors = [str(error)]
    return render(request, "analysis/_mapping.html", context)


def _seen_revision(request: HttpRequest) -> int | None:
    try:
        return int(request.POST["revision"])
    except KeyError, ValueError:
        return None
