"""The page that participants see, a test run of it, and the researcher's preview."""

from typing import Any

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.gzip import gzip_page
from django.views.decorators.http import require_safe

from experiments.access import viewable
from experiments.design.materials import materials_of
from experiments.design.recordings import awaited_names
from experiments.design.recruitment import PLATFORMS, ending, id_in, is_platform_preview
from experiments.models import Experiment, new_seed

from ..taking.enrolment import consent_version, refusal_by_state, refusal_for_visitor
from ..taking.session import page_texts, preview_trials
from .list_page import asked_list

TEST_ID = "TEST"


def _page(request: HttpRequest, experiment: Experiment, setup: dict[str, Any], **context: Any) -> HttpResponse:
    """`setup` is for the page's script, and `context` for its template."""
    context |= page_texts(experiment)
    platform_id = setup["platformId"]
    platform = PLATFORMS[experiment.recruitment["platform"]]
    lacks_id = bool(platform.id_parameter) and not platform_id
    names = {sentence.audio for sentence in materials_of(experiment).sentences.values()}
    has_audio = any(names)
    recordings = experiment.recordings.values_list("name", "content_type") if has_audio else ()
    context |= {
        "has_audio": has_audio,
        "asks_for_id": lacks_id and platform.id_can_be_typed,
        "shared_device": "shared" in request.GET,
        "setup": {
            "slug": experiment.slug,
            "lacksCredit": lacks_id and not platform.id_can_be_typed,
            "audioTypes": sorted({kind for name, kind in recordings if name in names}),
            "consentVersion": consent_version(context["texts"]["consent"]),
            "declined": ending(experiment.recruitment, "no_consent", platform_id),
            "startUrl": reverse("api-participants", args=[experiment.slug]),
            **setup,
        },
    }
    return render(request, "surveys/survey.html", context)


@gzip_page  # Safe, as this page holds no secret.
def _real_run(request: HttpRequest, experiment: Experiment, is_researcher: bool) -> HttpResponse:
    platform_id = id_in(request.GET.dict(), experiment.recruitment["platform"])
    setup = {"platformId": platform_id, "refusal": refusal_for_visitor(experiment, platform_id)}
    response = _page(request, experiment, setup, offers_test=is_researcher and "shared" not in request.GET)
    if experiment.deleted_at:
        response.status_code = 404  # The page is still sent, for whoever had started and wants to finish or withdraw.
    return response


def _test_run(request: HttpRequest, experiment: Experiment, own: Experiment | None) -> HttpResponse:
    """Anyone can ask for one, so the codes that earn payment are shown only to those who can read them in Settings."""
    platform_id = id_in(request.GET.dict(), experiment.recruitment["platform"]) or TEST_ID
    shows_endings = own is not None and own.can_edit
    setup: dict[str, Any] = {"platformId": platform_id, "test": {"finished": {}, "screened": {}}}
    if shows_endings:
        setup["test"] = {
            "finished": ending(experiment.recruitment, "completion", platform_id),
            "screened": ending(experiment.recruitment, "screen_out", platform_id),
        }
    setup["refusal"] = refusal_by_state(experiment)
    hides_endings = bool(experiment.recruitment["platform"]) and not shows_endings
    return _page(request, experiment, setup, testing=True, is_researcher=own is not None, hides_endings=hides_endings)


def _is_test(request: HttpRequest, experiment: Experiment, is_researcher: bool) -> bool:
    if "test" in request.GET or is_platform_preview(request.GET.dict()):
        return True
    # A platform's people use their own browsers. With no platform, a speaker may be sitting at the researcher's.
    return is_researcher and bool(experiment.recruitment["platform"]) and "shared" not in request.GET


@login_not_required
@require_safe
@never_cache
def survey(request: HttpRequest, slug: str) -> HttpResponse:
    """Looking at this page takes no place: only consent does."""
    experiment = get_object_or_404(Experiment, slug=slug, imported=False)
    own = None
    if request.user.is_authenticated:
        own = Experiment.objects.visible_to(request.user).filter(pk=experiment.pk).first()
    if not experiment.deleted_at and _is_test(request, experiment, own is not None):
        return _test_run(request, experiment, own)
    return _real_run(request, experiment, own is not None)


def preview(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    if awaited_names(experiment):
        messages.error(request, "The preview needs the recordings that have not been uploaded yet.")
        return redirect(experiment)
    shown, lists = asked_list(request, experiment)
    trials = preview_trials(experiment, shown - 1, new_seed(), reverse("api-recordings", args=[pk]))
    setup = {"platformId": TEST_ID, "preview": trials}
    return _page(request, experiment, setup, previewing=True, shown_list=shown, lists=lists)
