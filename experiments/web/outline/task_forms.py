"""The fields that choose a task and its scale: for the whole survey, for a part, and for a further question."""

from typing import Any

from django import forms
from msgspec.structs import replace

from ...design.document import Design, FollowUp
from ...limits import LONGEST_TEXT, MOST_FOLLOW_UPS
from ...models import Experiment
from ...tasks import TASKS
from ..question_forms import key_from
from ..settings_form import typed_labels
from .conditions import Conditions, not_applying, show_only_if, tasks_that
from .editing import OutlineForm

TASK_CHOICES = [(name, task.label) for name, task in TASKS.items()]


class LinesField(forms.CharField):
    def __init__(self, **options: Any) -> None:
        super().__init__(required=False, strip=False, widget=forms.Textarea({"rows": 3, "dir": "auto"}), **options)

    def clean(self, value: Any) -> list[str]:
        return [line.strip() for line in super().clean(value).rstrip().splitlines()]


class ScaleFields(forms.Form):
    """The document keeps a scale's labels and a task's options under one key."""

    task = forms.ChoiceField(choices=TASK_CHOICES)
    scale_points = forms.IntegerField(label="Points on the scale", min_value=2, max_value=11, required=False)
    scale_labels = LinesField(
        label="Labels on the scale",
        help_text="Optional. One per line, lowest first: for the two ends, or for every point.",
    )
    options = LinesField(label="Answer options", help_text="Two to eight, one per line.")

    conditions: dict[str, Conditions]

    def show_scale(self, task: str, points: int | None, labels: list[str], inherited: str = "") -> None:
        self.conditions = {
            "scale_points": {"task": tasks_that(lambda task: task.has_chosen_points, inherited)},
            "scale_labels": {"task": tasks_that(lambda task: task.has_end_labels, inherited)},
            "options": {"task": tasks_that(lambda task: task.has_options, inherited)},
        }
        self.initial = {**self.initial, "task": task, "scale_points": points, "scale_labels": ""}
        if TASKS[task or inherited].has_options:
            self.initial["options"] = "\n".join(labels)
        else:
            self.initial["scale_labels"] = typed_labels(labels)
            if points is None and len(labels) > 2:
                self.initial["scale_points"] = len(labels)

    def clean(self) -> dict[str, Any]:
        for name in not_applying(self, self.conditions):
            self.cleaned_data.pop(name, None)
            self.errors.pop(name, None)
        return self.cleaned_data

    def scale(self) -> dict[str, Any]:
        """As keys of the document."""
        typed = self.cleaned_data
        return {
            "task": typed.get("task", ""),
            "scale_points": typed.get("scale_points"),
            "scale_labels": list(filter(None, typed.get("options", []))) or typed.get("scale_labels", []),
        }


def reference_field() -> forms.CharField:
    return forms.CharField(
        label="Reference sentence",
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.TextInput({"dir": "auto"}),
        help_text="It is worth 100, and participants measure the others against it.",
    )


class TaskForm(OutlineForm, ScaleFields):
    template = "experiments/outline/_task.html"
    reference = reference_field()

    def __init__(self, experiment: Experiment, data: Any) -> None:
        super().__init__(experiment, data)
        self.show_scale(self.design.task, self.design.scale_points, self.design.scale_labels)
        self.initial["reference"] = self.design.reference
        self.conditions["reference"] = {"task": tasks_that(lambda task: task.needs_reference)}
        show_only_if(self, self.conditions)

    def edited(self) -> Design:
        if not self.has_changed():
            return self.design
        reference = self.cleaned_data.get("reference", self.design.reference)
        return replace(self.design, reference=reference, **self.scale())


class FollowUpForm(ScaleFields):
    prompt = forms.CharField(
        label="Its wording",
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 1, "dir": "auto"}),
    )
    task = forms.ChoiceField(
        label="Its kind of answer", choices=[(name, task.label) for name, task in TASKS.items() if not task.compares]
    )
    key = forms.CharField(label="Its column name", required=False, max_length=40, help_text="Optional. One word.")
    optional = forms.BooleanField(label="It can be left unanswered", required=False)
    field_order = ["prompt", "task", "scale_points", "scale_labels", "options", "key", "optional"]

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        stored = self.initial.get("stored") or FollowUp("", "", next(iter(TASKS)))
        self.show_scale(stored.task, stored.scale_points, stored.scale_labels)
        self.initial.update(prompt=stored.prompt, key=stored.key, optional=stored.optional)
        show_only_if(self, self.conditions)

    def follow_up(self, taken_keys: list[str]) -> FollowUp | None:
        typed = self.cleaned_data
        if not typed.get("prompt"):
            return None
        key = typed["key"] or key_from(typed["prompt"], taken_keys)
        return FollowUp(key, typed["prompt"], optional=typed["optional"], **self.scale())


def follow_up_forms(follow_ups: list[FollowUp], data: Any) -> Any:
    factory = forms.formset_factory(FollowUpForm, extra=MOST_FOLLOW_UPS, max_num=MOST_FOLLOW_UPS)
    initial = [{"stored": follow_up} for follow_up in follow_ups]
    return factory(data, initial=initial, prefix="follow-ups", form_kwargs={"label_suffix": ""})
