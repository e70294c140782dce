"""REST routes for surveys on paper."""

from typing import Any

from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import editable
from experiments.limits import MOST_SENTENCES

from ..models import Participant
from ..taking.paper import add_sheets, enter_sheet
from ..taking.session import session_of


class SheetsSerializer(serializers.Serializer):
    count = serializers.IntegerField()


class EntrySerializer(serializers.Serializer):
    answers = serializers.ListField(
        child=serializers.CharField(max_length=20),
        max_length=MOST_SENTENCES,
        help_text="In printed order, as typed on the page: - if blank, and any question's answer after a space.",
    )
    background = serializers.DictField(default=dict)


def _described(sheet: Participant) -> dict[str, Any]:
    return {"participant": sheet.number, "status": sheet.status, "trials": session_of(sheet)["trials"]}


class Sheets(APIView):
    def post(self, request: Request, pk: int) -> Response:
        sheets = add_sheets(editable(request, pk), SheetsSerializer().run_validation(request.data)["count"])
        return Response([_described(sheet) for sheet in sheets], status=201)


class OneSheet(APIView):
    def put(self, request: Request, pk: int, number: int) -> Response:
        sheet = get_object_or_404(editable(request, pk).participants, on_paper=True, number=number)
        entry = EntrySerializer().run_validation(request.data)
        if len(entry["answers"]) != (items := sheet.trials.count()):
            raise serializers.ValidationError({"answers": [f"This sheet has {items} items."]})
        typed = {}
        for position, answer in enumerate(entry["answers"], 1):
            judgment, _, reply = answer.partition(" ")
            typed[position] = (judgment, reply)
        enter_sheet(sheet, typed, entry["background"])
        return Response(_described(sheet))
