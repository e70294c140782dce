"""What an experiment claims, and of what kind it is. Web processes use this, so only an import loads pandas."""

from experiments.base.errors import Conflict
from experiments.design.checks import design_problems
from experiments.design.materials import ContrastMaterials, Materials, PartMaterials
from experiments.models import Experiment
from surveys.models import Trial

from ..models import Dataset
from ..stats.inputs import Claim
from ..stats.results import MOST_CONDITIONS, StudyFactor


def planned_participants(experiment: Experiment) -> int | None:
    """A file doesn't say how many were planned."""
    return None if experiment.imported else experiment.planned_participants


def has_more_judgments_than(experiment: Experiment, count: int) -> bool:
    if experiment.imported:
        return Dataset.objects.filter(experiment=experiment, row_count__gt=count).exists()
    return Trial.objects.filter(participant__experiment=experiment)[count:].exists()


def refuse_unfinished_design(experiment: Experiment) -> None:
    """What can't be opened can't be dealt out or described either. Its recordings need not be there yet."""
    blocking = [problem.message for problem in design_problems(experiment.materials) if problem.blocking]
    if experiment.is_draft and blocking:
        raise Conflict(" ".join(["The design is not finished.", *blocking]), "unfinished")


def contrast_names(experiment: Experiment) -> list[str]:
    if experiment.imported:
        return [claim.name for claim in experiment.dataset.unpacked().claims]
    return [contrast.name for contrast in experiment.materials.contrasts]


def parts_with(materials: Materials, contrast: ContrastMaterials) -> list[PartMaterials]:
    return [part for part in materials.parts if contrast in part.contrasts]


def complications_of(materials: Materials, contrast: ContrastMaterials) -> list[str]:
    """What keeps a contrast from being one column of numbers, from one population."""
    parts = parts_with(materials, contrast)
    design = materials.design
    found = [f"the task “{part.task.label.lower()}”" for part in parts if part.task.tested_as != "whole"]
    if len(parts) > 1:
        found.append("a contrast in several parts")
    dimensions = sum(map(bool, (design.groups, design.grouping_question)))
    is_for_one_group = dimensions == 1 and all(part.settings.group for part in parts)
    if dimensions and not is_for_one_group:
        found.append("groups of speakers")
    return list(dict.fromkeys(found))


def obstacles_to_planning(materials: Materials, contrast: ContrastMaterials) -> list[str]:
    """What a simulated study would lack."""
    parts = parts_with(materials, contrast)
    found = [f"the task “{part.task.label.lower()}”" for part in parts if not part.task.can_be_simulated]
    found += complications_of(materials, contrast)
    if any(part.settings.group for part in parts):
        found.append("a part for one group")
    if any(part.settings.sample or part.settings.fresh for part in parts):
        found.append("samples of items")
    shown_together = 1 + len(contrast.plan.rivals_of(0))
    if len(contrast.plan.conditions) > MOST_CONDITIONS * shown_together:
        found.append(f"more than {MOST_CONDITIONS} conditions")
    return list(dict.fromkeys(found))


def choice_of(contrast: ContrastMaterials) -> StudyFactor | None:
    """Where sentences are compared, the first factor, with its predicted level first."""
    if not contrast.plan.compares:
        return None
    factor = contrast.plan.factors[0]
    rivals = list(factor.levels)
    predicted = rivals.pop(contrast.predicted_choice)
    return StudyFactor(factor.name, [predicted, *rivals])


def claim_of(contrast: ContrastMaterials, columns: dict[str, str]) -> Claim:
    factors = [StudyFactor(factor.name, list(factor.levels)) for factor in contrast.plan.factors]
    if choice := choice_of(contrast):
        return Claim(contrast.name, factors[1:], [columns[factor.name] for factor in factors[1:]], choice=choice)
    return Claim(contrast.name, factors, [columns[factor.name] for factor in factors], contrast.starred)
