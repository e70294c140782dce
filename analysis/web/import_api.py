"""REST routes for importing results and remapping them. Pandas is loaded only when a view here runs."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from itertools import islice
from typing import Any

import msgspec
from rest_framework import serializers
from rest_framework.exceptions import ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import editable, viewable
from experiments.base.errors import Conflict
from experiments.files import FileError
from experiments.models import Experiment

from ..importing.mapping import Mapping, MappingError, results_table
from ..models import Dataset
from ..stats.inputs import DataError
lazy from ..datasets import create_import, replace_mapping
lazy from ..importing.imported import Imported
lazy from ..importing.tidy import import_table, remapped

MOST_CELLS = 48


class RemappingSerializer(serializers.Serializer):
    mapping = serializers.DictField(help_text="The keys to change. The others stay as they are.")
    revision = serializers.IntegerField(required=False, help_text="If given, it must still be the latest.")


@contextmanager
def _refusing_bad_input() -> Iterator[None]:
    try:
        yield
    except MappingError as error:
        raise ValidationError({error.option: str(error).split("\n")}) from None
    except (FileError, DataError) as error:
        raise ValidationError({"file": str(error).split("\n")}) from None
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise ValidationError({"mapping": [str(error)]}) from None


def _dataset_of(experiment: Experiment) -> Dataset:
    if not experiment.imported:
        raise Conflict("This experiment is a survey. Only imported results have a mapping.")
    return experiment.dataset


def _described(dataset: Dataset, imported: Imported) -> dict[str, Any]:
    return {
        "id": dataset.experiment_id,
        "task": imported.mapping.task,
        "notes": imported.judgments.notes,
        "cells": [cell._asdict() for cell in islice(imported.cells(), MOST_CELLS)],
        "columns": imported.source.names,
        "mapping": asdict(imported.mapping),
        "revision": dataset.revision,
    }


class Imports(APIView):
    parser_classes = (MultiPartParser,)

    def post(self, request: Request) -> Response:
        upload = request.FILES.get("file")
        if upload is None:
            raise ValidationError({"file": ["Send a results file."]})
        with _refusing_bad_input():
            mapping = msgspec.json.decode(request.POST.get("mapping") or "{}", type=Mapping)
            imported = import_table(results_table(upload.read()), mapping)
        experiment = create_import(request.user, upload.name or "", imported)
        return Response(_described(experiment.dataset, imported), status=201)


class ImportMapping(APIView):
    def get(self, request: Request, pk: int) -> Response:
        dataset = _dataset_of(viewable(request, pk, or_imported=True))
        return Response(_described(dataset, dataset.unpacked()))

    def patch(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk, or_imported=True)
        dataset = _dataset_of(experiment)
        asked = RemappingSerializer().run_validation(request.data)
        stored = dataset.unpacked()
        present = asdict(stored.mapping)
        if unknown := asked["mapping"].keys() - present.keys():
            raise ValidationError({"mapping": [f"There is no key {min(unknown)}. They are {', '.join(present)}."]})
        with _refusing_bad_input():
            mapping = msgspec.convert(present | asked["mapping"], Mapping)
            imported = remapped(stored.source, stored.source.table(), mapping)
            dataset = replace_mapping(experiment, imported, asked.get("revision", dataset.revision))
        return Response(_described(dataset, imported))
