"""What an experiment claims, and of what kind it is. Web processes use this, so only an import loads pandas."""

from experiments.design.materials import ContrastMaterials
from experiments.models import Experiment
from surveys.models import Trial

from ..models import Dataset
from ..stats.inputs import Claim
from ..stats.results import StudyFactor


def planned_participants(experiment: Experiment) -> int | None:
    """A file doesn't say how many were planned."""
    return None if experiment.imported else experiment.planned_participants


def has_more_judgments_than(experiment: Experiment, count: int) -> bool:
    if experiment.imported:
        return Dataset.objects.filter(experiment=experiment, row_count__gt=count).exists()
    return Trial.objects.filter(participant__experiment=experiment)[count:].exists()


def contrast_names(experiment: Experiment) -> list[str]:
    if experiment.imported:
        return [claim.name for claim in experiment.dataset.unpacked().claims]
    return [contrast.name for contrast in experiment.materials.contrasts]


def choice_of(contrast: ContrastMaterials) -> StudyFactor | None:
    """In forced choice, the first factor, with its predicted level first."""
    if not contrast.plan.compares:
        return None
    factor = contrast.plan.factors[0]
    levels = list(factor.levels)
    if contrast.predicted_choice:
        levels.reverse()
    return StudyFactor(factor.name, levels)


def claim_of(contrast: ContrastMaterials, columns: dict[str, str]) -> Claim:
    factors = [StudyFactor(factor.name, list(factor.levels)) for factor in contrast.plan.factors]
    if choice := choice_of(contrast):
        return Claim(contrast.name, factors[1:], [columns[factor.name] for factor in factors[1:]], choice=choice)
    return Claim(contrast.name, factors, [columns[factor.name] for factor in factors], contrast.starred)
