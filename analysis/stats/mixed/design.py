"""From a formula and a table to the columns of a model, coded and named as R does."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, get_args

import numpy as np
import pandas as pd

from ..inputs import YES_NO, DataError, Family
from .formula import Formula, FormulaTerm

INTERCEPT = "(Intercept)"
MOST_COLUMNS = 500
MOST_SCALE_POINTS = 101


@dataclass(frozen=True)
class Columns:
    names: list[str]
    values: np.ndarray  # [column, row]


@dataclass(frozen=True)
class Grouping:
    """A grouping factor. Effects in one block correlate; those in different blocks don't."""

    name: str
    labels: Sequence[Hashable]
    level: np.ndarray
    blocks: list[Columns]
    rank: int | None = None  # If set, a block's effects correlate only through its first so many.

    @cached_property
    def terms(self) -> list[str]:
        return [name for block in self.blocks for name in block.names]


@dataclass(frozen=True)
class Design:
    """Everything about a model but its answers. An ordinal model's intercept stands for its thresholds."""

    family: Family
    fixed: Columns
    groupings: list[Grouping]
    scale_points: Sequence[Hashable] = ()
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class _Categories:
    labels: list[Any]
    codes: np.ndarray


def build_design(formula: Formula, data: pd.DataFrame, family: Family) -> tuple[Design, np.ndarray]:
    """The design and the answers: 0 or 1, a number, or the index of a scale point."""
    if family not in get_args(Family):
        raise DataError(f"The {family} family is not supported. Use binomial, gaussian or ordinal.")
    grouping_names = [name for group in formula.groups for name in group]
    names = list(dict.fromkeys([formula.response, *formula.predictors, *grouping_names]))
    table, notes = _complete_rows(data, names)
    rows = len(table[formula.response])
    variables = {name: _variable(name, table[name]) for name in formula.predictors}

    groupings = []
    for group in formula.groups:
        name = ":".join(group)
        levels = _combined([_categories(table[column]) for column in group])
        if len(levels.labels) < 2:
            notes.append(f"{name} has a single level, so its random effects are left out.")
        else:
            blocks = [_columns(block.terms, variables, rows) for block in formula.random if block.group == group]
            groupings.append(Grouping(name, levels.labels, levels.codes, blocks))
    if not groupings:
        raise DataError(f"A mixed model needs at least two levels of {':'.join(formula.groups[0])}; the data have one.")
    if family == "ordinal" and () not in formula.fixed:
        raise DataError("An ordinal model's thresholds are its intercept, so it can't be removed.")
    if not formula.fixed:
        raise DataError("A model with no fixed effects is not supported. Keep the intercept.")
    answers, points = _answers(formula.response, table[formula.response], family)
    return Design(family, _columns(formula.fixed, variables, rows), groupings, points, tuple(notes)), answers


def _complete_rows(data: pd.DataFrame, names: list[str]) -> tuple[dict[str, Any], list[str]]:
    table = {}
    missing = np.zeros(len(data), bool)
    for name in names:
        if name not in data.columns:
            raise DataError(f"There is no column {name}. The columns are {', '.join(map(str, data.columns))}.")
        column = data[name]
        if column.ndim > 1:
            raise DataError(f"More than one column is called {name}.")
        values = column.values
        table[name] = values
        if values.dtype.kind not in "iub" or not isinstance(values, np.ndarray):
            missing |= pd.isna(values)
    if missing.all():
        raise DataError(f"No row has a value in each of {', '.join(names)}.")
    if not missing.any():
        return table, []
    note = f"{missing.sum()} of {len(missing)} rows have a missing value and are left out."
    return {name: values[~missing] for name, values in table.items()}, [note]


def _categories(values: Any) -> _Categories:
    """Levels in R's order: as declared, or else sorted without regard to case."""
    if (
        isinstance(values, np.ndarray)
        and values.dtype.kind == "i"
        and 0 <= values.min() <= values.max() < 4 * len(values)
    ):
        present = np.bincount(values) > 0
        return _Categories(present.nonzero()[0].tolist(), (present.cumsum() - 1)[values])
    codes, found = pd.factorize(values, sort=isinstance(values, pd.Categorical))
    labels = found.tolist()
    if isinstance(values, pd.Categorical):
        return _Categories(labels, codes)
    if values.dtype.kind in "iufb":
        keys = labels
    else:
        keys = [(str(label).casefold(), str(label).swapcase()) for label in labels]
    order = sorted(range(len(labels)), key=keys.__getitem__)
    return _Categories([labels[index] for index in order], np.argsort(order)[codes])


