"""The settings page. It only gathers values: the design document's rules judge them."""

from datetime import datetime
from typing import Any

from django import forms
from django.core import signing
from django.core.exceptions import BadRequest
from django.utils import timezone

from ..design.document import Document
from ..design.places import TASK_TEXT_NAMES, TEXT_NAMES, text_name
from ..design.recruitment import PLATFORMS
from ..design.settings import ExclusionRulesSerializer, RecruitmentSerializer, SettingsSerializer
from ..design.storage import apply_design, settings_of
from ..models import USUAL_DISTRIBUTIONS, Experiment
from ..task_kinds import Task
from ..wording import default_wording, wording_of
from .question_forms import question_forms

TASK_SUFFIXES = {task: task.replace("-", "_") for task in Task.values}
SIGNER = signing.Signer(salt="settings page")


def _snapshot(experiment: Experiment) -> Document:
    closes_at = experiment.closes_at and experiment.closes_at.isoformat()
    return settings_of(experiment) | {"closes_at": closes_at, "state": experiment.state}


def _shown_snapshot(experiment: Experiment, data: Any) -> Document:
    """The settings as they were when the page was loaded."""
    if not data or "shown" not in data:
        return _snapshot(experiment)
    try:
        return SIGNER.unsign_object(data["shown"])
    except signing.BadSignature:
        raise BadRequest from None


def _as_experiment(snapshot: Document) -> Experiment:
    closes_at = snapshot["closes_at"] and datetime.fromisoformat(snapshot["closes_at"])
    return apply_design(Experiment(state=snapshot["state"]), snapshot | {"closes_at": closes_at})


class SettingsForm(forms.Form):
    title = forms.CharField(label="Your title", help_text="Participants never see this.")
    participants = forms.IntegerField(min_value=1, help_text="The survey stops admitting people at this number.")
    language = forms.CharField(
        help_text="A code such as en, tr or zh-Hant.", widget=forms.TextInput({"list": "languages"})
    )
    distribution = forms.ChoiceField(label="Who judges what", choices=USUAL_DISTRIBUTIONS)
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
    most_failed_checks = forms.IntegerField(
        label="fails more attention checks than", min_value=0, required=False, help_text="Empty turns a rule off."
    )
    least_comprehension = forms.FloatField(
        label="gets a smaller share of comprehension questions right than", min_value=0, max_value=1, required=False
    )
    least_median_rt_ms = forms.IntegerField(
        label="usually answers in fewer milliseconds than", min_value=0, required=False
    )

    shown = forms.CharField(widget=forms.HiddenInput, required=False)

    def __init__(self, stored: Experiment, data: Any) -> None:
        self.stored = stored
        self.base = _shown_snapshot(stored, data)
        experiment = _as_experiment(self.base)
        initial = {
            "title": experiment.title,
            "participants": experiment.planned_participants,
            "language": experiment.language,
            "distribution": experiment.distribution,
            "scale_points": len(labels := experiment.scale_labels),
            "scale_labels": "\n".join(labels if any(labels[1:-1]) else labels[:1] + labels[-1:]).rstrip(),
            "closes_at": experiment.closes_at and experiment.closes_at.replace(second=0, microsecond=0),
            "shown": SIGNER.sign_object(self.base, compress=True),
            "smallest_effect": experiment.smallest_effect,
            **experiment.exclusion_rules,
            **experiment.recruitment,
        }
        super().__init__(data, initial=initial, label_suffix="")
        self.experiment = experiment
        self.rule_names = list(ExclusionRulesSerializer().fields) if experiment.is_draft else []
        applies = {
            "distribution": not experiment.is_snap,
            "scale_points": experiment.task == Task.LIKERT,
            "scale_labels": bool(labels),
            "smallest_effect": not experiment.is_snap,
            **dict.fromkeys(ExclusionRulesSerializer().fields, True),
        }
        for name in applies:
            if not (applies[name] and experiment.is_draft):
                del self.fields[name]
        self.fields["participants"].disabled = experiment.is_snap and not experiment.is_draft
        self.recruitment_names = [name for name in self.fields if name in RecruitmentSerializer().fields]
        elsewhere = [*self.rule_names, *self.recruitment_names, "shown"]
        self.basic_names = [name for name in self.fields if name not in elsewhere]
        self.questions = question_forms(experiment.questions, data)

        suffix = TASK_SUFFIXES[experiment.task]
        other_tasks = tuple(other for other in TASK_SUFFIXES.values() if other != suffix)
        self.main_keys = {*TEXT_NAMES, *(f"{name}_{suffix}" for name in TASK_TEXT_NAMES)}
        english = default_wording("en")
        self.texts = {key: text for key, text in wording_of(experiment).items() if not key.endswith(other_tasks)}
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
        return self.experiment.smallest_effect if typed is None else typed

    def main_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key in self.main_keys]

    def other_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key not in self.main_keys]

    def _wording(self) -> dict[str, str]:
        # A text left at its default isn't stored, so it follows a change of language.
        defaults = default_wording(self.experiment.language)
        wording = dict(self.experiment.wording)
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

    def changes(self) -> Document:
        """The keys of the document that now differ from `base`."""
        typed = {name: self.cleaned_data[name] for name in self._changed_basics()}
        typed["wording"] = self._wording()
        typed["recruitment"] = {name: self.cleaned_data[name] for name in self.recruitment_names}
        typed["questions"] = [question for row in self.questions if (question := row.question())]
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
        free = set(SettingsSerializer().fields)
        if self.stored.is_snap:
            free.remove("participants")
        return [key for key in changes if key not in free]

    def after_opening(self) -> SettingsForm:
        """The same form, without the fields that opening has fixed."""
        data: Any = self.data
        data = data.copy()
        data["shown"] = SIGNER.sign_object(self.base | {"state": self.stored.state}, compress=True)
        return SettingsForm(self.stored, data)
