"""The settings page. It saves only what was changed on it, so that a colleague's changes stay."""

from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from rest_framework.exceptions import ValidationError

from ..access import editable
from ..base.errors import Conflict
from ..design.descriptions import setting_name
from ..design.validation import errors_of
from ..models import Experiment
from ..storage.edits import Clashing, merge_edits
from ..wording import is_model_translated, language_names
from .settings_form import SettingsForm

CHOICE_PREFIX = "keep-"


def clash_choices(request: HttpRequest) -> dict[str, str]:
    names = [name for name in request.POST if name.startswith(CHOICE_PREFIX)]
    return {name.removeprefix(CHOICE_PREFIX): str(request.POST[name]) for name in names}


def _refusal(request: HttpRequest, experiment: Experiment, form: SettingsForm) -> dict[str, Any] | None:
    """Saves the form, or gives what the page needs to say why not."""
    if not form.is_valid():
        return {"errors": ["Mend what is marked below."]}
    changes = form.changes()
    if too_late := form.fixed_meanwhile(changes):
        if "parts" in too_late and not form.is_draft:
            return {"errors": ["A question that a questionnaire asks can't be renamed or removed after opening."]}
        names = ", ".join(setting_name(key).lower() for key in too_late)
        error = f"The survey opened while you were editing, so these can no longer change: {names}."
        return {"errors": [error, "Save again to keep your other changes."], "form": form.after_opening()}
    try:
        merge_edits(experiment, request.user, form.base, changes, clash_choices(request))
    except Clashing as error:
        return {"errors": [str(error)], "clashes": error.clashes}
    except (ValidationError, Conflict) as error:
        return {"errors": errors_of(error), "faulty": list(getattr(error, "detail", ()))}
    return None


def settings(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    form = SettingsForm(experiment, request.POST or None)
    context = {
        "experiment": experiment,
        "form": form,
        "choices": clash_choices(request),
        "languages": language_names(),
        "model_translated": is_model_translated(experiment.design.language),
    }
    if form.is_bound:
        refusal = _refusal(request, experiment, form)
        if refusal is None:
            messages.success(request, "The settings are saved.")
            return redirect(experiment)
        context |= refusal | {"errors": ["Nothing is saved yet.", *refusal["errors"]]}
    return render(request, "experiments/settings.html", context)
