"""Warns at design time when not even unanimous answers could be significant."""

from collections.abc import Iterator

from experiments.design.document import Design
from experiments.design.materials import ContrastMaterials
from experiments.design.problems import Problem

from ..stats.scope import FEWEST_FOR_EXACT, scope_of


def fewest_units(groups: int, one_binary_answer: bool) -> int:
    """How many speakers (or sets) an exact test needs, when factors that vary between them make so many groups."""
    if groups <= 2:
        return FEWEST_FOR_EXACT + groups - 1
    if one_binary_answer and groups == 4:
        return 3 * groups
    return 2 * groups + 1 if groups <= 4 else 2 * groups


def out_of_reach(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    plan = contrast.plan
    speakers = design.participants or 0
    sets = len(contrast.sets)
    by_speaker = plan.between_speakers + (plan.rotated if sets == 1 else [])
    scope = scope_of(speakers, sets, bool(by_speaker))
    if design.dealing.needs_unanimity or scope == "speakers and sets":
        return
    one_binary_answer = sets == 1 and design.task_for(contrast.name).is_binary()
    needed = fewest_units(
        plan.combinations(by_speaker if scope == "speakers" else plan.between_sets), one_binary_answer
    )
    have = speakers if scope == "speakers" else sets
    if have < needed:
        units = scope.removesuffix("s") if have == 1 else scope
        message = f"With {have} {units}, not even unanimous answers can be significant. Plan at least {needed}."
        yield Problem("out-of-reach", message)
