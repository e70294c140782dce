"""The part of the design document that is about collecting answers, and not about the sentences."""

import re
from typing import Any

from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from .. import limits
from ..wording import default_wording
from .fields import Label, clean_text
from .questions import KEY_PATTERN, MOST_QUESTIONS, TYPES, USUAL_QUESTIONS, read_answer, usual_questions
from .recruitment import OUTCOMES, PLATFORMS
from .validation import Strict, repeated


class ExclusionRulesSerializer(Strict):
    """Rules that leave a participant out of the results. They can be set only before opening."""

    most_failed_checks = serializers.IntegerField(min_value=0, max_value=10_000, allow_null=True, default=0)
    non_native = serializers.BooleanField(default=False)
    known_answers = serializers.BooleanField(default=False)
    least_comprehension = serializers.FloatField(min_value=0, max_value=1, allow_null=True, default=None)
    least_median_rt_ms = serializers.IntegerField(min_value=0, max_value=60_000, allow_null=True, default=None)


class QuestionSerializer(Strict):
    key = serializers.RegexField(
        KEY_PATTERN, max_length=40, error_messages={"invalid": "A question's column name is one word."}
    )
    type = serializers.ChoiceField(list(TYPES), default="text")
    text = Label(max_length=500, default="", allow_blank=True)
    options = serializers.ListField(child=Label(max_length=200), max_length=50, default=list)
    admit = serializers.ListField(
        max_length=50,
        default=list,
        help_text="Screening: the answers that admit someone, or a number's lowest and highest.",
    )

    def validate(self, question: dict[str, Any]) -> dict[str, Any]:
        key, kind, admit = question["key"], question["type"], question["admit"]
        if not question["text"] and key not in USUAL_QUESTIONS:
            raise ValidationError(f"The question {key} needs its wording.")
        if (kind == "choice") != (len(question["options"]) > 1):
            raise ValidationError(f"{key}: give options for “one of several” alone, and then at least two.")
        if admit and (kind == "text" or (kind == "number" and len(admit) != 2)):
            raise ValidationError(f"{key}: free text can't screen, and a number needs the lowest and highest to admit.")
        return question | {"admit": [read_answer(question, answer) for answer in admit]}


class RecruitmentSerializer(Strict):
    """Each ending is a code to show, or an address to go on to."""

    platform = serializers.ChoiceField(list(PLATFORMS), default="", allow_blank=True)
    repeats = serializers.ChoiceField(["resume", "refuse"], default="resume")
    completion, screen_out, no_consent = (Label(max_length=1000, default="", allow_blank=True) for _ in OUTCOMES)

    def validate(self, recruitment: dict[str, str]) -> dict[str, str]:
        for given in (recruitment[outcome] for outcome in OUTCOMES):
            if not re.fullmatch(r"https?://[^\s/]+\S*|[\w-]{0,100}", given):
                raise ValidationError(f"“{given[:40]}” is neither a code nor an address that starts with https://.")
        if (
            recruitment["platform"] == "sona"
            and recruitment["completion"]
            and "survey_code=" not in recruitment["completion"]
        ):
            raise ValidationError(
                "SONA gives credit through its client-side completion URL, which ends in survey_code=XXXX."
            )
        return recruitment


class SettingsSerializer(Strict):
    """What can still be changed after opening."""

    title = Label(max_length=200, default="", allow_blank=True)
    participants = serializers.IntegerField(
        min_value=1, max_value=limits.MOST_PARTICIPANTS, allow_null=True, default=None
    )
    language = serializers.RegexField(
        r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*\Z",
        max_length=35,
        default="en",
        error_messages={"invalid": "Give a language code, such as en, tr or zh-Hant."},
    )
    wording = serializers.DictField(default=dict, help_text="Texts that replace those that participants would see.")
    closes_at = serializers.DateTimeField(allow_null=True, default=None)
    questions = serializers.ListField(child=QuestionSerializer(), max_length=MOST_QUESTIONS, default=usual_questions)
    recruitment = RecruitmentSerializer(default=lambda: RecruitmentSerializer().run_validation({}))

    def validate_questions(self, questions: list[dict[str, Any]]) -> list[dict[str, Any]]:
        if key := repeated(question["key"] for question in questions):
            raise ValidationError(f"Two questions are called {key}.")
        return questions

    def validate_wording(self, wording: dict[str, Any]) -> dict[str, str]:
        if unknown := set(wording) - set(default_wording("en")):
            raise ValidationError(f"There is no text called “{min(unknown)}”.")
        texts = {key: clean_text(text, f"The {key} text", 20_000) for key, text in wording.items()}
        return {key: text for key, text in texts.items() if text}
