"""The page that participants see, and the researcher's preview of it."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.access import viewable
from experiments.design.materials import materials_of
from experiments.design.recordings import awaited_names
from experiments.design.recruitment import PLATFORMS, ending, id_in
from experiments.models import Experiment, new_seed

from ..taking.enrolment import consent_version, refusal_for_visitor
from ..taking.session import page_texts, preview_trials
from .list_page import asked_list


def _page(request: HttpRequest, experiment: Experiment, setup: dict[str, Any], **context: Any) -> HttpResponse:
    context |= page_texts(experiment)
    platform = experiment.recruitment["platform"]
    platform_id = id_in(request.GET.dict(), platform)
    names = {sentence.audio for sentence in materials_of(experiment).sentences.values()}
    has_audio = any(names)
    recordings = experiment.recordings.values_list("name", "content_type") if has_audio else ()
    context |= {
        "has_audio": has_audio,
        # Nobody knows their SONA code, and a student number typed in its place could credit someone else.
        "asks_for_id": platform != "sona"
        and PLATFORMS[platform].id_parameter
        and not platform_id
        and "preview" not in setup,
        "shared_device": "shared" in request.GET,
        "setup": {
            "slug": experiment.slug,
            "platformId": platform_id,
            "audioTypes": sorted({kind for name, kind in recordings if name in names}),
            "consentVersion": consent_version(context["texts"]["consent"]),
            "declined": ending(experiment.recruitment, "no_consent", platform_id),
            **setup,
        },
    }
    return render(request, "surveys/survey.html", context)


@login_not_required
@require_safe
@never_cache
def survey(request: HttpRequest, slug: str) -> HttpResponse:
    """Looking at this page takes no place: only consent does."""
    experiment = get_object_or_404(Experiment, slug=slug, deleted_at=None, imported=False)
    refusal = refusal_for_visitor(experiment)
    return _page(request, experiment, {"startUrl": reverse("api-participants", args=[slug]), "refusal": refusal})


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    if awaited_names(experiment):
        messages.error(request, "The preview needs the recordings that have not been uploaded yet.")
        return redirect(experiment)
    shown, lists = asked_list(request, experiment)
    trials = preview_trials(experiment, shown - 1, new_seed())
    return _page(request, experiment, {"preview": trials}, previewing=True, shown_list=shown, lists=lists)
