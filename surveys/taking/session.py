"""A session: all that one participant's browser is told."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse
from msgspec import to_builtins

from experiments.design.materials import PartMaterials, Shown
from experiments.design.recruitment import ending
from experiments.models import Experiment

from ..assignment.dealing import trials_at
from ..assignment.seats import Seat
from ..models import QUESTIONNAIRE, Outcome, Participant, numbers_in
from .parts import sent_parts
from .trials import Viewing

Judged = Sequence[tuple[PartMaterials, Shown]]  # one person's trials, in order


def _file_urls(experiment: Experiment, judged: Judged, files_url: str) -> dict[str, str]:
    """Only the files of these trials are looked up, as a pool can have tens of thousands."""
    materials = experiment.materials
    names = {name for _, shown in judged for number in shown for name in materials.sentences[number].files}
    names.update(materials.passage_files)
    keys = experiment.recordings.filter(name__in=names).values_list("name", "key")
    return {name: f"{files_url}{key}/" for name, key in keys}


def _contents(experiment: Experiment, seat: Seat, revision: int, judged: Judged, files_url: str) -> dict[str, Any]:
    viewing = Viewing(experiment.materials, revision, _file_urls(experiment, judged, files_url))
    trials = [viewing.trial(position, part, shown) for position, (part, shown) in enumerate(judged, 1)]
    contents = {"trials": to_builtins(trials)}
    if experiment.design.parts:
        contents["parts"] = to_builtins(list(sent_parts(viewing, seat.parts, trials)))
    return contents


def session_of(participant: Participant) -> dict[str, Any]:
    experiment = participant.experiment
    parts = experiment.materials.parts
    stored = list(participant.trials.order_by("position").values_list("position", "part", "shown", "outcome"))
    judged = [(parts[part], numbers_in(shown)) for _, part, shown, _ in stored if shown != QUESTIONNAIRE]
    files_url = reverse("api-session", args=[participant.token]) + "audio/"
    return {
        "token": participant.token,
        **_contents(experiment, participant.seat, participant.revision, judged, files_url),
        "answered": [position for position, _, _, outcome in stored if outcome != Outcome.PENDING],
        **completion_of(participant),
    }


def unsaved_session(experiment: Experiment, seat: Seat, order_seed: int, files_url: str) -> dict[str, Any]:
    """Trials that are stored nowhere, so that a preview or a test run can never count."""
    judged = [(trial.part, trial.shown) for trial in trials_at(seat, order_seed)]
    return _contents(experiment, seat, experiment.revision, judged, files_url)


def completion_of(participant: Participant) -> dict[str, Any]:
    if participant.state != Participant.State.COMPLETE:
        return {"complete": False}
    if participant.completion_code:
        return {"complete": True, "ending": {"code": participant.completion_code}}
    recruitment = participant.experiment.design.recruitment
    return {"complete": True, "ending": ending(recruitment, "completion", participant.platform_id)}
