"""The form for one part, whether it is new or not."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile
from typing import Any, NamedTuple

from django import forms
from django.core.exceptions import BadRequest
from msgspec.structs import asdict, replace

from ...design.document import ITEM_KEYS, Design, FollowUp, Part, Question
from ...design.merging import unused_name
from ...design.part_rules import COMPREHENSION
from ...design.problems import counted
from ...design.questions import group_names, worded_questions
from ...limits import LONGEST_PASSAGE, LONGEST_TEXT, MOST_SENTENCES
from ...models import Experiment
from ...storage.recordings import uploaded_recordings
from ...tasks import TASKS
from ...text.passages import files_in
from ..question_forms import new_question_forms
from .conditions import show_only_if, tasks_that
from .editing import OutlineForm
from .task_forms import TASK_CHOICES, ScaleFields, follow_up_forms, reference_field

JUDGING = "judging"
PRACTICE = "practice"
SCREEN = "screen"
QUESTIONNAIRE = "questionnaire"
KINDS = {JUDGING: "Things to judge", SCREEN: "A break or instructions", QUESTIONNAIRE: "A questionnaire"}
DISPLAYS = {
    "whole": "Whole, until it is answered",
    "timed": "Whole, for a set time",
    "words": "Word by word, at a set pace",
    "self-paced": "Word by word, self-paced",
}
FEEDBACK = {"": "None", "once": "Say whether the answer was right", "until-right": "Repeat until right"}
FOR_EVERY_KIND = ("shown", "kind", "name", "intro", "group", "balanced")
FOLDS = {
    "people": ("group", "balanced"),
    "order": ("sample", "fresh", "shuffled", "break_every"),
    "answering": ("cant_rate", "keys", "deadline_ms", "feedback"),
    "timing": ("gap_ms", "fixation_ms", "context_ms", "display", "display_ms", "word_ms", "word_gap_ms"),
}


@dataclass(frozen=True)
class NewPart:
    label: str
    kind: str
    name: str
    is_practice: bool = False  # If so, it comes first, and takes the practice items from other parts.

    def blank(self, design: Design) -> Part:
        """Practice starts with the task and timing that its items had."""
        if not self.is_practice:
            return Part(self.name)
        holder = next((part for part in design.parts if PRACTICE in part.contents), Part(self.name))
        own = {"intro": "", "sample": None, "fresh": False, "balanced": False, "group": "", "break_every": None}
        return replace(holder, contents=[PRACTICE], **own)


NEW_PARTS = {
    JUDGING: NewPart("things to judge", JUDGING, "Judgments"),
    PRACTICE: NewPart("practice", JUDGING, "Practice", is_practice=True),
    SCREEN: NewPart("a break or instructions", SCREEN, "Break"),
    QUESTIONNAIRE: NewPart("a questionnaire", QUESTIONNAIRE, "Questionnaire"),
}


class Fold(NamedTuple):
    fields: list[forms.BoundField]
    is_open: bool


def _kind_of(part: Part) -> str:
    if part.contents:
        return JUDGING
    return QUESTIONNAIRE if part.questions else SCREEN


def _milliseconds(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(
        label=f"{label}, in ms", min_value=1, max_value=600_000, required=False, help_text=help_text
    )


def _trials(label: str, help_text: str = "") -> forms.IntegerField:
    return forms.IntegerField(label=label, min_value=1, max_value=MOST_SENTENCES, required=False, help_text=help_text)


def _in_kept_order(ticked: list[str], earlier: list[str]) -> list[str]:
    return [name for name in dict.fromkeys(earlier + ticked) if name in ticked]


class PartForm(OutlineForm, ScaleFields):
    template = "experiments/outline/_part.html"

    name = forms.CharField(
        label="Name of the part",
        max_length=60,
        widget=forms.TextInput({"dir": "auto"}),
        help_text="For you and the CSV. Keep your hypothesis out of it, as a participant's browser receives it.",
    )
    kind = forms.ChoiceField(label="Kind of part", choices=list(KINDS.items()))
    intro = forms.CharField(
        label="Introduction",
        required=False,
        max_length=LONGEST_PASSAGE,
        widget=forms.Textarea({"rows": 4, "dir": "auto"}),
        help_text="Shown first. Write *italics* and **bold**. Start a line with # for a heading, or - for a list.",
    )
    contents = forms.MultipleChoiceField(label="What is judged", required=False, widget=forms.CheckboxSelectMultiple)
    questions = forms.MultipleChoiceField(
        label="Questions asked here", required=False, widget=forms.CheckboxSelectMultiple
    )

    group = forms.ChoiceField(label="Who gets this part", required=False)
    balanced = forms.BooleanField(
        label="Balance its order: it changes places with other parts that have this ticked", required=False
    )
    sample = _trials("Trials for each participant", "Empty gives them all. Checks and practice count, and always come.")
    fresh = forms.BooleanField(label="Leave out what earlier parts with the same contents sampled", required=False)
    shuffled = forms.BooleanField(label="Shuffle the trials", required=False)
    break_every = _trials("Trials between breaks")

    task = forms.ChoiceField(required=False)
    prompt = forms.CharField(
        label="Question on each trial",
        required=False,
        max_length=LONGEST_TEXT,
        widget=forms.Textarea({"rows": 1, "dir": "auto"}),
        help_text="Empty gives the one in Settings.",
    )
    reference = reference_field()
    cant_rate = forms.BooleanField(label="Offer “can't rate”", required=False)
    keys = forms.CharField(
        label="Keys",
        required=False,
        help_text="One for each answer in the order shown, such as “f j” for yes and no. Also: space, arrowleft.",
    )
    deadline_ms = _milliseconds("Deadline", "Someone who takes longer is told so, and a time-out is recorded.")
    feedback = forms.ChoiceField(
        label="Feedback on practice",
        choices=list(FEEDBACK.items()),
        required=False,
        help_text="For practice items that are marked as good or bad.",
    )

    gap_ms = _milliseconds("Blank screen before each trial")
    fixation_ms = _milliseconds("Fixation mark")
    context_ms = _milliseconds("Context alone", "It then goes. Empty shows it with its sentence.")
    display = forms.ChoiceField(label="How a sentence is shown", choices=list(DISPLAYS.items()))
    display_ms = _milliseconds("Time for the sentence")
    word_ms = _milliseconds("Time for each word")
    word_gap_ms = _milliseconds("Gap between words")

    def __init__(self, experiment: Experiment, data: Any, name: str = "", new: NewPart | None = None) -> None:
        super().__init__(experiment, data)
        parts = {part.name: part for part in self.design.parts}
        if not new and name not in parts:
            raise BadRequest
        self.new = new
        part = replace(new.blank(self.design), name=unused_name(new.name, parts)) if new else parts[name]
        self.part = part
        self.others = [other for other in self.design.parts if other is not part]
        self.initial = {**self.initial, **asdict(part), "keys": " ".join(part.keys), "word_ms": part.display_ms}
        self.initial["kind"] = new.kind if new else _kind_of(part)
        self.show_scale(part.task, part.scale_points, part.scale_labels, self.design.task)
        self.follow_ups = follow_up_forms(part.follow_ups, data)
        self.new_questions = new_question_forms(data)
        self._offer_choices()
        self._add_conditions()

    def _offer_choices(self) -> None:
        design = self.design
        groups = [(group, f"Those assigned to “{group}”") for group in design.groups]
        if design.grouping_question:
            groups += [(group, f"Those who answer “{group}”") for group in group_names(design.grouping_question)]
        choices = {
            "task": [("", f"As in the whole survey ({TASKS[design.task].label.lower()})"), *TASK_CHOICES],
            "group": [("", "Everyone"), *groups],
            "contents": list(self._content_choices()),
            "questions": list(self._question_choices()),
        }
        for name, own in choices.items():
            self.fields[name].choices = own  # type: ignore[attr-defined]

    def _content_choices(self) -> Iterator[tuple[str, str]]:
        for name in (*self.contrast_names, *ITEM_KEYS):
            label = name
            if name in ITEM_KEYS:
                label = f"{name.capitalize()} ({len(self.experiment.design.items_under(name)) or 'none yet'})"
            holders = [other.name for other in self.others if name in other.contents]
            if holders and not (self.new and name in self.part.contents):
                where = f"“{holders[0]}”" if len(holders) == 1 else counted(len(holders), "other part")
                label += f" · also in {where}" if name in self.part.contents else f" · in {where}"
            yield name, label

    def _question_choices(self) -> Iterator[tuple[str, str]]:
        """One that screens or defines groups must be asked before a place is given."""
        askers = {key: other.name for other in self.others for key in other.questions}
        for question in worded_questions(self.design):
            if question.key in askers:
                yield question.key, f"{question.text} · now in “{askers[question.key]}”"
            elif not question.admit and not question.groups:
                yield question.key, question.text

    def _add_conditions(self) -> None:
        inherited = self.design.task
        self.conditions |= {
            "reference": {"task": tasks_that(lambda task: task.needs_reference, inherited)},
            "keys": {
                "task": tasks_that(lambda task: task.has_options or task.with_scale().button_count > 0, inherited)
            },
            "feedback": {"task": tasks_that(lambda task: task.has_right_answers, inherited)},
            "display_ms": {"display": ["timed"]},
            "word_ms": {"display": ["words"]},
            "word_gap_ms": {"display": ["words"]},
        }
        for name in self.fields:
            if name not in FOR_EVERY_KIND:
                self.conditions.setdefault(name, {})["kind"] = [QUESTIONNAIRE if name == "questions" else JUDGING]
        show_only_if(self, self.conditions)

    @cached_property
    def folds(self) -> dict[str, Fold]:
        """One is open if it has an error, or anything but the defaults."""
        defaults = asdict(Part(""))
        folds = {}
        for fold, names in FOLDS.items():
            fields = [self[name] for name in names]
            is_used = any(
                field.errors or (field.value() or None) != (defaults.get(field.name) or None) for field in fields
            )
            folds[fold] = Fold(fields, is_used)
        return folds

    def task_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in ("task", "scale_points", "scale_labels", "options", "reference", "prompt")]

    def has_follow_ups(self) -> bool:
        return any(row["prompt"].value() for row in self.follow_ups)

    def spare_files(self) -> list[str]:
        """Uploads that belong to no sentence."""
        taken = {name for names in self.experiment.materials.media.values() for name in names}
        names = uploaded_recordings(self.experiment).order_by("name").values_list("name", flat=True)
        return [name for name in names if name not in taken]

    def is_valid(self) -> bool:
        rows = {JUDGING: self.follow_ups, QUESTIONNAIRE: self.new_questions}.get(self.data.get("kind", ""))
        return super().is_valid() and (rows is None or rows.is_valid())

    def clean_name(self) -> str:
        name = " ".join(self.cleaned_data["name"].split())
        if name in [other.name for other in self.others]:
            raise forms.ValidationError("Another part has this name.")
        return name

    def clean_intro(self) -> str:
        intro = self.cleaned_data["intro"]
        for name in files_in(intro):
            if not self.experiment.recordings.filter(name=name).exists():
                raise forms.ValidationError(f"No file called “{name}” has been uploaded. Upload it below.")
        return intro

    def clean(self) -> dict[str, Any]:
        typed = super().clean()
        kind = typed.get("kind")
        if kind == JUDGING and typed.get("contents") == []:
            self.add_error("contents", "Tick at least one.")
        if kind == SCREEN and typed.get("intro") == "":
            self.add_error("intro", "Write what this screen says.")
        asks_none = kind == QUESTIONNAIRE and typed.get("questions") == []
        if asks_none and self.new_questions.is_valid() and not self._added_questions():
            self.add_error("questions", "Tick a question, or write a new one.")
        for name in ("display_ms", "word_ms"):
            if name in typed and typed[name] is None:
                self.add_error(name, "This way of showing a sentence needs a time.")
        return typed

    def _added_questions(self) -> list[Question]:
        if self.cleaned_data["kind"] != QUESTIONNAIRE:
            return []
        added: list[Question] = []
        for row in self.new_questions:
            if typed := row.question([question.key for question in self.design.questions + added]):
                added.append(Question(**typed))
        return added

    def _follow_ups(self) -> list[FollowUp]:
        if self.cleaned_data["kind"] != JUDGING:
            return []
        follow_ups: list[FollowUp] = []
        for row in self.follow_ups:
            if follow_up := row.follow_up([COMPREHENSION, *(earlier.key for earlier in follow_ups)]):
                follow_ups.append(follow_up)
        return follow_ups

    def _typed_part(self) -> Part:
        typed = self.cleaned_data
        fields = {name: value for name, value in typed.items() if name in Part.__struct_fields__}
        part = Part(**fields | self.scale())
        added = [question.key for question in self._added_questions()]
        return replace(
            part,
            intro=part.intro.replace("\r\n", "\n"),
            contents=_in_kept_order(part.contents, self.part.contents),
            questions=_in_kept_order(part.questions, self.part.questions) + added,
            keys=typed.get("keys", "").lower().split(),
            display_ms=typed.get("display_ms") or typed.get("word_ms"),
            follow_ups=self._follow_ups(),
        )

    def _with_sampled_contents(self, part: Part) -> Part:
        """A post-test must have its pre-test's contents, but nobody thinks of ticking a sheet that is empty."""
        empty = {name for name in ITEM_KEYS if not self.experiment.design.items_under(name)}
        for earlier in takewhile(lambda other: other is not self.part, self.design.parts):
            if earlier.sample and set(earlier.contents) - empty == set(part.contents) - empty:
                return replace(part, contents=_in_kept_order(earlier.contents, part.contents))
        return part

    def _giving_way(self, other: Part, part: Part) -> Part:
        """A question is asked once, and practice that gets a part of its own leaves the others."""
        other = replace(other, questions=[key for key in other.questions if key not in part.questions])
        takes_practice = self.new and self.new.is_practice and PRACTICE in part.contents
        if takes_practice and other.contents != [PRACTICE]:
            return replace(other, contents=[name for name in other.contents if name != PRACTICE], feedback="")
        return other

    def edited(self) -> Design:
        part = self._typed_part()
        if part.fresh:
            part = self._with_sampled_contents(part)
        parts = [part if other is self.part else self._giving_way(other, part) for other in self.design.parts]
        if self.new:
            parts.insert(0 if self.new.is_practice else len(parts), part)
        return replace(self.design, parts=parts, questions=self.design.questions + self._added_questions())
