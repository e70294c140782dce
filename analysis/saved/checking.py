"""What can be seen to be wrong with a recipe before any model is fitted."""

from collections.abc import Iterator
from difflib import get_close_matches
from itertools import chain
from math import isfinite
from typing import Any

import msgspec
from rest_framework.exceptions import ValidationError

from experiments.design.problems import Problem, abbreviated_list
from experiments.design.validation import clean_text, converted, errors_under, printable_errors
from experiments.models import Experiment

from ..recipe import Recipe, RowFilter, response_conflict
from ..stats.formulas.syntax import parse_formula, parse_means
from ..stats.inputs import DataError
from .columns import OfferedColumn, columns_of

Columns = dict[str, OfferedColumn]
FOR_MENUS = ("groups", "covariates", "random", "comparisons")
FOR_FORMULAS = ("family", "reml", "coding", "reference", "means", "compare_with")


def _refuse_what_cant_be_stored(data: Any) -> None:
    if isinstance(data, str):
        clean_text(data, "A text in the recipe")
    elif isinstance(data, float) and not isfinite(data):
        raise ValidationError("A number in the recipe is not finite.")
    elif isinstance(data, dict | list | tuple):
        for part in data.items() if isinstance(data, dict) else data:
            _refuse_what_cant_be_stored(part)


def read_recipe(data: Any) -> Recipe:
    with printable_errors(), errors_under("non_field_errors"):
        recipe = converted(data, Recipe, "The recipe")
        _refuse_what_cant_be_stored(msgspec.to_builtins(recipe))
    return recipe


def _unknown(names: list[str], columns: Columns) -> Iterator[str]:
    for name in dict.fromkeys(names):
        if name in columns:
            continue
        by_small_letters = {column.casefold(): column for column in columns}
        if close := get_close_matches(name.casefold(), by_small_letters, 1):
            yield f"There is no column “{name}”. Did you mean “{by_small_letters[close[0]]}”?"
        else:
            useful = [column.name for column in columns.values() if column.describes != "nothing"]
            yield f"There is no column “{name}”. There are {abbreviated_list(useful, 20)}."


def _unknown_values(name: str, values: list[str], columns: Columns) -> Iterator[str]:
    yield from _unknown([name], columns)
    column = columns.get(name)
    if column and column.values and not column.is_number:
        for value in values:
            if value not in ("", *column.values):  # An empty one stands for a blank.
                yield f"{name} is never “{value}”. It can be {abbreviated_list(column.values, 12)}."


def _not_numbers(names: list[str], columns: Columns) -> Iterator[str]:
    for name in names:
        if name in columns and columns[name].values and not columns[name].is_number:
            yield f"{name} is not a number."


def _filter_faults(row_filter: RowFilter, columns: Columns) -> Iterator[str]:
    name = row_filter.column
    yield from _unknown_values(name, row_filter.keep + row_filter.drop, columns)
    limits = [limit for limit in (row_filter.lowest, row_filter.highest) if limit is not None]
    if limits != sorted(limits):
        yield f"The lowest {name} is above the highest."
    if not (limits or row_filter.keep or row_filter.drop):
        yield f"Say which rows to keep by {name}, or remove that filter."


def _response_faults(recipe: Recipe, columns: Columns) -> Iterator[str]:
    is_named_by_formula = recipe.formula and recipe.response == Recipe().response
    if not is_named_by_formula:
        yield from _unknown_values(recipe.response, recipe.yes, columns)
    ways = [bool(recipe.yes), recipe.yes_from is not None]
    if recipe.transform == "binary" and sum(ways) != 1:
        yield "To make the response binary, give either the answers that count as 1, or the lowest number that does."
    if recipe.transform != "binary" and any(ways):
        yield "Answers can count as 1 only if the response is made binary."


def _formula_faults(text: str, response: str, columns: Columns) -> Iterator[str]:
    try:
        formula = parse_formula(text)
    except DataError as error:
        yield str(error)
        return
    yield from _unknown(formula.columns, columns)
    if conflict := response_conflict(response, formula.response):
        yield conflict


def _means_faults(text: str, columns: Columns) -> Iterator[str]:
    try:
        means = parse_means(text)
    except DataError as error:
        yield str(error)
        return
    yield from _unknown([*means.compared, *means.within], columns)


def _faults(recipe: Recipe, columns: Columns) -> Iterator[tuple[str, Iterator[str]]]:
    for row_filter in recipe.rows:
        yield "rows", _filter_faults(row_filter, columns)
    yield "response", _response_faults(recipe, columns)
    yield "groups", _unknown(recipe.groups or [], columns)
    yield "covariates", _unknown(recipe.covariates, columns)
    yield "covariates", _not_numbers(recipe.covariates, columns)
    yield "random", _unknown(recipe.random, columns)
    for comparison in recipe.comparisons:
        for condition in comparison.these + comparison.against:
            for name, level in condition.items():
                yield "comparisons", _unknown_values(name, [level], columns)
    if recipe.formula:
        yield "formula", _formula_faults(recipe.formula, recipe.response, columns)
    for name, level in recipe.reference.items():
        yield "reference", _unknown_values(name, [level], columns)
    for means in recipe.means:
        yield "means", _means_faults(means, columns)
    for other in recipe.compare_with:
        yield "compare_with", _formula_faults(other, recipe.response, columns)


def faults_of(recipe: Recipe, columns: Columns) -> dict[str, list[str]]:
    """By the recipe's field."""
    faults: dict[str, list[str]] = {}
    for key, messages in _faults(recipe, columns):
        for message in messages:
            faults.setdefault(key, []).append(message)
    for key in FOR_MENUS if recipe.formula else FOR_FORMULAS:
        if getattr(recipe, key) != getattr(Recipe(), key):
            faults[key] = [f"“{key}” {'has no use beside' if recipe.formula else 'needs'} a formula."]
    for comparison in recipe.comparisons:
        if any(condition in comparison.against for condition in comparison.these):
            faults.setdefault("comparisons", []).append("A comparison has the same condition on both sides.")
    return faults


def check_recipe(recipe: Recipe, experiment: Experiment) -> None:
    if faults := faults_of(recipe, columns_of(experiment)):
        raise ValidationError(faults)


def misfit_recipes(experiment: Experiment) -> Iterator[Problem]:
    """A draft's design can change under its recipes, and opening would fix them as they are."""
    saved_recipes = list(experiment.recipes.all()) if experiment.is_draft else []
    columns = columns_of(experiment) if saved_recipes else {}
    for saved in saved_recipes:
        if faults := faults_of(saved.recipe, columns):
            first, *_ = chain.from_iterable(faults.values())
            message = (
                f"The planned analysis “{saved.name}” no longer fits the design. {first} "
                "Edit or delete it, under Analyses."
            )
            yield Problem("misfit-recipe", message, blocking=True)
