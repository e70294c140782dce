"""Background questions, and screening and grouping by them."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from ..wording import wording_of
from .document import KEY_PATTERN, Design, Question
from .validation import clean_text, errors_under

Background = dict[str, Any]  # one participant's answers, by key
TYPES = {"yes-no": "Yes or no", "text": "Text", "number": "Number", "choice": "One of several"}


def worded_questions(design: Design) -> list[Question]:
    """The usual ones get their text in the survey's language."""
    texts = wording_of(design.language, design.wording)
    return [replace(question, text=question.text or texts[question.key]) for question in design.questions]


def opening_questions(design: Design) -> list[Question]:
    """Those that no part asks."""
    later = {key for part in design.parts for key in part.questions}
    return [question for question in worded_questions(design) if question.key not in later]


def read_answer(question: Question, given: Any) -> Any:
    if question.type == "text":
        return clean_text(given, "An answer", 500)
    if question.type == "number":
        if type(given) in (int, float) and abs(given) < 1e12:
            return given
        raise ValidationError(f"{question.key} needs a number.")
    is_offered = given in question.options if question.type == "choice" else isinstance(given, bool)
    if not is_offered:
        raise ValidationError(f"{question.key} needs {' or '.join(question.options or ['true', 'false'])}.")
    return given


def group_name(answer: Any) -> str:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return str(answer)


def group_names(question: Question) -> list[str]:
    """Those that the question admits."""
    return [group_name(answer) for answer in question.admit or question.options or (True, False)]


def _fits(question: Question, answer: Any) -> bool:
    try:
        read_answer(question, answer)
    except ValidationError:
        return False
    return True


def _admits(question: Question, answer: Any) -> bool:
    if not question.admit or not _fits(question, answer):
        return True
    if question.type == "number":
        lowest, highest = question.admit
        return lowest <= answer <= highest
    return answer in question.admit


@dataclass(frozen=True)
class Questionnaire:
    """A survey's background questions. Answers stay as they were given, so earlier forms of each are kept too."""

    present: Sequence[Question]
    earlier: Sequence[Question] = ()  # as they stood before each edit since opening, oldest first

    def earlier_after(self, following: Sequence[Question]) -> list[Question]:
        outgoing = [question for question in self.present if question not in following]
        return [question for question in self.earlier if question not in outgoing] + outgoing

    def _versions(self, key: str) -> list[Question]:
        """The latest first."""
        return [question for question in (*self.present, *reversed(self.earlier)) if question.key == key]

    def _as_answered(self, question: Question, answer: Any) -> Question:
        """The latest form that allows this answer. A page that loaded before an edit has an earlier one."""
        return next((version for version in self._versions(question.key) if _fits(version, answer)), question)

    def options_ever_offered(self, key: str) -> list[str]:
        return list(dict.fromkeys(option for question in self._versions(key) for option in question.options))

    def read(self, given: Background) -> Background:
        """Answers to questions that aren't asked are dropped, as those may have changed since the page loaded."""
        background = {}
        for question in self.present:
            answer = given.get(question.key)
            if answer not in (None, ""):
                with errors_under("background"):
                    background[question.key] = read_answer(self._as_answered(question, answer), answer)
        return background

    def require(self, keys: Sequence[str], background: Background) -> None:
        for question in self.present:
            is_required = question.required or question.groups
            if is_required and question.key in keys and background.get(question.key) in (None, ""):
                raise ValidationError({"background": [f"{question.key} needs an answer."]})

    def never_optional(self, keys: Sequence[str]) -> list[str]:
        """A page that loaded before a question became required lets it be skipped."""
        return [key for key in keys if all(version.required for version in self._versions(key))]

    def no_longer_offered(self, background: Background) -> Background:
        """The answers that a form of today's questions can't show, and so must not erase when it is saved."""
        asked = {question.key: question for question in self.present}
        return {key: answer for key, answer in background.items() if key not in asked or not _fits(asked[key], answer)}

    def screens_out(self, background: Background) -> bool:
        """Only an answer that was given can turn someone away."""
        for question in self.present:
            if question.key not in background:
                continue
            answer = background[question.key]
            if question.admit and not _admits(self._as_answered(question, answer), answer):
                return True
            if question.groups and group_name(answer) not in group_names(question):
                return True  # An option that has since been removed has no places.
        return False

    def group_of(self, background: Background) -> str:
        """By the question that defines groups, if there is one."""
        for question in self.present:
            if question.groups and question.key in background:
                return group_name(background[question.key])
        return ""

    def without_free_text(self, background: Background) -> Background:
        """Yes, no, numbers and chosen options stay, whatever has become of their questions since."""
        kept = {}
        for key, answer in background.items():
            is_closed = isinstance(answer, int | float) or answer in self.options_ever_offered(key)
            if is_closed and re.fullmatch(KEY_PATTERN, key):
                kept[key] = answer
        return kept
