"""The design checks of a saved experiment, with those that need more than its design."""

from collections.abc import Callable, Iterable

from ..design.checks import design_problems
from ..design.document import Design
from ..design.problems import Problem
from ..models import Experiment
from .recordings import file_problems

# Apps that this one can't import add theirs here.
EXPERIMENT_CHECKS: list[Callable[[Experiment], Iterable[Problem]]] = []


def _target_texts(design: Design) -> set[str]:
    sets = [matched for contrast in design.contrasts for matched in contrast.sets]
    return {sentence.text for matched in sets for sentence in matched.sentences if sentence and sentence.text}


def earlier_attempts(experiment: Experiment) -> list[Experiment]:
    """Where a claim needs unanimity: the owner's other such studies, deleted ones too, of any of these sentences."""
    if experiment.imported or not experiment.dealing.needs_unanimity:
        return []
    others = Experiment.objects.filter(
        owner=experiment.owner_id, distribution=experiment.distribution, participants_started__gt=0, imported=False
    )
    if experiment.opened_at:
        others = others.filter(opened_at__lt=experiment.opened_at)
    texts = _target_texts(experiment.design)
    return [other for other in others if texts & _target_texts(other.design)]


def problems_of(experiment: Experiment) -> list[Problem]:
    problems = design_problems(experiment.materials)
    problems += file_problems(experiment)
    for check in EXPERIMENT_CHECKS:
        problems += check(experiment)
    if earlier := earlier_attempts(experiment):
        message = (
            f"These sentences were already in a SNAP study, made on {earlier[0].created_at:%Y-%m-%d}. "
            "Repeat SNAP often enough and everyone agrees by chance, so run a full experiment instead."
        )
        problems.append(Problem("repeated-snap", message))
    return sorted(problems, key=lambda problem: not problem.blocking)
