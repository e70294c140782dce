"""REST routes for saved recipes."""

from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from rest_framework.exceptions import ValidationError
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.access import editable, viewable
from experiments.models import Experiment

from ..jobs.requesting import request_results
from ..jobs.series import Series
from ..models import SavedRecipe
from ..saved.checking import read_recipe
from ..saved.saving import add_recipe, change_recipe, delete_recipe
from .api import job_response, rehearsal_asked
from .downloads import preregistration_file


def _described(request: Request, saved: SavedRecipe) -> dict[str, Any]:
    return {
        "id": saved.pk,
        "url": request.build_absolute_uri(reverse("api-recipe", args=[saved.experiment_id, saved.pk])),
        "standing": saved.standing,
        "planned_on": saved.planned_on,
        "revision": saved.revision,
        "recipe": saved.document,
    }


def _saved(experiment: Experiment, pk: int) -> SavedRecipe:
    return get_object_or_404(experiment.recipes, pk=pk)


def _seen_revision(request: Request) -> int | None:
    given = request.query_params.get("revision")
    if given is not None and not (given.isdecimal() and len(given) < 10):
        raise ValidationError({"revision": ["The revision must be a whole number."]})
    return None if given is None else int(given)


class Recipes(APIView):
    def get(self, request: Request, pk: int) -> Response:
        experiment = viewable(request, pk, or_imported=True)
        return Response([_described(request, saved) for saved in experiment.recipes.all()])

    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk, or_imported=True)
        return Response(_described(request, add_recipe(experiment, read_recipe(request.data))), status=201)


class OneRecipe(APIView):
    def get(self, request: Request, pk: int, recipe: int) -> Response:
        return Response(_described(request, _saved(viewable(request, pk, or_imported=True), recipe)))

    def put(self, request: Request, pk: int, recipe: int) -> Response:
        experiment = editable(request, pk, or_imported=True)
        saved = _saved(experiment, recipe)
        changed = change_recipe(experiment, saved.pk, read_recipe(request.data), _seen_revision(request))
        return Response(_described(request, changed))

    def delete(self, request: Request, pk: int, recipe: int) -> Response:
        experiment = editable(request, pk, or_imported=True)
        delete_recipe(experiment, _saved(experiment, recipe).pk)
        return Response(status=204)


class RecipeAnalyses(APIView):
    def post(self, request: Request, pk: int, recipe: int) -> Response:
        experiment = viewable(request, pk, or_imported=True)
        series = Series(experiment, _saved(experiment, recipe), rehearsal=rehearsal_asked(request))
        return job_response(request, request_results(series, retry=True))


class Preregistration(APIView):
    def get(self, request: Request, pk: int) -> HttpResponse:
        return preregistration_file(viewable(request, pk))
