"""The settings page. It only gathers values: the design document's rules judge them."""

from datetime import datetime
from typing import Any

import msgspec
from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.utils import timezone

from ..design.descriptions import TASK_TEXT_NAMES, TEXT_NAMES, text_name
from ..design.document import OPEN_KEYS, SENTENCE_KEYS, Design, ExclusionRules, Question, Recruitment
from ..design.recruitment import PLATFORMS
from ..design.short_forms import Document, as_json
from ..models import Experiment
from ..tasks import TASKS
from ..tasks.distributions import DISTRIBUTION_MENU
from ..tasks.ratings import end_labels
from ..wording import default_wording, wording_of
from .question_forms import following_questions, planned_for, question_forms

SIGNER = signing.Signer(salt="settings page")
SETTING_KEYS = [key for key in Design.__struct_fields__ if key not in SENTENCE_KEYS]
RULE_NAMES = ExclusionRules.__struct_fields__


def _snapshot(experiment: Experiment) -> Document:
    settings = {key: getattr(experiment.design, key) for key in SETTING_KEYS}
    return {"settings": msgspec.to_builtins(settings), "is_draft": experiment.is_draft}


def _shown_snapshot(experiment: Experiment, data: Any) -> Document:
    """The settings as they were when the page was loaded."""
    if not data or "shown" not in data:
        return _snapshot(experiment)
    try:
        snapshot = SIGNER.unsign_object(data["shown"])
    except signing.BadSignature:
        raise BadRequest from None
    if "settings" not in snapshot:  # The page came from before an upgrade.
        raise BadRequest
    return snapshot


def typed_labels(labels: list[str]) -> str:
    return "\n".join(labels if any(labels[1:-1]) else end_labels(labels)).rstrip()


