"""From a formula and a table to the columns of a model, coded and named as R does."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from typing import Any, NamedTuple, get_args

import numpy as np
import pandas as pd

from ..formulas.syntax import Formula, FormulaTerm, Variable
from ..inputs import YES_NO, Coding, DataError, Family
from .predictors import (
    CategoricalPredictor,
    Categories,
    Predictor,
    categories_of,
    level_name,
    numbers_of,
    read_covariate,
    read_factor,
)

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


class TermPart(NamedTuple):
    predictor: Predictor
    is_contrasted: bool  # If not, a factor has a column for every level.


CodedTerm = tuple[TermPart, ...]


@dataclass(frozen=True)
class DesignSource:
    """Where a design's columns came from, so that they can be worked out for other values of the predictors."""

    formula: Formula
    terms: list[CodedTerm]  # the fixed ones
    coding: Coding
    is_used: np.ndarray  # for each row of the data

    @property
    def predictors(self) -> list[Predictor]:
        by_variable = {part.predictor.variable: part.predictor for term in self.terms for part in term}
        return list(by_variable.values())


@dataclass(frozen=True)
class ModelDesign:
    """Everything about a model but its answers. An ordinal model's intercept stands for its thresholds."""

    family: Family
    fixed: Columns
    groupings: list[Grouping]
    scale_points: Sequence[Hashable] = ()
    notes: tuple[str, ...] = ()
    source: DesignSource | None = None  # if it was made from a formula


def build_design(
    formula: Formula,
    data: pd.DataFrame,
    family: Family,
    coding: Coding = "treatment",
    reference: Mapping[str, object] | None = None,
) -> tuple[ModelDesign, np.ndarray]:
    """The design and the answers: 0 or 1, a number, or the index of a scale point."""
    if family not in get_args(Family):
        raise DataError(f"The {family} family is not supported. Use binomial, gaussian or ordinal.")
    if coding not in get_args(Coding):
        raise DataError(f"There is no coding called {coding}. Use {', '.join(get_args(Coding))}.")
    table, is_used = _complete_rows(data, formula.columns)
    rows = len(table[formula.response])
    notes = []
    if rows < len(data):
        notes.append(f"{len(data) - rows} of {len(data)} rows have a missing value and are left out.")
    references = {column: level_name(level) for column, level in (reference or {}).items()}
    predictors = {
        variable: _predictor(variable, table[variable.column], data, coding, references)
        for variable in formula.variables
    }
    _check_factors(formula, predictors, references)

    groupings = []
    for group in formula.groups:
        name = ":".join(group)
        levels = _combined([categories_of(table[column]) for column in group])
        if len(levels.labels) < 2:
            notes.append(f"{name} has a single level, so its random effects are left out.")
        else:
            own_blocks = [block for block in formula.random if block.group == group]
            blocks = [_columns(_coded(block.terms, predictors), rows) for block in own_blocks]
            groupings.append(Grouping(name, levels.labels, levels.codes, blocks))
    if not groupings:
        raise DataError(f"A mixed model needs at least two levels of {':'.join(formula.groups[0])}; the data have one.")
    if family == "ordinal" and () not in formula.fixed:
        raise DataError("An ordinal model's thresholds are its intercept, so it can't be removed.")
    if not formula.fixed:
        raise DataError("A model with no fixed effects is not supported. Keep the intercept.")
    outcome = _outcome(formula.outcome, table[formula.response], data, family)
    answers, points = _answers(formula.response, outcome, family)
    source = DesignSource(formula, _coded(formula.fixed, predictors), coding, is_used)
    return ModelDesign(family, _columns(source.terms, rows), groupings, points, tuple(notes), source), answers


def _complete_rows(data: pd.DataFrame, names: list[str]) -> tuple[dict[str, Any], np.ndarray]:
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
        return table, ~missing
    return {name: values[~missing] for name, values in table.items()}, ~missing


def _combined(parts: list[Categories]) -> Categories:
    combined = parts[0]
    for part in parts[1:]:
        size = len(part.labels)
        pairs, codes = np.unique(combined.codes * size + part.codes, return_inverse=True)
        combined = Categories([f"{combined.labels[pair // size]}:{part.labels[pair % size]}" for pair in pairs], codes)
    return combined


def _predictor(
    variable: Variable, values: Any, data: pd.DataFrame, coding: Coding, reference: Mapping[str, str]
) -> Predictor:
    is_text = values.dtype.kind not in "iuf"
    if variable.outermost == "factor" or (is_text and not variable.calls):
        return read_factor(variable, values, coding, reference.get(variable.column))
    return read_covariate(variable, values, data[variable.column].values if variable.calls else values)


