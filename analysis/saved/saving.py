"""Saving, changing and copying recipes. Each takes the experiment's lock, so none can slip past its opening."""

from datetime import date
from itertools import count
from typing import Any

import msgspec
from django.db import transaction
from django.utils import timezone
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from experiments.base.errors import Conflict
from experiments.models import Experiment

from ..models import SavedRecipe
from ..recipe import Recipe
from .checking import check_recipe

MOST_SAVED_RECIPES = 30
LONGEST_NAME = 200


def _today_if_draft(experiment: Experiment) -> date | None:
    return timezone.now().date() if experiment.is_draft else None


def _named(recipe: Recipe, others: list[SavedRecipe]) -> Recipe:
    """No two share a name, or an exploratory copy could pass for the planned one."""
    taken = {other.name for other in others}
    name = " ".join(recipe.name.split()) or ("Formula" if recipe.formula else "Analysis")
    if name in taken:
        numbered = (f"{name[: LONGEST_NAME - 5]} ({number})" for number in count(2))
        name = next(one for one in numbered if one not in taken)
    return replace(recipe, name=name)


def _add(experiment: Experiment, recipe: Recipe, planned_on: date | None, form_digest: str = "") -> SavedRecipe:
    others = list(experiment.recipes.all())
    if len(others) >= MOST_SAVED_RECIPES:
        raise Conflict(f"An experiment can have {MOST_SAVED_RECIPES} saved analyses. Delete one first.", "full")
    document = msgspec.to_builtins(_named(recipe, others))
    return experiment.recipes.create(document=document, planned_on=planned_on, form_digest=form_digest)


@transaction.atomic
def add_recipe(experiment: Experiment, recipe: Recipe, form_digest: str = "") -> SavedRecipe:
    """A form that is sent again gives the recipe that it made."""
    experiment.lock()
    if form_digest and (earlier := experiment.recipes.filter(form_digest=form_digest).first()):
        return earlier
    check_recipe(recipe, experiment)
    return _add(experiment, recipe, _today_if_draft(experiment), form_digest)


def _refuse_if_fixed(saved: SavedRecipe) -> None:
    if saved.is_fixed:
        raise Conflict(
            f"“{saved.name}” was planned before the survey opened, so it can't be changed or deleted.", "planned"
        )


@transaction.atomic
def change_recipe(experiment: Experiment, pk: int, recipe: Recipe, seen_revision: int | None) -> SavedRecipe:
    experiment.lock()
    saved = experiment.recipes.filter(pk=pk).first()
    if saved is None:
        raise Conflict("This analysis was deleted in the meantime.", "deleted")
    recipe = _named(recipe, list(experiment.recipes.exclude(pk=pk)))
    if recipe == saved.recipe:  # Nothing was changed, or the form was sent twice.
        return saved
    _refuse_if_fixed(saved)
    if seen_revision not in (None, saved.revision):
        raise Conflict("This analysis was changed elsewhere in the meantime, so your change was not saved.", "stale")
    check_recipe(recipe, experiment)
    saved.document = msgspec.to_builtins(recipe)
    saved.planned_on = _today_if_draft(experiment)
    saved.revision += 1
    saved.save()
    return saved


@transaction.atomic
def delete_recipe(experiment: Experiment, pk: int) -> None:
    """Its jobs go with it."""
    experiment.lock()
    if saved := experiment.recipes.filter(pk=pk).first():
        _refuse_if_fixed(saved)
        saved.delete()


def carry_over(experiment: Experiment, recipes: list[tuple[Recipe, date | None]]) -> None:
    """Into a new experiment, each with the day on which it was planned. In a draft, all are planned as of today."""
    if len(recipes) > MOST_SAVED_RECIPES:
        raise ValidationError(f"It has more than {MOST_SAVED_RECIPES} saved analyses.")
    for recipe, planned_on in recipes:
        _add(experiment, recipe, _today_if_draft(experiment) or planned_on)


def copy_recipes(original: Experiment, copy: Experiment, **_: Any) -> None:
    carry_over(copy, [(saved.recipe, None) for saved in original.recipes.all()])
