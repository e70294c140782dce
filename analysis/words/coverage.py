"""Whose judgments an analysis covers, what it holds for, and what it leaves untested."""

from collections.abc import Iterator

from ..stats.results import MOST_CONDITIONS, MOST_FACTORS, ContrastResult, Scope, Separation
from .names import quoted
from .numbers import listed

SCOPES = {
    "speakers and sets": "speakers and sentence sets in general",
    "speakers": "speakers in general, for these sentences",
    "sets": "sentence sets in general, for these speakers",
}
ITEM_SCOPES = {
    "speakers and sets": "speakers in general, and for items like these",
    "speakers": "speakers in general, for these items",
    "sets": "items like these, for these speakers",
}
SEPARATIONS: dict[Separation, str] = {
    "other question": "Parts with different tasks, scales or prompts are analysed separately.",
    "other audience": "Parts that different people had are analysed separately.",
    "no room": (
        f"One analysis holds at most {MOST_FACTORS} factors and {MOST_CONDITIONS} conditions, so some parts or groups "
        "are analysed separately."
    ),
    "empty cell": "Some conditions lack answers in some part or group, so those are analysed separately.",
    "small group": "A group with too few speakers to compare is analysed separately.",
}
NOT_COMPARED = "Separate analyses aren't tested against each other, so different verdicts don't show a difference."


def scope_phrase(scope: Scope, contrast: ContrastResult, is_average: bool = False) -> str:
    """Speakers who were divided into groups never stand for speakers in general."""
    coverage = contrast.coverage
    if scope == "sets" or not (coverage.groups or coverage.group_factors or coverage.has_chosen_speakers):
        return ITEM_SCOPES[scope] if coverage.is_flat_list else SCOPES[scope]
    groups = [f"the group {quoted(group)}" for group in coverage.groups]
    if coverage.group_factors:
        groups.append("these groups taken together" if is_average else "these groups")
    if not groups:
        groups.append("the rows that were kept")
    sentences = "for these sentences" if scope == "speakers" else "and for sentence sets in general"
    if coverage.is_flat_list:
        sentences = "for these items" if scope == "speakers" else "and for items like these"
    return f"speakers like those in {listed(groups)}, {sentences}"


def untested_sentence(contrast: ContrastResult) -> str:
    if contrast.untested == "typed answers":
        return "The answers are typed text, so nothing is tested. The commonest are listed for each condition."
    if contrast.untested == "many conditions":
        return (
            f"There are {len(contrast.conditions)} conditions, and a model can hold {MOST_CONDITIONS}, so nothing is "
            "tested. The tables describe each condition and each item."
        )
    return ""


def coverage_notes(contrast: ContrastResult) -> Iterator[str]:
    coverage = contrast.coverage
    parts = coverage.where.get("part", [])
    owners = {coverage.group_parts.get(part) for part in parts}
    if len(owners) == 1 and (owner := owners.pop()):
        yield f"Only the group {quoted(owner)} had {listed(list(map(quoted, parts)))}, so this speaks of no other."
    compared = [
        level for factor in contrast.factors if factor.name in coverage.group_factors for level in factor.levels
    ]
    own_parts = [
        quoted(part) for level in compared for part, group in sorted(coverage.group_parts.items()) if group == level
    ]
    if own_parts:
        yield (
            f"The groups were not given the same parts ({listed(own_parts)}), so a difference between the groups "
            "can't be told from an effect of those parts."
        )
    if coverage.separations:
        yield " ".join([*(SEPARATIONS[reason] for reason in coverage.separations), NOT_COMPARED])
    if contrast.task_class.has_options and contrast.effects:
        yield "The options have no order, so no prediction is tested."
