"""Hands a table of judgments to the statistics. This loads the model engine."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from ..stats.inputs import Claim, DataError
from ..stats.layout import Layout
from ..stats.pipeline import analyse_claims
from ..stats.placing import judgments_in, placed
from ..stats.portions import portions_of
from ..stats.results import MOST_CONDITIONS, Result
from ..stats.scales import AnswerScale
from ..stats.scoring import observed_range, scored
from ..stats.study import Study
from .frame import JudgmentFrame

ANALYSED_COLUMNS = ("participant", "order", "contrast", "set", "response", "role")


def in_standard_form(judgments: JudgmentFrame) -> tuple[pd.DataFrame, list[Claim]]:
    """A file loses its further columns, and its factors their names, which the statistics may use for their own."""
    if judgments.layout:
        return judgments.rows, judgments.claims
    factors = dict.fromkeys(column for claim in judgments.claims for column in claim.columns)
    names = {column: f"factor{index}" for index, column in enumerate(factors)}
    columns = [name for name in judgments.rows if name in ANALYSED_COLUMNS or name in names]
    rows = judgments.rows[columns].rename(columns=names).dropna(subset="participant")
    return rows, [replace(claim, columns=[names[column] for column in claim.columns]) for claim in judgments.claims]


def result_of(judgments: JudgmentFrame, report: Callable[[float], None] | None = None) -> Result:
    rows, claims = in_standard_form(judgments)
    answer_range = judgments.stated_range or observed_range(rows["response"], judgments.task_class)
    result = analyse_claims(
        rows, claims, judgments.task, answer_range, judgments.smallest_effect, report, judgments.layout
    )
    return replace(
        result,
        range_is_stated=judgments.stated_range is not None,
        notes=judgments.notes,
        simulated=judgments.simulated,
    )


def study_of(judgments: JudgmentFrame, contrast: int) -> Study:
    """One contrast's answers, for a pilot or for resampling."""
    rows, claims = in_standard_form(judgments)
    claim = claims[contrast]
    layout = judgments.layout or Layout.of_one_part(AnswerScale(judgments.task), [claim.name])
    if not any(claim.name in part.contrasts for part in layout.parts):
        raise DataError(f"“{claim.name}” is in no part of its survey, so it has no answers.")
    rows = scored(rows, layout)
    portion, *others = portions_of(claim, placed(rows[rows["contrast"] == claim.name], claim), layout)
    task = portion.answer_scale.task_class
    cannot = f"“{claim.name}” can't be resampled or serve as a pilot, because"
    if others or portion.claim.added:
        raise DataError(f"{cannot} its answers come from several parts or groups.")
    if task.tested_as != "whole":
        raise DataError(f"{cannot} of its task: {task.label.lower()}.")
    if claim.conditions > MOST_CONDITIONS:
        raise DataError(f"{cannot} it has more than {MOST_CONDITIONS} conditions.")
    return judgments_in(portion.rows, claim, task).study
