"""Surveys on paper (Myers 2009, §3.5). A printed sheet is a participant, who holds a place until it is discarded."""

import hashlib
import json
from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.materials import Materials
from experiments.design.part_rules import COMPREHENSION
from experiments.design.problems import abbreviated_list
from experiments.models import Experiment
from experiments.tasks import AnswerError, Task, YesNo
from experiments.text.prompts import slots_in

from ..models import Outcome, Participant, Trial
from ..records.erasure import answers_changed, delete_participant
from ..records.exclusions import judge_again, lock
from .answers import finish
from .enrolment import enrol
from .texts import prompt_of

MOST_SHEETS_AT_ONCE = 200
SKIPPED = "-"

# By position, what is typed for an item's judgment and for its question.
Typed = dict[int, tuple[str, str]]


def beyond_paper(materials: Materials) -> list[str]:
    """What the survey has that a printed sheet can't."""
    design = materials.design
    parts = materials.parts
    prompts = {prompt_of(design, part) for part in parts}
    has = {
        "recordings": materials.media["audio"],
        "images or video": materials.media["image"] or materials.media["video"],
        "timed displays or deadlines": any(part.is_timed or part.fixation_ms for part in design.parts),
        "feedback": any(part.feedback for part in design.parts),
        "further questions on an item": any(part.follow_ups for part in design.parts),
        "“can't rate”": any(part.cant_rate for part in design.parts),
        "introductions or later questionnaires": any(part.intro or part.questions for part in design.parts),
        "groups that depend on an answer": design.grouping_question,
        "more than one task or question": len({part.task for part in parts}) > 1 or len(prompts) > 1,
        "a question that changes with the item": materials.attribute_names and any(map(slots_in, prompts)),
        "this kind of answer": not all(part.task.paper_control for part in parts),
    }
    return [feature for feature, is_used in has.items() if is_used]


def task_on_paper(experiment: Experiment) -> Task:
    return experiment.materials.parts[0].task


@transaction.atomic
def add_sheets(experiment: Experiment, count: int, newest_seen: int | None = None) -> list[Participant]:
    """`newest_seen` is the highest number among the sheets that the researcher's page showed."""
    experiment.lock()
    if newest_seen is not None and experiment.participants.filter(on_paper=True, number__gt=newest_seen).exists():
        raise Conflict("Sheets have just been added, and are listed below. Press Add again if you need more.")
    if features := beyond_paper(experiment.materials):
        raise Conflict(f"A survey with {', or with '.join(features)} can't be printed.")
    if not 1 <= count <= MOST_SHEETS_AT_ONCE:
        raise ValidationError(f"Print 1 to {MOST_SHEETS_AT_ONCE} sheets at a time.")
    return [enrol(experiment, on_paper=True) for _ in range(count)]


@transaction.atomic
def discard_sheet(sheet: Participant) -> None:
    lock(sheet)
    if sheet.state != Participant.State.STARTED:
        raise Conflict("This sheet's answers have been entered. Exclude it instead.")
    delete_participant(sheet)


def _reply_of(trial: Trial) -> bool | None:
    return (trial.replies or {}).get(COMPREHENSION)


def as_typed(task: Task, trial: Trial) -> tuple[str, str]:
    """What would be typed for its judgment and for its question."""
    blank = "" if trial.outcome == Outcome.PENDING else SKIPPED
    judgment = blank if trial.value is None else task.to_paper(trial.value)
    reply = _reply_of(trial)
    return judgment, blank if reply is None else YesNo().to_paper(reply)


def _fill_in(experiment: Experiment, trials: list[Trial], typed: Typed) -> None:
    """An item's judgment or its question can be blank while the other is answered."""
    task = task_on_paper(experiment)
    problems = []
    for trial in trials:
        judgment, reply = (text.strip() for text in typed.get(trial.position, ("", "")))
        try:
            trial.outcome = Outcome.BLANK if judgment == SKIPPED else Outcome.ANSWERED
            trial.value = None if judgment == SKIPPED else task.from_paper(judgment)
            trial.replies = None if reply in ("", SKIPPED) else {COMPREHENSION: bool(YesNo().from_paper(reply))}
        except AnswerError:
            given = f"{judgment} {reply}".strip()
            problems.append(f"Item {trial.position}: “{given}” is not an answer. Type {SKIPPED} for one left blank.")
    if problems:
        raise ValidationError(problems[:10])


def _corrected_background(sheet: Participant, given: dict[str, Any]) -> dict[str, Any]:
    """An answer that was left alone stays, even if its question has since been changed or removed."""
    retired = sheet.experiment.questionnaire.no_longer_offered(sheet.background)
    kept = {key: answer for key, answer in retired.items() if given.get(key, answer) == answer}
    changed = {key: answer for key, answer in given.items() if key not in kept}
    return kept | sheet.experiment.questionnaire.read(changed)


def _answers(trials: list[Trial], background: dict[str, Any]) -> dict[str, Any]:
    """All that a sheet holds, by what a message calls it."""
    items = {f"item {trial.position}": (trial.value, _reply_of(trial)) for trial in trials}
    return items | {f"“{key}”": answer for key, answer in background.items()}


def _version(answers: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(answers, sort_keys=True).encode()).hexdigest()[:16]


def version_of(sheet: Participant) -> str:
    """Changes whenever the sheet's stored answers do."""
    return _version(_answers(list(sheet.trials.all()), sheet.background))


def _refuse_if_different(stored: dict[str, Any], entered: dict[str, Any]) -> None:
    if places := [place for place in stored | entered if stored.get(place) != entered.get(place)]:
        raise Conflict(
            "This sheet was saved somewhere else after you opened it, "
            f"and yours differs in {abbreviated_list(places, 10)}. "
            "Nothing was changed. Check those against the paper, then save again to use yours.",
            "stale",
        )


@transaction.atomic
def enter_sheet(sheet: Participant, typed: Typed, background: dict[str, Any], seen: str | None = None) -> None:
    """Entering a sheet again corrects it. `seen` is the version that the typist started from."""
    lock(sheet)
    trials = list(sheet.trials.order_by("position"))
    stored = _answers(trials, sheet.background)
    _fill_in(sheet.experiment, trials, typed)
    background = _corrected_background(sheet, background)
    if seen not in (None, _version(stored)):
        _refuse_if_different(stored, _answers(trials, background))

    for trial in trials:  # bulk_update would store None as JSON's null.
        trial.save(update_fields=["outcome", "value", "replies"])
    sheet.background = background
    sheet.save(update_fields=["background"])
    if sheet.state == Participant.State.STARTED:
        finish(sheet.pk)
        sheet.refresh_from_db()
    else:
        judge_again(sheet)
    answers_changed.send(Participant, experiment=sheet.experiment)
