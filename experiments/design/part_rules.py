"""What a design's parts and groups must obey, beyond their shape."""

import re

from rest_framework.exceptions import ValidationError

from ..tasks import Task
from .document import ITEM_KEYS, Design, FollowUp, Part
from .questions import group_names
from .rules import known_task, task_with_scale
from .validation import errors_of, repeated

COMPREHENSION = "question"  # the key under which a trial keeps the reply to its sentence's own question
_KEY = re.compile(r"\S|space|arrow(left|right|up|down)")


def valid_groups(groups: list[str]) -> list[str]:
    if len(groups) == 1:
        raise ValidationError("Name at least two groups, or none.")
    if name := repeated(groups):
        raise ValidationError(f"Two groups are called “{name}”.")
    return groups


def task_of_follow_up(follow_up: FollowUp) -> Task:
    return task_with_scale(follow_up.task, follow_up.scale_points, follow_up.scale_labels)


def _check_follow_ups(part: Part) -> None:
    if key := repeated([COMPREHENSION, *(follow_up.key for follow_up in part.follow_ups)]):
        raise ValidationError(f"The column name “{key}” is taken. Give each further question its own.")
    for follow_up in part.follow_ups:
        if not known_task(follow_up.task) or task_of_follow_up(follow_up).compares:
            raise ValidationError(f"The further question {follow_up.key} needs a task that shows no sentences.")


def _check_alone(part: Part) -> None:
    known_task(part.task)
    _check_follow_ups(part)
    if name := repeated(part.contents):
        raise ValidationError(f"It has “{name}” twice.")
    if part.contents and part.questions:
        raise ValidationError("A part has either things to judge or questions about the person. Make it two parts.")
    has_duration = part.display in ("timed", "words")
    if has_duration != (part.display_ms is not None):
        raise ValidationError("Give a time for a timed or word-by-word display, and for no other.")
    if part.word_gap_ms and part.display != "words":
        raise ValidationError("Only a timed word-by-word display has gaps between words.")
    if odd := [key for key in part.keys if not _KEY.fullmatch(key)]:
        raise ValidationError(f"“{odd[0]}” is not a key. Give one character, space, or an arrow such as arrowleft.")
    if key := repeated(part.keys):
        raise ValidationError(f"Two answers have the key {key}.")


def _about(part: Part, error: ValidationError) -> ValidationError:
    return ValidationError([f"Part “{part.name}”: {message}" for message in errors_of(error)])


def valid_parts(parts: list[Part]) -> list[Part]:
    if name := repeated(part.name for part in parts):
        raise ValidationError(f"Two parts are called “{name}”.")
    if key := repeated(key for part in parts for key in part.questions):
        raise ValidationError(f"The question {key} is asked twice.")
    for part in parts:
        try:
            _check_alone(part)
        except ValidationError as error:
            raise _about(part, error) from None
    return parts


def _check_task(design: Design, part: Part) -> None:
    if part.scale_points or part.scale_labels or part.task not in ("", design.task):
        task_with_scale(part.task or design.task, part.scale_points, part.scale_labels)
    task = design.task_of(part)
    if part.keys and len(part.keys) != task.button_count:
        needed = f"{task.button_count} keys, one for each answer" if task.button_count else "no keys"
        raise ValidationError(f"This task takes {needed}.")
    if task.compares and part.display in ("words", "self-paced"):
        raise ValidationError("Sentences that are compared are shown together, and not word by word.")


def _check_contents(design: Design, part: Part) -> None:
    contrasts = [contrast.name for contrast in design.contrasts]
    for name in part.contents:
        if name in contrasts and name in ITEM_KEYS:
            raise ValidationError(f"A contrast is called “{name}”, as a list of items is. Rename the contrast.")
        if name not in contrasts and name not in ITEM_KEYS:
            raise ValidationError(f"There is no “{name}”. Use {', '.join([*ITEM_KEYS, *contrasts[:10]])}.")
        if name in contrasts and design.task_for(name).sizes != design.task_of(part).sizes:
            raise ValidationError(f"Another part shows “{name}” in another way. Use a copy of the contrast.")
    if part.fresh:
        left_out = design.left_out_by(part)
        earlier = design.parts[: design.parts.index(part)]
        contents = set(part.contents)
        similar = [other for other in earlier if other.sample and contents & set(other.contents)]
        if not left_out and similar and set(similar[-1].contents) != contents:
            raise ValidationError(
                f"To leave out what “{similar[-1].name}” sampled, this part needs the same contents: "
                f"{', '.join(similar[-1].contents)}."
            )
        if not left_out or not all(other.sample for other in left_out):
            raise ValidationError("To leave out what was seen, earlier parts with the same contents need a sample.")


def _check_people(design: Design, part: Part) -> None:
    questions = {question.key: question for question in design.questions}
    for key in part.questions:
        if key not in questions:
            raise ValidationError(f"It asks the question {key}, which is not among the background questions.")
        if questions[key].admit or questions[key].groups:
            raise ValidationError(f"The question {key} screens or defines groups, so it must be asked at the start.")
    asked = group_names(design.grouping_question) if design.grouping_question else []
    if part.group and part.group not in design.groups + asked:
        raise ValidationError(f"There is no group “{part.group}”.")
    if part.group in design.groups and part.group in asked:
        raise ValidationError(f"“{part.group}” names both an assigned group and an answer. Rename the group.")


def check_parts_suit(design: Design) -> None:
    is_dealt_further = design.groups or design.grouping_question or any(part.sample for part in design.parts)
    if design.dealing.one_set_each and is_dealt_further:
        raise ValidationError(f"A {design.dealing.study_name} study has no groups or samples.")
    # Every task first, as the checks of contents look at other parts' tasks.
    for check in (_check_task, _check_contents, _check_people):
        for part in design.parts:
            try:
                check(design, part)
            except ValidationError as error:
                raise _about(part, error) from None
