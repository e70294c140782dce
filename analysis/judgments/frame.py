"""The table of judgments, with all else that an analysis needs to know."""

from dataclasses import dataclass, field

import pandas as pd

from ..stats.inputs import Claim
from ..stats.results import USUAL_SMALLEST_EFFECT


@dataclass(frozen=True)
class JudgmentFrame:
    """A row for each answer that counts, under the column names of the judgments CSV.

    There are always participant, contrast, set, response and role, and the columns that the claims name. There may be
    order, and any others, which come along untouched.
    """

    rows: pd.DataFrame
    claims: list[Claim]  # one for each contrast
    task: str
    stated_range: tuple[float, float] | None = None  # the scale's ends, where they are known
    smallest_effect: float = USUAL_SMALLEST_EFFECT  # of interest, in log odds
    notes: list[str] = field(default_factory=list)  # shown above the result
    simulated: bool = False
