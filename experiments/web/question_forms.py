"""Background questions, as rows of the settings page and of the outline."""

import re
from collections.abc import Collection
from itertools import chain, count
from typing import Any

from django import forms
from msgspec.structs import replace

from ..design.document import Part, Question
from ..design.questions import TYPES, group_name, group_names
from ..design.short_forms import Document
from ..files.entries import YES_NO
from ..limits import MOST_QUESTIONS

NEW_QUESTIONS_AT_ONCE = 8


def _pieces(text: str) -> list[str]:
    return [piece.strip() for piece in re.split("[;；]", text) if piece.strip()]


def unused_key(key: str, taken: Collection[str]) -> str:
    numbered = (f"{key[:36]}_{number}" for number in count(2))
    return next(one for one in chain([key], numbered) if one not in taken)


def key_from(wording: str, taken: Collection[str]) -> str:
    return unused_key("_".join(re.findall(r"[^\W\d]+", wording.lower()))[:30] or "answer", taken)


class NewQuestionForm(forms.Form):
    """One that a questionnaire asks, and which so can't screen or define groups."""

    text = forms.CharField(label="Wording", required=False, max_length=500, widget=forms.TextInput({"dir": "auto"}))
    type = forms.ChoiceField(label="Kind of answer", choices=list(TYPES.items()), initial="yes-no")
    options = forms.CharField(required=False, help_text="For one of several, with ; between them.")
    key = forms.CharField(label="Column name", required=False, max_length=40, help_text="Optional. One word.")
    required = forms.BooleanField(label="It must be answered", required=False)

    def question(self, taken_keys: Collection[str] = ()) -> Document | None:
        typed = self.cleaned_data
        if not typed.get("text"):
            return None
        options = _pieces(typed["options"]) if typed["type"] == "choice" else []
        return typed | {"key": typed["key"] or key_from(typed["text"], taken_keys), "options": options}


class QuestionForm(NewQuestionForm):
    key = forms.CharField(label="Column name", required=False, help_text="Empty it to remove the question.")
    admit = forms.CharField(
        label="Admit only", required=False, help_text="To screen: yes, some options, or as in 18; 99."
    )
    groups = forms.BooleanField(label="Its answers define groups, so everyone answers", required=False)
    quotas = forms.CharField(
        required=False, help_text="Optional. The most people in each group: 20, or as in Korean: 20; Spanish: 10."
    )
    field_order = ["key", "type", "text", "options", "admit", "quotas", "required", "groups"]

    def clean(self) -> dict[str, Any]:
        if not self.errors:
            try:
                self.question()
            except forms.ValidationError as error:
                self.add_error("quotas", error)
        return self.cleaned_data

    def question(self, taken_keys: Collection[str] = ()) -> Document | None:
        typed = self.cleaned_data
        stored = self.initial.get("stored", {})
        if not typed or not (typed["key"] or (typed["text"] and not stored)):
            return None
        question = {name: typed[name] for name in ("text", "type", "required", "groups")}
        question["key"] = typed["key"] or key_from(typed["text"], taken_keys)
        question["options"] = _pieces(typed["options"])
        question["admit"] = self._admitted()
        # Options may hold semicolons, and numbers more digits than are shown.
        for name in ("options", "admit"):
            if stored and not {name, "type"} & set(self.changed_data):
                question[name] = stored[name]
        if stored and not {"quotas", "groups", "options", "admit", "type"} & set(self.changed_data):
            return question | {"quotas": stored["quotas"]}
        return question | {"quotas": self._quotas(group_names(Question(**question)))}

    def _admitted(self) -> list[Any]:
        answers = _pieces(self.cleaned_data["admit"])
        if self.cleaned_data["type"] == "yes-no":
            return [YES_NO.get(answer.casefold(), answer) for answer in answers]
        if self.cleaned_data["type"] == "number":
            return [float(answer) if re.fullmatch(r"-?\d+(\.\d+)?", answer) else answer for answer in answers]
        return answers

    def _quotas(self, groups: list[str]) -> dict[str, int]:
        typed = self.cleaned_data["quotas"]
        if re.fullmatch(r"\d{1,6}", typed):
            return dict.fromkeys(groups, int(typed))
        spellings = {group.casefold(): group for group in groups}
        quotas = {}
        for piece in _pieces(typed):
            found = re.fullmatch(r"(.+?)\s*[:：]\s*(\d{1,6})", piece)
            if not found:
                raise forms.ValidationError(f"“{piece[:40]}” is not an answer, a colon and a number, as in Korean: 20.")
            quotas[spellings.get(found[1].casefold(), found[1])] = int(found[2])
        return quotas


def _written(answer: Any) -> str:
    return f"{answer:g}" if type(answer) in (int, float) else group_name(answer)


def initial_of(question: Document) -> Document:
    return question | {
        "options": "; ".join(question["options"]),
        "admit": "; ".join(map(_written, question["admit"])),
        "quotas": "; ".join(f"{group}: {most}" for group, most in question["quotas"].items()),
        "stored": question,
    }


def question_forms(questions: list[Document], data: Any) -> Any:
    factory = forms.formset_factory(QuestionForm, extra=2, max_num=MOST_QUESTIONS)
    return factory(data, initial=list(map(initial_of, questions)), prefix="questions", form_kwargs={"label_suffix": ""})


def new_question_forms(data: Any) -> Any:
    factory = forms.formset_factory(NewQuestionForm, extra=NEW_QUESTIONS_AT_ONCE, max_num=NEW_QUESTIONS_AT_ONCE)
    return factory(data, prefix="new-questions", form_kwargs={"label_suffix": ""})


def planned_for(question: Question | None) -> int | None:
    """The participants that its quotas come to, if every group has one."""
    if question and question.quotas and set(question.quotas) == set(group_names(question)):
        return sum(question.quotas.values())
    return None


def following_questions(parts: list[Part], new_keys: dict[str, str]) -> list[Part]:
    """The parts, asking questions under their new keys. An empty one is for a question that was removed."""
    return [
        replace(part, questions=list(filter(None, (new_keys.get(key, key) for key in part.questions))))
        for part in parts
    ]
