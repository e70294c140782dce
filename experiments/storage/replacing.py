"""Replacing all of a draft's sentences. Those that were there are set aside, and can be put back."""

from django.db import transaction

from ..design.document import SENTENCE_KEYS
from ..design.short_forms import Document, document_of
from ..models import Experiment
from .saving import update_experiment

MOST_SET_ASIDE = 10


def sentences_in(document: Document) -> Document:
    return {key: document.get(key, []) for key in SENTENCE_KEYS}


@transaction.atomic
def replace_sentences(experiment: Experiment, document: Document) -> None:
    experiment.lock()
    before = sentences_in(document_of(experiment.design))
    sentences = list(experiment.materials.sentences.values())
    update_experiment(experiment, sentences_in(document), await_files=True)
    if sentences and sentences_in(document_of(experiment.design)) != before:
        first = sentences[0].caption
        experiment.set_aside.create(document=before, sentence_count=len(sentences), first_sentence=first)
        oldest = list(experiment.set_aside.values_list("pk", flat=True)[MOST_SET_ASIDE:])
        experiment.set_aside.filter(pk__in=oldest).delete()


@transaction.atomic
def put_back(experiment: Experiment, pk: int) -> None:
    """The present sentences are set aside in their turn. Asking twice does it once."""
    experiment.lock()
    if earlier := experiment.set_aside.filter(pk=pk).first():
        earlier.delete()
        replace_sentences(experiment, earlier.document)
