"""Pages for a classroom and for paper."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from rest_framework.exceptions import ValidationError

from experiments.access import editable, viewable
from experiments.base.errors import Conflict
from experiments.base.links import reach
from experiments.design.document import Question
from experiments.design.questions import worded_questions
from experiments.design.validation import errors_of
from experiments.models import Experiment
from experiments.tasks import YesNo
from experiments.web.requests import survey_link

from ..models import Participant
from ..records.exclusions import broken_rule, is_reinstated
from ..taking.paper import (
    SKIPPED,
    add_sheets,
    as_typed,
    beyond_paper,
    discard_sheet,
    enter_sheet,
    task_on_paper,
    version_of,
)
from ..taking.session import session_of
from ..taking.texts import page_texts


def classroom(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk)
    context = {"link": survey_link(request, experiment), "reach": reach(), **page_texts(experiment)}
    return render(request, "surveys/classroom.html", context)


def _whole_number(text: str) -> int | None:
    return int(text) if text.isdecimal() and len(text) < 9 else None


def paper(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    sheets = experiment.participants.filter(on_paper=True)
    errors = []
    if request.method == "POST":
        form = request.POST
        try:
            if "discard" in form:
                # After a double click it has already gone.
                if sheet := sheets.filter(number=_whole_number(form.get("discard", "")) or 0).first():
                    discard_sheet(sheet)
            else:
                count = _whole_number(form.get("count", "")) or 0
                add_sheets(experiment, count, _whole_number(form.get("newest", "")))
            return redirect("paper", pk)
        except (ValidationError, Conflict) as error:
            errors = errors_of(error)
            if isinstance(error, Conflict) and error.code == "full":
                errors = ["There are not that many places left. Plan more participants in the settings."]
    waiting = any(sheet.state == Participant.State.STARTED for sheet in sheets)
    newest = max((sheet.number for sheet in sheets), default=0)
    context = {"experiment": experiment, "sheets": sheets, "waiting": waiting, "newest": newest, "errors": errors}
    context["beyond_paper"] = beyond_paper(experiment.materials)
    return render(request, "surveys/paper.html", context)


def _paper_instructions(experiment: Experiment, shown: dict[str, Any]) -> str:
    """A task may have other instructions for paper. A researcher's own still come before our usual ones."""
    own = experiment.design.wording
    on_screen = shown["task"].wording_key("instructions")
    on_paper = shown["task"].wording_key("instructions_on_paper")
    if on_screen in own and on_paper not in own:
        return shown["instructions"]
    return shown["texts"].get(on_paper, shown["instructions"])


def printable(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk)
    waiting = experiment.participants.filter(on_paper=True, state=Participant.State.STARTED).select_related("consent")
    context = page_texts(experiment)
    context["instructions"] = _paper_instructions(experiment, context)
    context["sheets"] = [(sheet, session_of(sheet)["trials"]) for sheet in waiting]
    return render(request, "surveys/printable.html", context)


def _as_field(answer: Any) -> str:
    """A background answer as its form field holds it."""
    if isinstance(answer, bool):
        return "true" if answer else "false"
    return "" if answer is None else str(answer)


def _from_field(question: Question, text: str, stored: Any) -> Any:
    if text == _as_field(stored):
        return stored
    if text.strip() == SKIPPED and text not in question.options:
        return None
    if question.type == "yes-no":
        return {"true": True, "false": False}.get(text, text)
    if question.type == "number":
        with suppress(ValueError):  # What can't be converted is refused later, by name.
            return float(text)
    return text


def _ticks(question: Question, stored: Any) -> dict[str, str]:
    """The label of each box that can be ticked, by its value. A question whose answer is written has none."""
    ticks = {option: option for option in question.options}
    if question.type == "yes-no":
        ticks = {"true": "Yes", "false": "No"}
    if ticks and stored is not None:
        ticks.setdefault(_as_field(stored), f"{stored} (no longer offered)")
    return ticks


def _question_rows(sheet: Participant, fields: dict[str, str | None]) -> list[dict[str, Any]]:
    rows = []
    for question in worded_questions(sheet.experiment.design):
        ticks = _ticks(question, sheet.background.get(question.key))
        rows.append(
            {
                "key": question.key,
                "type": question.type,
                "text": question.text,
                "ticks": ticks.items(),
                "answer": fields[question.key],
            }
        )
    return rows


def _saved_message(sheet: Participant, earlier_exclusion: str) -> str:
    saved = f"Sheet {sheet.number} is saved."
    if sheet.exclusion and sheet.exclusion == earlier_exclusion:
        return f"{saved} It stays excluded: “{sheet.exclusion}”."
    if sheet.exclusion:
        return f"{saved} A rule excludes it: “{sheet.exclusion}”."
    if earlier_exclusion:
        return f"{saved} It now breaks no rule, and counts again."
    if is_reinstated(sheet) and (reason := broken_rule(sheet)):
        return f"{saved} It stays included, as was decided, despite a rule: “{reason}”."
    return saved


def enter(request: HttpRequest, pk: int, number: int) -> HttpResponse:
    experiment = editable(request, pk)
    sheets = experiment.participants.filter(on_paper=True)
    sheet = get_object_or_404(sheets, number=number)
    version = version_of(sheet)
    task = task_on_paper(experiment)
    typed = {trial.position: as_typed(task, trial) for trial in sheet.trials.all()}
    keys = [question.key for question in experiment.design.questions]
    # None leaves a question with nothing ticked, where "" ticks “Left blank”.
    fields: dict[str, str | None] = dict.fromkeys(keys)
    if sheet.state == Participant.State.COMPLETE:
        fields = {key: _as_field(sheet.background.get(key)) for key in keys}
    errors = []
    if request.method == "POST":
        form = request.POST
        typed = {n: (form.get(f"value-{n}", ""), form.get(f"reply-{n}", "")) for n in typed}
        fields = {key: form.get(f"about-{key}") for key in keys}
        background = {
            key: _from_field(question, fields[key] or "", sheet.background.get(key))
            for key, question in zip(keys, experiment.design.questions, strict=True)
        }
        earlier_exclusion = sheet.exclusion
        try:
            enter_sheet(sheet, typed, background, form.get("seen"))
        except ValidationError as error:
            errors = errors_of(error)
            version = form.get("seen", version)  # They have not yet been told of any other save.
        except Conflict as error:
            errors = errors_of(error)
        else:
            messages.success(request, _saved_message(sheet, earlier_exclusion))
            following = sheets.filter(state=Participant.State.STARTED, number__gt=number).first()
            return redirect("enter-sheet", pk, following.number) if following else redirect("paper", pk)
    context = {
        "experiment": experiment,
        "sheet": sheet,
        "version": version,
        "errors": errors,
        "trials": [(trial, *typed[trial["position"]]) for trial in session_of(sheet)["trials"]],
        "questions": _question_rows(sheet, fields),
        "answers": " ".join([SKIPPED, *task.paper_answers]),
        "replies": " ".join([SKIPPED, *YesNo().paper_answers]),
    }
    return render(request, "surveys/enter_sheet.html", context)
