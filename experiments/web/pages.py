"""Pages for starting an experiment and changing its state."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.core.exceptions import BadRequest
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from .. import lifecycle
from ..access import editable, viewable
from ..design.materials import Materials
from ..design.reading import read_design
from ..design.validation import errors_of
from ..models import Experiment
from ..starting_points import starting_points
from ..storage.readiness import problems_of
from ..storage.saving import create_experiment, create_from_design, duplicate_experiment
from ..tasks.distributions import DISTRIBUTION_MENU
from ..wording import language_names
from .item_list import ItemListForm
from .quick_start import KINDS, QuickStart
from .repeats import made_once
from .requests import owned_even_if_deleted, refusal_shown, say_once

SETS_SHOWN = 3


def _quick_start(request: HttpRequest, kind: str) -> QuickStart:
    if kind not in KINDS:
        raise Http404
    return QuickStart(kind, request.POST)


def _reading(start: QuickStart) -> dict[str, Any]:
    """How the pasted text is understood."""
    context: dict[str, Any] = {"start": start}
    try:
        if start.sets:
            conditions = [
                {"index": index, "labels": start.plan.labels(index), "starred": index in start.starred}
                for index in range(len(start.plan.conditions))
            ]
            examples = [list(zip(conditions, matched, strict=False)) for matched in start.sets[:SETS_SHOWN]]
            context |= {"conditions": conditions, "examples": examples, "more": max(len(start.sets) - SETS_SHOWN, 0)}
            context["document"] = read_design(start.document())
    except ValidationError as error:
        context["misread"] = errors_of(error)
    return context


def _create(request: HttpRequest, document: dict[str, Any]) -> Experiment:
    experiment = create_experiment(request.user, document)
    # Opening fixes the design, so anything doubtful is shown first.
    if "open" in request.POST and not any(problem.needs_a_look for problem in problems_of(experiment)):
        lifecycle.open_survey(experiment)
    return experiment


def new_experiment(request: HttpRequest, kind: str) -> HttpResponse:
    start = _quick_start(request, kind)
    errors = []
    if request.method == "POST":
        try:
            document = start.document("edit" in request.POST)
            if start.kind.dealing.needs_unanimity and not request.POST.get("unanimous"):
                raise ValidationError(
                    "SNAP is for contrasts that you expect everyone to agree on. Tick the box if you do."
                )
            experiment = made_once(request, lambda: _create(request, document))
            return redirect("sentences", experiment.pk) if "edit" in request.POST else redirect(experiment)
        except ValidationError as error:
            errors = errors_of(error)
    context = {"errors": errors, "distributions": DISTRIBUTION_MENU, "languages": language_names(), **_reading(start)}
    return render(request, "experiments/new.html", context)


@require_POST
def reading(request: HttpRequest, kind: str) -> HttpResponse:
    return render(request, "experiments/_reading.html", _reading(_quick_start(request, kind)))


def new_items(request: HttpRequest) -> HttpResponse:
    """The page also sends its form while it is typed in, to show how the list is read."""
    form = ItemListForm(request.POST or None, label_suffix="")
    is_typing = "HX-Request" in request.headers
    context: dict[str, Any] = {"form": form}
    try:
        if form.is_valid():
            design = read_design(form.document())
            if not is_typing:
                return redirect(made_once(request, lambda: create_from_design(request.user, design)))
            context["materials"] = Materials(design)
        elif is_typing:
            context["misread"] = [message for own in form.errors.values() for message in own]
    except ValidationError as error:
        context["misread" if is_typing else "errors"] = errors_of(error)
    return render(request, "experiments/new_items.html#reading" if is_typing else "experiments/new_items.html", context)


@require_POST
def from_starting_point(request: HttpRequest) -> HttpResponse:
    point = starting_points().get(request.POST.get("point", ""))
    if point is None:
        raise BadRequest
    experiment = made_once(request, lambda: create_experiment(request.user, point.design))
    return redirect("outline", experiment.pk)


def _state_change(change: Callable[[Experiment], str | None]) -> Callable[[HttpRequest, int], HttpResponse]:
    @require_POST
    def view(request: HttpRequest, pk: int) -> HttpResponse:
        experiment = editable(request, pk)
        with refusal_shown(request):
            if notice := change(experiment):
                messages.warning(request, notice)
        return redirect(experiment)

    return view


open_survey = _state_change(lifecycle.open_survey)
pause_survey = _state_change(lifecycle.pause_survey)
close_survey = _state_change(lifecycle.close_survey)


@require_POST
def duplicate(request: HttpRequest, pk: int) -> HttpResponse:
    original = viewable(request, pk)
    copy = made_once(request, lambda: duplicate_experiment(original, request.user, "grow" in request.POST))
    return redirect("sentences", copy.pk)


@require_POST
def delete(request: HttpRequest, pk: int) -> HttpResponse:
    # A second click finds it deleted already.
    experiment = owned_even_if_deleted(request, pk)
    lifecycle.delete_experiment(experiment)
    say_once(request, f"“{experiment.title}” is deleted. You can restore it for 30 days, at the foot of this page.")
    return redirect("home")


@require_POST
def restore(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = owned_even_if_deleted(request, pk)
    lifecycle.restore_experiment(experiment)
    return redirect(experiment)
