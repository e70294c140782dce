"""REST routes through which the editor has what is typed or pasted read, so that it needs no parser of its own."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..files.pasted_table import Target, read_pasted_table
from ..limits import MOST_CONDITIONS_IN_ALL, MOST_FACTORS
from ..text.examples import Example, read_examples
from ..text.marks import expected_from, worse_among
from ..text.pasted import PasteError, cells_of, grid_rows, read_paste
from ..text.typed import read_levels


class ColumnSerializer(serializers.Serializer):
    kind = serializers.ChoiceField(["sentence", "attribute", "other"])
    name = serializers.CharField(allow_blank=True, trim_whitespace=False)


class ExamplesSerializer(serializers.Serializer):
    text = serializers.CharField(trim_whitespace=False, allow_blank=True)
    form = serializers.ChoiceField(
        ["examples", "one", "cells", "table"],
        default="examples",
        help_text="A paste of examples, one example, cells that stay as they are, or a table with attributes.",
    )
    size = serializers.IntegerField(
        min_value=1, max_value=MOST_CONDITIONS_IN_ALL, default=2, help_text="How many sentences a row has."
    )
    columns = serializers.ListField(
        child=ColumnSerializer(), max_length=1000, default=list, help_text="For a table: those of the editor's sheet."
    )
    start = serializers.IntegerField(min_value=0, default=0, help_text="For a table: the column to paste into.")


class LevelsSerializer(serializers.Serializer):
    typed = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=10_000),
        max_length=MOST_FACTORS,
        help_text="For each factor, its levels on one line.",
    )


def _cells(row: list[Example], size: int) -> list[dict[str, Any]]:
    worse = worse_among([example.mark for example in row[:size]])
    cells = []
    for column, example in enumerate(row):
        judged = "good" if expected_from(example.mark) == "good" else ""
        cells.append({"text": example.text, "judged": "bad" if column in worse else judged})
    return cells


def _table(asked: dict[str, Any]) -> dict[str, Any]:
    sheet = [Target(column["kind"], column["name"], position) for position, column in enumerate(asked["columns"])]
    table = read_pasted_table(asked["text"], sheet, asked["start"])
    rows = []
    for row in zip(*table.columns, strict=True):
        examples = [cell for cell in row if isinstance(cell, Example)]
        sentences = iter(_cells(examples, len(examples)))
        rows.append([next(sentences) if isinstance(cell, Example) else {"text": cell} for cell in row])
    targets = [asdict(target) for target in table.targets]
    return {"rows": rows, "notes": table.notes, "targets": targets, "has_headings": table.has_headings}


class PastedExamples(APIView):
    def post(self, request: Request) -> Response:
        asked = ExamplesSerializer().run_validation(request.data)
        notes: list[str] = []
        try:
            if asked["form"] == "table":
                return Response(_table(asked))
            if asked["form"] == "one":
                rows = [read_examples([asked["text"]])]
            elif asked["form"] == "cells":
                rows = [[Example(cell) for cell in row] for row in cells_of(asked["text"])]
            else:
                paste = read_paste(asked["text"])
                rows = grid_rows(paste, asked["size"])
                notes = paste.notes
        except PasteError as error:
            raise serializers.ValidationError({"text": [str(error)]}) from None
        return Response({"rows": [_cells(row, asked["size"]) for row in rows], "notes": notes})


class TypedLevels(APIView):
    def post(self, request: Request) -> Response:
        typed = LevelsSerializer().run_validation(request.data)["typed"]
        return Response({"levels": [read_levels(line) for line in typed]})
