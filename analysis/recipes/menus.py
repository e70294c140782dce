"""A recipe without a formula. It is the usual analysis, of the table and the layout that the recipe makes."""

from collections.abc import Callable
from dataclasses import replace

import msgspec
import numpy as np
import pandas as pd

from ..judgments.analysing import in_standard_form, result_of
from ..judgments.frame import JudgmentFrame
from ..recipe import PlannedComparison, Recipe
from ..stats.inputs import Claim, DataError, Extras
from ..stats.layout import Layout, PartLayout
from ..stats.pipeline import designs_of
from ..stats.planned_comparisons import name_of
from ..stats.results import ContrastResult, Result, Scale
from ..stats.scoring import scored
from . import predictors, refusals, responses
from .columns import labels_in
from .narrowing import narrowed
from .rows import Prepared


def menu_result(
    judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe, report: Callable[[float], None] | None
) -> Result:
    refusals.refuse_options_of_formulas(recipe)
    refusals.refuse_repeats(judgments, recipe)
    whole_rows, whole_claims = in_standard_form(judgments)
    whole_layout = responses.layout_in(judgments)
    rows = _with_response(whole_rows, judgments, prepared, recipe)
    rows, notes = _with_predictors(rows, judgments, prepared, recipe)

    by_contrast = {claim.name: rows[(rows["contrast"] == claim.name) & rows["set"].notna()] for claim in whole_claims}
    claims = [narrowed(one, by_contrast[one.name], recipe) for one in whole_claims if len(by_contrast[one.name])]
    layout = _layout(rows, claims, judgments, prepared, recipe)
    answer_range = judgments.stated_range or whole_layout.parts[0].answer_scale.answer_range
    result = result_of(replace(judgments, rows=rows, claims=claims, layout=layout, stated_range=answer_range), report)
    has_chosen_speakers = prepared.rows["participant"].nunique() < whole_rows["participant"].nunique()
    result = replace(
        result,
        contrasts=[_with_coverage(contrast, has_chosen_speakers) for contrast in result.contrasts],
        designs=designs_of(scored(whole_rows, whole_layout), whole_claims, whole_layout),
        range_is_stated=judgments.stated_range is not None,
        notes=[*result.notes, *notes],
    )
    refusals.refuse_if_unmet(result, layout)
    return result


def _with_response(whole: pd.DataFrame, judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe) -> pd.DataFrame:
    rows = whole.loc[whole.index.intersection(prepared.rows.index)].assign(part=responses.parts_of_rows(judgments))
    rows = rows[rows["part"].isin(prepared.scales)]
    answers = prepared.rows.loc[rows.index, recipe.response]
    if answers.isna().all():
        raise DataError(f"None of the rows that are left has a value of {recipe.response}. Choose another response.")
    if recipe.response != "response":  # An answered trial may have had no such question, and then nothing is missing.
        is_unanswered = rows["outcome"] != "answered" if "outcome" in rows else False
        rows = rows[answers.notna() | is_unanswered]
    if recipe.response != "response" or recipe.transform not in ("usual", "raw"):
        is_number = rows["part"].isin([part for part, scale in prepared.scales.items() if scale.has_numbers])
        numbers = answers.astype(object).where(is_number).astype(float)
        rows = rows.assign(response=numbers, answer=labels_in(answers).astype(object).mask(is_number))

    given = prepared.given[rows.index]
    if recipe.transform.startswith("z-score"):
        return rows.assign(z_score=rows["response"], given=given.astype(object).astype(float))
    if recipe.transform == "log":  # The statistics take the logs themselves, and give geometric means.
        rows = rows.assign(response=given.astype(object).astype(float))
    if recipe.transform == "usual" and responses.is_judgment_or_time(judgments, recipe.response):
        responses.refuse_zero_on_log_scale(rows["response"].rename(recipe.response), rows["part"], prepared.scales)
        scales = responses.scales_by_part(judgments, prepared.given)
        return rows.assign(z_score=responses.z_scored(judgments, prepared.given, scales, recipe))
    return rows.assign(z_score=np.nan)


