"""The pages on which analyses are listed, set up, copied and deleted."""

from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST
from rest_framework.exceptions import ValidationError

from experiments.access import editable, viewable
from experiments.base.errors import Conflict
from experiments.design.validation import errors_of
from experiments.models import Experiment
from experiments.web.repeats import digest_of_form
from experiments.web.requests import asks_for, refusal_shown, say_once

from ..models import SavedRecipe
from ..recipe import Recipe
from ..saved.checking import faults_of, read_recipe
from ..saved.columns import columns_of
from ..saved.descriptions import settings_of
from ..saved.implied import implied_recipe
from ..saved.saving import add_recipe, change_recipe, delete_recipe
from .recipe_forms import Offer, RecipeEditor, rearranged

SAVED_AS_NEW = {
    "planned": "The planned analysis stays as it was. Your changes are in this exploratory copy.",
    "deleted": "That analysis had been deleted in the meantime, so this was saved as a new one.",
}


def recipes(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = viewable(request, pk, or_imported=True)
    saved_recipes = list(experiment.recipes.all())
    columns = columns_of(experiment) if saved_recipes else {}
    listed = [(saved, settings_of(saved.recipe), faults_of(saved.recipe, columns)) for saved in saved_recipes]
    return render(request, "analysis/recipes.html", {"experiment": experiment, "listed": listed})


def _save(request: HttpRequest, experiment: Experiment, edited: int | None, recipe: Recipe) -> SavedRecipe:
    """What was typed is never lost: if the recipe can no longer be changed, it becomes a new one."""
    if edited is None or "as_copy" in request.POST:
        return add_recipe(experiment, recipe, digest_of_form(request))
    revision = request.POST.get("revision", "")
    try:
        return change_recipe(experiment, edited, recipe, int(revision[:9]) if revision.isdecimal() else 0)
    except Conflict as conflict:
        if conflict.code not in SAVED_AS_NEW:
            raise
        saved = add_recipe(experiment, recipe, digest_of_form(request))
        say_once(request, SAVED_AS_NEW[conflict.code])
        return saved


def _complete(editor: RecipeEditor) -> Recipe:
    """Raises ValidationError if the form leaves something unsaid."""
    typed = editor.typed()
    if typed is None:
        raise ValidationError("Nothing was saved. Mend what is marked below.")
    if editor.has_formula and not typed.formula:
        raise ValidationError("Give a formula.")
    if not all(one.these and one.against for one in typed.comparisons):
        raise ValidationError("A comparison needs a condition on each side. Choose them, or remove it.")
    return read_recipe(msgspec.to_builtins(typed))


def _form_page(request: HttpRequest, experiment: Experiment, editor: RecipeEditor, **context: Any) -> HttpResponse:
    return render(request, "analysis/recipe.html", {"experiment": experiment, "editor": editor, **context})


def _form_sent(request: HttpRequest, experiment: Experiment, edited: int | None) -> HttpResponse:
    """To be saved; or, by htmx, to be drawn again with a filter or comparison more or less."""
    saved = None if edited is None else experiment.recipes.filter(pk=edited).first()
    has_formula = "formula" in request.POST
    editor = RecipeEditor(Offer(experiment), saved.recipe if saved else Recipe(), has_formula, request.POST)
    context: dict[str, Any] = {"saved": saved, "revision": request.POST.get("revision")}
    if "HX-Request" in request.headers:
        if typed := editor.typed():
            editor = RecipeEditor(editor.offer, rearranged(typed, request.POST), has_formula)
        return _form_page(request, experiment, editor, **context)
    try:
        return redirect("recipe-results", experiment.pk, _save(request, experiment, edited, _complete(editor)).pk)
    except (ValidationError, Conflict) as error:
        is_stale = isinstance(error, Conflict) and error.code == "stale"
        return _form_page(request, experiment, editor, errors=errors_of(error), is_stale=is_stale, **context)


def new_recipe(request: HttpRequest, pk: int) -> HttpResponse:
    experiment = editable(request, pk, or_imported=True)
    if request.method == "POST":
        return _form_sent(request, experiment, None)
    offer = Offer(experiment)
    has_formula = asks_for(request, "formula")
    recipe = implied_recipe(offer.predictors, offer.columns) if has_formula else Recipe()
    return _form_page(request, experiment, RecipeEditor(offer, recipe, has_formula))


def edit_recipe(request: HttpRequest, pk: int, recipe: int) -> HttpResponse:
    experiment = editable(request, pk, or_imported=True)
    if request.method == "POST":
        return _form_sent(request, experiment, recipe)
    saved = get_object_or_404(experiment.recipes, pk=recipe)
    editor = RecipeEditor(Offer(experiment), saved.recipe, bool(saved.recipe.formula))
    return _form_page(request, experiment, editor, saved=saved, revision=saved.revision)


@require_POST
def copy_recipe(request: HttpRequest, pk: int, recipe: int) -> HttpResponse:
    experiment = editable(request, pk, or_imported=True)
    original = get_object_or_404(experiment.recipes, pk=recipe)
    with refusal_shown(request):
        copy = add_recipe(experiment, original.recipe, digest_of_form(request))
        return redirect("edit-recipe", pk, copy.pk)
    return redirect("recipes", pk)


@require_POST
def remove_recipe(request: HttpRequest, pk: int, recipe: int) -> HttpResponse:
    experiment = editable(request, pk, or_imported=True)
    with refusal_shown(request):
        delete_recipe(experiment, recipe)
        say_once(request, "The analysis is deleted.")
    return redirect("recipes", pk)
