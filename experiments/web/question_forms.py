"""The rows of the settings page for background questions."""

import re
from typing import Any

from django import forms

from ..design.questions import TYPES
from ..design.short_forms import Document
from ..files.entries import YES_NO
from ..limits import MOST_QUESTIONS


def _parts(text: str) -> list[str]:
    return [part.strip() for part in re.split("[;；]", text) if part.strip()]


class QuestionForm(forms.Form):
    key = forms.CharField(label="Column name", required=False, help_text="Empty it to remove the question.")
    type = forms.ChoiceField(label="Kind of answer", choices=list(TYPES.items()), initial="yes-no")
    text = forms.CharField(label="Wording", required=False, widget=forms.TextInput({"dir": "auto"}))
    options = forms.CharField(required=False, help_text="For one of several, with ; between them.")
    admit = forms.CharField(
        label="Admit only", required=False, help_text="To screen: yes, some options, or as in 18; 99."
    )

    def question(self) -> Document | None:
        typed = self.cleaned_data
        if not typed or not (typed["key"] or (typed["text"] and not self.initial)):
            return None
        if self.initial and set(self.changed_data) <= {"key", "text"}:
            # Options may hold semicolons, and numbers more digits than are shown.
            return self.initial["stored"] | {"key": typed["key"], "text": typed["text"]}
        admit: list[Any] = _parts(typed["admit"])
        if typed["type"] == "yes-no":
            admit = [YES_NO.get(answer.casefold(), answer) for answer in admit]
        elif typed["type"] == "number":
            admit = [float(answer) if re.fullmatch(r"-?\d+(\.\d+)?", answer) else answer for answer in admit]
        key = typed["key"] or "_".join(re.findall(r"[^\W\d]+", typed["text"].lower()))[:30]
        return {
            **self.initial.get("stored", {}),
            **typed,
            "key": key,
            "options": _parts(typed["options"]),
            "admit": admit,
        }


def _written(answer: Any) -> str:
    if isinstance(answer, bool):
        return "yes" if answer else "no"
    return answer if isinstance(answer, str) else f"{answer:g}"


def question_forms(questions: list[Document], data: Any) -> Any:
    initial = [
        one | {"options": "; ".join(one["options"]), "admit": "; ".join(map(_written, one["admit"])), "stored": one}
        for one in questions
    ]
    factory = forms.formset_factory(QuestionForm, extra=2, max_num=MOST_QUESTIONS)
    return factory(data, initial=initial, prefix="questions", form_kwargs={"label_suffix": ""})
