"""Correcting a typo after opening. Those who have already started keep the wording that they were given."""

from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404
from rest_framework.exceptions import ValidationError

from minijudge_web.errors import Conflict

from ..models import Experiment, Sentence
from .fields import clean_text
from .leftovers import refuse_added_leftover


@transaction.atomic
def correct_sentence(experiment: Experiment, number: int, changes: Any, author: Any) -> Sentence:
    experiment.lock()
    if experiment.is_draft:
        raise Conflict("A draft has nothing to correct: just edit it.")
    sentence = get_object_or_404(experiment.sentences, number=number)
    if not hasattr(changes, "get") or not {"text", "context"} & set(changes):
        raise ValidationError({"text": ["Give the corrected text or context."]})
    text, context = (clean_text(changes.get(key, getattr(sentence, key)), f"The {key}") for key in ("text", "context"))
    if not text and not sentence.recording_id:
        raise ValidationError({"text": ["A sentence can't be blank."]})
    if author is not None:  # An archive's corrections have none. They happened, whatever they were.
        refuse_added_leftover(sentence.text, text)
    if (text, context) != (sentence.text, sentence.context):
        experiment.revision += 1
        experiment.save(update_fields=["revision"])
        earlier = {"earlier_text": sentence.text, "earlier_context": sentence.context}
        sentence.corrections.create(revision=experiment.revision, author=author, **earlier)
        sentence.text, sentence.context = text, context
        sentence.save(update_fields=["text", "context"])
    return sentence
