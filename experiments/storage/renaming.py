"""Correcting a factor's or level's name. Answers and predictions go by position, so they follow."""

from collections import defaultdict
from typing import Annotated

from django.db import transaction
from django.dispatch import Signal
from msgspec import Meta
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from ..design.document import Contrast, Design, Name, Strict
from ..design.rules import check_factors, usual_name
from ..design.validation import converted, errors_under, one_line, printable_errors, repeated
from ..models import Experiment
from .saving import store

# Sent with `experiment` and its design `before`, so that results which use the old names go, and recipes follow.
names_changed = Signal()


class Renaming(Strict, frozen=True):
    factor: Annotated[str, Meta(description="The factor's present name. It changes in every contrast that has it.")]
    name: Name | None = None
    levels: Annotated[dict[str, Name], Meta(description="New names, by present name.")] = {}


def read_renaming(data: object) -> Renaming:
    if isinstance(data, dict):
        data = {key: one_line(value) for key, value in data.items()}
        if isinstance(data.get("levels"), dict):
            data["levels"] = {old: one_line(new) for old, new in data["levels"].items()}
    with errors_under("non_field_errors"):
        return converted(data, Renaming, "The renaming")


def levels_by_factor(design: Design) -> dict[str, list[str]]:
    """Factors of one name share a column of the CSV, so they are renamed together."""
    levels: dict[str, list[str]] = defaultdict(list)
    for contrast in design.contrasts:
        for factor in contrast.factors:
            levels[factor.name] += [level for level in factor.levels if level not in levels[factor.name]]
    return dict(levels)


def _renamed(contrast: Contrast, renaming: Renaming, taken: set[str]) -> Contrast:
    names = [factor.name for factor in contrast.factors]
    if renaming.factor not in names:
        return contrast
    index = names.index(renaming.factor)

    def new_level(level: str) -> str:
        return renaming.levels.get(level, level)

    factors = list(contrast.factors)
    old = factors[index]
    factors[index] = replace(old, name=renaming.name or old.name, levels=[new_level(level) for level in old.levels])
    if twice := repeated(factor.name for factor in factors):
        raise ValidationError({"name": [f"Two factors would be called “{twice}”."]})
    with errors_under("levels"):
        check_factors(factors)
    starred = [[*levels[:index], new_level(levels[index]), *levels[index + 1 :]] for levels in contrast.starred]
    # A contrast that was never given a name is called after its factors, typo and all.
    name = contrast.name
    if name == usual_name(contrast.factors) and usual_name(factors) not in taken:
        name = usual_name(factors)
        taken.add(name)
    return replace(contrast, name=name, factors=factors, starred=starred)


@transaction.atomic
@printable_errors()
def rename_factor(experiment: Experiment, data: object) -> None:
    renaming = read_renaming(data)
    experiment.lock()
    design = experiment.design
    present = levels_by_factor(design).get(renaming.factor)
    if present is None:
        raise ValidationError({"factor": [f"No factor is called “{renaming.factor}” now."]})
    if not set(renaming.levels) <= set(present):
        raise ValidationError({"levels": [f"The levels of {renaming.factor} are now {', '.join(present)}."]})
    taken = {contrast.name for contrast in design.contrasts}
    contrasts = [_renamed(contrast, renaming, taken) for contrast in design.contrasts]
    if contrasts == design.contrasts:
        return
    names = {old.name: new.name for old, new in zip(design.contrasts, contrasts, strict=True)}
    parts = [replace(part, contents=[names.get(name, name) for name in part.contents]) for part in design.parts]
    experiment.revision += 1
    store(experiment, replace(design, contrasts=contrasts, parts=parts))
    names_changed.send(Experiment, experiment=experiment, before=design)
