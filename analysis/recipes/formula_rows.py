"""The table that a recipe's formulas are fitted to, and the family that suits its response."""

from dataclasses import dataclass

import pandas as pd

from ..judgments.frame import JudgmentFrame
from ..recipe import Recipe
from ..stats.fitted_models import FormulaRecord
from ..stats.formulas.syntax import Formula
from ..stats.inputs import YES_NO_VALUES, DataError, Family
from ..stats.mixed.predictors import read_factor
from ..stats.scales import AnswerScale
from . import responses
from .columns import column_in, holds_numbers, labels_in, numbers_in, some_values
from .rows import Prepared

NUMBERED_LABELS = ("participant", "set", "sentence_id", "list")


@dataclass(frozen=True)
class ModelRows:
    rows: pd.DataFrame  # complete in every column that a formula names
    family: Family
    record: FormulaRecord


def model_rows(judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe, formulas: list[Formula]) -> ModelRows:
    columns = list(dict.fromkeys(column for formula in formulas for column in formula.columns))
    predictors = list(dict.fromkeys(column for formula in formulas for column in formula.predictors))
    for name in columns:
        column_in(prepared.rows, name)
    parts = responses.parts_of_rows(judgments)[prepared.rows.index]
    other_parts = _other_parts(judgments, parts, recipe.response, predictors)
    offered = prepared.rows[~parts.isin(other_parts)]
    complete = _complete(offered, columns)
    dropped = offered.drop(index=complete.index)
    is_filler = ~dropped["role"].isin(responses.STUDIED_ROLES)
    first_lacking = dropped.loc[~is_filler, columns].isna().idxmax(axis=1)

    trial = _trial_columns(judgments, complete)
    trial_columns = list(dict.fromkeys([*trial, *predictors])) if trial else []
    rows = complete[~_repeats_another_contrast(complete, trial_columns)]
    counted_twice = int(_repeats_another_contrast(rows, trial).sum())
    sets_by_contrast = "set" in columns and _has_repeated_set_labels(rows)
    if sets_by_contrast:
        rows = rows.assign(set=distinct_sets(rows))

    scale = _one_scale(prepared, parts[rows.index], recipe)
    answers = _answers(rows[recipe.response], scale)
    family = _family(answers, scale, formulas[0], recipe)
    rows, numbers = _with_typed_predictors(rows.assign(**{recipe.response: answers}), formulas)
    record = FormulaRecord(
        columns=columns,
        levels=_levels(rows, formulas, recipe),
        numbers=numbers,
        outcomes=[] if holds_numbers(answers) else answers.cat.categories.tolist(),
        is_choice=family == "binomial" and scale.task_class.compares and scale.task_class.tested_as == "whole",
        other_parts=other_parts,
        fillers=int(is_filler.sum()),
        incomplete={str(name): int(amount) for name, amount in first_lacking.value_counts().items()},
        modelled_fillers=int((~rows["role"].isin(responses.STUDIED_ROLES)).sum()),
        trial_columns=trial_columns,
        counted_once=len(complete) - len(rows),
        counted_twice=counted_twice,
        sets_by_contrast=sets_by_contrast,
        counted_as_one=responses.counted_as_one(recipe),
    )
    return ModelRows(rows, family, record)


def _other_parts(judgments: JudgmentFrame, parts: pd.Series, response: str, predictors: list[str]) -> list[str]:
    """In its own part, response_PART is the response itself. In any other part it repeats an answer."""
    sources = judgments.part_responses
    present = list(parts.unique())
    if response == "response":
        return [sources[name] for name in predictors if sources.get(name) in present]
    if response not in sources:
        return []
    kept = sources[response] if sources[response] in present else present[0]
    return [part for part in present if part != kept]


