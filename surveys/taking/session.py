"""What a participant's browser is told. Nothing here hints at a condition or a prediction."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from django.urls import reverse

from experiments.design.document import Role, Sentence
from experiments.design.materials import Materials, PartMaterials, Shown
from experiments.design.recruitment import ending
from experiments.models import Experiment
from experiments.text.markup import has_markup, to_html

from ..assignment.dealing import trials_at
from ..assignment.seats import Seat
from ..models import QUESTIONNAIRE, Outcome, Participant, numbers_in


@dataclass(frozen=True)
class Viewing:
    """How one person meets the materials."""

    materials: Materials
    revision: int  # which fixes the wording
    file_urls: dict[str, str]  # by name, which could give a condition away and so is never sent

    def trial(self, position: int, part: PartMaterials, shown: Shown) -> dict[str, Any]:
        sentences = [self.materials.as_seen(self.materials.sentences[number], self.revision) for number in shown]
        trial: dict[str, Any] = {"position": position, "part": part.settings.name, **self._shown(sentences)}
        stimulus = part.showing(shown)[0]
        if stimulus.questioned:
            trial["question"] = sentences[shown.index(stimulus.questioned.number)].question
        if stimulus.source.role == Role.PRACTICE:
            trial["practice"] = True
        return trial

    def _shown(self, sentences: Sequence[Sentence]) -> dict[str, Any]:
        shown: dict[str, Any] = {"sentences": [sentence.text for sentence in sentences]}
        if any(sentence.context for sentence in sentences):
            shown["contexts"] = [sentence.context for sentence in sentences]
        texts = [text for sentence in sentences for text in (sentence.text, sentence.context)]
        if styled := {text: to_html(text) for text in texts if has_markup(text)}:
            shown["html"] = styled
        for kind in ("audio", "image", "video"):
            names = [getattr(sentence, kind) for sentence in sentences]
            if any(names):
                shown[kind] = [self.file_urls.get(name) for name in names]
        return shown


def _viewing(experiment: Experiment, revision: int, shown: Sequence[Shown], files_url: str) -> Viewing:
    """Only the files of these trials are looked up, as a pool can have tens of thousands."""
    materials = experiment.materials
    names = {name for numbers in shown for number in numbers for name in materials.sentences[number].files}
    names.update(materials.passage_files)
    keys = experiment.recordings.filter(name__in=names).values_list("name", "key")
    return Viewing(materials, revision, {name: f"{files_url}{key}/" for name, key in keys})


def session_of(participant: Participant) -> dict[str, Any]:
    experiment = participant.experiment
    stored = list(participant.trials.order_by("position").values_list("position", "part", "shown", "outcome"))
    judged = [(position, part, numbers_in(shown)) for position, part, shown, _ in stored if shown != QUESTIONNAIRE]
    files_url = reverse("api-session", args=[participant.token]) + "audio/"
    viewing = _viewing(experiment, participant.revision, [shown for _, _, shown in judged], files_url)
    parts = experiment.materials.parts
    return {
        "token": participant.token,
        "trials": [viewing.trial(position, parts[part], shown) for position, part, shown in judged],
        "answered": [position for position, _, _, outcome in stored if outcome != Outcome.PENDING],
        **completion_of(participant),
    }


def unsaved_session(experiment: Experiment, seat: Seat, order_seed: int, files_url: str) -> dict[str, Any]:
    """Trials that are stored nowhere, so that a preview or a test run can never count."""
    dealt = trials_at(seat, order_seed)
    viewing = _viewing(experiment, experiment.revision, [trial.shown for trial in dealt], files_url)
    return {"trials": [viewing.trial(position, trial.part, trial.shown) for position, trial in enumerate(dealt, 1)]}


def completion_of(participant: Participant) -> dict[str, Any]:
    if participant.state != Participant.State.COMPLETE:
        return {"complete": False}
    if participant.completion_code:
        return {"complete": True, "ending": {"code": participant.completion_code}}
    recruitment = participant.experiment.design.recruitment
    return {"complete": True, "ending": ending(recruitment, "completion", participant.platform_id)}
