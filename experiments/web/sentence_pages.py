"""A draft's sentences: the editor, and importing a file."""

from typing import Any

from django.contrib import messages
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.exceptions import ValidationError

from ..access import editable, viewable
from ..base.errors import Conflict
from ..design.document import SENTENCE_KEYS, Role
from ..design.duration import estimated_minutes
from ..design.hints import design_hints
from ..design.proposal import Proposal, propose
from ..design.short_forms import document_of
from ..design.validation import errors_of
from ..files.columns import USES
from ..files.design import with_marks_kept
from ..files.materials import Reading, read_materials
from ..models import Experiment
from ..storage.readiness import problems_of
from ..storage.replacing import put_back, replace_sentences, sentences_in
from ..storage.saving import create_experiment, update_experiment
from ..tasks import TASKS, YesNo
from ..tasks.distributions import DISTRIBUTION_MENU
from .correction_pages import sentence_list
from .quick_start import KINDS, Kind
from .repeats import made_once
from .requests import refusal_shown

ENCODINGS = (
    "utf-8 utf-16 cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 big5 gb18030 shift-jis euc-kr"
)
# Labelled options are left out, as they must be written first.
IMPORT_KINDS = KINDS | {
    name: Kind(task.label, task.summary, task) for name, task in TASKS.items() if not task.has_options
}
PLAIN_LIST_ROLES = {Role.ITEM: "Items, judged for their own sake", Role.FILLER: "Fillers"}


@never_cache
def sentences(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    if not (experiment.is_draft and experiment.can_edit):
        return sentence_list(request, experiment)
    setup = {
        "document": document_of(experiment.design),
        "revision": experiment.revision,
        "sizes": {name: {"least": task.sizes[0], "most": task.sizes[-1]} for name, task in TASKS.items()},
        "passageFiles": experiment.materials.passage_files,
        "slug": experiment.slug,
        "url": reverse("api-experiment", args=[pk]),
    }
    context = {"experiment": experiment, "setup": setup, "set_aside": experiment.set_aside.defer("document")}
    return render(request, "experiments/editor.html", context)


def checks(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    context = {
        "experiment": experiment,
        "problems": problems_of(experiment),
        "hints": design_hints(experiment.materials, experiment.is_draft),
        "minutes": estimated_minutes(experiment.materials),
    }
    return render(request, "experiments/_problems.html", context)


def _editor_with_undo(pk: int) -> str:
    return f"{reverse('sentences', args=[pk])}?replaced=1"


@require_POST
def put_sentences_back(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    version = request.POST.get("version", "")
    with refusal_shown(request):
        if version.isdecimal() and len(version) < 19:
            put_back(experiment, int(version))
    return redirect(_editor_with_undo(pk))


def _starting_point(form: Any, experiment: Experiment | None, file_name: str) -> dict[str, Any]:
    if experiment is None:
        kind = IMPORT_KINDS.get(form.get("kind"), KINDS[YesNo.name])
        title = file_name.rpartition(".")[0][:200]
        return {"title": title, "task": kind.task.name, "distribution": kind.distribution(form.get("distribution"))}
    current = document_of(experiment.design)
    return current | {key: [] for key in SENTENCE_KEYS} if form.get("replace") else current


def _chosen_uses(chosen: dict[str, Any], encoding: str) -> dict[str, str]:
    """Another encoding may give better guesses, so then only the uses that were set by hand are kept."""
    uses = {key.removeprefix("use-"): str(use) for key, use in chosen.items() if key.startswith("use-")}
    if chosen.get("encoding_was") == encoding:
        return uses
    return {key: uses[key] for key in _set_by_hand(chosen) if key in uses}


def _set_by_hand(chosen: dict[str, Any]) -> list[str]:
    shown = {key.removeprefix("was-"): use for key, use in chosen.items() if key.startswith("was-")}
    just_now = {key for key, use in shown.items() if chosen.get(f"use-{key}", use) != use}
    return sorted(just_now | set(chosen.get("by_hand", "").split()))


def _accept(
    request: HttpRequest, experiment: Experiment | None, proposal: Proposal, reading: Reading, remove_marks: bool
) -> str:
    """Saves the file's sentences, and gives the address to go on to."""
    if experiment is None:
        experiment = made_once(request, lambda: create_experiment(request.user, proposal.document))
    elif request.POST.get("replace"):
        replace_sentences(experiment, proposal.document)
        return _editor_with_undo(experiment.pk)
    else:
        with transaction.atomic():
            revision = experiment.revision
            experiment.lock()
            if experiment.revision != revision:  # Someone saved while the file was being read.
                proposal = propose(reading, document_of(experiment.design), remove_marks, proposal.plain_list_role)
            if proposal.errors:
                raise ValidationError(proposal.errors)
            update_experiment(experiment, sentences_in(proposal.document), await_files=True)
        messages.success(request, "The file's sentences are in the draft, with all that was there before.")
    return reverse("sentences", args=[experiment.pk])


def import_materials(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The browser sends the file again with each change, so nothing is kept here before it is accepted."""
    experiment = None if pk is None else editable(request, pk)
    form = request.POST
    if "file" not in request.FILES:
        page = "experiments/_import_preview.html" if request.method == "POST" else "experiments/import.html"
        return render(
            request, page, {"experiment": experiment, "kinds": IMPORT_KINDS, "distributions": DISTRIBUTION_MENU}
        )
    upload: Any = request.FILES["file"]
    # Choices made for one file mean nothing for the next.
    signature = f"{upload.name}:{upload.size}"
    chosen = form.dict() if form.get("signature") == signature else {}
    encoding = str(chosen["encoding"]) if chosen.get("encoding") in ENCODINGS.split() else None
    reading = read_materials(upload.read(), encoding, _chosen_uses(chosen, encoding or ""))
    keep_marks = bool(chosen.get("keep_marks"))
    if keep_marks:
        reading.entries = with_marks_kept(reading.entries)
    role = str(chosen["plain_list"]) if chosen.get("plain_list") in PLAIN_LIST_ROLES else ""
    proposal = propose(reading, _starting_point(form, experiment, upload.name), not keep_marks, role)
    if "accept" in form and not proposal.errors:
        try:
            return HttpResponseClientRedirect(_accept(request, experiment, proposal, reading, not keep_marks))
        except (ValidationError, Conflict) as error:
            proposal.errors = errors_of(error)
    context = {
        "reading": reading,
        "proposal": proposal,
        "signature": signature,
        "by_hand": " ".join(_set_by_hand(chosen)),
        "present": len(experiment.materials.sentences) if experiment else 0,
        "replace": bool(form.get("replace")),
        "uses": {use: name for use, (name, _) in USES.items()},
        "plain_list_roles": PLAIN_LIST_ROLES,
        "encodings": ENCODINGS.split(),
        "encoding": encoding or "",
        "has_marks": any(entry.mark for entry in reading.entries),
        "keep_marks": keep_marks,
    }
    return render(request, "experiments/_import_preview.html", context)
