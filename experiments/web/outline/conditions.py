"""Fields that apply only to some values of other fields. static/js/outline.js hides the rest, and forms drop them."""

import json
from collections.abc import Callable

from django import forms

from ...tasks import TASKS, Task

Conditions = dict[str, list[str]]  # For each other field, the values with which this one applies.


def tasks_that(test: Callable[[type[Task]], bool], inherited: str = "") -> list[str]:
    """Their names, with the empty one if it stands for an inherited task that passes."""
    names = [name for name, task in TASKS.items() if test(task)]
    return [*names, ""] if inherited in names else names


def show_only_if(form: forms.Form, conditions: dict[str, Conditions]) -> None:
    for name, own in conditions.items():
        by_html_name = {form.add_prefix(other): values for other, values in own.items()}
        form.fields[name].widget.attrs["data-only-if"] = json.dumps(by_html_name)


def not_applying(form: forms.Form, conditions: dict[str, Conditions]) -> list[str]:
    return [
        name
        for name, own in conditions.items()
        if any(form.cleaned_data.get(other) not in values for other, values in own.items())
    ]
