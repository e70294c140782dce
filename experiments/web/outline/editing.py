"""What the outline's forms share: each edits the design as its page showed it, and only the difference is saved."""

from collections.abc import Mapping
from typing import Any, ClassVar

import msgspec
from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.db import transaction
from msgspec.structs import replace

from ...base.errors import Conflict
from ...design.document import Design
from ...design.refitting import refitted_items
from ...design.short_forms import as_json, written_key
from ...models import Experiment
from ...storage.edits import merge_edits
from ...storage.saving import update_experiment

SIGNER = signing.Signer(salt="outline")
TASK_KEYS = ("task", "scale_points", "scale_labels")  # They make sense only together.
KEYS = (*TASK_KEYS, "reference", "participants", "language", "questions", "groups", "parts")
OPENED = "The survey has opened, so its outline is fixed. Duplicate it to make another."


class WouldRearrange(Conflict):
    """Splitting pairs loses which sentences belonged together, so the researcher is asked first."""

    def __init__(self, keys: list[str]) -> None:
        super().__init__(
            f"The {' and '.join(keys)} would be under a task that shows another number of sentences at a time. "
            "They can be rearranged: groups that are too large are split, and those too small get blanks to fill in. "
            "No sentence is lost."
        )


class Shown(msgspec.Struct):
    """The design when a page was loaded, without its sentences, and with its implicit part spelt out."""

    design: Design
    contrasts: list[str]


def _shown_now(design: Design) -> Shown:
    settings = Design(**{key: getattr(design, key) for key in KEYS})
    return Shown(replace(settings, parts=design.all_parts), [contrast.name for contrast in design.contrasts])


def _shown_in(data: Any) -> Shown:
    try:
        return msgspec.convert(SIGNER.unsign_object(data.get("shown", "")), Shown)
    except signing.BadSignature, msgspec.ValidationError:
        raise BadRequest from None


class OutlineForm(forms.Form):
    """It only gathers values: the design document's rules judge them."""

    template: ClassVar[str]
    shown = forms.CharField(widget=forms.HiddenInput)

    def __init__(self, experiment: Experiment, data: Any = None) -> None:
        shown = _shown_now(experiment.design) if data is None else _shown_in(data)
        signed = SIGNER.sign_object(msgspec.to_builtins(shown), compress=True)
        super().__init__(data, initial={"shown": signed}, label_suffix="", use_required_attribute=False)
        self.experiment = experiment
        self.design = shown.design
        self.contrast_names = shown.contrasts
        self.notices: list[str] = []  # of what saving did besides

    def edited(self) -> Design:
        """`self.design`, as this form would have it."""
        raise NotImplementedError

    @transaction.atomic
    def save(self, author: Any, choices: Mapping[str, str]) -> None:
        experiment = self.experiment
        edited = self.edited()
        keys = {key for key in KEYS if getattr(edited, key) != getattr(self.design, key)}
        if keys & set(TASK_KEYS):
            keys |= set(TASK_KEYS)
        experiment.lock()
        if not experiment.is_draft:
            raise Conflict(OPENED)
        if "parts" in keys and not experiment.design.parts:
            # The merge then sees an edit of the one part, whose contrasts may have changed since the page loaded.
            update_experiment(experiment, {"parts": as_json(experiment.design.all_parts)})
        base = {key: written_key(self.design, key) for key in keys}
        changes = {key: written_key(edited, key) for key in keys}
        stored = experiment.design
        refitted = refitted_items(stored, self.design, edited)
        if refitted and not self.data.get("rearrange"):
            raise WouldRearrange(list(refitted))
        for key in refitted:
            base[key] = written_key(stored, key)
            changes[key] = written_key(replace(stored, **refitted), key)
            self.notices.append(f"The sheet of {key} was rearranged. Look it over on the Sentences tab.")
        merge_edits(experiment, author, base, changes, choices)
        for was, now in zip(stored.contrasts, experiment.design.contrasts, strict=True):
            if was.starred != now.starred:
                self.notices.append(f"In a choice a whole level is predicted to lose, so “{now.name}” has new stars.")
