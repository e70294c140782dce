"""The settings page. It only gathers values: the design document's rules judge them."""

from typing import Any

from django import forms

from ..design.document import Document
from ..design.recruitment import PLATFORMS
from ..design.settings import ExclusionRulesSerializer, RecruitmentSerializer
from ..models import USUAL_DISTRIBUTIONS, Experiment
from ..task_kinds import Task
from ..wording import default_wording, wording_of
from .question_forms import question_forms

TASK_SUFFIXES = {task: task.replace("-", "_") for task in Task.values}
MAIN_TEXTS = {"title": "Public title", "consent": "Consent", "advice": "Advice"}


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

    def __init__(self, experiment: Experiment, data: Any) -> None:
        initial = {
            "title": experiment.title,
            "participants": experiment.planned_participants,
            "language": experiment.language,
            "distribution": experiment.distribution,
            "scale_points": len(labels := experiment.scale_labels),
            "scale_labels": "\n".join(labels if any(labels[1:-1]) else labels[:1] + labels[-1:]).rstrip(),
            "closes_at": experiment.closes_at,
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
        self.basic_names = [name for name in self.fields if name not in self.rule_names + self.recruitment_names]
        self.questions = question_forms(experiment.questions, data)

        suffix = TASK_SUFFIXES[experiment.task]
        other_tasks = tuple(other for other in TASK_SUFFIXES.values() if other != suffix)
        self.labels = MAIN_TEXTS | {f"instructions_{suffix}": "Instructions", f"prompt_{suffix}": "The question"}
        english = default_wording("en")
        self.texts = {key: text for key, text in wording_of(experiment).items() if not key.endswith(other_tasks)}
        for key, text in self.texts.items():
            rows = {"rows": 2 + len(text) // 70, "dir": "auto"}
            self.fields[f"text_{key}"] = forms.CharField(
                label=self.labels.get(key, f"“{english[key]}”"),
                initial=text,
                required=False,
                widget=forms.Textarea(rows) if len(english[key]) > 60 else forms.TextInput({"dir": "auto"}),
            )

    def basics(self) -> list[forms.BoundField]:
        return [self[name] for name in self.basic_names if name != "smallest_effect"]

    def is_valid(self) -> bool:
        return super().is_valid() and self.questions.is_valid()

    def recruitment(self) -> list[forms.BoundField]:
        return [self[name] for name in self.recruitment_names]

    def rules(self) -> list[forms.BoundField]:
        return [self[name] for name in self.fields if name in self.rule_names]

    def clean_scale_labels(self) -> list[str]:
        return self.cleaned_data["scale_labels"].rstrip().splitlines()

    def clean_smallest_effect(self) -> float:
        typed = self.cleaned_data["smallest_effect"]
        return self.experiment.smallest_effect if typed is None else typed

    def main_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key in self.labels]

    def other_texts(self) -> list[forms.BoundField]:
        return [self[f"text_{key}"] for key in self.texts if key not in self.labels]

    def changes(self) -> Document:
        # A text left at its default isn't stored, so it follows a change of language.
        defaults = default_wording(self.experiment.language)
        typed = {key: self.cleaned_data[f"text_{key}"].replace("\r\n", "\n") for key in self.texts}
        wording = {key: text for key, text in (self.experiment.wording | typed).items() if text != defaults[key]}
        changes = {name: self.cleaned_data[name] for name in self.basic_names} | {"wording": wording}
        changes["recruitment"] = {name: self.cleaned_data[name] for name in self.recruitment_names}
        changes["questions"] = [question for row in self.questions if (question := row.question())]
        rules = {name: self.cleaned_data[name] for name in self.rule_names}
        return changes | ({"exclusion_rules": rules} if rules else {})
