"""Columns of the joined table, by the names that a recipe gives them."""

import pandas as pd

from ..stats.inputs import DataError, unknown_column
from ..stats.table import labelled

MOST_LISTED = 12


def column_in(rows: pd.DataFrame, name: str) -> pd.Series:
    if name not in rows:
        raise unknown_column(name, list(map(str, rows.columns)))
    return rows[name]


def holds_numbers(column: pd.Series) -> bool:
    return pd.api.types.is_numeric_dtype(column)


def labels_in(column: pd.Series) -> pd.Series:
    """As categories of text, with blanks missing."""
    return labelled(column).set_axis(column.index)


def some_values(column: pd.Series) -> str:
    labels = [f"“{label}”" for label in labels_in(column).cat.categories]
    if len(labels) > MOST_LISTED:
        return f"{', '.join(labels[:MOST_LISTED])} and {len(labels) - MOST_LISTED} more"
    return ", ".join(labels) or "only blanks"


def numbers_in(column: pd.Series, use: str) -> pd.Series:
    """Labels such as “1” to “5” count as numbers. `use` is what needs them, as in “a covariate”."""
    numbers = pd.to_numeric(column.astype(object), errors="coerce").astype(float)
    is_text = column.notna() & ~numbers.abs().lt(float("inf"))
    if is_text.any():
        raise DataError(f"{use} needs numbers, but {column.name} has “{column[is_text].iloc[0]}”.")
    return numbers


def is_among(column: pd.Series, labels: list[str]) -> pd.Series:
    """An empty label stands for a blank. In a column of numbers, 2 and 2.0 are the same."""
    if holds_numbers(column):
        is_named = column.isin(pd.to_numeric(pd.Series(labels, dtype=object), errors="coerce").dropna())
    else:
        is_named = labels_in(column).isin(labels)
    if "" in labels:
        return is_named | column.isna()
    return is_named