def _check_factors(formula: Formula, predictors: dict[Variable, Predictor], reference: Mapping[str, str]) -> None:
    factors = {variable for variable, predictor in predictors.items() if isinstance(predictor, CategoricalPredictor)}
    for column in reference:
        if column not in {variable.column for variable in factors}:
            raise DataError(f"{column} has a reference level, but is not a factor in the formula.")
    fixed = {variable for term in formula.fixed for variable in term}
    as_factors = {variable.column for variable in fixed & factors}
    for variable in fixed - factors:
        if variable.column in as_factors:
            raise DataError(f"{variable.column} is in the formula both as a number and as a factor. Keep one.")


def _coded(terms: Sequence[FormulaTerm], predictors: dict[Variable, Predictor]) -> list[CodedTerm]:
    coded = []
    has_baseline = () in terms
    column_count = 0
    for position, term in enumerate(terms):
        parts = []
        for variable in term:
            predictor = predictors[variable]
            # R's rule: a factor gives up a level only where a simpler term already stands for it.
            rest = set(term) - {variable}
            is_covered = any(rest <= set(other) for other in terms[:position]) if rest else has_baseline
            if isinstance(predictor, CategoricalPredictor) and not rest:
                has_baseline = True
            parts.append(TermPart(predictor, is_covered))
        widths = [len(part.predictor.suffixes(part.is_contrasted)) for part in parts]
        column_count += prod(widths)
        if column_count > MOST_COLUMNS:
            widest = parts[widths.index(max(widths))].predictor
            raise DataError(
                f"With {widest.variable.label}'s {len(widest.settings)} levels, the model has over {MOST_COLUMNS} "
                "columns."
            )
        coded.append(tuple(parts))
    return coded


def multiplied(parts: Sequence[np.ndarray], rows: int) -> np.ndarray:
    """Each part is [column, row]. Gives every product of one column from each, the first part's changing fastest."""
    columns = np.ones((1, rows))
    for part in parts:
        columns = (part[:, None] * columns).reshape(-1, rows)
    return columns


def _columns(terms: list[CodedTerm], rows: int) -> Columns:
    names: list[str] = []
    values = []
    for term in terms:
        labels = [
            [predictor.variable.label + suffix for suffix in predictor.suffixes(is_contrasted)]
            for predictor, is_contrasted in term
        ]
        names += [":".join(reversed(combination)) or INTERCEPT for combination in product(*reversed(labels))]
        values.append(multiplied([predictor.columns(is_contrasted) for predictor, is_contrasted in term], rows))
    if len(set(names)) < len(names):
        repeated = next(name for name in names if names.count(name) > 1)
        raise DataError(f"Two coefficients would both be called {repeated}. Rename a column, or change the coding.")
    return Columns(names, np.concatenate(values))


def _outcome(variable: Variable, values: Any, data: pd.DataFrame, family: Family) -> Any:
    """The response after its functions."""
    if not variable.calls:
        return values
    if variable.outermost != "factor":
        if family != "gaussian":
            raise DataError(f"{variable.label} is a continuous response, so it needs the gaussian family.")
        return read_covariate(variable, values, data[variable.column].values).columns(False)[0]
    if family == "gaussian":
        raise DataError(f"{variable.label} is a set of categories, so it needs the ordinal or the binomial family.")
    categories = categories_of(values)
    return pd.Categorical.from_codes(categories.codes, pd.Index(map(level_name, categories.labels)))


def _answers(name: str, values: Any, family: Family) -> tuple[np.ndarray, list[Any]]:
    if family == "gaussian":
        return numbers_of(name, values), []
    if family == "ordinal":
        points = categories_of(values if isinstance(values, pd.Categorical) else numbers_of(name, values))
        if len(points.labels) > MOST_SCALE_POINTS:
            raise DataError(f"{name} has {len(points.labels)} different values, too many for an ordinal model.")
        return points.codes.astype(float), [f"{x:g}" if isinstance(x, float) else x for x in points.labels]
    if values.dtype.kind in "iufb":
        numbers = numbers_of(name, values)
        is_neither = numbers * (1 - numbers) != 0
        if is_neither.any():
            raise DataError(f"A binomial response must be 0 or 1, but {name} has {numbers[is_neither][0]:g}.")
        return numbers, []
    found = categories_of(values)
    words = [str(label).strip().casefold() for label in found.labels]
    for pair in (*YES_NO, ("0", "1")):
        if set(words) <= set(pair):
            return np.array([pair.index(word) for word in words], dtype=float)[found.codes], []
    if isinstance(values, pd.Categorical) and len(words) == 2:
        return found.codes.astype(float), []
    raise DataError(f"A binomial response must be 1 and 0, or yes and no, but {name} has {', '.join(words[:5])}.")
