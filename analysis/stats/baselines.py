"""The fillers' means, which show what a good or a bad sentence gets from these speakers."""

import numpy as np
import pandas as pd

from .descriptions import Baseline, Expected
from .intervals import bounds_over_people
from .layout import Layout
from .scales import AnswerScale

KINDS: tuple[Expected, ...] = ("good", "", "bad")


def filler_rows(table: pd.DataFrame, layout: Layout) -> pd.DataFrame:
    """The scored answers to fillers, with what is `expected` of each. A file doesn't say that."""
    if "role" not in table:
        return table.head(0).assign(expected="")
    rows = table[(table["role"] == "filler") & table["score"].notna()]
    if "sentence_id" not in rows:
        return rows.assign(expected="")
    return rows.assign(expected=[layout.expected.get(number, "") for number in rows["sentence_id"].tolist()])


def baselines(fillers: pd.DataFrame, beside: pd.DataFrame, layout: Layout, scale: AnswerScale) -> list[Baseline]:
    """From the people who gave the answers `beside`, in the parts that asked the same question."""
    # A share of choices between other sentences is no standard for these.
    if fillers.empty or scale.task_class.compares or not scale.has_numbers:
        return []
    parts = layout.parts_asking_as(beside["part"].unique().tolist())
    rows = fillers[fillers["part"].isin(parts) & fillers["participant"].isin(beside["participant"].unique())]
    found = []
    for expected in KINDS:
        own = rows[rows["expected"] == expected]
        if own.empty:
            continue
        by_person = own.groupby("participant", observed=True)["score"].mean()
        people, score, variance = by_person.agg(["count", "mean", "var"]).to_numpy(float)
        mean, lower, upper = scale.as_answers(np.array([score, *bounds_over_people(people, score, variance, scale)]))
        found.append(Baseline(expected, len(own), mean or 0.0, lower, upper))
    return found
