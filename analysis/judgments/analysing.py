"""Hands a table of judgments to the statistics. This loads the model engine."""

from collections.abc import Callable
from dataclasses import replace

import pandas as pd

from ..stats.inputs import task_named
from ..stats.pipeline import analyse_claims, judgments_for, observed_range
from ..stats.results import Result
from ..stats.study import Study
from .frame import JudgmentFrame

ANALYSED_COLUMNS = {"participant", "order", "contrast", "set", "response"}


def _analysed_rows(judgments: JudgmentFrame) -> pd.DataFrame:
    """Without the further columns, whose names the statistics may use for their own."""
    wanted = ANALYSED_COLUMNS.union(*(claim.columns for claim in judgments.claims))
    columns = [name for name in judgments.rows if name in wanted]
    return judgments.rows[columns].dropna(subset="participant")


def result_of(judgments: JudgmentFrame, report: Callable[[float], None] | None = None) -> Result:
    rows = _analysed_rows(judgments)
    answer_range = list(judgments.stated_range or observed_range(rows["response"], task_named(judgments.task)))
    result = analyse_claims(rows, judgments.claims, judgments.task, answer_range, judgments.smallest_effect, report)
    return replace(
        result,
        range_is_stated=judgments.stated_range is not None,
        notes=judgments.notes,
        simulated=judgments.simulated,
    )


def study_of(judgments: JudgmentFrame, contrast: int) -> Study:
    """One contrast's answers, for a pilot or for resampling."""
    return judgments_for(_analysed_rows(judgments), [judgments.claims[contrast]], judgments.task)[0].study
