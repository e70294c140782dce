"""REST routes for taking a survey. They need no account."""

from django.http import HttpResponseBase
from django.shortcuts import get_object_or_404
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from experiments.base.errors import Conflict
from experiments.design.questions import Background, opening_questions
from experiments.design.recruitment import ending, id_in, real_id
from experiments.design.validation import one_line
from experiments.models import Experiment, Recording, new_seed
from experiments.rates.counting import source_of
from experiments.storage.recordings import recording_response

from ..assignment.seats import Seat
from ..models import Participant
from ..records.erasure import delete_participant
from ..taking.answers import store_answer
from ..taking.comments import add_comment
from ..taking.enrolment import REFUSALS, enrol, refusal_by_state
from ..taking.session import completion_of, session_of, unsaved_session

SCREENED = {"detail": "This survey is for other speakers.", "code": "screened"}


class StartSerializer(serializers.Serializer):
    consent = serializers.BooleanField()
    consent_version = serializers.CharField(default="", help_text="Of the text that was shown; 409 if it has changed.")
    start_key = serializers.RegexField(
        r"^[\w-]{16,64}\Z", default="", help_text="Any random string. Starting again with it resumes."
    )
    platform_id = serializers.CharField(max_length=200, default="", allow_blank=True)
    id_was_typed = serializers.BooleanField(default=False, help_text="If so, it resumes nobody's survey.")
    background = serializers.DictField(default=dict)
    test = serializers.BooleanField(default=False, help_text="If so, 200 with trials and no token. Nothing is stored.")

    def validate_platform_id(self, platform_id: str) -> str:
        return one_line(platform_id, "An ID")

    def validate_consent(self, consent: bool) -> bool:
        if not consent:
            raise serializers.ValidationError("Nobody takes part without consent.")
        return consent


class Public(APIView):
    authentication_classes = ()
    permission_classes = ()


def _participant(token: str) -> Participant:
    return get_object_or_404(Participant.objects.select_related("experiment"), token=token)


def _start_test_run(experiment: Experiment, background: Background) -> Response:
    if refusal := refusal_by_state(experiment):
        raise Conflict(REFUSALS[refusal], refusal)
    if experiment.questionnaire.screens_out(background):
        return Response(SCREENED, status=409)
    seed = new_seed()
    place = seed % experiment.planned_participants
    seat = Seat(experiment.materials, experiment.seed, place, experiment.questionnaire.group_of(background))
    return Response(unsaved_session(experiment, seat, seed, f"/api/surveys/{experiment.slug}/audio/"))


class Participants(Public):
    def post(self, request: Request, slug: str) -> Response:
        experiment = get_object_or_404(Experiment, slug=slug, deleted_at=None, imported=False)
        start = StartSerializer().run_validation(request.data)
        background = experiment.questionnaire.read(start["background"])
        if not experiment.questionnaire.screens_out(background):
            experiment.questionnaire.require([one.key for one in opening_questions(experiment.design)], background)
        if start["test"]:
            return _start_test_run(experiment, background)
        participant = enrol(
            experiment,
            start_key=start["start_key"],
            platform_id=real_id(start["platform_id"])
            or id_in(request.query_params.dict(), experiment.design.recruitment.platform),
            id_was_typed=start["id_was_typed"],
            background=background,
            accepted_version=start["consent_version"],
            source=source_of(request),
        )
        if participant.state == Participant.State.SCREENED_OUT:
            way_out = ending(experiment.design.recruitment, "screen_out", participant.platform_id)
            return Response({**SCREENED, "ending": way_out}, status=409)
        return Response(session_of(participant), status=201)


class Session(Public):
    def get(self, request: Request, token: str) -> Response:
        return Response(session_of(_participant(token)), headers={"Cache-Control": "no-store"})

    def delete(self, request: Request, token: str) -> Response:
        delete_participant(_participant(token))
        return Response({"withdrawn": True})


class Answer(Public):
    def put(self, request: Request, token: str, position: int) -> Response:
        finished = store_answer(token, position, request.data)
        return Response(completion_of(finished) if finished else {"complete": False})


class Comment(Public):
    def put(self, request: Request, token: str) -> Response:
        given = request.data.get("comment") if isinstance(request.data, dict) else None
        return Response({"comment": add_comment(token, given)})


class Audio(Public):
    def get(self, request: Request, token: str, key: str) -> HttpResponseBase:
        theirs = Recording.objects.filter(experiment__participants__token=token)
        return recording_response(request, get_object_or_404(theirs, key=key))


class AudioOfTestRun(Public):
    def get(self, request: Request, slug: str, key: str) -> HttpResponseBase:
        experiment = get_object_or_404(Experiment, slug=slug)
        if refusal := refusal_by_state(experiment):
            raise Conflict(REFUSALS[refusal], refusal)
        return recording_response(request, get_object_or_404(experiment.recordings, key=key))
