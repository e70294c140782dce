"""Surveys on paper (Myers 2009, §3.5). A printed sheet is a participant, who holds a place until it is discarded."""

import hashlib
import json
from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.design.materials import materials_of
from experiments.design.problems import some
from experiments.design.questions import no_longer_offered, read_background
from experiments.models import Experiment
from experiments.task_kinds import TASKS, Task

from ..models import Participant, Trial
from ..records.erasure import answers_changed, delete_participant
from ..records.exclusions import judge_again, lock
from .answers import finish, read_answer
from .enrolment import enrol

MOST_SHEETS_AT_ONCE = 200
SKIPPED = "-"

# By position, what is typed for an item's judgment and for its question.
Typed = dict[int, tuple[str, str]]


@transaction.atomic
def add_sheets(experiment: Experiment, count: int, newest_seen: int | None = None) -> list[Participant]:
    """`newest_seen` is the highest number among the sheets that the researcher's page showed."""
    experiment.lock()
    if newest_seen is not None and experiment.participants.filter(on_paper=True, number__gt=newest_seen).exists():
        raise Conflict("Sheets have just been added, and are listed below. Press Add again if you need more.")
    if any(sentence.audio for sentence in materials_of(experiment).sentences.values()):
        raise Conflict("A survey with recordings can't be printed.")
    if not 1 <= count <= MOST_SHEETS_AT_ONCE:
        raise ValidationError(f"Print 1 to {MOST_SHEETS_AT_ONCE} sheets at a time.")
    return [enrol(experiment, on_paper=True) for _ in range(count)]


@transaction.atomic
def discard_sheet(sheet: Participant) -> None:
    lock(sheet)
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


def _read_item(experiment: Experiment, judgment: str, reply: str) -> tuple[int | None, bool | None]:
    """Either can be blank while the other is answered."""
    value = None
    if judgment != SKIPPED:
        value = read_answer({"value": _read(experiment.task, judgment)}, *experiment.answer_range)["value"]
    if reply in ("", SKIPPED):
        return value, None
    return value, bool(read_answer({"value": _read(Task.YES_NO, reply)}, 0, 1)["value"])


def _fill_in(experiment: Experiment, trials: list[Trial], typed: Typed) -> None:
    problems = []
    for trial in trials:
        judgment, reply = (text.strip() for text in typed.get(trial.position, ("", "")))
        try:
            trial.value, trial.question_answer = _read_item(experiment, judgment, reply)
        except ValidationError:
            given = f"{judgment} {reply}".strip()
            problems.append(f"Item {trial.position}: “{given}” is not an answer. Type {SKIPPED} for one left blank.")
    if problems:
        raise ValidationError(problems[:10])


def _corrected_background(sheet: Participant, given: dict[str, Any]) -> dict[str, Any]:
    """An answer that was left alone stays, even if its question has since been changed or removed."""
    retired = no_longer_offered(sheet.experiment, sheet.background)
    kept = {key: answer for key, answer in retired.items() if given.get(key, answer) == answer}
    changed = {key: answer for key, answer in given.items() if key not in kept}
    return kept | read_background(sheet.experiment, changed)


def _answers(trials: list[Trial], background: dict[str, Any]) -> dict[str, Any]:
    """All that a sheet holds, by what a message calls it."""
    items = {f"item {trial.position}": (trial.value, trial.question_answer) for trial in trials}
    return items | {f"“{key}”": answer for key, answer in background.items()}


def _version(answers: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(answers, sort_keys=True).encode()).hexdigest()[:16]


def version_of(sheet: Participant) -> str:
    """Changes whenever the sheet's stored answers do."""
    return _version(_answers(list(sheet.trials.all()), sheet.background))


def _refuse_if_different(stored: dict[str, Any], entered: dict[str, Any]) -> None:
    if places := [place for place in stored | entered if stored.get(place) != entered.get(place)]:
        raise Conflict(
            f"This sheet was saved somewhere else after you opened it, and yours differs in {some(places, 10)}. "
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

    Trial.objects.bulk_update(trials, ["value", "question_answer"], batch_size=200)
    sheet.background = background
    sheet.save(update_fields=["background"])
    if sheet.state == Participant.State.STARTED:
        finish(sheet.pk)
        sheet.refresh_from_db()
    else:
        judge_again(sheet)
    answers_changed.send(Participant, experiment=sheet.experiment)
