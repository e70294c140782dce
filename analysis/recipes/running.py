"""From a recipe to its result. This loads the model engine."""

from collections.abc import Callable
from dataclasses import replace

from ..judgments.analysing import result_of
from ..judgments.frame import JudgmentFrame
from ..recipe import Recipe
from ..stats.results import Result
from .formula import formula_result, with_formulas_response
from .menus import menu_result
from .rows import prepared


def run_recipe(judgments: JudgmentFrame, recipe: Recipe, report: Callable[[float], None] | None = None) -> Result:
    """The judgments must have been loaded whole. A DataError says what to change."""
    if recipe == Recipe(name=recipe.name):
        return replace(result_of(judgments, report), recipe=recipe)
    if recipe.formula:
        recipe = with_formulas_response(recipe)
    ready = prepared(judgments, recipe)
    if judgments.rows.empty:  # Nobody has finished yet.
        result = result_of(judgments, report)
    elif recipe.formula:
        result = formula_result(judgments, ready, recipe, report)
    else:
        result = menu_result(judgments, ready, recipe, report)
    return replace(result, recipe=recipe, preparation=ready.record, notes=[*result.notes, *ready.notes])
