"""From rows of the table to one contrast's judgments, each in its condition."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from experiments.tasks import Task

from .empty_cells import Crossing
from .inputs import Claim
from .results import ContrastDesign, Exposure
from .study import Study


@dataclass(frozen=True)
class Judgments:
    study: Study
    speakers: list[str]
    sets: list[str]
    order: np.ndarray | None
    missing: int
    exposure: Exposure | None

    def within(self, crossing: Crossing) -> Judgments:
        rows = np.isin(self.study.condition, crossing.conditions)
        return replace(
            self,
            study=self.study.recast(crossing.factors, np.array(crossing.conditions)),
            speakers=[self.speakers[index] for index in np.unique(self.study.speaker[rows])],
            sets=[self.sets[index] for index in np.unique(self.study.set[rows])],
            order=None if self.order is None else self.order[rows],
        )


def placed(rows: pd.DataFrame, claim: Claim) -> pd.DataFrame:
    """Those that have a set and a level of every factor, with their `condition`."""
    condition = np.zeros(len(rows), int)
    has_place = rows["set"].notna().to_numpy()
    for factor, column in zip(claim.factors, claim.columns, strict=True):
        level = pd.Index(factor.levels).get_indexer(rows[column])
        condition = condition * len(factor.levels) + level
        has_place = has_place & (level >= 0)
    return rows[has_place].assign(condition=condition[has_place])


def judgments_in(rows: pd.DataFrame, claim: Claim, task: type[Task]) -> Judgments:
    """The rows are scored and placed. An answer that is not a number is there as zero, to be counted."""
    answered = rows[rows["is_answered"]]
    speaker, speaker_labels = pd.factorize(answered["participant"], sort=True)
    set_number, set_labels = pd.factorize(answered["set"], sort=True)
    scores = answered["score"].fillna(0).to_numpy(float)
    study = Study(
        task,
        claim.factors,
        speaker,
        set_number,
        answered["condition"].to_numpy(),
        scores,
        added=claim.added,
        covariates={name: answered[column].to_numpy(float) for name, column in claim.extras.covariates.items()},
        sampled={name: pd.factorize(answered[column])[0] for name, column in claim.extras.sampled.items()},
        given=answered["given"].to_numpy(float) if "given" in answered else None,
        unit=claim.extras.unit,
    )
    if answered["z_score"].notna().any():
        study = study.standardised(answered["z_score"].to_numpy())
    return Judgments(
        study=study,
        speakers=[str(label) for label in speaker_labels],
        sets=[str(label) for label in set_labels],
        order=_order(answered),
        missing=len(rows) - len(answered),
        exposure=_exposure(rows),
    )


def _order(rows: pd.DataFrame) -> np.ndarray | None:
    """Each row's place in its survey. None unless every row has one."""
    if "order" not in rows:
        return None
    order = rows["order"].to_numpy(float)
    return order if np.isfinite(order).all() else None


def _exposure(rows: pd.DataFrame) -> Exposure | None:
    """The rows include those that were shown and left unanswered."""
    if rows.empty:
        return None
    shown = rows[["participant", "set", "condition"]].drop_duplicates()
    each = shown.groupby("participant", observed=True).size()
    return Exposure(
        items=len(shown[["set", "condition"]].drop_duplicates()),
        fewest=int(each.min()),
        most=int(each.max()),
        one_per_set=not shown.duplicated(["participant", "set"]).any(),
    )


def design_of(claim: Claim, judgments: Judgments) -> ContrastDesign:
    study = judgments.study
    return ContrastDesign(
        name=claim.name,
        participants=len(judgments.speakers),
        sets=len(judgments.sets),
        factors=claim.factors,
        compares=study.task.compares,
        choice=claim.choice,
        between_speakers=study.names_between("speakers"),
        between_sets=study.names_between("sets"),
        exposure=judgments.exposure,
        has_every_condition=study.has_every_condition,
    )
