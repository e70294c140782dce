"""From any long table of answers to the standard columns and claims that an analysis needs."""

from collections.abc import Sequence
from math import prod
from typing import Any

import numpy as np
import pandas as pd

from experiments.tasks import Task

from .inputs import YES_NO_VALUES, Claim, DataError, task_named
from .results import MOST_CONDITIONS, MOST_FACTORS, StudyFactor

MOST_SCALE_POINTS = 101
LARGEST_SNAP = 10
GROUP_COLUMNS = ("asked_group", "assigned_group")
CHOICE_AMONG_SEVERAL = (
    "These are choices among three or more sentences, where chance is not a half. "
    "They are analysed only on their survey's Results tab."
)


def column_of(data: pd.DataFrame, name: str) -> pd.Series:
    if name not in data.columns:
        raise DataError(f"There is no column {name}. The columns are {', '.join(map(str, data.columns))}.")
    if data[name].ndim > 1:
        raise DataError(f"More than one column is called {name}.")
    return data[name].reset_index(drop=True)


def _label(value: Any) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value).strip()


def labelled(column: pd.Series) -> pd.Series:
    """The column as categories of text, in a sensible order, with blanks missing."""
    codes, found = pd.factorize(column, sort=isinstance(column.dtype, pd.CategoricalDtype))
    labels = [_label(value) for value in found]
    levels = [label for label in dict.fromkeys(labels) if label]
    if not isinstance(column.dtype, pd.CategoricalDtype):
        numbers = pd.to_numeric(pd.Series(levels, dtype=object), errors="coerce")
        if set(levels) <= {"True", "False"} or set(numbers) in ({1, -1}, {1, 0}):
            levels.sort(key=lambda level: level in ("False", "0", "-1"))  # Myers' +F comes first.
        elif numbers.notna().all():
            levels.sort(key=float)
        else:
            levels.sort(key=lambda level: (level.casefold(), level))
    positions = np.append(pd.Index(levels).get_indexer(pd.Index(labels)), -1)
    return pd.Series(pd.Categorical.from_codes(positions[codes], pd.Index(levels)))


def _answers(column: pd.Series, task: type[Task]) -> np.ndarray:
    name = column.name
    binary = task.is_binary()
    if pd.api.types.is_numeric_dtype(column):
        answers = column.to_numpy(float, na_value=np.nan)
    else:
        words = labelled(column).cat
        meanings = [YES_NO_VALUES.get(word.casefold(), word) if binary else word for word in words.categories]
        numbers = pd.to_numeric(pd.Series(meanings, dtype=object), errors="coerce").to_numpy(float)
        if np.isnan(numbers).any():
            wanted = "1 and 0, or yes and no" if binary else "numbers"
            raise DataError(f"{name} must hold {wanted}, but has “{words.categories[np.isnan(numbers).argmax()]}”.")
        answers = np.append(numbers, np.nan)[words.codes]
    given = answers[~np.isnan(answers)]
    if not len(given):
        raise DataError(f"{name} has no answers.")
    if not np.abs(given).max() <= 1e9:
        raise DataError(f"{name} has an infinite or enormous value.")
    if binary and (odd := ~np.isin(given, (0, 1))).any():
        raise DataError(f"For a {task.name} task {name} must be 1 or 0, but has {given[odd][0]:g}.")
    if task.is_logged() and given.min() <= 0:
        raise DataError(f"For a {task.name} task {name} must be above zero, but has {given.min():g}.")
    if task.measurement == "points" and ((given != given.round()).any() or np.ptp(given) >= MOST_SCALE_POINTS):
        raise DataError(f"For a {task.name} task {name} must hold a scale's whole points. Is it a slider?")
    return answers


def part_column(header: list[str]) -> str:
    """Of a survey's own CSV. A factor called “part” stands before the response, and takes that name."""
    if "part_of_survey" in header:
        return "part_of_survey"
    is_factor = "part" in header and "response" in header and header.index("part") < header.index("response")
    return "" if is_factor else "part"


def refuse_pooling(data: pd.DataFrame, used: Sequence[str]) -> None:
    """A survey's own CSV shows when its rows can't be taken as one study of one task."""
    if not {"sentence_id", "status", "role"} <= set(data.columns):
        return
    studied = data[(column_of(data, "role") != "practice").to_numpy()]
    if "chosen" in data and (labelled(column_of(studied, "shown_ids")).astype(object).str.count(" ") > 1).any():
        raise DataError(CHOICE_AMONG_SEVERAL)
    for name in (part_column(list(data.columns)), *GROUP_COLUMNS):
        if name in data and name not in used and labelled(column_of(studied, name)).nunique() > 1:
            raise DataError(
                f"The rows differ in {name}, and would be pooled. Make it a factor, keep the rows of one of its "
                "values, or drop the column."
            )


def standard_table(
    data: pd.DataFrame,
    task: str,
    response: str,
    labels: dict[str, str | None],
    factors: Sequence[str],
    order: str | None,
) -> pd.DataFrame:
    """`labels` names the participant, set and contrast columns. The factors become factor0, factor1 and so on."""
    task_class = task_named(task)
    if len(set(factors)) < len(factors) or response in factors:
        raise DataError("A column can be a factor only once, and not also the response.")
    table = pd.DataFrame({"response": _answers(column_of(data, response), task_class)})
    for standard, name in labels.items():
        table[standard] = labelled(column_of(data, name) if name else pd.Series("1", table.index))
    for index, name in enumerate(factors):
        table[f"factor{index}"] = labelled(column_of(data, name))
    if order:
        table["order"] = pd.to_numeric(column_of(data, order), errors="coerce").astype(float)
        if not np.isfinite(table["order"]).any():
            raise DataError(f"{order} must hold numbers to serve as the order.")
    if (nameless := table["participant"].isna() & table["response"].notna()).any():
        raise DataError(
            f"{nameless.sum()} answers have no {labels['participant']}, first in row {nameless.argmax() + 1}."
        )
    return table[table["participant"].notna()]


def claims_in(
    table: pd.DataFrame, factors: Sequence[str], task: str, snap: bool = False, is_flat: bool = False
) -> list[Claim]:
    """A claim for each contrast, with the factors that vary in it."""
    compares = task_named(task).compares
    claims = []
    for name, rows in table.groupby("contrast", observed=True):
        levels = {
            index: rows[f"factor{index}"].cat.remove_unused_categories().cat.categories for index in range(len(factors))
        }
        varying = [index for index, found in levels.items() if len(found) > 1]
        if not varying and not compares and not is_flat:
            continue  # fillers, under a name of their own
        if len(varying) > MOST_FACTORS or prod(len(levels[index]) for index in varying) > MOST_CONDITIONS:
            sizes = ", ".join(f"{factors[index]} has {len(levels[index])} levels" for index in varying)
            raise DataError(
                f"A contrast can have {MOST_FACTORS} factors and {MOST_CONDITIONS} conditions, but {sizes}."
            )
        used = [StudyFactor(factors[index], list(levels[index])) for index in varying]
        one_pair_each = rows["participant"].is_unique and rows["set"].is_unique and len(rows) <= LARGEST_SNAP
        is_snap = compares and not used and (snap or one_pair_each)
        snap_size = rows.loc[rows["response"].notna(), "set"].nunique() if is_snap else None
        claims.append(Claim(str(name), used, [f"factor{index}" for index in varying], snap_size=snap_size))
    if not claims:
        raise DataError("No factor has two levels to compare." if factors else "Name at least one factor to compare.")
    return claims
