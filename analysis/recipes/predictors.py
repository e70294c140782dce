"""A recipe's groups, covariates and further grouping factors, as columns of the table that the statistics take."""

import pandas as pd

from ..recipe import Recipe
from ..stats.inputs import DataError
from ..stats.layout import Division
from ..stats.results import MOST_CONDITIONS
from .columns import column_in, labels_in, numbers_in

MOST_GROUPS = MOST_CONDITIONS // 2
# No column of the statistics' own starts with one of these.
GROUP = "group:"
COVARIATE = "covariate:"
SAMPLED = "sampled:"


def predictor_columns(joined: pd.DataFrame, recipe: Recipe) -> dict[str, pd.Series]:
    columns = {GROUP + name: _groups(joined, name) for name in recipe.groups or []}
    for name in recipe.covariates:
        try:
            columns[COVARIATE + name] = numbers_in(column_in(joined, name), "A covariate")
        except DataError as error:
            if name not in joined:
                raise
            raise DataError(f"{error} Labels can make groups, or go in a formula.") from None
    return columns | {SAMPLED + name: labels_in(column_in(joined, name)) for name in recipe.random}


def _groups(joined: pd.DataFrame, name: str) -> pd.Series:
    groups = labels_in(column_in(joined, name))
    if (groups.groupby(joined["participant"], observed=True).nunique() > 1).any():
        raise DataError(
            f"The column {name} changes from one of a participant's answers to another, so it can't put people in "
            "groups. Parts are compared without being asked for, and anything else can go in a formula."
        )
    if groups.nunique() > MOST_GROUPS:
        raise DataError(
            f"The column {name} would make {groups.nunique()} groups, and {MOST_GROUPS} can be compared. "
            "If it is a number, make it a covariate. Otherwise keep only some of its values."
        )
    return groups


def divisions(rows: pd.DataFrame, names: list[str], own: list[Division]) -> list[Division]:
    """The design's `own` keep the names that it gives them."""
    called = {division.column: division.name for division in own}
    return [
        Division(
            name=called.get(name, name.removeprefix("about_")),
            column=GROUP + name,
            levels=list(rows[GROUP + name].cat.categories),
            is_of_speakers=True,
        )
        for name in names
    ]


def csv_column(column: str) -> str:
    """Of a division's."""
    return column.removeprefix(GROUP)
