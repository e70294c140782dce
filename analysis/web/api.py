"""REST routes for results."""

from typing import Any

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.exceptions import ParseError, ValidationError
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import viewable

from ..exports.documents import FIGURE_NAME
from ..jobs.plan_requests import request_plan
from ..jobs.requesting import cancel, request_results, standing_for
from ..jobs.stored_results import result_json
from ..models import Analysis
from ..plots.options import OptionError, read_options
from .downloads import analysis_file, examples_file, finished_job, myers_file
from .sent_recipes import series_asked


def described(request: Request, job: Analysis) -> dict[str, Any]:
    return {
        "id": job.pk,
        "url": request.build_absolute_uri(reverse("api-analysis", args=[job.experiment_id, job.pk])),
        "state": job.state,
        "progress": job.progress,
        "error": job.error if job.state == Analysis.State.FAILED else None,
        "waiting_for": job.error if job.state == Analysis.State.QUEUED and job.error else None,
        "result": result_json(job) if job.state == Analysis.State.DONE else None,
    }


def _job(request: Request, pk: int, job: int) -> Analysis:
    return standing_for(get_object_or_404(viewable(request, pk, or_imported=True).analyses, pk=job))


def job_response(request: Request, job: Analysis) -> Response:
    return Response(described(request, job), status=202 if job.is_pending else 200)


def rehearsal_asked(request: Request) -> str:
    effect = request.query_params.get("rehearse", "")
    if effect not in ("", *Analysis.Rehearsal):
        raise ValidationError({"rehearse": [f"Rehearse {' or '.join(Analysis.Rehearsal)}."]})
    return effect


class Analyses(APIView):
    parser_classes = (*APIView.parser_classes, FormParser, MultiPartParser)

    def post(self, request: Request, pk: int) -> Response:
        series, notice = series_asked(request, viewable(request, pk, or_imported=True), rehearsal_asked(request))
        response = job_response(request, request_results(series, retry=True))
        if notice:
            response.data["notice"] = notice
        return response


class OneAnalysis(APIView):
    def get(self, request: Request, pk: int, job: int) -> Response:
        return Response(described(request, _job(request, pk, job)))

    def delete(self, request: Request, pk: int, job: int) -> Response:
        found = _job(request, pk, job)
        cancel(found)  # Whoever may start a plan or a recipe may stop it, and asking again carries on.
        return Response(described(request, found))


class Plans(APIView):
    def post(self, request: Request, pk: int) -> Response:
        job = request_plan(viewable(request, pk, or_imported=True), request.user, request.data)
        return job_response(request, job)


class AnalysisFile(APIView):
    def get(self, request: Request, pk: int, job: int, name: str) -> HttpResponseBase:
        found = finished_job(viewable(request, pk, or_imported=True), job)
        try:
            options = read_options(request.query_params.dict()) if FIGURE_NAME.fullmatch(name) else None
            return analysis_file(found, name, options)
        except OptionError as error:
            raise ParseError(str(error), "figure_option") from None


class Examples(APIView):
    def get(self, request: Request, pk: int) -> HttpResponse:
        return examples_file(viewable(request, pk))


class MyersFile(APIView):
    def get(self, request: Request, pk: int) -> HttpResponse:
        number = request.query_params.get("contrast", "1")
        return myers_file(viewable(request, pk), int(number) if number.isdecimal() and len(number) < 5 else 0)
