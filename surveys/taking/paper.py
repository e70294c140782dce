"""Surveys on paper (Myers 2009, §3.5). A printed sheet is a participant, who holds a place until it is discarded."""

from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from experiments.design.materials import materials_of
from experiments.design.questions import no_longer_offered, read_background
from experiments.models import Experiment
from experiments.task_kinds import TASKS, Task
from minijudge_web.errors import Conflict

from ..models import Participant, Trial
from ..records.erasure import answers_changed, delete_participant
from .answers import finish, read_answer
from .enrolment import enrol

MOST_SHEETS_AT_ONCE = 200
SKIPPED = "-"


@transaction.atomic
def add_sheets(experiment: Experiment, count: int) -> list[Participant]:
    if any(sentence.audio for sentence in materials_of(experiment).sentences.values()):
        raise Conflict("A survey with recordings can't be printed.")
    if not 1 <= count <= MOST_SHEETS_AT_ONCE:
        raise ValidationError(f"Print 1 to {MOST_SHEETS_AT_ONCE} sheets at a time.")
    return [enrol(experiment, on_paper=True) for _ in range(count)]


def discard_sheet(sheet: Participant) -> None:
    if sheet.state != Participant.State.STARTED:
        raise Conflict("This sheet's answers have been entered. Exclude it instead.")
    delete_participant(sheet)


def typed_form(task: str, value: int | None) -> str:
    """What would be typed for a stored answer."""
    keys = (key for key, meant in TASKS[task].paper_keys.items() if meant == value)
    return "" if value is None else next(keys, str(value))


def _read(task: str, typed: str) -> Any:
    if keys := TASKS[task].paper_keys:
        return keys.get(typed.lower(), typed)
    return int(typed) if typed.isdecimal() and len(typed) < 4 else typed


@transaction.atomic
def enter_sheet(sheet: Participant, typed: dict[int, tuple[str, str]], background: dict[str, Any]) -> None:
    """For each position, what was typed for its judgment and for its question. Entering a sheet again corrects it."""
    experiment, trials, problems = sheet.experiment, list(sheet.trials.order_by("position")), []
    for trial in trials:
        judgment, reply = (text.strip() for text in typed.get(trial.position, ("", "")))
        trial.value = trial.question_answer = None
        try:
            if judgment != SKIPPED:
                given = {
                    "value": _read(experiment.task, judgment),
                    "question_answer": None if reply in ("", SKIPPED) else _read(Task.YES_NO, reply),
                }
                answer = read_answer(given, *experiment.answer_range)
                trial.value, trial.question_answer = answer["value"], answer["question_answer"]
        except ValidationError:
            problems.append(
                (
                    f"Item {trial.position}: “{judgment} {reply}” is not an answer. Type {SKIPPED} for one left blank."
                ).replace(" ”", "”")
            )
    if problems:
        raise ValidationError(problems[:10])
    Trial.objects.bulk_update(trials, ["value", "question_answer"], batch_size=200)
    # The rules judge the corrected answers afresh.
    afresh = {"exclusion": "", "excluded_by_rule": False} if sheet.excluded_by_rule else {}
    background = no_longer_offered(experiment, sheet.background) | read_background(experiment, background)
    changes = {"state": Participant.State.STARTED, "background": background, **afresh}
    Participant.objects.filter(pk=sheet.pk).update(**changes)
    finish(sheet.pk)
    answers_changed.send(Participant, experiment=experiment)
