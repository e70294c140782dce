"""The researcher's list of participants."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from experiments.access import editable, owned, viewable
from experiments.web.requests import refusal_shown

from ..models import Participant, consent_version
from ..records.erasure import anonymise, delete_participant
from ..records.exclusions import (
    apply_rules_again,
    exclude,
    include,
    is_excluded_by_rule,
    is_reinstated,
    rule_descriptions,
)
from ..records.participants import described

PER_PAGE = 50


def _undo_key(pk: int) -> str:
    """Where the session holds, for one page, the reason that “Include again” removed."""
    return f"just-included-{pk}"


def roster(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    page = Paginator(experiment.participants.all(), PER_PAGE).get_page(request.GET.get("page"))
    rows = described(experiment, list(page))
    for row, participant in zip(rows, page, strict=True):
        has_answers = participant.state != Participant.State.SCREENED_OUT
        row["can_be_excluded"] = has_answers and not participant.exclusion and not experiment.dealing.is_sealed
        row["asked_group"] = participant.asked_group
        row["is_reinstated"] = is_reinstated(participant)
        if "ids" in request.GET and experiment.can_edit:
            row["platform_id"] = participant.platform_id
    context = {
        "experiment": experiment,
        "page": page,
        "rows": rows,
        "any": {key: any(row[key] for row in rows) for key in ("checks", "questions")},
        "has_ids": experiment.participants.exclude(platform_id="").exists(),
        "consent_texts": [(consent_version(one.text), one) for one in experiment.consent_texts.all()],
        "rules": rule_descriptions(experiment.materials),
        "just_included": request.session.pop(_undo_key(pk), None),
    }
    return render(request, "surveys/roster.html", context)


def _include(request: HttpRequest, participant: Participant) -> None:
    by_rule = is_excluded_by_rule(participant)
    if earlier := include(participant, request.POST.get("seen")):
        undo = {"number": participant.number, "reason": earlier, "by_rule": by_rule}
        request.session[_undo_key(participant.experiment_id)] = undo


def _say_exclusion(request: HttpRequest, participant: Participant) -> None:
    if participant.exclusion:
        messages.success(request, f"Participant {participant.number} is excluded: “{participant.exclusion}”.")
    else:
        messages.success(request, f"Participant {participant.number} breaks no rule, and stays included.")


@require_POST
def change_participant(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    find = owned if "delete" in request.POST else editable
    participant = get_object_or_404(find(request, pk).participants, number=number)
    with refusal_shown(request):
        if "include" in request.POST:
            _include(request, participant)
        elif "apply_rules" in request.POST:
            apply_rules_again(participant)
            _say_exclusion(request, participant)
        elif "delete" in request.POST:
            delete_participant(participant)
        else:
            # The page offers this only for someone whom it shows as included.
            exclude(participant, request.POST.get("reason"), seen="")
            _say_exclusion(request, participant)
    return redirect(f"{reverse('roster', args=[pk])}?{request.GET.urlencode()}")


@require_POST
def anonymise_all(request: HttpRequest, pk: int) -> HttpResponse:
    with refusal_shown(request):
        anonymise(owned(request, pk))
        messages.success(request, "Platform IDs, dates and times, comments and typed background answers are erased.")
    return redirect("roster", pk)