class SettingsForm(forms.Form):
    title = forms.CharField(label="Your title", help_text="Participants never see this.")
    participants = forms.IntegerField(min_value=1, help_text="The survey stops admitting people at this number.")
    language = forms.CharField(
        help_text="A code such as en, tr or zh-Hant.", widget=forms.TextInput({"list": "languages"})
    )
    distribution = forms.ChoiceField(
        label="Who judges what",
        choices=DISTRIBUTION_MENU,
        help_text="Conditions are assigned, whoever a person is. For kinds of speaker, see Groups in the outline.",
    )
    closes_at = forms.DateTimeField(
        label="Closing time",
        required=False,
        widget=forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M"),
        help_text="Optional. Anyone who has started by then can still finish.",
    )
    platform = forms.ChoiceField(choices=[(key, platform.name) for key, platform in PLATFORMS.items()], required=False)
    completion = forms.CharField(
        label="Completion code or URL",
        required=False,
        help_text="Revealed only once all of a person's answers are saved.",
    )
    screen_out = forms.CharField(label="Code or URL for those screened out", required=False)
    no_consent = forms.CharField(label="Code or URL for those who don't consent", required=False)
    repeats = forms.ChoiceField(
        label="When an ID comes again from another browser",
        choices=[("resume", "Carry on where it left off"), ("refuse", "Refuse it")],
    )
    scale_points = forms.IntegerField(label="Points on the scale", min_value=2, max_value=11)
    scale_labels = forms.CharField(
        label="Labels on the scale",
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 3, "dir": "auto"}),
        help_text="One per line, lowest first: for the two ends, or for every point. Empty gives the usual ones.",
    )
    reference = forms.CharField(
        label="Reference sentence",
        required=False,
        widget=forms.TextInput({"dir": "auto"}),
        help_text="It is worth 100, and participants measure the others against it.",
    )
    smallest_effect = forms.FloatField(
        label="Smallest effect of interest, in log odds",
        required=False,
        help_text=(
            "An effect is called negligible if it is surely smaller than this, and an interaction of two factors if it "
            "is surely smaller than twice this. 0.5 takes acceptance from 50% to 62%, and 1 to 73%. It is fixed when "
            "the survey opens."
        ),
    )
    non_native = forms.BooleanField(label="says that they are not a native speaker", required=False)
    known_answers = forms.BooleanField(
        label=(
            "disagrees with known answers: fillers marked good or bad and, with ten or more contrasts, your predictions"
        ),
        required=False,
    )
    least_known_answers = forms.FloatField(
        label="gets a smaller share of those known answers right than",
        min_value=0,
        max_value=1,
        required=False,
        help_text="Such as 0.8. It replaces the rule above. A rating is right if it is on the right half of the scale.",
    )
    most_failed_checks = forms.IntegerField(
        label="fails more attention checks than", min_value=0, required=False, help_text="Empty turns a rule off."
    )
    least_comprehension = forms.FloatField(
        label="gets a smaller share of comprehension questions right than", min_value=0, max_value=1, required=False
    )
    least_median_rt_ms = forms.IntegerField(
        label="usually answers in fewer milliseconds than", min_value=0, required=False
    )
    most_sds_below_on_known_answers = forms.FloatField(
        label="on known answers, is more standard deviations below the mean than",
        min_value=1,
        max_value=10,
        required=False,
        help_text=(
            "Such as 2. The mean is of everyone who has finished, so who is left out can change until the last has. "
            "They are not replaced."
        ),
    )
    most_sds_below_on_comprehension = forms.FloatField(
        label="on comprehension questions, is more standard deviations below the mean than",
        min_value=1,
        max_value=10,
        required=False,
    )

    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, stored: Experiment, data: Any) -> None:
        self.stored = stored
        snapshot = _shown_snapshot(stored, data)
        self.base = snapshot["settings"]
        self.is_draft = snapshot["is_draft"]
        self.design = design = msgspec.convert(self.base, Design)
        initial = {
            **self.base,
            **self.base["exclusion_rules"],
            **self.base["recruitment"],
            "scale_labels": typed_labels(design.scale_labels),
            "closes_at": design.closes_at and design.closes_at.replace(second=0, microsecond=0),
            "shown": SIGNER.sign_object(snapshot, compress=True),
        }
        super().__init__(data, initial=initial, label_suffix="")
        self._drop_what_does_not_apply()
        self.rule_names = list(RULE_NAMES) if self.is_draft else []
        self.recruitment_names = [name for name in self.fields if name in Recruitment.__struct_fields__]
        elsewhere = [*self.rule_names, *self.recruitment_names, "shown"]
        self.basic_names = [name for name in self.fields if name not in elsewhere]
        self.questions = question_forms(self.base["questions"], data)
        self._add_texts()

    def _drop_what_does_not_apply(self) -> None:
        dealing = self.design.dealing
        task = self.design.main_task
        applies_to_draft = {
            "distribution": dealing.task is None,
            "scale_points": task.has_chosen_points,
            "scale_labels": bool(task.labels),
            "reference": task.needs_reference,
            "smallest_effect": not dealing.needs_unanimity,
            **dict.fromkeys(RULE_NAMES, True),
        }
        for name, applies in applies_to_draft.items():
            if not (applies and self.is_draft):
                del self.fields[name]
        if task.has_options and "scale_labels" in self.fields:
            self.fields["scale_labels"].label = "Answer options"
            self.fields["scale_labels"].help_text = "Two to eight, one per line."
        self.fields["participants"].disabled = dealing.is_sealed and not self.is_draft

    def _add_texts(self) -> None:
        used = {self.design.task, *(part.task for part in self.stored.design.parts)}
        kinds = (*TASK_TEXT_NAMES, "instructions_on_paper")
        unused = {task.wording_key(kind) for name, task in TASKS.items() if name not in used for kind in kinds}
        self.main_keys = {*TEXT_NAMES, *map(self.design.main_task.wording_key, TASK_TEXT_NAMES)}
        english = default_wording("en")
        texts = wording_of(self.design.language, self.design.wording)
        self.texts = {key: text for key, text in texts.items() if key not in unused}
        for key, text in self.texts.items():
            rows = {"rows": 2 + len(text) // 70, "dir": "auto"}
            self.fields[f"text_{key}"] = forms.CharField(
                label=text_name(key),
                initial=text,
                required=False,
                widget=forms.Textarea(rows) if len(english[key]) > 60 else forms.TextInput({"dir": "auto"}),
            )

    def basics(self) -> list[forms.BoundField]:
        return [self[name] for name in self.basic_names if name != "smallest_effect"]

    def is_valid(self) -> bool:
        return all([super().is_valid(), self.questions.is_valid()])

    def recruitment(self) -> list[forms.BoundField]:
        return [self[name] for name in self.recruitment_names]

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in self.rule_names]

    def parts_with_errors(self) -> list[str]:
        """Folded parts, which must be unfolded for their errors to be seen."""
        parts = {"rules": self.rules(), "recruitment": self.recruitment(), "other_texts": self.other_texts()}
        return [part for part, fields in parts.items() if any(field.errors for field in fields)]

    def clean_closes_at(self) -> datetime | None:
        typed = self.cleaned_data["closes_at"]
        if typed and typed <= timezone.now() and typed != self.initial["closes_at"]:
            raise forms.ValidationError("That time has passed. To stop now, close the survey on its overview.")
        return typed

    def clean_scale_labels(self) -> list[str]:
        return self.cleaned_data["scale_labels"].rstrip().splitlines()

    def clean_smallest_effect(self) -> float:
        typed = self.cleaned_data["smallest_effect"]
        return self.design.smallest_effect if typed is None else typed

    def main_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key in self.main_keys]

    def other_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key not in self.main_keys]

    def _wording(self) -> dict[str, str]:
        # A text left at its default isn't stored, so it follows a change of language.
        defaults = default_wording(self.design.language)
        wording = dict(self.design.wording)
        for key, shown in self.texts.items():
            typed = self.cleaned_data[f"text_{key}"].replace("\r\n", "\n")
            if typed in ("", defaults[key]):
                wording.pop(key, None)
            elif typed != shown:
                wording[key] = typed
        return wording

    def _changed_basics(self) -> list[str]:
        """A field can't always show exactly what is stored, so one that was left alone is not sent."""
        changed = [name for name in self.basic_names if name in self.changed_data and name != "scale_labels"]
        if "scale_labels" in self.fields:
            was = self.initial["scale_labels"].splitlines()
            if "scale_points" in changed or self.cleaned_data["scale_labels"] != was:
                changed.append("scale_labels")
        return changed

    def _new_total_of_quotas(self, questions: list[Document]) -> int | None:
        """Or a quota that was raised would admit nobody more."""
        total = planned_for(next((Question(**question) for question in questions if question["groups"]), None))
        return None if total == planned_for(self.design.grouping_question) else total

    def _new_question_keys(self) -> dict[str, str]:
        return {row.initial["key"]: row.cleaned_data["key"] for row in self.questions if row.initial}

    def changes(self) -> Document:
        """The keys of the document that now differ from `base`."""
        typed = {name: self.cleaned_data[name] for name in self._changed_basics()}
        typed["wording"] = self._wording()
        typed["recruitment"] = {name: self.cleaned_data[name] for name in self.recruitment_names}
        typed["questions"] = [question for row in self.questions if (question := row.question())]
        if "participants" not in typed and (total := self._new_total_of_quotas(typed["questions"])):
            typed["participants"] = total
        if self.design.parts:
            typed["parts"] = as_json(following_questions(self.design.parts, self._new_question_keys()))
        if self.rule_names:
            typed["exclusion_rules"] = {name: self.cleaned_data[name] for name in self.rule_names}
        changes = {key: value for key, value in typed.items() if value != self.base[key]}
        if "scale_points" in changes:
            changes["scale_labels"] = typed["scale_labels"]
        return changes

    def fixed_meanwhile(self, changes: Document) -> list[str]:
        """The changes that came too late, because the survey opened after the page was loaded."""
        if self.stored.is_draft:
            return []
        free = set(OPEN_KEYS)
        if self.stored.dealing.is_sealed:
            free.remove("participants")
        return [key for key in changes if key not in free]

    def after_opening(self) -> SettingsForm:
        """The same form, without the fields that opening has fixed."""
        data: Any = self.data
        data = data.copy()
        data["shown"] = SIGNER.sign_object({"settings": self.base, "is_draft": False}, compress=True)
        return SettingsForm(self.stored, data)
