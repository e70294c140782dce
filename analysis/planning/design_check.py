"""Warns at design time when not even unanimous answers could be significant."""

from collections.abc import Iterator

from experiments.design.document import Design
from experiments.design.materials import ContrastMaterials
from experiments.design.problems import Problem

from ..stats.results import MOST_CONDITIONS, MOST_FACTORS
from ..stats.scope import FEWEST_FOR_EXACT, scope_of


def fewest_units(groups: int, one_binary_answer: bool) -> int:
    """How many speakers (or sets) an exact test needs, when factors that vary between them make so many groups."""
    if groups <= 2:
        return FEWEST_FOR_EXACT + groups - 1
    if one_binary_answer and groups == 4:
        return 3 * groups
    return 2 * groups + 1 if groups <= 4 else 2 * groups


def _group_sizes(design: Design) -> dict[str, int]:
    """As far as the design decides them."""
    sizes = {group: (design.participants or 0) // len(design.groups) for group in design.groups}
    return sizes | (design.grouping_question.quotas if design.grouping_question else {})


def _smallest_analysis(contrast: ContrastMaterials, design: Design) -> int:
    """How many speakers it has: all of them, unless it is of one group."""
    planned = design.participants or 0
    sizes = _group_sizes(design)
    parts = [part for part in design.all_parts if contrast.name in part.contents]
    factors = len(contrast.plan.factors)
    if contrast.plan.compares:  # The choice is the answer.
        factors -= 1
    if len(parts) > 1 and not any(part.group for part in parts):
        factors += 1
    audiences = {part.group for part in parts}
    if len(audiences) == 1 and "" not in audiences:
        return sizes.get(audiences.pop(), planned)
    return min(sizes.values(), default=planned) if factors >= MOST_FACTORS else planned


def _is_tested(contrast: ContrastMaterials, design: Design) -> bool:
    conditions = len(contrast.plan.conditions) // (1 + len(contrast.plan.rivals_of(0)))
    return design.task_for(contrast.name).tested_as != "nothing" and conditions <= MOST_CONDITIONS


def out_of_reach(contrast: ContrastMaterials, design: Design) -> Iterator[Problem]:
    if not _is_tested(contrast, design):
        return
    plan = contrast.plan
    speakers = _smallest_analysis(contrast, design)
    sets = len(contrast.sets)
    by_speaker = plan.between_speakers + (plan.rotated if sets == 1 else [])
    scope = scope_of(speakers, sets, bool(by_speaker))
    if design.dealing.needs_unanimity or scope == "speakers and sets":
        return
    one_binary_answer = sets == 1 and design.task_for(contrast.name).measurement in ("binary", "nominal")
    needed = fewest_units(
        plan.combinations(by_speaker if scope == "speakers" else plan.between_sets), one_binary_answer
    )
    have = speakers if scope == "speakers" else sets
    if have < needed:
        units = scope.removesuffix("s") if have == 1 else scope
        if scope == "speakers" and speakers < (design.participants or 0):
            units += " in a group"
        message = f"With {have} {units}, not even unanimous answers can be significant. Plan at least {needed}."
        yield Problem("out-of-reach", message)
