"""Correcting a factor's or level's name. Answers and predictions go by position, so they follow."""

from collections import defaultdict
from typing import Any

from django.db import transaction
from django.dispatch import Signal
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from ..models import Contrast, Experiment, Factor
from .document import FactorSerializer
from .fields import Label
from .materials import materials_of
from .validation import Strict, repeated

# Sent with `experiment`, so that results which use the old names go.
names_changed = Signal()


class RenamingSerializer(Strict):
    factor = Label(help_text="The factor's present name. It changes in every contrast that has it.")
    name = Label(max_length=60, required=False)
    levels = serializers.DictField(child=Label(max_length=60), default=dict, help_text="New names, by present name.")


def levels_by_factor(experiment: Experiment) -> dict[str, list[str]]:
    """Factors of one name share a column of the CSV, so they are renamed together."""
    levels: dict[str, list[str]] = defaultdict(list)
    for contrast in materials_of(experiment).contrasts:
        for factor in contrast.plan.factors:
            levels[factor.name] += [level for level in factor.levels if level not in levels[factor.name]]
    return dict(levels)


def _rename_in(contrast: Contrast, factor: Factor, name: str, levels: dict[str, str]) -> None:
    before = [one.name for one in contrast.factors.all()]
    after = [name if one == factor.name else one for one in before]
    if twice := repeated(after):
        raise ValidationError({"name": [f"Two factors would be called “{twice}”."]})
    valid = FactorSerializer().run_validation({"name": name, "levels": [levels.get(one, one) for one in factor.levels]})
    factor.name = valid["name"]
    factor.levels = valid["levels"]
    factor.save(update_fields=["name", "levels"])
    # A contrast that was never given a name is called after its factors, typo and all.
    following = " × ".join(after)
    if contrast.name == " × ".join(before) and not contrast.experiment.contrasts.filter(name=following).exists():
        contrast.name = following
        contrast.save(update_fields=["name"])


@transaction.atomic
def rename_factor(experiment: Experiment, data: Any) -> None:
    asked = RenamingSerializer().run_validation(data)
    experiment.lock()
    present = levels_by_factor(experiment).get(asked["factor"])
    if present is None:
        raise ValidationError({"factor": [f"No factor is called “{asked['factor']}” now."]})
    if not set(asked["levels"]) <= set(present):
        raise ValidationError({"levels": [f"The levels of {asked['factor']} are now {', '.join(present)}."]})
    name = asked.get("name", asked["factor"])
    if name == asked["factor"] and all(old == new for old, new in asked["levels"].items()):
        return
    for factor in Factor.objects.filter(contrast__experiment=experiment, name=asked["factor"]):
        _rename_in(factor.contrast, factor, name, asked["levels"])
    experiment.revision += 1
    experiment.save(update_fields=["revision"])
    names_changed.send(Experiment, experiment=experiment)
