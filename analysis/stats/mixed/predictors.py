"""A formula's variables, read from the data: factors with their codings, and numbers with their functions."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..formulas.syntax import Call, Variable
from ..inputs import Coding, DataError

Transformation = Callable[[np.ndarray], np.ndarray]


@dataclass(frozen=True)
class Categories:
    labels: list[Any]
    codes: np.ndarray


@dataclass(frozen=True)
class CategoricalPredictor:
    """Its features are an indicator for each level."""

    variable: Variable
    settings: list[str]  # its levels
    codes: np.ndarray  # each row's level
    coding: Coding

    @property
    def at_settings(self) -> np.ndarray:
        """[feature, setting]"""
        return np.eye(len(self.settings))

    @property
    def changes(self) -> np.ndarray:
        """[feature, change]: the first level minus each other one."""
        return self.at_settings[:, :1] - self.at_settings[:, 1:]

    def suffixes(self, is_contrasted: bool) -> list[str]:
        if not is_contrasted:
            return self.settings
        if self.coding == "treatment":
            return self.settings[1:]
        return [str(number) for number in range(1, len(self.settings))]

    def matrix(self, is_contrasted: bool) -> np.ndarray:
        """[column, feature]: R's contr.treatment, contr.sum, half of that, or contr.helmert, transposed."""
        indicators = self.at_settings
        if not is_contrasted:
            return indicators
        if self.coding == "treatment":
            return indicators[1:]
        if self.coding == "helmert":
            earlier_levels = np.tri(len(indicators), k=-1)
            return (np.diag(np.arange(len(indicators))) - earlier_levels)[1:]
        against_last = indicators[:-1] - indicators[-1]
        return against_last / 2 if self.coding == "half-sum" else against_last

    def columns(self, is_contrasted: bool) -> np.ndarray:
        return self.matrix(is_contrasted).take(self.codes, axis=1)


@dataclass(frozen=True)
class NumericPredictor:
    """Its features are its value after any functions: one, or several for a polynomial."""

    variable: Variable
    numbers: np.ndarray  # each row's, before any function
    transformation: Transformation

    def features(self, numbers: np.ndarray) -> np.ndarray:
        return np.atleast_2d(self.transformation(numbers))

    @cached_property
    def held_at(self) -> np.ndarray:
        """As in emmeans: its mean, unless it has just two values and so stands for a factor."""
        distinct = np.unique(self.numbers)
        return distinct if len(distinct) == 2 else np.array([self.numbers.mean()])

    @property
    def settings(self) -> list[str]:
        return [f"{number:g}" for number in self.held_at]

    @property
    def at_settings(self) -> np.ndarray:
        return self.features(self.held_at)

    @property
    def changes(self) -> np.ndarray:
        """[feature, change]: a rise of one in each feature."""
        return np.eye(self._width)

    @property
    def _width(self) -> int:
        return self.variable.calls[-1].degree if self.variable.calls else 1

    def suffixes(self, is_contrasted: bool) -> list[str]:
        if self._width == 1:
            return [""]
        return [str(degree + 1) for degree in range(self._width)]

    def matrix(self, is_contrasted: bool) -> np.ndarray:
        return np.eye(self._width)

    def columns(self, is_contrasted: bool) -> np.ndarray:
        return self.features(self.numbers)


Predictor = CategoricalPredictor | NumericPredictor


def read_factor(variable: Variable, values: Any, coding: Coding, reference: str | None) -> CategoricalPredictor:
    categories = categories_of(values)
    levels = [level_name(label) for label in categories.labels]
    if len(levels) < 2:
        raise DataError(f"{variable.column} is “{levels[0]}” in every row, so it can't be a predictor.")
    if reference is None:
        return CategoricalPredictor(variable, levels, categories.codes, coding)
    if reference not in levels:
        raise DataError(f"{variable.column} has no level “{reference}”. Its levels are {', '.join(levels[:20])}.")
    # The reference is the level with no column of its own, which R's sum coding takes to be the last.
    order = [index for index, level in enumerate(levels) if level != reference]
    order.insert(len(order) if coding in ("sum", "half-sum") else 0, levels.index(reference))
    return CategoricalPredictor(
        variable, [levels[index] for index in order], np.argsort(order)[categories.codes], coding
    )


