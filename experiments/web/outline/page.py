"""The outline. Each form has an address of its own, at which the outline is shown with that form unfolded."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe
from rest_framework.exceptions import ValidationError

from ...access import editable, viewable
from ...base.errors import Conflict
from ...design import outline as words
from ...design.duration import estimated_minutes
from ...design.validation import errors_of
from ...models import Experiment
from ...starting_points import starting_point_of
from ...storage.edits import Clashing
from ...storage.readiness import problems_of
from ..requests import say_once
from ..settings_page import clash_choices
from .arranging import ArrangeForm
from .editing import OPENED, OutlineForm, WouldRearrange
from .part_form import NEW_PARTS, PartForm
from .people_forms import GroupsForm, OneQuestionForm
from .task_forms import TaskForm


def outline_page(request: HttpRequest, pk: int, **extra: Any) -> HttpResponse:
    experiment = viewable(request, pk)  # Afresh, since a refused save leaves its own copy changed.
    materials = experiment.materials
    design = materials.design
    context = {
        "experiment": experiment,
        "design": design,
        "is_editable": experiment.can_edit and experiment.is_draft,
        "can_act": experiment.can_edit and experiment.is_draft and "form" not in extra,  # It would lose what is typed.
        "is_plain": design.dealing.one_set_each,
        "welcome": words.welcome(design),
        "parts": words.outlined_parts(materials),
        "assigned": words.what_is_assigned(materials),
        "asked": words.what_is_asked(design),
        "minutes": estimated_minutes(materials),
        "problems": problems_of(experiment) if experiment.is_draft and "form" not in extra else [],
        "starting_point": starting_point_of(materials),
        "arranging": ArrangeForm(experiment),
        "new_parts": NEW_PARTS,
    }
    return render(request, "experiments/outline/page.html", context | extra)


@require_safe
def outline(request: HttpRequest, pk: int) -> HttpResponse:
    return outline_page(request, pk)


def sent(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None


def _refusal(request: HttpRequest, form: OutlineForm) -> dict[str, Any] | None:
    """Saves the form, or gives what the page needs to say why not."""
    if not form.is_valid():
        return {"errors": ["Mend what is marked below."]}
    try:
        form.save(request.user, clash_choices(request))
    except Clashing as error:
        return {"errors": [str(error)], "clashes": error.clashes}
    except WouldRearrange as error:
        return {"errors": [str(error)], "may_rearrange": True}
    except (ValidationError, Conflict) as error:
        return {"errors": errors_of(error)}
    say_once(request, "The outline is saved.")
    for notice in form.notices:
        say_once(request, notice)
    return None


def unfolded(request: HttpRequest, form: OutlineForm, place: str, **extra: Any) -> HttpResponse:
    """`place` tells the template where the form goes."""
    pk = form.experiment.pk
    context = {"form": form, "place": place, "choices": clash_choices(request), **extra}
    context["may_rearrange"] = "rearrange" in request.POST
    if form.is_bound:
        refusal = _refusal(request, form)
        if refusal is None:
            return redirect("outline", pk)
        context |= refusal | {"errors": ["Nothing is saved yet.", *refusal["errors"]]}
    elif not form.experiment.is_draft:
        messages.error(request, OPENED)
        return redirect("outline", pk)
    return outline_page(request, pk, **context)


def _gone(request: HttpRequest, experiment: Experiment, what: str) -> HttpResponse:
    messages.error(request, f"There is no such {what} now. It may have been renamed or removed.")
    return redirect("outline", experiment.pk)


def part(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    name = request.GET.get("name", "")
    new = NEW_PARTS.get(request.GET.get("add", ""))
    exists = not new and name in [part.name for part in experiment.design.all_parts]
    if not new and not exists and sent(request) is None:
        return _gone(request, experiment, "part")
    form = PartForm(experiment, sent(request), name, new)
    return unfolded(request, form, "part" if exists else "end", edited_part=name)


def question(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    key = request.GET.get("key", "")
    exists = key in [question.key for question in experiment.design.questions]
    if key and not exists and sent(request) is None:
        return _gone(request, experiment, "question")
    defines_groups = "groups" in request.GET
    form = OneQuestionForm(experiment, sent(request), key, defines_groups)
    if defines_groups:
        return unfolded(request, form, "asked")
    return unfolded(request, form, "question" if exists else "welcome", edited_question=key)


def groups(request: HttpRequest, pk: int) -> HttpResponse:
    return unfolded(request, GroupsForm(editable(request, pk), sent(request)), "assigned")


def task(request: HttpRequest, pk: int) -> HttpResponse:
    return unfolded(request, TaskForm(editable(request, pk), sent(request)), "task")


@require_POST
def arrange(request: HttpRequest, pk: int) -> HttpResponse:
    refusal = _refusal(request, ArrangeForm(editable(request, pk), request.POST))
    if refusal and "clashes" in refusal:
        messages.error(request, "That part was changed somewhere else meanwhile, so nothing was done. Look again.")
    elif refusal and "may_rearrange" in refusal:
        messages.error(request, "That part's items don't suit the survey's own task. Put them in another part first.")
    elif refusal:
        messages.error(request, " ".join(["Nothing was changed.", *refusal["errors"]]))
    return redirect("outline", pk)
