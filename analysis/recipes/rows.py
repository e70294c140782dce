"""The rows that a recipe analyses, and their response."""

from contextlib import suppress
from dataclasses import dataclass

import pandas as pd

from ..judgments.frame import JudgmentFrame
from ..recipe import Recipe, RowFilter
from ..stats.inputs import DataError, Family
from ..stats.layout import FollowUpLayout
from ..stats.preparation import Preparation
from ..stats.scales import AnswerScale
from . import responses
from .columns import column_in, holds_numbers, is_among, numbers_in, some_values


@dataclass(frozen=True)
class Prepared:
    # The joined rows that the filters leave, under their old index. The column `recipe.response` is transformed, and is
    # missing where there was no answer. A model leaves out those rows, and any that lack one of its predictors.
    rows: pd.DataFrame
    scales: dict[str, AnswerScale]  # of that column, for each part that has answers left
    given: pd.Series  # that column before the filters and the transform
    record: Preparation
    notes: list[str]  # for the researcher

    @property
    def family(self) -> Family:
        """The one that suits the response."""
        tasks = {scale.task_class for scale in self.scales.values()}
        if all(task.is_binary() for task in tasks):
            return "binomial"
        return "ordinal" if all(task.measurement == "points" for task in tasks) else "gaussian"


def _has_ends(follow_up: FollowUpLayout) -> bool:
    return follow_up.answer_scale.has_ratings and not follow_up.answer_scale.is_logged


def prepared(judgments: JudgmentFrame, recipe: Recipe) -> Prepared:
    """The judgments must have been loaded whole."""
    assert judgments.joined is not None
    whole = _without_times_of_unanswered(judgments.joined)
    given = column_in(whole, recipe.response)
    kept = _filtered(whole, recipe.rows)
    scales = responses.scales_by_part(judgments, given)
    answers = _transformed(judgments, given, kept.index, scales, recipe)

    is_answered = answers.notna()
    answered_parts = set(responses.parts_of_rows(judgments)[answers.index[is_answered]])
    remaining = {part: scale for part, scale in scales.items() if part in answered_parts}
    is_z_scored = recipe.transform.startswith("z-score")
    by_scale = responses.parts_by_scale(scales)
    follow_ups = [responses.follow_up_in(part, recipe.response) for part in responses.layout_in(judgments).parts]
    record = Preparation(
        rows_before=len(whole),
        rows_after=len(kept),
        numeric_columns=[str(name) for name, column in whole.items() if holds_numbers(column)],
        prompt=next((one.prompt for one in follow_ups if one), ""),
        prompt_range=next((one.answer_scale.answer_range for one in follow_ups if one and _has_ends(one)), None),
        has_outcomes=_has_outcomes(whole),
        part_column=judgments.csv_name("part") if judgments.layout else "",
        parts_by_scale=list(by_scale.values()) if len(by_scale) > 1 else [],
        part_responses=judgments.part_responses,
        predicting_parts=_predicting_parts(judgments, recipe),
        pooled_groups=_pooled_groups(judgments, recipe),
        logged_parts=[part for part, scale in scales.items() if scale.is_logged],
        is_logged=recipe.transform == "log" or (is_z_scored and any(one.is_logged for one in remaining.values())),
    )
    return Prepared(
        rows=kept.assign(**{recipe.response: answers}),
        scales={
            part: responses.transformed_scale(scale, answers[is_answered], recipe) for part, scale in remaining.items()
        },
        given=given,
        record=record,
        notes=_absent_values(whole, recipe.rows),
    )


def _predicting_parts(judgments: JudgmentFrame, recipe: Recipe) -> list[str]:
    """In its own part, such a covariate would be the response itself."""
    if recipe.response != "response":
        return []
    return [part for name, part in judgments.part_responses.items() if name in recipe.covariates]


def _pooled_groups(judgments: JudgmentFrame, recipe: Recipe) -> list[str]:
    if recipe.groups is None or judgments.layout is None:
        return []
    named = set(recipe.groups)
    return [one.name for one in judgments.layout.groupings if not named & {one.column, f"about_{one.name}"}]


def _has_outcomes(rows: pd.DataFrame) -> bool:
    """A file may have a column of that name that means something else."""
    return "outcome" in rows and responses.RESPONSE_TIME in rows and rows["outcome"].isin(["answered"]).any().item()


def _without_times_of_unanswered(rows: pd.DataFrame) -> pd.DataFrame:
    """A time-out's time is only the deadline."""
    if not _has_outcomes(rows):
        return rows
    return rows.assign(rt_ms=rows[responses.RESPONSE_TIME].where(rows["outcome"] == "answered"))


def _filtered(whole: pd.DataFrame, filters: list[RowFilter]) -> pd.DataFrame:
    rows = whole
    for one in filters:
        column = column_in(rows, one.column)
        stays = _meets(column, one)
        if len(rows) and not stays.any():
            raise DataError(
                f"No rows are left after the filter on {one.column}, which has {some_values(column)}. "
                "Change that filter, or remove it."
            )
        rows = rows[stays]
    return rows


def _meets(column: pd.Series, wanted: RowFilter) -> pd.Series:
    stays = ~is_among(column, wanted.drop)
    if wanted.keep:
        stays &= is_among(column, wanted.keep)
    if wanted.lowest is not None:
        stays &= numbers_in(column, "A lowest value") >= wanted.lowest
    if wanted.highest is not None:
        stays &= numbers_in(column, "A highest value") <= wanted.highest
    return stays


def _absent_values(whole: pd.DataFrame, filters: list[RowFilter]) -> list[str]:
    """It may be a slip, or a value that nobody has given yet."""
    return [
        f"A filter names “{label}”, but no row has that as its {one.column}."
        for one in filters
        for label in (*one.keep, *one.drop)
        if len(whole) and not is_among(whole[one.column], [label]).any()
    ]


def _transformed(
    judgments: JudgmentFrame, given: pd.Series, kept: pd.Index, scales: dict[str, AnswerScale], recipe: Recipe
) -> pd.Series:
    if recipe.transform != "binary" and (recipe.yes or recipe.yes_from is not None):
        raise DataError("Answers that count as yes are only for a response that is made binary. Choose that too.")
    answers = given[kept]
    if recipe.transform == "binary":
        return responses.made_binary(answers, recipe)
    if recipe.transform == "log":
        return responses.logarithms(answers)
    if recipe.transform.startswith("z-score"):
        numbers_in(answers, "A z-score")
        z_scores = responses.z_scored(judgments, given, scales, recipe)[kept]
        if answers.notna().any() and z_scores.isna().all():
            raise DataError(f"Z-scores are for ratings, and {given.name} has {some_values(answers)}. Use it as it is.")
        return z_scores
    if answers.dtype == object:  # Where parts differ in task, the filters may have left only numbers.
        with suppress(DataError):
            return numbers_in(answers, "")
    return answers
