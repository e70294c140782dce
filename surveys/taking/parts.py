"""What a participant's browser is told of their parts. It comes with their trials, as other groups have other parts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from django.template.loader import render_to_string
from django.utils.html import linebreaks
from msgspec import Struct

from experiments.design.materials import PartMaterials
from experiments.design.questions import worded_questions
from experiments.tasks import Task
from experiments.text.passages import passage_html
from experiments.text.prompts import filled
from experiments.wording import wording_of

from .texts import control_context, fixed_prompt, opening_task
from .trials import SentTrial, Viewing


class SentFollowUp(Struct):
    key: str
    control: str  # HTML
    optional: bool


class SentPart(Struct, omit_defaults=True):
    """Fields with no comment are those of the design's part."""

    name: str
    intro: str = ""  # HTML

    questions: str = ""  # HTML
    position: int | None = None  # to which the answers to those questions are sent

    prompt: str = ""  # unless each trial has its own
    control: str = ""  # HTML
    follow_ups: list[SentFollowUp] = []
    keys: list[str] = []
    feedback: str = ""
    break_every: int | None = None
    is_timed: bool = False
    gap_ms: int | None = None
    fixation_ms: int | None = None
    context_ms: int | None = None
    display: str = "whole"
    display_ms: int | None = None
    word_gap_ms: int | None = None
    deadline_ms: int | None = None


@dataclass(frozen=True)
class _Describer:
    viewing: Viewing

    @cached_property
    def texts(self) -> dict[str, str]:
        design = self.viewing.materials.design
        return wording_of(design.language, design.wording)

    def intro(self, part: PartMaterials) -> str:
        return passage_html(part.settings.intro, lambda name: self.viewing.file_urls.get(name, ""))

    def instructions(self, task: Task) -> str:
        return linebreaks(self.texts[task.wording_key("instructions")], autoescape=True)

    def pace(self, part: PartMaterials) -> str:
        """Nobody should lose their first trials to a speed that they weren't told of."""
        settings = part.settings
        warnings = []
        if warning := self.texts.get(f"display_{settings.display}"):
            warnings.append(warning)
        if settings.deadline_ms:
            warnings.append(filled(self.texts["time_allowed"], {"seconds": f"{settings.deadline_ms / 1000:g}"}))
        return "".join(linebreaks(warning, autoescape=True) for warning in warnings)

    def control(self, part: PartMaterials, task: Task, way_out: str) -> str:
        """`way_out` is the outcome of a button for giving no answer, if there is one."""
        context = control_context(self.viewing.materials.design, part, task)
        return render_to_string("surveys/_control.html", context | {"way_out": way_out}).strip()

    def questionnaire(self, part: PartMaterials, position: int) -> SentPart:
        by_key = {question.key: question for question in worded_questions(self.viewing.materials.design)}
        questions = [by_key[key] for key in part.settings.questions]
        context = {"questions": questions, "texts": self.texts, "insist": True}
        fields = render_to_string("surveys/_background.html", context).strip()
        return SentPart(part.settings.name, self.intro(part), questions=fields, position=position)

    def follow_ups(self, part: PartMaterials) -> Iterator[SentFollowUp]:
        for follow_up in part.settings.follow_ups:
            way_out = "skipped" if follow_up.optional else ""
            control = self.control(part, part.follow_up_tasks[follow_up.key], way_out)
            yield SentFollowUp(follow_up.key, control, follow_up.optional)

    def judged(self, part: PartMaterials, is_new_task: bool) -> SentPart:
        settings = part.settings
        intro = self.intro(part)
        if not intro:
            intro = self.instructions(part.task) if is_new_task else ""
            intro += self.pace(part)
        return SentPart(
            settings.name,
            intro,
            prompt=fixed_prompt(self.viewing.materials.design, part),
            control=self.control(part, part.task, "cant-rate" if settings.cant_rate else ""),
            follow_ups=list(self.follow_ups(part)),
            keys=[key.lower() for key in settings.keys],
            feedback=settings.feedback,
            break_every=settings.break_every,
            is_timed=settings.is_timed,
            gap_ms=settings.gap_ms,
            fixation_ms=settings.fixation_ms,
            context_ms=settings.context_ms,
            display=settings.display,
            display_ms=settings.display_ms,
            word_gap_ms=settings.word_gap_ms,
            deadline_ms=settings.deadline_ms,
        )


def sent_parts(viewing: Viewing, parts: Sequence[PartMaterials], trials: Sequence[SentTrial]) -> Iterator[SentPart]:
    """`parts` and `trials` are one person's, in their order."""
    describer = _Describer(viewing)
    with_trials = {trial.part for trial in trials}
    page_positions = count(len(trials) + 1)
    explained = opening_task(viewing.materials)
    for part in parts:
        if part.settings.questions:
            yield describer.questionnaire(part, next(page_positions))
        elif part.settings.name in with_trials:
            yield describer.judged(part, is_new_task=type(part.task) is not explained)
            explained = type(part.task)
        else:
            yield SentPart(part.settings.name, describer.intro(part))
