"""The sentences tab: the editor while a draft, corrections afterwards; and importing a file."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Prefetch
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRedirect
from rest_framework.exceptions import ValidationError

from minijudge_web.errors import Conflict

from ..access import editable, viewable
from ..design.checks import design_problems, estimated_minutes
from ..design.corrections import correct_sentence
from ..design.hints import design_hints
from ..design.materials import materials_of
from ..design.proposal import propose
from ..design.storage import create_experiment, document_of, update_experiment
from ..design.validation import errors_of
from ..files.columns import USES
from ..files.design import with_marks_kept
from ..files.materials import read_materials
from ..models import USUAL_DISTRIBUTIONS, Correction, Distribution, Experiment
from .quick_start import KINDS
from .requests import refusal_shown

PER_PAGE = 100
ENCODINGS = (
    "utf-8 utf-16 cp1252 mac-roman cp1250 cp1251 cp1253 cp1254 cp1255 cp1256 cp874 big5 gb18030 shift-jis euc-kr"
)


@never_cache
def sentences(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    context: dict[str, Any] = {"experiment": experiment}
    if experiment.is_draft and experiment.can_edit:
        setup = {
            "document": document_of(experiment),
            "revision": experiment.revision,
            "slug": experiment.slug,
            "url": reverse("api-experiment", args=[pk]),
        }
        return render(request, "experiments/editor.html", context | {"setup": setup})
    history = Prefetch("corrections", Correction.objects.select_related("author"))
    found = experiment.sentences.filter(text__icontains=request.GET.get("find", "").replace("\0", "")).order_by(
        "number"
    )
    page = Paginator(found.select_related("recording").prefetch_related(history), PER_PAGE).get_page(
        request.GET.get("page")
    )
    return render(request, "experiments/sentences.html", context | {"page": page})


def checks(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    context = {
        "experiment": experiment,
        "problems": design_problems(experiment),
        "hints": design_hints(experiment, materials_of(experiment)),
        "minutes": estimated_minutes(materials_of(experiment)),
    }
    return render(request, "experiments/_problems.html", context)


@require_POST
def correct(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    with refusal_shown(request):
        correct_sentence(editable(request, pk), number, request.POST, request.user)
        messages.success(
            request, "Corrected. Anyone who has already started keeps the earlier wording, as the CSV shows."
        )
    return redirect(f"{reverse('sentences', args=[pk])}?{request.GET.urlencode()}")


def _starting_point(form: Any, experiment: Experiment | None, file_name: str) -> dict[str, Any]:
    if experiment is None:
        slug = form.get("kind") if form.get("kind") in KINDS else "yes-no"
        distribution = Distribution.SNAP if slug == "snap" else form.get("distribution") or Distribution.ALL
        return {"title": file_name.rpartition(".")[0][:200], "task": KINDS[slug].task, "distribution": distribution}
    current = document_of(experiment)
    return current | ({"contrasts": [], "fillers": [], "practice": [], "checks": []} if form.get("replace") else {})


def import_materials(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    """The browser sends the file again with each change, so nothing is kept here before it is accepted."""
    experiment, form = None if pk is None else editable(request, pk), request.POST
    if "file" not in request.FILES:
        page = "experiments/_import_preview.html" if request.method == "POST" else "experiments/import.html"
        return render(request, page, {"experiment": experiment, "kinds": KINDS, "distributions": USUAL_DISTRIBUTIONS})
    upload: Any = request.FILES["file"]
    # Choices made for one file mean nothing for the next.
    signature = f"{upload.name}:{upload.size}"
    chosen = form.dict() if form.get("signature") == signature else {}
    uses = {key.removeprefix("use-"): str(use) for key, use in chosen.items() if key.startswith("use-")}
    encoding = str(chosen["encoding"]) if chosen.get("encoding") in ENCODINGS.split() else None
    reading = read_materials(upload.read(), encoding, uses if chosen.get("encoding_was") == (encoding or "") else {})
    keep_marks = bool(chosen.get("keep_marks"))
    if keep_marks:
        reading.entries = with_marks_kept(reading.entries)
    proposal = propose(reading, _starting_point(form, experiment, upload.name), not keep_marks)
    if "accept" in form and not proposal.errors:
        try:
            if experiment:
                update_experiment(experiment, proposal.document)
            experiment = experiment or create_experiment(request.user, proposal.document)
            return HttpResponseClientRedirect(reverse("sentences", args=[experiment.pk]))
        except (ValidationError, Conflict) as error:
            proposal.errors = errors_of(error)
    context = {
        "reading": reading,
        "proposal": proposal,
        "signature": signature,
        "uses": {use: name for use, (name, _) in USES.items()},
        "encodings": ENCODINGS.split(),
        "encoding": encoding or "",
        "has_marks": any(entry.mark for entry in reading.entries),
        "keep_marks": keep_marks,
    }
    return render(request, "experiments/_import_preview.html", context)
