"""The forms for groups that are assigned, and for one question that is asked."""

from typing import Any

from django import forms
from django.core.exceptions import BadRequest
from msgspec.structs import replace

from ...design.document import Design, Question
from ...design.short_forms import as_json
from ...models import Experiment
from ..question_forms import QuestionForm, following_questions, initial_of, planned_for
from .conditions import show_only_if
from .editing import OutlineForm
from .task_forms import LinesField


class GroupsForm(OutlineForm):
    template = "experiments/outline/_groups.html"
    groups = LinesField(label="Assigned groups", help_text="One name per line: at least two, or none.")

    def __init__(self, experiment: Experiment, data: Any) -> None:
        super().__init__(experiment, data)
        self.initial = {**self.initial, "groups": "\n".join(self.design.groups)}

    def clean_groups(self) -> list[str]:
        groups = [" ".join(line.split()) for line in self.cleaned_data["groups"] if line]
        names = {group.casefold() for group in groups}
        for question in self.design.questions:
            if names and names <= {option.casefold() for option in question.options}:
                raise forms.ValidationError(
                    f"These are answers to “{question.text}”. Assigned groups ignore what people answer, so many "
                    "would get a label that is not theirs. Edit that question, and let it define groups."
                )
        renamed = self._renamed(groups)
        for part in self.design.parts:
            if part.group in self.design.groups and renamed.get(part.group, part.group) not in groups:
                raise forms.ValidationError(f"“{part.name}” is only for “{part.group}”. Change or remove it first.")
        return groups

    def _renamed(self, groups: list[str]) -> dict[str, str]:
        """A new name on the line of one that has gone."""
        earlier = self.design.groups
        pairs = zip(earlier, groups, strict=False)
        return {was: now for was, now in pairs if was not in groups and now not in earlier}

    def edited(self) -> Design:
        groups = self.cleaned_data["groups"]
        renamed = self._renamed(groups)
        parts = [replace(part, group=renamed.get(part.group, part.group)) for part in self.design.parts]
        return replace(self.design, groups=groups, parts=parts)


class OneQuestionForm(OutlineForm, QuestionForm):
    template = "experiments/outline/_question.html"
    asked_in = forms.ChoiceField(label="Where it is asked", required=False)
    field_order = ["text", "type", "options", "required", "groups", "quotas", "admit", "asked_in", "key"]

    def __init__(self, experiment: Experiment, data: Any, key: str = "", defines_groups: bool = False) -> None:
        super().__init__(experiment, data)
        self.stored = next((question for question in self.design.questions if question.key == key), None)
        if key and not self.stored:
            raise BadRequest
        if self.stored:
            asker = next((part.name for part in self.design.parts if key in part.questions), "")
            self.initial = {**self.initial, **initial_of(as_json(self.stored)), "asked_in": asker}
        elif defines_groups:
            self.initial = {**self.initial, "type": "choice", "groups": True}
        pages = [(part.name, f"In “{part.name}”") for part in self.design.parts if not part.contents]
        self.fields["asked_in"].choices = [("", "On the welcome page"), *pages]  # type: ignore[attr-defined]
        self.fields["key"].help_text = "Optional. One word, for the CSV."
        closed = {"type": ["choice", "yes-no"]}
        conditions = {
            "options": {"type": ["choice"]},
            "groups": closed,
            "quotas": closed | {"groups": ["on"]},
            "admit": {"type": ["choice", "yes-no", "number"]},
        }
        show_only_if(self, conditions)

    def clean(self) -> dict[str, Any]:
        typed = self.cleaned_data
        if "remove" in self.data:
            return typed
        # What the page has hidden no longer applies.
        if typed.get("type") != "choice":
            typed["options"] = ""
        if typed.get("type") == "text":
            typed["admit"] = ""
        if typed.get("type") not in ("choice", "yes-no"):
            typed["groups"] = False
        if not typed.get("groups"):
            typed["quotas"] = ""
        if self.stored and typed.get("key") == "":
            typed["key"] = self.stored.key
        if not self.stored and typed.get("text") == "":
            self.add_error("text", "Write the question.")
        return super().clean()

    def edited(self) -> Design:
        design = self.design
        if "remove" in self.data and self.stored:
            questions = [question for question in design.questions if question is not self.stored]
            return replace(design, questions=questions, parts=following_questions(design.parts, {self.stored.key: ""}))
        typed = self.question([question.key for question in design.questions])
        if typed is None:
            raise BadRequest
        question = Question(**typed)
        questions = [question if other is self.stored else other for other in design.questions]
        if not self.stored:
            questions.append(question)
        parts = []
        for part in following_questions(design.parts, {self.stored.key: question.key} if self.stored else {}):
            if part.name != self.cleaned_data["asked_in"]:
                part = replace(part, questions=[key for key in part.questions if key != question.key])
            elif question.key not in part.questions:
                part = replace(part, questions=[*part.questions, question.key])
            parts.append(part)
        return replace(design, questions=questions, parts=parts, participants=self._participants(question))

    def _participants(self, question: Question) -> int | None:
        total = planned_for(question)
        if total in (None, self.design.participants):
            return self.design.participants
        self.notices.append(f"The quotas come to {total}, so that many participants are now planned.")
        return total
