"""What an analysis is asked for, and the error when that can't be done."""

from dataclasses import dataclass, field
from difflib import get_close_matches
from math import prod
from typing import Literal

from experiments.tasks import TASKS, Task

from ..recipe import PlannedComparison
from .results import Scale, StudyFactor

Family = Literal["binomial", "gaussian", "ordinal"]
Coding = Literal["treatment", "sum", "half-sum", "helmert"]
YES_NO = (("no", "yes"), ("false", "true"), ("n", "y"))
YES_NO_VALUES = {word: float(value) for pair in YES_NO for value, word in enumerate(pair)}


class DataError(ValueError):
    """The data or the request can't be analysed. The message is written for the researcher."""


def unknown_column(name: str, columns: list[str]) -> DataError:
    by_folded = {column.casefold(): column for column in columns}
    nearest = get_close_matches(name.casefold(), by_folded)
    nearest += [folded for folded in by_folded if name.casefold() in folded and folded not in nearest]
    if nearest:
        suggested = " or ".join(f"“{by_folded[folded]}”" for folded in nearest[:3])
        return DataError(f"There is no column “{name}”. Did you mean {suggested}?")
    return DataError(f"There is no column “{name}”. The columns are {', '.join(columns)}.")


@dataclass(frozen=True)
class Extras:
    """What a recipe adds to the analysis of every contrast."""

    covariates: dict[str, str] = field(default_factory=dict)  # the table's column for each
    sampled: dict[str, str] = field(default_factory=dict)  # and for each further grouping factor
    sampled_factors: list[str] = field(default_factory=list)  # the design's factors that are among those
    comparisons: list[PlannedComparison] = field(default_factory=list)
    unit: Scale = "scale points"  # of answers that are neither shares nor logs


@dataclass(frozen=True)
class Claim:
    """What a contrast varies and predicts, as stated before the answers came."""

    name: str
    factors: list[StudyFactor]  # in a task that compares, those other than the choice
    columns: list[str]  # of the table, one for each factor
    starred: list[int] = field(default_factory=list)  # the conditions predicted to be worse
    choice: StudyFactor | None = None  # the predicted level first
    snap_size: int | None = None
    other_dissent: list[str] = field(default_factory=list)  # in SNAP, the sets where someone not counted dissented
    added: tuple[str, ...] = ()  # the names of the last factors, which stand for parts or groups
    extras: Extras = field(default_factory=Extras)
    kept_conditions: list[int] = field(default_factory=list)  # the design's, if a recipe's filters left only some

    @property
    def conditions(self) -> int:
        return prod(len(factor.levels) for factor in self.factors)


def file_tasks() -> dict[str, type[Task]]:
    """Those that need nothing but a column of numbers."""
    return {name: task for name, task in TASKS.items() if task.tested_as == "whole"}


def task_named(name: str) -> type[Task]:
    """One that a file can have."""
    usable = ", ".join(file_tasks())
    if name not in TASKS:
        raise DataError(f"There is no task called {name}. Use {usable}.")
    if name not in file_tasks():
        raise DataError(f"The task {name} is analysed only on its survey's Results tab. A file can have {usable}.")
    return TASKS[name]
