"""Correcting a typo after opening. Those who have already started keep the wording that they were given."""

from collections.abc import Iterator
from copy import deepcopy
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..models import Experiment, Sentence
from .document import ITEM_KEYS, Document
from .fields import SentenceData, clean_text
from .leftovers import refuse_added_leftover
from .materials import Materials, Text, materials_of
from .validation import printable_errors

WORDING_KEYS = ("text", "context", "question")


@transaction.atomic
@printable_errors()
def correct_sentence(experiment: Experiment, number: int, changes: Any, author: Any) -> Sentence:
    experiment.lock()
    if experiment.is_draft:
        raise Conflict("A draft has nothing to correct: just edit it.")
    sentence = get_object_or_404(experiment.sentences, number=number)
    if not hasattr(changes, "get") or not set(WORDING_KEYS) & set(changes):
        raise ValidationError({"text": ["Give the corrected text, context or question."]})
    earlier = {key: getattr(sentence, key) for key in WORDING_KEYS}
    wording = {key: clean_text(changes.get(key, earlier[key]), f"The {key}") for key in WORDING_KEYS}
    if not wording["text"] and not sentence.recording_id:
        raise ValidationError({"text": ["A sentence can't be blank."]})
    if bool(wording["question"]) != bool(earlier["question"]):
        raise ValidationError({"question": ["After opening, a question can be reworded, but not added or removed."]})
    if author is not None:  # An archive's corrections have none. They happened, whatever they were.
        refuse_added_leftover(earlier["text"], wording["text"])
    if wording != earlier:
        experiment.revision += 1
        experiment.save(update_fields=["revision"])
        history = {f"earlier_{key}": text for key, text in earlier.items()}
        sentence.corrections.create(revision=experiment.revision, author=author, **history)
        for key, text in wording.items():
            setattr(sentence, key, text)
        sentence.save(update_fields=WORDING_KEYS)
    return sentence


def _written(document: Document) -> Iterator[SentenceData]:
    rows = [matched for contrast in document.get("contrasts", []) for matched in contrast["sets"]]
    rows += [item for key in ITEM_KEYS for item in document.get(key, [])]
    return (sentence for row in rows for sentence in row["sentences"] if sentence)


def _stored(materials: Materials, document: Document) -> Iterator[Text]:
    """In the order of `_written`."""
    rows = [matched for contrast in materials.contrasts for matched in contrast.sets] if "contrasts" in document else []
    rows += [item for key, role in ITEM_KEYS.items() if key in document for item in materials.with_role(role)]
    return (sentence for row in rows for sentence in row.sentences.values())


def _without_wording(document: Document) -> Document:
    bare = deepcopy({key: document[key] for key in ("contrasts", *ITEM_KEYS) if key in document})
    for sentence in _written(bare):
        sentence.update(text="", context="", question="question" in sentence)
    return bare


def corrections_in(experiment: Experiment, stored: Document, edited: Document) -> dict[int, dict[str, str]] | None:
    """The new wording of each reworded sentence, by its number. None if more than wording has changed."""
    if _without_wording(stored) != _without_wording(edited):
        return None
    wordings: dict[Text, dict[str, str]] = {}
    for sentence, written in zip(_stored(materials_of(experiment), stored), _written(edited), strict=True):
        wording = {key: written.get(key, "") for key in WORDING_KEYS}
        if wordings.setdefault(sentence, wording) != wording:
            return None  # Two contrasts share the sentence, and it was reworded in one alone.
    return {
        sentence.number: wording
        for sentence, wording in wordings.items()
        if any(getattr(sentence, key) != text for key, text in wording.items())
    }
