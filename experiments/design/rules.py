"""What a design's contrasts, items and settings must obey, beyond their shape."""

import re
from collections.abc import Sequence
from math import prod
from typing import Any

import msgspec
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from .. import limits
from ..tasks import TASKS, AnswerError, Task
from ..tasks.distributions import DISTRIBUTIONS
from ..text.generator import Generator
from ..wording import default_wording
from .document import USUAL_QUESTIONS, Contrast, Design, Factor, Question, Recruitment, SentenceSet
from .lists import conditions_of
from .questions import group_names, read_answer
from .validation import clean_text, converted, repeated


def known_task(name: str) -> str:
    if name and name not in TASKS:
        raise ValidationError(f"There is no task called “{name[:40]}”. Use {', '.join(TASKS)}.")
    return name


def known_distribution(name: str) -> str:
    if name not in DISTRIBUTIONS:
        raise ValidationError(f"There is no distribution called “{name[:40]}”. Use {', '.join(DISTRIBUTIONS)}.")
    return name


def language_code(code: str) -> str:
    if not re.fullmatch(r"[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*", code):
        raise ValidationError("Give a language code, such as en, tr or zh-Hant.")
    return code


def known_texts(wording: dict[str, str]) -> dict[str, str]:
    if unknown := set(wording) - set(default_wording("en")):
        raise ValidationError(f"There is no text called “{min(unknown)}”.")
    return wording


def _valid_question(question: Question) -> Question:
    key = question.key
    if not question.text and key not in [usual.key for usual in USUAL_QUESTIONS]:
        raise ValidationError(f"The question {key} needs its wording.")
    if (question.type == "choice") != (len(question.options) > 1):
        raise ValidationError(f"{key}: give options for “one of several” alone, and then at least two.")
    can_screen = len(question.admit) == 2 if question.type == "number" else question.type != "text"
    if question.admit and not can_screen:
        raise ValidationError(f"{key}: free text can't screen, and a number needs the lowest and highest to admit.")
    if question.groups and question.type not in ("choice", "yes-no"):
        raise ValidationError(f"{key}: only “yes or no” and “one of several” can define groups.")
    if question.quotas and not question.groups:
        raise ValidationError(f"{key}: only a question that defines groups can have quotas.")
    if unknown := set(question.quotas) - set(group_names(question)):
        raise ValidationError(
            f"{key} has a quota for “{min(unknown)}”, which is not one of the answers that it admits."
        )
    return replace(question, admit=[read_answer(question, answer) for answer in question.admit])


def valid_questions(questions: list[Question]) -> list[Question]:
    if key := repeated(question.key for question in questions):
        raise ValidationError(f"Two questions are called {key}.")
    if sum(question.groups for question in questions) > 1:
        raise ValidationError("Only one question can define groups. Give it an option for each combination.")
    return [_valid_question(question) for question in questions]


def valid_recruitment(recruitment: Recruitment) -> Recruitment:
    for given in (recruitment.completion, recruitment.screen_out, recruitment.no_consent):
        if not re.fullmatch(r"https?://[^\s/]+\S*|[\w-]{0,100}", given):
            raise ValidationError(f"“{given[:40]}” is neither a code nor an address that starts with https://.")
    if recruitment.platform == "sona" and recruitment.completion and "survey_code=" not in recruitment.completion:
        raise ValidationError(
            "SONA gives credit through its client-side completion URL, which ends in survey_code=XXXX."
        )
    return recruitment


def read_generator(data: Any) -> Generator:
    generator = converted(data, Generator, "The generator")
    pieces = [piece for frame in generator.frames for piece in frame]
    most_pieces = 2 * limits.MOST_SEGMENTS * limits.MOST_CONDITIONS
    if len(generator.segments) > limits.MOST_SEGMENTS or len(pieces) > most_pieces:
        raise ValidationError(f"A generator can have at most {limits.MOST_SEGMENTS} segments.")
    for piece in [*generator.segments, *pieces]:
        if isinstance(piece, str):
            clean_text(piece, "A segment")
        elif not 0 <= piece.segment < len(generator.segments):
            raise ValidationError(f"The generator has no segment {piece.segment}.")
    return generator


def check_factors(factors: list[Factor]) -> None:
    for factor in factors:
        if ":" in factor.name or factor.name == "(Intercept)":
            message = f"A factor can't be called “{factor.name}”: a colon marks an interaction in the results."
            raise ValidationError(message)
        if len(factor.levels) < 2:
            raise ValidationError(f"{factor.name} needs at least two levels.")
        if level := repeated(factor.levels):
            raise ValidationError(f"{factor.name} has the level “{level}” twice.")
    if name := repeated(factor.name for factor in factors):
        raise ValidationError(f"Two factors are called “{name}”.")
    in_a_set = prod(len(factor.levels) for factor in factors if not factor.between_sets)
    if in_a_set > limits.MOST_CONDITIONS:
        raise ValidationError(
            f"That makes {in_a_set} conditions; the most is {limits.MOST_CONDITIONS}, "
            "apart from factors that vary between sets."
        )
    in_all = prod(len(factor.levels) for factor in factors)
    if in_all > limits.MOST_CONDITIONS_IN_ALL:
        raise ValidationError(f"That makes {in_all} conditions in all; the most is {limits.MOST_CONDITIONS_IN_ALL}.")


