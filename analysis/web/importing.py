"""Importing results collected elsewhere, on a page and through the API. Only this loads pandas."""

import json
import re
from importlib import import_module
from typing import Any

import msgspec
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.design.fields import clean_text
from experiments.files import FileError
from experiments.files.tables import folded
from experiments.limits import MOST_CONDITIONS
from experiments.models import Distribution, Experiment
from experiments.task_kinds import Task
from experiments.web.repeats import made_once

from ..importing.mapping import NAMES, Mapping, MappingError, completed, results_table
from ..models import Dataset
from ..stats import DataError
from ..stats.results import USUAL_SMALLEST_EFFECT

CELLS_SHOWN = 48


def _checked(table: Any, mapping: Mapping) -> tuple[Any, list[dict[str, Any]]]:
    """The tidy table, and for each condition how many judgments, speakers and sets it has."""
    from ..importing.tidy import tidy
    from ..stats.table import claims_in, standard_table

    imported = tidy(table, mapping)
    task: Any = imported.task
    names: dict[str, str | None] = {name: name for name in ("participant", "set", "contrast")}
    standard = standard_table(imported.table, task, "response", names, imported.factors, None)
    cells = []
    for claim in claims_in(standard, imported.factors, task)[:CELLS_SHOWN]:
        rows = standard[standard["contrast"] == claim.name].dropna(subset=["set", "response"])
        for key, own in rows.groupby(["contrast", *claim.columns], observed=True):
            counts = {"judgments": len(own), "speakers": own["participant"].nunique(), "sets": own["set"].nunique()}
            cells.append({"contrast": claim.name, "levels": ", ".join(key[1:]), **counts})
    return imported, cells[:CELLS_SHOWN]


@transaction.atomic
def _store(owner: Any, file_name: str, imported: Any) -> Experiment:
    from ..importing.storage import packed

    experiment = Experiment.objects.create(
        owner=owner,
        title=clean_text(file_name.rpartition(".")[0] or file_name, "The file's name")[:200],
        task=imported.task,
        distribution=Distribution.ALL,
        planned_participants=imported.table["participant"].nunique(),
        state=Experiment.State.CLOSED,
        imported=True,
    )
    Dataset.objects.create(experiment=experiment, content=packed(imported))
    return experiment


def _mapping_from(form: Any) -> Mapping:
    # A point that nobody chose keeps its place, and of two labels on one point, one is reported as lacking.
    ranked = {
        int(rank): key[5:] for key, rank in form.items() if key.startswith("rank-") and re.fullmatch("[0-9]{1,2}", rank)
    }
    rules = [line for line in form.get("split", "").splitlines() if line.strip()]
    for number in "12":  # The table of levels is another way to write such a rule.
        levels = [
            f"{key[7:]}={level}" for key, level in form.items() if key.startswith(f"level{number}-") and level.strip()
        ]
        if levels and form.get("condition_column") in form.getlist("factor"):
            rules.append(
                f"{form.get(f'name{number}') or f'Factor {number}'}={form['condition_column']}:{','.join(levels)}"
            )
    replaced = (
        form.get("condition_column") if any(f"={form.get('condition_column')}:" in rule for rule in rules) else None
    )
    # A guess that the user has left alone is still a guess.
    columns = {
        use: form.get(use, "") * (form.get(use) != form.get(f"guessed_{use}"))
        for use in (*NAMES, "task", "yes", "items")
    }
    factors = [name for name in form.getlist("factor") if name and name != replaced]
    return Mapping(
        **columns,
        factor=[] if factors == form.getlist("guessed_factor") else factors or ["-"] * bool(form),
        where=[line for line in form.get("where", "").splitlines() if line.strip()],
        split=rules,
        scale=[ranked.get(point, "") for point in range(min(ranked), max(ranked) + 1)] if ranked else [],
        smallest_effect=_smallest_effect(form.get("smallest_effect", "")),
    )


def _smallest_effect(typed: str) -> float:
    try:
        return float(typed or USUAL_SMALLEST_EFFECT)
    except ValueError:
        return 0  # which is refused with a message


def _form_context(table: Any, asked: Mapping, form: Any) -> dict[str, Any]:
    shown, guess = completed(table, asked), completed(table, Mapping())
    factors = [name for name in form.getlist("factor") if name] if form else shown.factor
    conditions = sorted(set(table.column(table.index(factors[0])))) if len(factors) == 1 else []
    texts = [index for index, name in enumerate(table.header) if folded(name) in ("sentence", "text")]
    examples = (
        dict(zip(table.column(table.index(factors[0])), table.column(texts[0]), strict=True))
        if conditions and texts
        else {}
    )
    answers = list(dict.fromkeys(table.column(table.index(shown.response)))) if shown.response not in ("", "-") else []
    return {
        "columns": list(dict.fromkeys(filter(None, table.header))),
        "uses": [(use, getattr(shown, use), getattr(guess, use)) for use in NAMES],
        "factors": [*factors, "", "", ""][: max(3, len(factors))],
        "guessed_factors": guess.factor,
        "condition_column": factors[0] if 3 < len(conditions) <= MOST_CONDITIONS + 4 else "",
        "conditions": [
            (one, examples.get(one, ""), form.get(f"level1-{one}", ""), form.get(f"level2-{one}", ""))
            for one in conditions
            if one
        ],
        "ranks": {label: form.get(f"rank-{label}", "") for label in answers[: 4 * MOST_CONDITIONS] if label},
    }


def import_results(request: HttpRequest) -> HttpResponse:
    """The browser sends the file again with each change, so its other columns are never stored."""
    if request.method != "POST":
        return render(request, "analysis/import.html")
    if "file" not in request.FILES:
        import_module("analysis.importing.tidy")  # The page posts as it loads, so pandas loads while a file is chosen.
        return render(request, "analysis/_mapping.html")
    upload: Any = request.FILES["file"]
    signature = f"{upload.name}:{upload.size}"
    form = request.POST if request.POST.get("signature") == signature else type(request.POST)()
    context: dict[str, Any] = {
        "signature": signature,
        "form": form,
        "tasks": Task.choices,
        "mapping": (mapping := _mapping_from(form)),
    }
    try:
        table = results_table(upload.read())
        context |= _form_context(table, mapping, form)
        context["imported"], context["cells"] = _checked(table, mapping)
        if "accept" in form:
            experiment = made_once(request, lambda: _store(request.user, upload.name, context["imported"]))
            return HttpResponseClientRedirect(reverse("results", args=[experiment.pk]))
    except (FileError, DataError) as error:
        context |= {"errors": str(error).split("\n"), "question": error if isinstance(error, MappingError) else None}
    return render(request, "analysis/_mapping.html", context)


class Imports(APIView):
    parser_classes = (MultiPartParser,)

    def post(self, request: Request) -> Response:
        if (upload := request.FILES.get("file")) is None:
            raise ValidationError({"file": ["Send a results file."]})
        try:
            mapping = msgspec.convert(json.loads(request.POST.get("mapping") or "{}"), Mapping)
        except (ValueError, RecursionError, msgspec.ValidationError) as error:
            raise ValidationError({"mapping": [str(error)]}) from None
        try:
            imported, cells = _checked(results_table(upload.read()), mapping)
        except (FileError, DataError) as error:
            raise ValidationError({getattr(error, "option", "file"): str(error).split("\n")}) from None
        experiment = _store(request.user, upload.name or "", imported)
        return Response(
            {"id": experiment.pk, "task": imported.task, "notes": imported.notes, "cells": cells}, status=201
        )