def _with_predictors(
    rows: pd.DataFrame, judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe
) -> tuple[pd.DataFrame, list[str]]:
    """Without the items' rows that lack one, and with notes on those. Fillers need none."""
    notes = []
    for part in prepared.record.predicting_parts:
        rows = rows[rows["part"] != part]
    is_studied = rows["role"].isin(responses.STUDIED_ROLES)
    columns = predictors.predictor_columns(prepared.rows.loc[rows.index[is_studied]], recipe)
    rows = rows.assign(**columns)
    for column, name in zip(columns, [*(recipe.groups or []), *recipe.covariates, *recipe.random], strict=True):
        is_studied = rows["role"].isin(responses.STUDIED_ROLES)
        is_lacking = is_studied & rows[column].isna()
        if is_lacking.sum() == is_studied.sum():
            raise DataError(f"None of the items' rows that are left has a value of {name}. Remove it from the recipe.")
        if is_lacking.any():
            notes.append(f"{is_lacking.sum():,} of {is_studied.sum():,} rows have no {name}, and are left out.")
        rows = rows[~is_lacking]
    for name in recipe.groups or []:
        if rows[predictors.GROUP + name].nunique() == 1:
            notes.append(f"Everyone has the same {name}, so it makes no groups to compare.")
    return rows, notes


def _layout(
    rows: pd.DataFrame, claims: list[Claim], judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe
) -> Layout:
    whole = responses.layout_in(judgments)
    remaining = set(rows["part"])
    parts = [_part(part, prepared, recipe) for part in whole.parts if part.name in remaining]
    groupings = whole.groupings
    if recipe.groups is not None:
        groupings = predictors.divisions(rows, recipe.groups, whole.groupings)

    factor_names = {column: factor for factor, column in judgments.factor_columns.items()}
    for division in groupings:
        factor_names.setdefault(predictors.csv_column(division.column), division.name)
        factor_names.setdefault(f"about_{division.name}", division.name)
    extras = Extras(
        covariates={name: predictors.COVARIATE + name for name in recipe.covariates},
        sampled={name: predictors.SAMPLED + name for name in recipe.random},
        sampled_factors=[one.name for one in judgments.factors if judgments.factor_column(one) in recipe.random],
        comparisons=[_by_factor(comparison, factor_names) for comparison in recipe.comparisons],
        unit=_unit(judgments, prepared, recipe),
    )
    names = [*(factor.name for claim in claims for factor in claim.factors), *recipe.covariates]
    for name in map(name_of, extras.comparisons):
        if name in names:
            raise DataError(f"A comparison is called “{name}”, and so is another effect. Give it a name of its own.")
        names.append(name)
    return replace(whole, parts=parts, groupings=groupings, extras=extras)


def _part(part: PartLayout, prepared: Prepared, recipe: Recipe) -> PartLayout:
    scale = prepared.scales[part.name]
    if recipe.transform == "log":
        scale = responses.as_geometric(scale, recipe)
    if len(scale.labels) > responses.MOST_OPTIONS and scale.task_class.has_options:
        raise DataError(
            f"The column {recipe.response} has {len(scale.labels)} different labels, too many to test each. "
            "Make it binary, or choose another response."
        )
    part = replace(part, answer_scale=scale)
    if recipe.response == "response":
        return part
    follow_up = responses.follow_up_in(part, recipe.response)
    return replace(part, prompt=follow_up.prompt if follow_up else part.prompt, follow_ups=[], has_deadline=False)


def _unit(judgments: JudgmentFrame, prepared: Prepared, recipe: Recipe) -> Scale:
    if recipe.transform.startswith("z-score"):
        return "z-score units"
    is_on_scale = all(scale.task_class.measurement == "points" for scale in prepared.scales.values())
    own_scales = responses.scales_by_part(judgments, prepared.given).values()
    is_judgment = responses.is_judgment_or_time(judgments, recipe.response)
    if is_on_scale or (is_judgment and not any(scale.is_logged for scale in own_scales)):
        return "scale points"
    return "raw units"


def _by_factor(comparison: PlannedComparison, factor_names: dict[str, str]) -> PlannedComparison:
    """A recipe can name a factor by its column."""

    def renamed(conditions: list[dict[str, str]]) -> list[dict[str, str]]:
        return [{factor_names.get(name, name): level for name, level in one.items()} for one in conditions]

    return msgspec.structs.replace(comparison, these=renamed(comparison.these), against=renamed(comparison.against))


def _with_coverage(contrast: ContrastResult, has_chosen_speakers: bool) -> ContrastResult:
    """Under the CSV's names for its columns."""
    coverage = replace(
        contrast.coverage,
        has_chosen_speakers=has_chosen_speakers,
        where={predictors.csv_column(column): values for column, values in contrast.coverage.where.items()},
        added={factor: predictors.csv_column(column) for factor, column in contrast.coverage.added.items()},
    )
    by_answer = [_with_coverage(one, has_chosen_speakers) for one in contrast.by_answer]
    return replace(contrast, coverage=coverage, by_answer=by_answer)
