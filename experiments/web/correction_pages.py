"""The sentences tab where there is no editor: reading the sentences, and correcting them after opening."""

from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from rest_framework.exceptions import ValidationError

from ..access import editable
from ..base.errors import Conflict
from ..design.document import Sentence
from ..design.merging import Merge
from ..design.validation import clean_text, errors_of
from ..models import Experiment
from ..storage.corrections import WORDING_KEYS, correct_sentence, sentence_numbered, wording_of_sentence
from ..storage.renaming import levels_by_factor, rename_factor

PER_PAGE = 100


def _rows(experiment: Experiment, sentences: list[Sentence]) -> list[dict[str, Any]]:
    history = list(experiment.corrections.select_related("author"))
    names = [name for sentence in sentences for name in sentence.files]
    files = list(experiment.recordings.filter(name__in=names))
    return [
        {
            "sentence": sentence,
            "wording": wording_of_sentence(sentence),
            "files": [file for file in files if file.name in sentence.files],
            "corrections": [change for change in history if change.sentence_number == sentence.number],
        }
        for sentence in sentences
    ]


def _factor_forms(experiment: Experiment, refused: dict[str, Any]) -> list[dict[str, Any]]:
    forms = []
    for factor, levels in levels_by_factor(experiment.design).items():
        typed = refused if refused.get("factor") == factor else {}
        new_levels = [(level, typed.get("levels", {}).get(level, level)) for level in levels]
        forms.append({"factor": factor, "name": typed.get("name", factor), "levels": new_levels})
    return forms


def sentence_list(request: HttpRequest, experiment: Experiment, **refused: Any) -> HttpResponse:
    """`refused` has the `errors` of a form that was refused, and its `correction` or `renaming` as it was typed."""
    words = request.GET.get("find", "").casefold()
    found = [
        sentence for _, sentence in sorted(experiment.materials.sentences.items()) if words in sentence.text.casefold()
    ]
    page = Paginator(found, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "experiment": experiment,
        "page": page,
        "rows": _rows(experiment, list(page)),
        "factors": _factor_forms(experiment, refused.get("renaming", {})),
        "setup": {"slug": experiment.slug, "url": reverse("api-experiment", args=[experiment.pk])},
    }
    return render(request, "experiments/sentences.html", context | refused)


def _back_to_list(request: HttpRequest, pk: int) -> HttpResponse:
    return redirect(f"{reverse('sentences', args=[pk])}?{request.GET.urlencode()}")


@transaction.atomic
def _correct(request: HttpRequest, experiment: Experiment, number: int) -> None:
    """The form says what it showed, so that it undoes no correction made since."""
    experiment.lock()
    stored = wording_of_sentence(sentence_numbered(experiment, number))
    merge = Merge({})
    wording = {}
    for key in WORDING_KEYS:
        shown = clean_text(request.POST.get(f"shown_{key}", stored[key]), f"The {key}")
        typed = clean_text(request.POST.get(key, shown), f"The {key}")
        wording[key] = merge.value(key, shown, typed, stored[key])
    if merge.clashes:
        changed = [f"Meanwhile its {clash.place} was corrected to “{clash.theirs}”." for clash in merge.clashes]
        raise ValidationError([*changed, "Save again to use your wording instead."])
    correct_sentence(experiment, number, wording, request.user)


def _still_typed(request: HttpRequest, sentence: Sentence) -> dict[str, Any]:
    stored = wording_of_sentence(sentence)
    changed = [key for key in WORDING_KEYS if request.POST.get(key) != request.POST.get(f"shown_{key}")]
    typed = stored | {key: request.POST.get(key, "") for key in changed}
    return {"sentence": sentence, "stored": stored, "typed": typed}


def correct(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    experiment = editable(request, pk)
    if request.method != "POST":  # A refused form is shown at this address, and its page has links.
        return _back_to_list(request, pk)
    try:
        _correct(request, experiment, number)
    except (ValidationError, Conflict) as error:
        experiment.refresh_from_db()
        typed = _still_typed(request, sentence_numbered(experiment, number))
        return sentence_list(request, experiment, errors=errors_of(error), correction=typed)
    messages.success(request, "Corrected. Anyone who has already started keeps the earlier wording.")
    return _back_to_list(request, pk)


def rename(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    if request.method != "POST":  # A refused form is shown at this address, and its page has links.
        return _back_to_list(request, pk)
    form = request.POST
    levels = dict(zip(form.getlist("shown_level"), form.getlist("level"), strict=False))
    name = form.get("name", "")
    renaming = {"factor": form.get("factor", ""), "name": name, "levels": levels}
    with transaction.atomic():
        experiment.lock()
        present = levels_by_factor(experiment.design)
        is_outdated = present.get(form.get("factor", "")) != list(levels)
        already_done = is_outdated and present.get(name.strip()) == [level.strip() for level in levels.values()]
        try:
            if not already_done:
                rename_factor(experiment, renaming)
        except ValidationError as error:
            return sentence_list(request, experiment, errors=errors_of(error), renaming=renaming)
    messages.success(request, "Renamed. Downloads and results use the new names.")
    return redirect("sentences", pk)
