"""The page that participants see, a test run of it, and the researcher's preview."""

from functools import lru_cache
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
from experiments.design.recruitment import PLATFORMS, ending, id_in, is_platform_preview
from experiments.models import Experiment, Recording, materials_at, new_seed
from experiments.storage.recordings import awaited_names

from ..assignment.dealing import seat_for_list
from ..models import consent_version
from ..taking.enrolment import refusal_by_state, refusal_for_visitor
from ..taking.session import unsaved_session
from ..taking.texts import fixed_prompt, opening_task, page_texts
from .list_page import asked_list

TEST_ID = "TEST"
# The texts that scripts put on the page.
TEXTS_FOR_ALL = ("next", "practice_over")
TEXTS_FOR_MEDIA = ("play", "watch", "picture", "loading")
TEXTS_FOR_PARTS = (
    *("title", "about_you", "ready", "take_a_break", "use_keys", "self_paced"),
    *("too_slow", "feedback_right", "feedback_wrong", "try_again"),
)


@lru_cache(maxsize=64)
def _types_to_play(experiment: int, stamp: str) -> list[str]:
    """Kept, as a pool can have tens of thousands of recordings, and none that a design names is ever replaced."""
    named = set(materials_at(experiment, stamp).files)
    recordings = Recording.objects.filter(experiment=experiment).values_list("name", "content_type")
    return sorted({kind for name, kind in recordings if name in named and kind.startswith(("audio/", "video/"))})


def _texts_for_scripts(texts: dict[str, str], has_parts: bool, has_media: bool) -> dict[str, str]:
    keys = list(TEXTS_FOR_ALL)
    if has_parts:
        keys += TEXTS_FOR_PARTS
    if has_media:
        keys += TEXTS_FOR_MEDIA
    return {key: texts[key] for key in keys}


def _page(request: HttpRequest, experiment: Experiment, setup: dict[str, Any], **context: Any) -> HttpResponse:
    """`setup` is for the page's script, and `context` for its template."""
    context |= page_texts(experiment)
    platform_id = setup["platformId"]
    platform = PLATFORMS[experiment.design.recruitment.platform]
    lacks_id = bool(platform.id_parameter) and not platform_id
    materials = experiment.materials
    has_parts = bool(experiment.design.parts)
    has_media = bool(materials.files)
    context |= {
        "has_parts": has_parts,
        "has_audio": bool(materials.media["audio"]),
        "needs_extra_styles": has_parts or has_media or not context["task"].is_usual,
        "explains_task": opening_task(materials) is not None,
        "prompt": fixed_prompt(experiment.design, materials.parts[0]),
        "asks_for_id": lacks_id and platform.id_can_be_typed,
        "shared_device": "shared" in request.GET,
        "setup": {
            "slug": experiment.slug,
            "lacksCredit": lacks_id and not platform.id_can_be_typed,
            "hasParts": has_parts,
            "hasMedia": has_media,
            "typesToPlay": _types_to_play(experiment.pk, experiment.stamp) if has_media else [],
            "texts": _texts_for_scripts(context["texts"], has_parts, has_media),
            "consentVersion": consent_version(context["texts"]["consent"]),
            "declined": ending(experiment.design.recruitment, "no_consent", platform_id),
            "startUrl": reverse("api-participants", args=[experiment.slug]),
            **setup,
        },
    }
    return render(request, "surveys/survey.html", context)


@gzip_page  # Safe, as this page holds no secret.
def _real_run(request: HttpRequest, experiment: Experiment, is_researcher: bool) -> HttpResponse:
    platform_id = id_in(request.GET.dict(), experiment.design.recruitment.platform)
    setup = {"platformId": platform_id, "refusal": refusal_for_visitor(experiment, platform_id)}
    response = _page(request, experiment, setup, offers_test=is_researcher and "shared" not in request.GET)
    if experiment.deleted_at:
        response.status_code = 404  # The page is still sent, for whoever had started and wants to finish or withdraw.
    return response


def _test_run(request: HttpRequest, experiment: Experiment, own: Experiment | None) -> HttpResponse:
    """Anyone can ask for one, so the codes that earn payment are shown only to those who can read them in Settings."""
    platform_id = id_in(request.GET.dict(), experiment.design.recruitment.platform) or TEST_ID
    shows_endings = own is not None and own.can_edit
    setup: dict[str, Any] = {"platformId": platform_id, "test": {"finished": {}, "screened": {}}}
    if shows_endings:
        setup["test"] = {
            "finished": ending(experiment.design.recruitment, "completion", platform_id),
            "screened": ending(experiment.design.recruitment, "screen_out", platform_id),
        }
    setup["refusal"] = refusal_by_state(experiment)
    hides_endings = bool(experiment.design.recruitment.platform) and not shows_endings
    return _page(request, experiment, setup, testing=True, is_researcher=own is not None, hides_endings=hides_endings)


def _is_test(request: HttpRequest, experiment: Experiment, is_researcher: bool) -> bool:
    if "test" in request.GET or is_platform_preview(request.GET.dict()):
        return True
    # A platform's people use their own browsers. With no platform, a speaker may be sitting at the researcher's.
    return is_researcher and bool(experiment.design.recruitment.platform) and "shared" not in request.GET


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
    seat = seat_for_list(experiment.materials, experiment.seed, shown)
    session = unsaved_session(experiment, seat, new_seed(), reverse("api-recordings", args=[pk]))
    setup = {"platformId": TEST_ID, "preview": session}
    groups = [group for group in (seat.assigned_group, seat.asked_group) if group]
    return _page(request, experiment, setup, previewing=True, shown_list=shown, lists=lists, groups=groups)
