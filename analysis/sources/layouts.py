"""A survey's parts and groups, as the statistics take them."""

from typing import cast

from experiments.design.document import Design, Role
from experiments.design.materials import Materials, PartMaterials
from experiments.tasks import Task
from experiments.wording import wording_of

from ..stats.descriptions import Expected
from ..stats.layout import Division, FollowUpLayout, Layout, PartLayout
from ..stats.scales import AnswerScale


def layout_of(materials: Materials) -> Layout:
    design = materials.design
    judged = [part for part in materials.parts if part.contrasts or _roles_in(part) - {Role.PRACTICE}]
    attributes = {
        stimulus.numbers[0]: stimulus.attributes for part in judged for stimulus in part.stimuli if stimulus.attributes
    }
    expected = {
        other.numbers[0]: cast(Expected, other.source.expected)
        for part in judged
        for other in part.others
        if other.source.expected
    }
    return Layout([_part_layout(design, part) for part in judged], _groupings(materials), attributes, expected=expected)


def _roles_in(part: PartMaterials) -> set[Role]:
    return {other.source.role for other in part.others}


def _scale_of(task: Task, reference: str = "") -> AnswerScale:
    return AnswerScale(task.name, task.answer_range, task.labels, reference if task.needs_reference else "")


def _part_layout(design: Design, part: PartMaterials) -> PartLayout:
    settings = part.settings
    usual_prompt = wording_of(design.language, design.wording)[part.task.wording_key("prompt")]
    return PartLayout(
        name=settings.name,
        answer_scale=_scale_of(part.task, settings.reference or design.reference),
        contrasts=[contrast.name for contrast in part.contrasts],
        has_items=Role.ITEM in _roles_in(part),
        prompt=settings.prompt or usual_prompt,
        group=settings.group,
        has_deadline=bool(settings.deadline_ms),
        follow_ups=[
            FollowUpLayout(one.key, one.prompt, _scale_of(part.follow_up_tasks[one.key])) for one in settings.follow_ups
        ],
    )


def _groupings(materials: Materials) -> list[Division]:
    design = materials.design
    groupings = []
    if question := design.grouping_question:
        groupings.append(Division(question.key, "asked_group", materials.asked_groups, is_of_speakers=True))
    if design.groups:
        groupings.append(Division("group", "assigned_group", design.groups, is_of_speakers=True))
    return groupings