def _combined(parts: list[_Categories]) -> _Categories:
    combined = parts[0]
    for part in parts[1:]:
        size = len(part.labels)
        pairs, codes = np.unique(combined.codes * size + part.codes, return_inverse=True)
        combined = _Categories([f"{combined.labels[pair // size]}:{part.labels[pair % size]}" for pair in pairs], codes)
    return combined


def _numbers(name: str, values: Any) -> np.ndarray:
    try:
        numbers = np.asarray(values, dtype=float)
    except TypeError, ValueError:
        text = next(value for value in values if pd.isna(pd.to_numeric(str(value), errors="coerce")))
        raise DataError(f"{name} must hold numbers, but has “{text}”.") from None
    if values.dtype.kind not in "iub" and not np.abs(numbers).max() < 1e100:
        raise DataError(f"{name} has an infinite or enormous value.")
    return numbers


def _variable(name: str, values: Any) -> np.ndarray | _Categories:
    if values.dtype.kind in "iuf":
        return _numbers(name, values)
    categories = _categories(values)
    if len(categories.labels) < 2:
        raise DataError(f"{name} is “{categories.labels[0]}” in every row, so it can't be a predictor.")
    if values.dtype.kind == "b":
        return _Categories(["FALSE", "TRUE"], categories.codes)
    return categories


def _columns(terms: Sequence[FormulaTerm], variables: dict[str, np.ndarray | _Categories], rows: int) -> Columns:
    names: list[str] = []
    values: list[np.ndarray] = []
    has_baseline = () in terms
    for position, term in enumerate(terms):
        parts = []
        width = 1
        for name in term:
            variable = variables[name]
            if isinstance(variable, np.ndarray):
                parts.append([(name, variable)])
                continue
            # R's rule: a factor gives up its first level only where a simpler term already stands for it.
            rest = set(term) - {name}
            covered = any(rest <= set(other) for other in terms[:position]) if rest else has_baseline
            has_baseline = has_baseline or not rest
            coded_levels = list(enumerate(variable.labels))
            if covered:
                del coded_levels[0]
            width *= len(coded_levels)
            if len(names) + width > MOST_COLUMNS:
                raise DataError(
                    f"With {name}'s {len(variable.labels)} levels, the model has over {MOST_COLUMNS} columns."
                )
            parts.append([(f"{name}{label}", variable.codes == code) for code, label in coded_levels])
        for combination in product(*reversed(parts)):
            names.append(":".join(label for label, _ in reversed(combination)) or INTERCEPT)
            column = combination[0][1] if combination else np.ones(rows)
            for _, other in combination[1:]:
                column = column * other
            values.append(column)
    return Columns(names, np.array(values, dtype=float))


def _answers(name: str, values: Any, family: Family) -> tuple[np.ndarray, list[Any]]:
    if family == "gaussian":
        return _numbers(name, values), []
    if family == "ordinal":
        points = _categories(values if isinstance(values, pd.Categorical) else _numbers(name, values))
        if len(points.labels) > MOST_SCALE_POINTS:
            raise DataError(f"{name} has {len(points.labels)} different values, too many for an ordinal model.")
        return points.codes.astype(float), [f"{x:g}" if isinstance(x, float) else x for x in points.labels]
    if values.dtype.kind in "iufb":
        numbers = _numbers(name, values)
        is_neither = numbers * (1 - numbers) != 0
        if is_neither.any():
            raise DataError(f"A binomial response must be 0 or 1, but {name} has {numbers[is_neither][0]:g}.")
        return numbers, []
    found = _categories(values)
    words = [str(label).strip().casefold() for label in found.labels]
    for pair in (*YES_NO, ("0", "1")):
        if set(words) <= set(pair):
            return np.array([pair.index(word) for word in words], dtype=float)[found.codes], []
    if isinstance(values, pd.Categorical) and len(words) == 2:
        return found.codes.astype(float), []
    raise DataError(f"A binomial response must be 1 and 0, or yes and no, but {name} has {', '.join(words[:5])}.")
