"""An experiment's table of judgments."""

from dataclasses import replace

import pandas as pd

from experiments.design.document import Role
from experiments.models import Experiment
from surveys.records.judgments import JudgmentTable

from ..judgments.frame import JudgmentFrame
from ..stats.inputs import Claim
from .designs import claim_of


def judgments_of(experiment: Experiment, counted: list[int]) -> JudgmentFrame:
    """`counted` has the numbers of a survey's participants whose answers count. In an import, everyone's do."""
    if experiment.imported:
        return experiment.dataset.unpacked().judgments
    return _survey_judgments(experiment, counted)


def _survey_judgments(experiment: Experiment, counted: list[int]) -> JudgmentFrame:
    table = JudgmentTable(experiment)
    contrasts = table.materials.contrasts
    rows = pd.DataFrame(table.rows(), columns=table.columns).astype({"response": float})
    rows = rows[rows["role"] != Role.PRACTICE]
    set_labels = dict.fromkeys(matched.label for contrast in contrasts for matched in contrast.sets)
    rows["set"] = pd.Categorical(rows["set"].where(rows["role"] == Role.TARGET), list(set_labels))
    is_counted = rows["participant"].isin(counted)

    claims = [claim_of(contrast, table.factor_columns) for contrast in contrasts]
    if experiment.dealing.needs_unanimity:
        claims = [_as_snap(claim, experiment.planned_participants, rows[~is_counted]) for claim in claims]
    return JudgmentFrame(
        rows[is_counted],
        claims,
        experiment.task,
        stated_range=experiment.design.main_task.answer_range,
        smallest_effect=experiment.design.smallest_effect,
        simulated=experiment.simulated,
    )


def _as_snap(claim: Claim, planned: int, uncounted: pd.DataFrame) -> Claim:
    """Even someone who never finishes can dissent."""
    is_dissent = (uncounted["contrast"] == claim.name) & (uncounted["exclusion"] == "") & (uncounted["response"] == 0)
    return replace(claim, snap_size=planned, other_dissent=uncounted.loc[is_dissent, "set"].tolist())
