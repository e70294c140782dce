"""REST routes for designing an experiment."""

from dataclasses import asdict
from typing import Any

from rest_framework import serializers
from rest_framework.generics import GenericAPIView
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from ..access import editable, owned, restorable, viewable
from ..design.merging import BOTH, MINE, THEIRS
from ..design.recruitment import without_endings
from ..design.short_forms import as_json, document_of
from ..lifecycle import close_survey, delete_experiment, open_survey, pause_survey, restore_experiment
from ..models import Access, Experiment
from ..storage.edits import Clashing, Opened, merge_edits
from ..storage.readiness import problems_of
from ..storage.renaming import rename_factor
from ..storage.saving import create_experiment, duplicate_experiment, update_experiment
from .requests import StrictSerializer, asks_for, survey_link


class MergeSerializer(StrictSerializer):
    base = serializers.DictField(help_text="The keys of `changes`, as they were when they were fetched.")
    changes = serializers.DictField(help_text="Keys of the design document, as you want them.")
    choices = serializers.DictField(
        child=serializers.ChoiceField([MINE, THEIRS, BOTH]), default=dict, help_text="By the key of each clash."
    )
    as_corrections = serializers.BooleanField(
        default=False, help_text="If the survey has opened, record changes of wording as corrections."
    )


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


def _with_document(request: Request, experiment: Experiment) -> dict[str, Any]:
    return summary(request, experiment) | document_of(experiment.design)


class Experiments(GenericAPIView):
    def get(self, request: Request) -> Response:
        page = self.paginate_queryset(Experiment.objects.visible_to(request.user)) or []
        return self.get_paginated_response([summary(request, experiment) for experiment in page])

    def post(self, request: Request) -> Response:
        experiment = create_experiment(request.user, request.data)
        return Response(_with_document(request, experiment), status=201)


class OneExperiment(APIView):
    def get(self, request: Request, pk: int) -> Response:
        experiment = viewable(request, pk)
        document = _with_document(request, experiment)
        if not experiment.can_edit:
            document["recruitment"] = as_json(without_endings(experiment.design.recruitment))
        return Response(document)

    def patch(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        update_experiment(experiment, request.data, asks_for(request, "await_files"))
        return Response(_with_document(request, experiment))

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
        return Response(_with_document(request, experiment) | {"merged": merged})


class Factors(APIView):
    def patch(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        rename_factor(experiment, request.data)
        return Response(_with_document(request, experiment))


class Problems(APIView):
    def get(self, request: Request, pk: int) -> Response:
        return Response([asdict(problem) for problem in problems_of(viewable(request, pk))])


class Open(APIView):
    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        notice = open_survey(experiment)
        return Response(summary(request, experiment) | ({"notice": notice} if notice else {}))


class Restore(APIView):
    def post(self, request: Request, pk: int) -> Response:
        experiment = restorable(request, pk)
        restore_experiment(experiment)
        return Response(summary(request, experiment))


class Pause(APIView):
    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        pause_survey(experiment)
        return Response(summary(request, experiment))


class Close(APIView):
    def post(self, request: Request, pk: int) -> Response:
        experiment = editable(request, pk)
        close_survey(experiment)
        return Response(summary(request, experiment))


class Duplicate(APIView):
    def post(self, request: Request, pk: int) -> Response:
        copy = duplicate_experiment(viewable(request, pk), request.user, asks_for(request, "grow"))
        return Response(summary(request, copy), status=201)
