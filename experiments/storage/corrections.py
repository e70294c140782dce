"""Correcting a typo after opening. Those who have already started keep the wording that they were given."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from django.db import transaction
from django.http import Http404
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..design.cell_checks import refuse_added_leftover
from ..design.document import ITEM_KEYS, SENTENCE_KEYS, Design, Sentence
from ..design.numbering import with_sentences
from ..design.short_forms import Document
from ..design.validation import clean_text, printable_errors
from ..models import Experiment
from .saving import store

WORDING_KEYS = ("text", "context", "question")


def wording_of_sentence(sentence: Sentence) -> dict[str, str]:
    return {key: getattr(sentence, key) for key in WORDING_KEYS}


def sentence_numbered(experiment: Experiment, number: int) -> Sentence:
    if number not in experiment.materials.sentences:
        raise Http404
    return experiment.materials.sentences[number]


@transaction.atomic
@printable_errors()
def correct_sentence(experiment: Experiment, number: int, changes: Any, author: Any) -> Sentence:
    experiment.lock()
    if experiment.is_draft:
        raise Conflict("A draft has nothing to correct: just edit it.")
    earlier = sentence_numbered(experiment, number)
    if not hasattr(changes, "get") or not set(WORDING_KEYS) & set(changes):
        raise ValidationError({"text": ["Give the corrected text, context or question."]})
    wording = {key: clean_text(changes[key], f"The {key}") for key in WORDING_KEYS if key in changes}
    corrected = replace(earlier, **wording)
    if not corrected.caption:
        raise ValidationError({"text": ["A sentence can't be blank."]})
    if bool(corrected.question) != bool(earlier.question):
        raise ValidationError({"question": ["After opening, a question can be reworded, but not added or removed."]})
    if author is not None:  # An archive's corrections have none. They happened, whatever they were.
        refuse_added_leftover(earlier.text, corrected.text)
    if corrected != earlier:
        experiment.revision += 1
        experiment.corrections.create(
            sentence_number=number,
            revision=experiment.revision,
            author=author,
            earlier_text=earlier.text,
            earlier_context=earlier.context,
            earlier_question=earlier.question,
        )
        store(experiment, with_sentences(experiment.design, lambda one: corrected if one.number == number else one))
    return corrected


def _written(document: Document) -> Iterator[Document]:
    rows = [matched for contrast in document.get("contrasts", []) for matched in contrast["sets"]]
    rows += [item for key in ITEM_KEYS for item in document.get(key, [])]
    return (sentence for row in rows for sentence in row["sentences"] if sentence)


def _stored(design: Design, document: Document) -> Iterator[Sentence]:
    """In the order of `_written`."""
    return replace(design, **{key: [] for key in SENTENCE_KEYS if key not in document}).sentences()


def _without_wording(document: Document) -> Document:
    bare = deepcopy({key: document[key] for key in SENTENCE_KEYS if key in document})
    for sentence in _written(bare):
        sentence.update(text="", context="", question="question" in sentence)
    return bare


def corrections_in(design: Design, stored: Document, edited: Document) -> dict[int, dict[str, str]] | None:
    """The new wording of each reworded sentence, by its number. None if more than wording has changed."""
    if _without_wording(stored) != _without_wording(edited):
        return None
    wordings: dict[int, dict[str, str]] = {}
    reworded = {}
    for sentence, written in zip(_stored(design, stored), _written(edited), strict=True):
        wording = {key: written.get(key, "") for key in WORDING_KEYS}
        if wordings.setdefault(sentence.number, wording) != wording:
            return None  # Two contrasts share the sentence, and it was reworded in one alone.
        if wording != wording_of_sentence(sentence):
            reworded[sentence.number] = wording
    return reworded
