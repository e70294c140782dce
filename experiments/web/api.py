"""REST routes for designing an experiment."""

from dataclasses import asdict
from typing import Any

from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..access import editable, owned, restorable, viewable
from ..design.checks import design_problems
from ..design.edits import Clashing, MergeSerializer, Opened, merge_edits
from ..design.recruitment import without_endings
from ..design.renaming import rename_factor
from ..design.storage import create_experiment, document_of, duplicate_experiment, update_experiment
from ..lifecycle import close_survey, delete_experiment, open_survey, pause_survey, restore_experiment
from ..models import Access, Experiment
from .requests import asks_for, survey_link


def summary(request: Request, experiment: Experiment) -> dict[str, Any]:
    return {
        "id": experiment.pk,
        "title": experiment.title,
        "task": experiment.task,
        "distribution": experiment.distribution,
        "participants": experiment.planned_participants,
        "state": experiment.current_state,
        "revision": experiment.revision,
        "slug": experiment.slug,
        "link": None if experiment.is_draft or experiment.imported else survey_link(request, experiment),
        "access": experiment.access or Access.OWNER,  # One that was not fetched has just been made.
        "imported": experiment.imported,
        "simulated": experiment.simulated,
        "created_at": experiment.created_at,
    }


class Experiments(GenericAPIView):
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(Experiment.objects.visible_to(request.user)) or []
        return self.get_paginated_response([summary(request, experiment) for experiment in page])

    def post(self, request: Request) -> Response:
        experiment = create_experiment(request.user, request.data)
        return Response(summary(request, experiment) | document_of(experiment), status=201)


class OneExperiment(APIView):
    def get(self, request: Request, pk: int) -> Response:
        document = document_of(experiment := viewable(request, pk))
        if not experiment.can_edit:
            document["recruitment"] = without_endings(experiment.recruitment)
        return Response(summary(request, experiment) | document)

    def patch(self, request: Request, pk: int) -> Response:
        update_experiment(experiment := editable(request, pk), request.data)
        return Response(summary(request, experiment) | document_of(experiment))

    def delete(self, request: Request, pk: int) -> Response:
        delete_experiment(owned(request, pk, or_imported=True))
        return Response(status=204)


class MergeEdits(APIView):
    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        try:
            merged = merge_edits(experiment, request.user, **MergeSerializer().run_validation(request.data))
        except Clashing as error:
            clashes = [asdict(clash) for clash in error.clashes]
            return Response({"detail": str(error), "code": error.code, "clashes": clashes}, status=409)
        except Opened as error:
            return Response({"detail": str(error), "code": error.code, "correctable": error.correctable}, status=409)
        return Response(summary(request, experiment) | document_of(experiment) | {"merged": merged})


class Factors(APIView):
    def patch(self, request: Request, pk: int) -> Response:
        rename_factor(experiment := editable(request, pk), request.data)
        return Response(summary(request, experiment) | document_of(experiment))


class Problems(APIView):
    def get(self, request: Request, pk: int) -> Response:
        return Response([asdict(problem) for problem in design_problems(viewable(request, pk))])


class Open(APIView):
    def post(self, request: Request, pk: int) -> Response:
        notice = open_survey(experiment := editable(request, pk))
        return Response(summary(request, experiment) | ({"notice": notice} if notice else {}))


class Restore(APIView):
    def post(self, request: Request, pk: int) -> Response:
        restore_experiment(experiment := restorable(request, pk))
        return Response(summary(request, experiment))


class Pause(APIView):
    def post(self, request: Request, pk: int) -> Response:
        pause_survey(experiment := editable(request, pk))
        return Response(summary(request, experiment))


class Close(APIView):
    def post(self, request: Request, pk: int) -> Response:
        close_survey(experiment := editable(request, pk))
        return Response(summary(request, experiment))


class Duplicate(APIView):
    def post(self, request: Request, pk: int) -> Response:
        copy = duplicate_experiment(viewable(request, pk), request.user, asks_for(request, "grow"))
        return Response(summary(request, copy), status=201)
