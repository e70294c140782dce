"""The design in one line, as a paper's abstract would give it."""

from experiments.design.materials import ContrastMaterials, Materials
from experiments.models import Distribution, Experiment, Role

from .dealing import items_at

MOST_SHAPES_NAMED = 3
ROLE_NAMES = {Role.FILLER: "filler", Role.CHECK: "attention check", Role.PRACTICE: "practice item"}


def _counted(number: int, noun: str) -> str:
    return f"1 {noun}" if number == 1 else f"{number} {noun}s"


def _shape(contrast: ContrastMaterials) -> str:
    levels = [len(factor.levels) for factor in contrast.plan.factors]
    return _counted(levels[0], "condition") if len(levels) == 1 else " × ".join(map(str, levels))


def _factors(materials: Materials) -> str:
    if len(materials.contrasts) > 1:
        shapes = list(dict.fromkeys(map(_shape, materials.contrasts)))
        contrasts = _counted(len(materials.contrasts), "contrast")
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
    return f"a Latin square of {lists} lists" if is_rotated else _counted(lists, "list")


def _workload(experiment: Experiment, materials: Materials, lists: int) -> str:
    """Counted from what is really dealt, since contrasts can share sentences and a draft can have gaps."""
    targets = [
        sum(item.source.role == Role.TARGET for item in items_at(materials, experiment.seed, place))
        for place in range(lists)
    ]
    parts = [_counted(max(targets), "test pair" if materials.forced_choice else "test sentence")]
    if min(targets) < max(targets):
        parts[0] = f"{min(targets)} to {parts[0]}"
    for role, name in ROLE_NAMES.items():
        if others := materials.with_role(role):
            parts.append(_counted(len(others), name))
    *earlier, last = parts
    return f"{', '.join(earlier)} and {last}" if earlier else last


def design_summary(experiment: Experiment, materials: Materials) -> str:
    """For example, “2 × 2 (That × Gap), 8 sets, a Latin square of 4 lists: each speaker judges 8 test sentences.”"""
    lists = max(contrast.list_count for contrast in materials.contrasts)
    parts = [_factors(materials), _counted(sum(len(contrast.sets) for contrast in materials.contrasts), "set")]
    if experiment.distribution != Distribution.SNAP:
        parts.append(_lists(materials, lists))
    return f"{', '.join(parts)}: each speaker judges {_workload(experiment, materials, lists)}."
