"""Downloading and opening archives."""

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import viewable
from experiments.web.api import summary
from experiments.web.repeats import digest_of_form
from experiments.web.requests import asks_for, refusal_shown
from experiments.web.responses import file_name

from ..archive.reading import read_archive
from ..archive.writing import write_archive
from ..jobs.series import Series
from ..jobs.stored_results import results_once_ready


class Archive(APIView):
    def get(self, request: Request, pk: int) -> FileResponse:
        experiment = viewable(request, pk)
        with_answers = asks_for(request, "answers") and not experiment.is_draft
        results = results_once_ready(Series(experiment)) if with_answers else None
        name = "archive-without-results.zip" if with_answers and not results else "archive.zip"
        file = write_archive(experiment, with_answers)
        return FileResponse(file, as_attachment=True, filename=file_name(experiment, name))


class Archives(APIView):
    parser_classes = (MultiPartParser,)

    def post(self, request: Request) -> Response:
        return Response(summary(request, read_archive(request.user, request.FILES.get("file"))), status=201)


@require_POST
def open_archive(request: HttpRequest) -> HttpResponse:
    with refusal_shown(request):
        experiment = read_archive(request.user, request.FILES.get("file"), digest_of_form(request))
        if experiment.deleted_at is None:
            return redirect(experiment)
        messages.info(request, "That archive is still being opened. It appears here when it is whole.")
    return redirect("home")
