"""Downloading and opening archives."""

import time

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import viewable
from experiments.models import Experiment
from experiments.web.api import summary
from experiments.web.requests import asks_for, refusal_shown
from experiments.web.responses import file_name

from ..archive.reading import read_archive
from ..archive.writing import write_archive
from ..jobs.requesting import finished_results, request_results
from ..models import Analysis

SECONDS_TO_WAIT = {Analysis.State.QUEUED.value: 2, Analysis.State.RUNNING.value: 60}


def _results_once_ready(experiment: Experiment) -> Analysis | None:
    """Ask for the results of the answers as they now stand, and wait a while if a worker takes them up."""
    started = time.monotonic()
    job = request_results(experiment, retry=True)
    while job.is_pending and time.monotonic() - started < SECONDS_TO_WAIT[job.state]:
        time.sleep(0.1)
        job.refresh_from_db(fields=["state"])
    return finished_results(experiment)


class Archive(APIView):
    def get(self, request: Request, pk: int) -> FileResponse:
        experiment = viewable(request, pk)
        with_answers = asks_for(request, "answers") and not experiment.is_draft
        results = _results_once_ready(experiment) if with_answers else None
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
        return redirect(read_archive(request.user, request.FILES.get("file")))
    return redirect("home")
