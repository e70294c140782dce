"""What a participant's browser is told. Nothing here hints at a condition or a prediction."""

from collections.abc import Sequence
from typing import Any

from django.urls import reverse

from experiments.design.materials import Materials, Text, materials_of
from experiments.design.questions import questions_of
from experiments.design.recruitment import ending
from experiments.models import Experiment, Role
from experiments.text.markup import has_markup, to_html
from experiments.wording import direction, wording_language, wording_of

from ..assignment.seeded import derived_seed
from ..models import Participant
from .enrolment import trial_items


def _trial(materials: Materials, position: int, sentences: Sequence[Text], audio_url: str) -> dict[str, Any]:
    trial: dict[str, Any] = {"position": position, "sentences": [sentence.text for sentence in sentences]}
    if any(sentence.context for sentence in sentences):
        trial["contexts"] = [sentence.context for sentence in sentences]
    texts = [text for sentence in sentences for text in (sentence.text, sentence.context)]
    if styled := {text: to_html(text) for text in texts if has_markup(text)}:
        trial["html"] = styled
    if any(sentence.audio_key for sentence in sentences):
        trial["audio"] = [sentence.audio_key and f"{audio_url}{sentence.audio_key}/" for sentence in sentences]
    item = materials.items_showing(*(sentence.id for sentence in sentences))[0]
    if item.question:
        trial["question"] = next(one.question for one in sentences if one.id == item.question.id)
    if item.source.role == Role.PRACTICE:
        trial["practice"] = True
    return trial


def session_of(participant: Participant) -> dict[str, Any]:
    materials, trials, answered = materials_of(participant.experiment), [], []
    audio_url = reverse("api-session", args=[participant.token]) + "audio/"
    for position, value, *shown in participant.trials.order_by("position").values_list(
        "position", "value", "first", "second"
    ):
        sentences = [materials.as_seen(materials.sentences[pk], participant.revision) for pk in shown if pk]
        trials.append(_trial(materials, position, sentences, audio_url))
        if value is not None:
            answered.append(position)
    return {"token": participant.token, "trials": trials, "answered": answered, **completion_of(participant)}


def completion_code(participant: Participant) -> str:
    """Each person's own, where the researcher gave no code for all."""
    recruitment = participant.experiment.recruitment
    is_own = recruitment["platform"] == "other" and not recruitment["completion"]
    return f"{derived_seed(participant.seed, 'code'):012X}"[:8] if is_own and participant.finished_at else ""


def completion_of(participant: Participant) -> dict[str, Any]:
    if participant.state != Participant.State.COMPLETE:
        return {"complete": False}
    way_out = ending(participant.experiment.recruitment, "completion", participant.platform_id)
    return {"complete": True, "ending": {"code": code} if (code := completion_code(participant)) else way_out}


def page_texts(experiment: Experiment) -> dict[str, Any]:
    """The wording, scale and language of a page or sheet for participants."""
    texts, suffix, labels = wording_of(experiment), experiment.task.replace("-", "_"), list(experiment.scale_labels)
    if labels:
        labels[0], labels[-1] = labels[0] or texts["scale_low"], labels[-1] or texts["scale_high"]
    # Where we lack the language and the researcher has not translated the texts, they are in English.
    page_language = experiment.language if "agree" in experiment.wording else wording_language(experiment.language)
    return {
        "experiment": experiment,
        "texts": texts,
        "instructions": texts[f"instructions_{suffix}"],
        "prompt": texts[f"prompt_{suffix}"],
        "questions": questions_of(experiment),
        "labels": labels,
        "labelled_throughout": any(labels[1:-1]),
        "language": page_language,
        "direction": direction(page_language),
        "sentence_direction": direction(experiment.language),
    }


def preview_trials(experiment: Experiment, place: int, seed: int, audio_url: str) -> list[dict[str, Any]]:
    """Trials that are stored nowhere, so that a preview or a test run can never count."""
    items = trial_items(experiment, place, seed)
    return [
        _trial(materials_of(experiment), position, item.sentences, audio_url) for position, item in enumerate(items, 1)
    ]
