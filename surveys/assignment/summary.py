"""The design in one line, as a paper's abstract would give it."""

from collections import Counter

from experiments.design.document import Role
from experiments.design.materials import ContrastMaterials, Materials
from experiments.design.problems import counted

from .dealing import arranged, seat_for_list

MOST_SHAPES_NAMED = 3
MOST_LISTS_COUNTED = 100
ROLE_NAMES = {Role.ITEM: "item", Role.FILLER: "filler", Role.CHECK: "attention check", Role.PRACTICE: "practice item"}


def _shape(contrast: ContrastMaterials) -> str:
    levels = [len(factor.levels) for factor in contrast.plan.factors]
    return counted(levels[0], "condition") if len(levels) == 1 else " × ".join(map(str, levels))


def _factors(materials: Materials) -> str:
    if len(materials.contrasts) > 1:
        shapes = list(dict.fromkeys(map(_shape, materials.contrasts)))
        contrasts = counted(len(materials.contrasts), "contrast")
        return contrasts if len(shapes) > MOST_SHAPES_NAMED else f"{contrasts} ({'; '.join(shapes)})"
    contrast = materials.contrasts[0]
    names = []
    for index, factor in enumerate(contrast.plan.factors):
        name = f"\N{FIRST STRONG ISOLATE}{factor.name}\N{POP DIRECTIONAL ISOLATE}"  # It may read right to left.
        if index in contrast.plan.between_speakers:
            name += " between speakers"
        elif index in contrast.plan.between_sets:
            name += " between sets"
        names.append(name)
    return f"{_shape(contrast)} ({' × '.join(names)})"


def _lists(materials: Materials, lists: int) -> str:
    is_rotated = any(contrast.plan.rotated for contrast in materials.contrasts)
    return f"a Latin square of {lists} lists" if is_rotated else counted(lists, "list")


def _workload(materials: Materials, seed: int) -> str:
    """Counted from what is really dealt, since contrasts can share sentences and a draft can have gaps."""
    dealt = []
    for number in range(1, min(materials.version_count, MOST_LISTS_COUNTED) + 1):
        seat = seat_for_list(materials, seed, number)
        dealt.append(Counter(stimulus.source.role for part in seat.parts for stimulus in arranged(seat, part)))
    sizes = {part.task.sizes for part in materials.parts if part.contrasts}
    target = {range(1, 2): "test sentence", range(2, 3): "test pair"}.get(sizes.pop() if len(sizes) == 1 else range(0))
    amounts = []
    for role, name in {Role.TARGET: target or "test trial", **ROLE_NAMES}.items():
        fewest = min(counts[role] for counts in dealt)
        most = max(counts[role] for counts in dealt)
        if most or (role == Role.TARGET and materials.contrasts):
            amounts.append(counted(most, name) if fewest == most else f"{fewest} to {counted(most, name)}")
    *earlier, last = amounts or ["nothing"]
    return f"{', '.join(earlier)} and {last}" if earlier else last


def design_summary(materials: Materials, seed: int) -> str:
    """For example, “2 × 2 (That × Gap), 8 sets, a Latin square of 4 lists: each speaker judges 8 test sentences.”"""
    design = materials.design
    facts = []
    if materials.contrasts:
        facts += [_factors(materials), counted(sum(len(contrast.sets) for contrast in materials.contrasts), "set")]
        if not design.dealing.one_set_each:
            facts.append(_lists(materials, max(materials.list_counts)))
    if design.items:
        facts.append(counted(len(design.items), "item"))
    if len(design.parts) > 1:
        facts.append(counted(len(design.parts), "part"))
    if design.groups:
        facts.append(counted(len(design.groups), "assigned group"))
    return f"{', '.join(facts)}: each speaker judges {_workload(materials, seed)}."
