"""The table of judgments, with all else that an analysis needs to know."""

from dataclasses import dataclass, field

import pandas as pd

from experiments.tasks import TASKS, Task

from ..stats.inputs import Claim
from ..stats.layout import Layout
from ..stats.results import USUAL_SMALLEST_EFFECT, StudyFactor


@dataclass(frozen=True)
class JudgmentFrame:
    """A row for each answer that counts, under the column names of the judgments CSV.

    There are always participant, contrast, set, response and role, and the columns that the claims name. There may be
    order, and any others, which come along untouched.

    A survey has a layout, and its rows have only what is analysed: also sentence_id, sentence, part, rt_ms, and any
    outcome, chosen, groups and replies. A response that is not a number is under `answer`, and `rivals` tells apart
    the choices that share a predicted sentence.
    """

    rows: pd.DataFrame
    claims: list[Claim]  # one for each contrast
    task: str
    stated_range: tuple[float, float] | None = None  # the scale's ends, where they are known
    smallest_effect: float = USUAL_SMALLEST_EFFECT  # of interest, in log odds
    notes: list[str] = field(default_factory=list)  # shown above the result
    simulated: bool = False
    layout: Layout | None = None
    factor_columns: dict[str, str] = field(default_factory=dict)  # what a survey's CSV calls each factor
    # For recipes: the same rows under the same index, with every column of the CSV. Numbers are floats, labels are
    # categories, and blanks are missing.
    joined: pd.DataFrame | None = None
    part_responses: dict[str, str] = field(default_factory=dict)  # the part of each of its columns response_PART

    @property
    def task_class(self) -> type[Task]:
        return TASKS[self.task]

    @property
    def factors(self) -> list[StudyFactor]:
        return [factor for claim in self.claims for factor in claim.factors]

    def factor_column(self, factor: StudyFactor) -> str:
        return self.factor_columns.get(factor.name, factor.name)

    def csv_name(self, column: str) -> str:
        return survey_column(column, self.factor_columns)


def survey_column(name: str, factor_columns: dict[str, str]) -> str:
    """What the judgments CSV calls a column such as `part`. A factor of that name has the better claim to it."""
    while name in factor_columns.values():
        name += "_of_survey"
    return name
