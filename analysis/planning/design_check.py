"""Warns at design time when not even unanimous answers could be significant."""

from collections.abc import Iterator

from experiments.design.materials import ContrastMaterials
from experiments.design.problems import Problem
from experiments.models import Experiment
from experiments.tasks import TASKS

from ..stats.scope import FEWEST_FOR_EXACT, scope_of


def fewest_units(groups: int, one_binary_answer: bool) -> int:
    """How many speakers (or sets) an exact test needs, when factors that vary between them make so many groups."""
    if groups <= 2:
        return FEWEST_FOR_EXACT + groups - 1
    return 3 * groups if one_binary_answer and groups == 4 else 2 * groups + (groups <= 4)


def out_of_reach(contrast: ContrastMaterials, experiment: Experiment) -> Iterator[Problem]:
    plan, speakers, sets = contrast.plan, experiment.planned_participants, len(contrast.sets)
    by_speaker = plan.between_speakers + (plan.rotated if sets == 1 else [])
    scope = scope_of(speakers, sets, bool(by_speaker))
    if experiment.is_snap or scope == "speakers and sets":
        return
    one_binary_answer = sets == 1 and TASKS[experiment.task].is_binary()
    needed = fewest_units(
        plan.combinations(by_speaker if scope == "speakers" else plan.between_sets), one_binary_answer
    )
    if (have := speakers if scope == "speakers" else sets) < needed:
        units = scope.removesuffix("s") if have == 1 else scope
        message = f"With {have} {units}, not even unanimous answers can be significant. Plan at least {needed}."
        yield Problem("out-of-reach", message)
