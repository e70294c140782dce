"""Background questions, and screening by them."""

import re
from typing import TYPE_CHECKING, Any

from rest_framework.exceptions import ValidationError

from ..wording import wording_of
from .fields import clean_text

if TYPE_CHECKING:
    from ..models import Experiment

Question = dict[str, Any]
TYPES = {"yes-no": "Yes or no", "text": "Text", "number": "Number", "choice": "One of several"}
MOST_QUESTIONS = 30
KEY_PATTERN = r"^[^\W\d]\w*\Z"
# These have no text of their own, so they follow the survey's language.
USUAL_QUESTIONS = {"native": "yes-no", "native_language": "text", "training": "yes-no"}


def usual_questions() -> list[Question]:
    return [{"key": key, "type": kind, "text": "", "options": [], "admit": []} for key, kind in USUAL_QUESTIONS.items()]


def questions_of(experiment: Experiment) -> list[Question]:
    texts = wording_of(experiment)
    return [question | {"text": question["text"] or texts[question["key"]]} for question in experiment.questions]


def read_answer(question: Question, given: Any) -> Any:
    if question["type"] == "text":
        return clean_text(given, "An answer", 500)
    if question["type"] == "number":
        if type(given) in (int, float) and abs(given) < 1e12:
            return given
        raise ValidationError(f"{question['key']} needs a number.")
    if given in question["options"] if question["type"] == "choice" else isinstance(given, bool):
        return given
    raise ValidationError(f"{question['key']} needs {' or '.join(question['options'] or ['true', 'false'])}.")


def remember_questions(experiment: Experiment, following: list[Question]) -> None:
    """Before an edit. Answers stay as they were given, and only the question that was put says what they are."""
    outgoing = [question for question in experiment.questions if question not in following]
    experiment.earlier_questions = [one for one in experiment.earlier_questions if one not in outgoing] + outgoing


def _versions(experiment: Experiment, key: str) -> list[Question]:
    """Every form in which this question was put, the latest first."""
    return [one for one in (*experiment.questions, *reversed(experiment.earlier_questions)) if one["key"] == key]


def _fits(question: Question, answer: Any) -> bool:
    try:
        read_answer(question, answer)
    except ValidationError:
        return False
    return True


def _as_answered(experiment: Experiment, question: Question, answer: Any) -> Question:
    """The latest form of the question that allows this answer. A page that loaded before an edit has an earlier one."""
    return next((one for one in _versions(experiment, question["key"]) if _fits(one, answer)), question)


def options_ever_offered(experiment: Experiment, key: str) -> list[str]:
    return list(dict.fromkeys(option for question in _versions(experiment, key) for option in question["options"]))


def read_background(experiment: Experiment, given: dict[str, Any]) -> dict[str, Any]:
    """Answers to questions that aren't asked are dropped, as the questions may have changed since the page loaded."""
    background = {}
    for question in experiment.questions:
        answer = given.get(question["key"])
        if answer in (None, ""):
            continue
        try:
            background[question["key"]] = read_answer(_as_answered(experiment, question, answer), answer)
        except ValidationError as error:
            raise ValidationError({"background": error.detail}) from None
    return background


def no_longer_offered(experiment: Experiment, background: dict[str, Any]) -> dict[str, Any]:
    """The answers that a form of today's questions can't show, and so must not erase when it is saved."""
    asked = {question["key"]: question for question in experiment.questions}
    return {key: answer for key, answer in background.items() if key not in asked or not _fits(asked[key], answer)}


def _admits(question: Question, answer: Any) -> bool:
    admit = question["admit"]
    if not admit or not _fits(question, answer):
        return True
    return admit[0] <= answer <= admit[1] if question["type"] == "number" else answer in admit


def is_screened_out(experiment: Experiment, background: dict[str, Any]) -> bool:
    """Only an answer that was given can turn someone away."""
    for question in experiment.questions:
        if question["admit"] and question["key"] in background:
            answer = background[question["key"]]
            if not _admits(_as_answered(experiment, question, answer), answer):
                return True
    return False


def without_free_text(experiment: Experiment, background: dict[str, Any]) -> dict[str, Any]:
    """Yes, no, numbers and chosen options stay, whatever has become of their questions since."""
    return {
        key: answer
        for key, answer in background.items()
        if re.match(KEY_PATTERN, key)
        and (isinstance(answer, int | float) or answer in options_ever_offered(experiment, key))
    }
