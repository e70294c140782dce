"""REST routes for a researcher's view of participants and their judgments."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import editable, owned, viewable
from experiments.web.requests import asks_for

from ..records.downloads import judgments_csv, judgments_xlsx, participants_csv
from ..records.erasure import anonymise, delete_participant
from ..records.exclusions import exclude, include
from ..records.participants import described


class JudgmentsCsv(APIView):
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        with_ids = asks_for(request, "platform_ids")
        return judgments_csv((editable if with_ids else viewable)(request, pk), asks_for(request, "verbatim"), with_ids)


class JudgmentsXlsx(APIView):
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        return judgments_xlsx(viewable(request, pk))


class Roster(GenericAPIView):
    def get(self, request: Request, pk: int) -> Response:
        experiment = viewable(request, pk)
        return self.get_paginated_response(
            described(experiment, self.paginate_queryset(experiment.participants.all()) or [])
        )


class Exclusion(APIView):
    def put(self, request: Request, pk: int, number: int) -> Response:
        participant = get_object_or_404(editable(request, pk).participants, number=number)
        replaced = exclude(participant, request.data.get("reason") if isinstance(request.data, dict) else None)
        if replaced:
            return Response({"reason": participant.exclusion, "replaced": replaced})
        return Response({"reason": participant.exclusion})

    def delete(self, request: Request, pk: int, number: int) -> Response:
        include(get_object_or_404(editable(request, pk).participants, number=number))
        return Response(status=204)


class ParticipantsCsv(APIView):
    def get(self, request: Request, pk: int) -> HttpResponseBase:
        with_ids = asks_for(request, "platform_ids")
        return participants_csv((editable if with_ids else viewable)(request, pk), with_ids)


class OneParticipant(APIView):
    def delete(self, request: Request, pk: int, number: int) -> Response:
        delete_participant(get_object_or_404(owned(request, pk).participants, number=number))
        return Response(status=204)


class Anonymise(APIView):
    def post(self, request: Request, pk: int) -> Response:
        anonymise(owned(request, pk))
        return Response(status=204)