def _complete(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    if rows.empty:
        raise DataError("The only rows left are those of the part whose answers are the predictor. Keep another part.")
    for position, name in enumerate(columns):
        has_value = rows[name].notna()
        if not has_value.any():
            beside = f" as well as {', '.join(columns[:position])}" if position else ""
            raise DataError(
                f"No row has a value of {name}{beside}. Take it out of the formula, or change the filters. Factors "
                "of different contrasts need an analysis each."
            )
        rows = rows[has_value]
    return rows


def _trial_columns(judgments: JudgmentFrame, rows: pd.DataFrame) -> list[str]:
    """What identifies a trial, if anything does. A file's order may start again in each contrast."""
    columns = ["participant", "order"] if judgments.layout else ["participant", "order", "sentence"]
    is_known = all(name in rows and rows[name].notna().all() for name in columns)
    return columns if is_known else []


def _repeats_another_contrast(rows: pd.DataFrame, columns: list[str]) -> pd.Series:
    """A sentence that serves two contrasts has a row in each, but was judged once."""
    if not columns:
        return pd.Series(False, rows.index)
    return rows.duplicated(columns) & ~rows.duplicated(list(dict.fromkeys([*columns, "contrast"])))


def distinct_sets(rows: pd.DataFrame) -> pd.Series:
    """Set 1 of one contrast is not set 1 of another, nor the first filler or item."""
    owners = rows["contrast"].astype(object).fillna(rows["role"].astype(object))
    return labels_in(owners + ": " + labels_in(rows["set"]).astype(object))


def _has_repeated_set_labels(rows: pd.DataFrame) -> bool:
    return distinct_sets(rows).nunique() > rows["set"].nunique()


def _one_scale(prepared: Prepared, parts: pd.Series, recipe: Recipe) -> AnswerScale:
    scales = {part: prepared.scales[part] for part in parts.unique()}
    if len({(scale.task, scale.answer_range) for scale in scales.values()}) > 1:
        names = ", ".join(f"“{part}”" for part in scales)
        raise DataError(
            f"The parts {names} don't all have the same scale for {recipe.response}, so one model can't take their "
            "answers together. Keep the rows of some parts only, or z-score the response."
        )
    return next(iter(scales.values()))


def _answers(column: pd.Series, scale: AnswerScale) -> pd.Series:
    """Numbers, or labels in the order of their scale."""
    if holds_numbers(column) or scale.has_numbers:
        return numbers_in(column, "The model")
    labels = labels_in(column).cat.remove_unused_categories()
    order = [
        label for label in dict.fromkeys([*scale.labels, *labels.cat.categories]) if label in labels.cat.categories
    ]
    if all(label.casefold() in YES_NO_VALUES for label in order):
        order.sort(key=lambda label: YES_NO_VALUES[label.casefold()])
    return labels.cat.reorder_categories(order)


def _family(answers: pd.Series, scale: AnswerScale, formula: Formula, recipe: Recipe) -> Family:
    kinds = answers.nunique()
    if kinds < 2:
        raise DataError(f"Every answer is {some_values(answers)}, so a model has nothing to explain.")
    if formula.outcome.calls and formula.outcome.calls[0].function == "log" and recipe.transform == "log":
        raise DataError("The response is logged already. Take log() out of the formula, or use the raw answers.")
    has_categories = formula.outcome.outermost == "factor" or not holds_numbers(answers)
    is_binary = kinds == 2 if has_categories else answers.isin((0, 1)).all()
    if recipe.family == "binomial" and not is_binary:
        raise DataError(
            f"A binomial model needs answers of 0 and 1, but {answers.name} has {some_values(answers)}. Make the "
            "response binary, or choose another family."
        )
    if recipe.family:
        return recipe.family
    if formula.outcome.outermost in ("log", "scale"):
        return "gaussian"
    if has_categories and is_binary:
        return "binomial"
    if formula.outcome.outermost == "factor":
        return "ordinal"
    if has_categories:
        raise DataError(
            f"The answers are labels: {some_values(answers)}. Make the response binary, or choose the ordinal family "
            "if they run in this order."
        )
    if scale.task_class.is_binary():
        return "binomial"
    return "ordinal" if scale.task_class.measurement == "points" else "gaussian"


def _with_typed_predictors(rows: pd.DataFrame, formulas: list[Formula]) -> tuple[pd.DataFrame, list[str]]:
    """Also gives the columns of labels that scale(), log() or poly() turned into numbers."""
    variables = [variable for formula in formulas for variable in formula.variables]
    measured = {one.column: one.label for one in variables if one.outermost not in ("", "factor")}
    typed = {}
    numbers = []
    for name in dict.fromkeys(variable.column for variable in variables):
        if name in measured:
            typed[name] = numbers_in(rows[name], measured[name])
            if not holds_numbers(rows[name]):
                numbers.append(name)
        elif name in NUMBERED_LABELS or not holds_numbers(rows[name]):
            typed[name] = labels_in(rows[name])
    return rows.assign(**typed), numbers


def _levels(rows: pd.DataFrame, formulas: list[Formula], recipe: Recipe) -> dict[str, list[str]]:
    levels = {}
    for variable in (variable for formula in formulas for variable in formula.variables):
        column = rows[variable.column]
        if variable.outermost == "factor" or not holds_numbers(column):
            reference = recipe.reference.get(variable.column)
            levels[variable.column] = read_factor(variable, column.values, recipe.coding, reference).settings
    return levels