def read_covariate(variable: Variable, values: Any, whole_column: Any) -> NumericPredictor:
    """As in R, scale() and poly() go by the whole column, even in rows that lack some other value."""
    numbers = numbers_of(variable.column, values)
    steps: list[Transformation] = []

    def transformation(given: np.ndarray) -> np.ndarray:
        for step in steps:
            given = step(given)
        return given

    for call in variable.calls:
        known = numbers_of(variable.column, whole_column[~pd.isna(whole_column)])
        steps.append(_step(call, transformation(known), variable))
    return NumericPredictor(variable, numbers, transformation)


def _step(call: Call, numbers: np.ndarray, variable: Variable) -> Transformation:
    if call.function == "log":
        if numbers.min() <= 0:
            raise DataError(
                f"{variable.label} needs numbers above zero, but meets {numbers.min():g}. Leave out those rows, or "
                "the log()."
            )
        return np.log
    distinct = len(np.unique(numbers))
    if distinct <= call.degree:
        raise DataError(
            f"{variable.label} needs at least {call.degree + 1} different values of {variable.column}, and there "
            f"are {distinct}. Leave it out, or simplify it."
        )
    if call.function == "poly":
        return _orthogonal_polynomials(numbers, call.degree)
    centre = numbers.mean()
    spread = numbers.std(ddof=1) if call.divides else 1.0
    return lambda given: (given - centre) / spread


def _orthogonal_polynomials(numbers: np.ndarray, degree: int) -> Transformation:
    """R's: over these numbers they are uncorrelated and of length one, and each one's highest power is positive."""

    def powers(given: np.ndarray) -> np.ndarray:
        return np.vander((given - numbers.mean()) / numbers.std(), degree + 1, increasing=True)

    triangle = np.linalg.qr(powers(numbers), mode="r")
    weights = np.linalg.inv(triangle) * np.sign(triangle.diagonal())
    return lambda given: (powers(given) @ weights).T[1:]


def level_name(label: object) -> str:
    """As R prints it."""
    if isinstance(label, bool):
        return str(label).upper()
    return f"{label:.15g}" if isinstance(label, float) else str(label)


def categories_of(values: Any) -> Categories:
    """Levels in R's order: as declared, or else sorted without regard to case."""
    if (
        isinstance(values, np.ndarray)
        and values.dtype.kind == "i"
        and 0 <= values.min() <= values.max() < 4 * len(values)
    ):
        present = np.bincount(values) > 0
        return Categories(present.nonzero()[0].tolist(), (present.cumsum() - 1)[values])
    codes, found = pd.factorize(values, sort=isinstance(values, pd.Categorical))
    labels = found.tolist()
    if isinstance(values, pd.Categorical):
        return Categories(labels, codes)
    if values.dtype.kind in "iufb":
        keys = labels
    else:
        keys = [(str(label).casefold(), str(label).swapcase()) for label in labels]
    order = sorted(range(len(labels)), key=keys.__getitem__)
    return Categories([labels[index] for index in order], np.argsort(order)[codes])


def numbers_of(name: str, values: Any) -> np.ndarray:
    try:
        numbers = np.asarray(values, dtype=float)
    except TypeError, ValueError:
        text = next(value for value in values if pd.isna(pd.to_numeric(str(value), errors="coerce")))
        raise DataError(f"{name} must hold numbers, but has “{text}”.") from None
    if values.dtype.kind not in "iub" and not np.abs(numbers).max() < 1e100:
        raise DataError(f"{name} has an infinite or enormous value.")
    return numbers
