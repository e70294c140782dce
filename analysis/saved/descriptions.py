"""A recipe's settings in words that have no tense, for the list of analyses and the preregistration."""

from collections.abc import Iterator
from typing import NamedTuple

from ..recipe import PlannedComparison, Recipe, RowFilter
from ..words.numbers import listed

TRANSFORMS = {
    "usual": "treated as usual for its task",
    "raw": "as given, on its own scale",
    "z-score": "z-scored within each participant",
    "z-score-of-targets": "z-scored within each participant, without the fillers",
    "binary": "made binary",
    "log": "as logarithms",
}
FAMILIES = {"": "the one that suits the response", "binomial": "logistic", "ordinal": "ordinal", "gaussian": "linear"}
CODINGS = {
    "treatment": "treatment (0 and 1)",
    "sum": "sum (+1 and −1)",
    "half-sum": "half sum (+0.5 and −0.5)",
    "helmert": "Helmert",
}


class Setting(NamedTuple):
    label: str
    value: str


def _any_of(values: list[str]) -> str:
    return listed([f"“{value}”" for value in values], "or")


def _filter_words(row_filter: RowFilter) -> str:
    demands = []
    if row_filter.keep:
        demands.append(_any_of(row_filter.keep))
    if row_filter.drop:
        demands.append(f"not {_any_of(row_filter.drop)}")
    if row_filter.lowest is not None:
        demands.append(f"at least {row_filter.lowest:.15g}")
    if row_filter.highest is not None:
        demands.append(f"at most {row_filter.highest:.15g}")
    return f"{row_filter.column} is {' and '.join(demands)}"


def _response_words(recipe: Recipe) -> str:
    words = TRANSFORMS[recipe.transform]
    if not recipe.formula:  # A formula names its own.
        words = f"{recipe.response}, {words}"
    if recipe.yes:
        return f"{words}, with {_any_of(recipe.yes)} as 1"
    if recipe.yes_from is not None:
        return f"{words}, with {recipe.yes_from:.15g} or more as 1"
    return words


def condition_words(condition: dict[str, str]) -> str:
    return ", ".join(f"{column} = {level}" for column, level in condition.items())


def _comparison_words(comparison: PlannedComparison) -> str:
    def side(conditions: list[dict[str, str]]) -> str:
        return listed([f"({condition_words(condition)})" for condition in conditions])

    words = f"{side(comparison.these)} against {side(comparison.against)}"
    return f"“{comparison.name}”, {words}" if comparison.name else words


def _of_formula(recipe: Recipe) -> Iterator[Setting]:
    yield Setting("Formula", recipe.formula)
    yield Setting("Kind of model", FAMILIES[recipe.family])
    if recipe.reml:
        yield Setting("Fitted by", "REML")
    yield Setting("Coding", CODINGS[recipe.coding])
    if recipe.reference:
        yield Setting("Reference levels", condition_words(recipe.reference))
    yield from (Setting("Estimated means", means) for means in recipe.means)
    yield from (Setting("Compared with", other) for other in recipe.compare_with)


def _of_menus(recipe: Recipe) -> Iterator[Setting]:
    if recipe.groups is not None:
        yield Setting("Groups", listed(recipe.groups) if recipe.groups else "none")
    if recipe.covariates:
        yield Setting("Covariates", listed(recipe.covariates))
    if recipe.random:
        yield Setting("Also sampled", listed(recipe.random))
    yield from (Setting("Comparison", _comparison_words(one)) for one in recipe.comparisons)


def settings_of(recipe: Recipe) -> list[Setting]:
    settings = []
    if recipe.rows:
        settings.append(Setting("Rows", f"those where {'; and '.join(map(_filter_words, recipe.rows))}"))
    if recipe.transform != "usual" or not recipe.formula:
        settings.append(Setting("Response", _response_words(recipe)))
    return [*settings, *(_of_formula(recipe) if recipe.formula else _of_menus(recipe))]
