"""A survey's judgments CSV as a data frame, for recipes."""

from collections.abc import Sequence

import pandas as pd

from experiments.design.materials import Materials

from ..stats.table import labelled

# Their values may look like numbers, but only name things.
LABEL_COLUMNS = ("contrast", "set", "sentence", "shown_ids", "shown_ms")


def typed(cells: pd.DataFrame, levels: dict[str, Sequence[str]]) -> pd.DataFrame:
    """Numbers are floats, labels are categories, and blanks are missing. `levels` gives the order of some labels."""
    return pd.DataFrame({name: _typed(column, levels.get(str(name))) for name, column in cells.items()})


def _typed(column: pd.Series, levels: Sequence[str] | None) -> pd.Series:
    if levels is not None:
        return column.where(column.isin(levels)).astype(pd.CategoricalDtype(list(levels)))
    if pd.api.types.is_numeric_dtype(column) and not pd.api.types.is_bool_dtype(column):
        return column.astype(float)
    column = column.astype(object).where(column != "")
    is_text = column.dropna().map(type).isin([str, bool])  # The CSV has True and False.
    if not is_text.any() and column.name not in LABEL_COLUMNS:
        return column.astype(float)
    if column.name == "response":  # Parts can differ in task, so it may have numbers too.
        return column
    return labelled(column).set_axis(column.index)


def levels_in_design(materials: Materials, factor_columns: dict[str, str]) -> dict[str, Sequence[str]]:
    """By the factors' columns, in the order written."""
    levels: dict[str, list[str]] = {}
    for contrast in materials.contrasts:
        for factor in contrast.plan.factors:
            levels.setdefault(factor_columns[factor.name], []).extend(factor.levels)
    return {column: list(dict.fromkeys(own)) for column, own in levels.items()}


def responses_by_part(joined: pd.DataFrame, part_column: str) -> dict[str, pd.Series]:
    """For each part that shares items with another: each row's person's first response there to the row's item."""
    item = ["participant", "sentence_id"]
    judged = joined.drop_duplicates([*item, part_column])
    sharing = judged.drop_duplicates(["sentence_id", part_column])
    sharing = sharing[sharing.duplicated("sentence_id", keep=False)]
    responses = {}
    for part in sharing[part_column].unique():
        own = judged[judged[part_column] == part].set_index(item)["response"]
        found = own.reindex(pd.MultiIndex.from_frame(joined[item])).set_axis(joined.index)
        responses[part] = _typed(found.rename(part), None)
    return responses
