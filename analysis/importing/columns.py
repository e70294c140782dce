"""The columns of the table of judgments, each from the file's own as the mapping says."""

import re
from contextlib import suppress

import pandas as pd

from experiments.files import FileError
from experiments.files.design import crossed_parts
from experiments.files.tables import Table, folded

from ..stats.table import labelled
from .imported import LEADING_COLUMNS, TRAILING_COLUMNS
from .mapping import CONDITION_NAMES, NO_COLUMN, Mapping, MappingError, SplitRule, names_column
from .rows import matches

STANDARD_COLUMNS = (*LEADING_COLUMNS, *TRAILING_COLUMNS)


def cells_of(table: Table, name: str) -> pd.Series:
    return pd.Series(table.column(table.index(name)), dtype=object)


def labels_of(table: Table, name: str) -> pd.Series:
    """A whole number loses the decimals that a spreadsheet gave it."""
    labels = {
        cell: label and re.sub(r"^([+-]?\d+)[.,]0$", r"\1", label.replace("−", "-"))
        for cell, label in table.labels(table.index(name)).items()
    }
    return cells_of(table, name).astype("category").map(labels).astype(object)


def set_column(table: Table, mapping: Mapping) -> pd.Series:
    if mapping.set == NO_COLUMN:
        return labelled(pd.Series("1", range(len(table.rows))))
    return labelled(labels_of(table, mapping.set))


def contrast_column(table: Table, mapping: Mapping, factors: list[str], is_filler: pd.Series) -> pd.Categorical:
    if names_column(mapping.contrast):
        names = labels_of(table, mapping.contrast)
    else:
        names = pd.Series(" × ".join(factors) or mapping.response, is_filler.index)
    return pd.Categorical(names.mask(is_filler), list(names[~is_filler].dropna().unique()))


def order_column(table: Table, mapping: Mapping, is_guess: bool) -> pd.Series | None:
    if not names_column(mapping.order):
        return None
    positions = table.numbers(table.index(mapping.order))
    if positions is not None:
        return cells_of(table, mapping.order).map(positions).astype(float)
    if is_guess:
        return None
    raise MappingError("order", f"{mapping.order} must hold numbers to serve as the order.")


def _split_column(table: Table, rule: SplitRule) -> pd.Series:
    def level_of(cell: str) -> str | None:
        return next((level for patterns, level in rule.cases if matches(cell, patterns)), None)

    cells = cells_of(table, rule.column)
    levels = {cell: level_of(cell) for cell in set(cells)}
    for patterns, level in rule.cases:
        if level not in levels.values():
            raise MappingError("split", f"No value of {rule.column} matches “{patterns}”.")
    in_order = dict.fromkeys(level for _, level in rule.cases)
    return pd.Series(pd.Categorical(cells.map(levels), list(in_order)))


def crossed_factors(table: Table, mapping: Mapping, is_filler: pd.Series) -> dict[str, pd.Series]:
    """The factors of a lone condition column whose labels cross, such as long_island. Empty if there is none."""
    if len(mapping.factor) != 1 or folded(mapping.factor[0]) not in CONDITION_NAMES:
        return {}
    conditions = labelled(labels_of(table, mapping.factor[0]).mask(is_filler))
    parts = crossed_parts(list(conditions.cat.categories))
    count = len(next(iter(parts.values()), ()))
    if count < 2:
        return {}
    factors = {}
    for index, letter in enumerate("ABC"[:count]):
        levels = {label: own[index] for label, own in parts.items()}
        factors[f"Factor {letter}"] = labelled(conditions.astype(object).map(levels))
    return factors


def factor_columns(table: Table, mapping: Mapping, is_filler: pd.Series) -> dict[str, pd.Series]:
    factors = {name: labelled(labels_of(table, name).mask(is_filler)) for name in mapping.factor}
    for rule in mapping.split_rules:
        factors[rule.factor] = _split_column(table, rule).mask(is_filler)
    return {f"{name}_factor" if name in STANDARD_COLUMNS else name: levels for name, levels in factors.items()}


def kept_column(table: Table, name: str) -> pd.Series:
    cells = cells_of(table, name)
    with suppress(FileError):  # A column that is only mostly numbers is kept as text.
        numbers = table.numbers(table.index(name))
        # Codes such as 007, and long identifiers, would change as numbers.
        if numbers and not any(re.match(r"0\d|\d{16}", cell) for cell in numbers):
            return cells.map(numbers).astype(float)
    return labelled(cells)


def kept_columns(table: Table, mapping: Mapping, factors: list[str]) -> dict[str, pd.Series]:
    """Those that were asked for and have no other use."""
    used = used_columns(table, mapping)
    columns: dict[str, pd.Series] = {}
    for name in mapping.keep:
        if name in used:
            continue
        heading = name
        while heading in (*STANDARD_COLUMNS, *factors, *columns):
            heading += "_kept"
        columns[heading] = kept_column(table, name)
    return columns


def used_columns(table: Table, mapping: Mapping) -> list[str]:
    """Those that a completed mapping gives a use, as the file spells them."""
    names = [*mapping.uses.values(), *mapping.factor, *(rule.column for rule in mapping.split_rules)]
    return list(dict.fromkeys(table.header[table.index(name)] for name in names if names_column(name)))


def sets_from_sentences(rows: pd.DataFrame, factors: list[str], mapping: Mapping, is_named: bool) -> pd.Series | None:
    """An item that is in one condition only is a single sentence, or a set whose factors vary between sets.

    If the items are sentences, this numbers them as sets. If they are sets already, it gives None.
    """
    sounds_like_sentences = folded(mapping.set).startswith("sentence")
    kind = mapping.items
    if not kind and ("set" in folded(mapping.set) or (is_named and not sounds_like_sentences)):
        kind = "sets"
    if kind == "sets" or not factors:
        return None
    placed = rows.dropna(subset=["set", "contrast"]).dropna(subset=factors, how="all")
    items = placed[["contrast", "set", *factors]].drop_duplicates().sort_values("set")
    if items.empty or items.duplicated(["contrast", "set"]).any():
        return None
    rank = items.groupby(["contrast", *factors], observed=True, dropna=False).cumcount() + 1
    if not kind and not sounds_like_sentences and rank.max() > 1:
        question = (
            f"Each {mapping.set} is in one condition only. Does it name single sentences, "
            "or sets that the factors vary between?"
        )
        raise MappingError("items", question, ["sentences", "sets"])
    ranked = items[["contrast", "set"]].assign(rank=rank)
    return labelled(rows[["contrast", "set"]].merge(ranked, how="left", on=["contrast", "set"])["rank"])
