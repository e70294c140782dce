"""REST routes for an experiment's sentences and recordings."""

from typing import Any

import msgspec
from django.db import transaction
from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..access import editable, viewable
from ..design.export import materials_rows
from ..design.proposal import propose
from ..design.rules import read_generator
from ..design.short_forms import document_of
from ..design.validation import clean_text
from ..files.materials import read_materials
from ..limits import MOST_CONDITIONS, MOST_SEGMENTS, MOST_SENTENCES
from ..storage.corrections import correct_sentence, wording_of_sentence
from ..storage.recordings import add_recordings, recording_response, uploaded_recordings
from ..storage.replacing import sentences_in
from ..storage.saving import update_experiment
from ..text.generator import Generator, find_segments, merge_segments, split_segment, substitutes_of
from ..text.words import word_spans
from .requests import asks_for
from .responses import csv_response

LONGEST_PROTOTYPE = 400


def _pair() -> serializers.ListField:
    return serializers.ListField(
        child=serializers.IntegerField(min_value=0), min_length=2, max_length=2, required=False
    )


class SegmentsSerializer(serializers.Serializer):
    """Sentences to find the segments of; or a generator, its rows of substitutes, and a split or merge to make."""

    sentences = serializers.ListField(max_length=MOST_CONDITIONS, required=False)
    sets = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(allow_blank=True), max_length=MOST_CONDITIONS),
        max_length=MOST_SENTENCES // 2,
        default=list,
        help_text="With sentences: sets already written, to find the rows of substitutes for.",
    )
    language = serializers.CharField(default="", max_length=35)
    generator = serializers.JSONField(required=False)
    rows = serializers.ListField(
        child=serializers.ListField(child=serializers.CharField(allow_blank=True)),
        max_length=MOST_SENTENCES,
        default=list,
    )
    split = _pair()
    merge = _pair()


def _segmented(asked: dict[str, Any]) -> tuple[Generator, list[list[str]]]:
    if "sentences" in asked:
        sentences = [clean_text(one, longest=LONGEST_PROTOTYPE) for one in asked["sentences"]]
        generator = find_segments(sentences, asked["language"])
        if not 0 < len(generator.segments) <= MOST_SEGMENTS:
            raise serializers.ValidationError(
                {"sentences": [f"Write the first set, in up to {MOST_SEGMENTS} segments."]}
            )
        # Sentences too long to be a prototype weren't made from one.
        sets: list[list[str]] = [
            own if all(len(one) <= LONGEST_PROTOTYPE for one in own) else [] for own in asked["sets"]
        ]
        return generator, [substitutes_of(generator, own, asked["language"]) for own in sets]
    generator = read_generator(asked.get("generator"))
    rows = [(row + [""] * MOST_SEGMENTS)[: len(generator.segments)] for row in asked["rows"]]
    try:
        for name, change in (("split", split_segment), ("merge", merge_segments)):
            if name in asked:
                generator, rows = change(generator, rows, *asked[name])
    except IndexError, ValueError:
        raise serializers.ValidationError({name: [f"There is nothing to {name} at that place."]}) from None
    return generator, rows


class Segments(APIView):
    def post(self, request: Request) -> Response:
        generator, rows = _segmented(SegmentsSerializer().run_validation(request.data))
        cuts = [[start for start, _ in word_spans(segment)[1:]] for segment in generator.segments]
        return Response({"generator": msgspec.to_builtins(generator), "rows": rows, "cuts": cuts})


class MaterialsCsv(APIView):
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        experiment = viewable(request, pk)
        return csv_response(experiment, "materials.csv", materials_rows(experiment.materials))


class MaterialsFile(APIView):
    parser_classes = (MultiPartParser,)

    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        if (upload := request.FILES.get("file")) is None:
            raise serializers.ValidationError({"file": ["Send a file of sentences."]})
        reading = read_materials(upload.read())
        with transaction.atomic():
            experiment.lock()  # Otherwise what a colleague saves meanwhile would be undone.
            proposal = propose(reading, document_of(experiment.design), remove_marks=True)
            if proposal.errors:
                raise serializers.ValidationError({"file": proposal.errors})
            update_experiment(experiment, sentences_in(proposal.document), await_files=True)
        return Response(document_of(experiment.design))


class OneSentence(APIView):
    def patch(self, request: Request, pk: int, number: int) -> Response:
        sentence = correct_sentence(editable(request, pk), number, request.data, request.user)
        return Response({"sentence_id": sentence.number, **wording_of_sentence(sentence)})


class Recordings(APIView):
    parser_classes = (MultiPartParser,)

    def get(self, request: Request, pk: int) -> Response:
        recordings = uploaded_recordings(viewable(request, pk)).order_by("name")
        return Response(list(recordings.values("name", "key", "content_type")))

    def post(self, request: Request, pk: int) -> Response:
        names = add_recordings(editable(request, pk), request.FILES.getlist("files"), asks_for(request, "keep_both"))
        return Response({"names": names}, status=201)


class OneRecording(APIView):
    def get(self, request: Request, pk: int, key: str) -> HttpResponseBase:
        return recording_response(request, get_object_or_404(viewable(request, pk).recordings, key=key))
