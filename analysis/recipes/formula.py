"""A recipe with a formula: the researcher's own model, fitted as it is written."""

from collections.abc import Callable
from dataclasses import replace

import msgspec

from ..judgments.analysing import in_standard_form
from ..judgments.frame import JudgmentFrame
from ..recipe import Recipe, response_conflict
from ..stats.formulas.syntax import Formula, parse_formula
from ..stats.formulas.writing import as_in_formula
from ..stats.inputs import DataError
from ..stats.items import describe_items
from ..stats.mixed.reporting import ModelRequest, describe_models, fit_models
from ..stats.pipeline import designs_of
from ..stats.results import Result
from ..stats.scoring import scored
from . import responses
from .formula_omissions import find_omissions
from .formula_rows import model_rows
from .formula_scatters import scatters_of
from .rows import Prepared


def with_formulas_response(recipe: Recipe) -> Recipe:
    """The left of the formula names the response, so a recipe need not name it twice."""
    named = parse_formula(recipe.formula).response
    if conflict := response_conflict(recipe.response, named):
        raise DataError(conflict)
    return msgspec.structs.replace(recipe, response=named)


def formula_result(
    judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe, report: Callable[[float], None] | None = None
) -> Result:
    _refuse_options_of_menus(recipe)
    texts = [recipe.formula, *recipe.compare_with]
    formulas = list(map(parse_formula, texts))
    modelled = model_rows(judgments, prepared, recipe, formulas)
    request = ModelRequest(
        texts, modelled.family, reml=recipe.reml, coding=recipe.coding, reference=recipe.reference, means=recipe.means
    )
    fits = fit_models(request, modelled.rows, report)
    omissions, fuller_formula = find_omissions(formulas[0], modelled.rows)
    return replace(
        _description(judgments, prepared, recipe),
        notes=[*judgments.notes, *_advice_on_scale(prepared, formulas[0])],
        participants=modelled.rows["participant"].nunique(),
        models=describe_models(request, fits),
        formula_record=msgspec.structs.replace(modelled.record, omissions=omissions, fuller_formula=fuller_formula),
        scatters=scatters_of(fits[0], modelled.rows, _axis_title(formulas[0], recipe)),
    )


def _refuse_options_of_menus(recipe: Recipe) -> None:
    for name in ("groups", "covariates", "random", "comparisons"):
        if getattr(recipe, name):
            raise DataError(f"The option “{name}” has no use beside a formula. Put its columns in the formula instead.")


def _advice_on_scale(prepared: Prepared, formula: Formula) -> list[str]:
    if formula.outcome.calls or not any(scale.is_logged for scale in prepared.scales.values()):
        return []
    name = as_in_formula(formula.response)
    return [f"Times and magnitudes are usually skewed, and this model has them as given. Consider log({name}) ~ …"]


def _axis_title(formula: Formula, recipe: Recipe) -> str:
    """A figure undoes log() and factor(), and nothing else that was done to the response."""
    title = formula.response if formula.outcome.outermost in ("log", "factor") else formula.outcome.label
    if recipe.transform in ("usual", "raw"):
        return title
    return f"{title} ({recipe.transform.replace('-of-', ' of ')})"


def _description(judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe) -> Result:
    """The study and its items, with no tests."""
    rows, claims = in_standard_form(judgments)
    layout = responses.layout_in(judgments)
    table = scored(rows, layout)
    result = Result(
        task=judgments.task,
        contrasts=[],
        participants=0,
        answer_range=list(judgments.stated_range or layout.parts[0].answer_scale.answer_range),
        smallest_effect=judgments.smallest_effect,
        range_is_stated=judgments.stated_range is not None,
        simulated=judgments.simulated,
        designs=designs_of(table, claims, layout),
    )
    assert judgments.joined is not None
    if not prepared.given.equals(judgments.joined["response"]):  # The items' table is of the judgments.
        return result
    found = describe_items(table[table.index.isin(prepared.rows.index)], claims, layout)
    return replace(result, items=found.items, item_lists=found.lists)