def _labelled(sets: list[SentenceSet]) -> list[SentenceSet]:
    """A set with no label is numbered by its position, or if another set has that number, by the next free one."""
    taken = {matched.label for matched in sets}
    labelled = []
    number = 0
    for position, matched in enumerate(sets, 1):
        if not matched.label:
            number = max(number, position)
            while str(number) in taken:
                number += 1
            taken.add(str(number))
            matched = replace(matched, label=str(number))
        labelled.append(matched)
    if label := repeated(matched.label for matched in labelled):
        raise ValidationError(f"Two sets are labelled “{label}”.")
    return labelled


def _starred(contrast: Contrast, conditions: list[list[str]]) -> list[list[str]]:
    """In the order of the conditions."""
    first = contrast.factors[0]
    if contrast.predicted is not None:
        if contrast.predicted not in first.levels:
            raise ValidationError(f"{first.name} has no level “{contrast.predicted}”.")
        return [levels for levels in conditions if levels[0] != contrast.predicted]
    if unknown := [levels for levels in contrast.starred if levels not in conditions]:
        raise ValidationError(f"There is no condition “{', '.join(unknown[0])}”.")
    starred = [levels for levels in conditions if levels in contrast.starred]
    if len(starred) == len(conditions):
        raise ValidationError("Every condition is predicted to be worse. Leave at least one unstarred.")
    return starred


def usual_name(factors: list[Factor]) -> str:
    return " × ".join(factor.name for factor in factors)


def valid_contrast(contrast: Contrast) -> Contrast:
    check_factors(contrast.factors)
    conditions = conditions_of(factor.levels for factor in contrast.factors)
    sets = _labelled(contrast.sets)
    wrong_sizes = [
        f"Set {matched.label} needs {len(conditions)} sentences, one for each condition, "
        f"but has {len(matched.sentences)}."
        for matched in sets
        if len(matched.sentences) != len(conditions)
    ]
    if wrong_sizes:
        raise ValidationError(wrong_sizes[:20])
    return Contrast(
        name=contrast.name or usual_name(contrast.factors),
        factors=contrast.factors,
        starred=_starred(contrast, conditions),
        sets=sets,
        generator=None if contrast.generator is None else msgspec.to_builtins(read_generator(contrast.generator)),
    )


def task_with_scale(name: str, points: int | None, labels: Sequence[str]) -> Task:
    try:
        return TASKS[name].with_scale(points, labels)
    except AnswerError as error:
        raise ValidationError(str(error)) from None


def check_task_suits_dealing(design: Design) -> None:
    needed = design.dealing.task
    if needed and any((part.task or design.task) != needed.name for part in design.all_parts):
        raise ValidationError(f"A {design.dealing.study_name} study is always {needed.label.lower()}.")
    if design.dealing.is_sealed and design.exclusion_rules.relative_limits:
        raise ValidationError(
            f"A {design.dealing.study_name} study is too small for an exclusion rule that is relative to the sample. "
            "Give a fixed share in its place."
        )


def _with_one_predicted(contrast: Contrast, task: Task) -> Contrast:
    """Where sentences are compared, one level of the first factor is predicted to win: by default, its first."""
    choice = contrast.factors[0]
    if len(choice.levels) not in task.sizes or choice.between_speakers or choice.between_sets:
        raise ValidationError(
            f"In {task.label.lower()} the first factor is the choice, "
            f"so {choice.name} needs {task.sizes_in_words} levels, shown together."
        )
    worse = {levels[0] for levels in contrast.starred} or set(choice.levels[1:])
    if len(worse) != len(choice.levels) - 1:
        raise ValidationError(f"In {task.label.lower()}, leave only one level of {choice.name} without a star.")
    conditions = conditions_of(factor.levels for factor in contrast.factors)
    return replace(contrast, starred=[levels for levels in conditions if levels[0] in worse])


def settled_contrasts(design: Design) -> list[Contrast]:
    if not design.contrasts and (not design.items or design.dealing.one_set_each):
        raise ValidationError("Give at least one contrast, or a list of items.")
    if name := repeated(contrast.name for contrast in design.contrasts):
        raise ValidationError(f"Two contrasts are called “{name}”. Give each its own name.")
    contrasts = []
    for contrast in design.contrasts:
        task = design.task_for(contrast.name)
        contrasts.append(_with_one_predicted(contrast, task) if task.compares else contrast)
        if design.dealing.one_set_each and len(contrast.factors) > 1:
            study = design.dealing.study_name
            raise ValidationError(f"A {study} study compares two versions of a sentence, so it has one factor.")
    return contrasts


def check_item_sizes(design: Design, key: str) -> None:
    tasks = [design.task_of(part) for part in design.all_parts if key in part.contents]
    for task in tasks or [design.main_task]:
        for item in design.items_under(key):
            if len(item.sentences) not in task.sizes:
                raise ValidationError(f"Each must be {task.item_in_words}: “{item.sentences[0].caption}”.")
