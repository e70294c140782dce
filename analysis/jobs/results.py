"""Hands an experiment's judgments and claims to the statistics."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from experiments.design.materials import ContrastMaterials
from experiments.models import Experiment, Role
from surveys.records.judgments import JudgmentTable

from ..importing.results import imported_results
from ..importing.storage import unpacked
from ..models import Analysis
from ..stats.inputs import Claim
from ..stats.pipeline import analyse_claims
from ..stats.results import StudyFactor


def choice_of(contrast: ContrastMaterials) -> StudyFactor | None:
    """In forced choice, the first factor, with its predicted level first."""
    if not contrast.plan.compares:
        return None
    factor = contrast.plan.factors[0]
    levels = list(factor.levels)
    if contrast.predicted_choice:
        levels.reverse()
    return StudyFactor(factor.name, levels)


def claim_of(contrast: ContrastMaterials, columns: dict[str, str]) -> Claim:
    factors = [StudyFactor(factor.name, list(factor.levels)) for factor in contrast.plan.factors]
    if choice := choice_of(contrast):
        return Claim(contrast.name, factors[1:], [columns[factor.name] for factor in factors[1:]], choice=choice)
    return Claim(contrast.name, factors, [columns[factor.name] for factor in factors], contrast.starred)


def table_and_claims(experiment: Experiment, counted: list[int]) -> tuple[pd.DataFrame, list[Claim]]:
    judgments = JudgmentTable(experiment)
    table = pd.DataFrame(judgments.rows(), columns=judgments.columns).astype({"response": float})
    table = table[table["role"] != Role.PRACTICE]
    labels = [matched.label for contrast in judgments.materials.contrasts for matched in contrast.sets]
    table["set"] = pd.Categorical(table["set"].where(table["role"] == Role.TARGET), list(dict.fromkeys(labels)))
    is_counted = table["participant"].isin(counted)
    claims = [claim_of(contrast, judgments.factor_columns) for contrast in judgments.materials.contrasts]
    if experiment.is_snap:
        dissent = table[~is_counted & (table["exclusion"] == "") & (table["response"] == 0)]
        claims = [
            replace(
                claim,
                snap_size=experiment.planned_participants,
                other_dissent=dissent.loc[dissent["contrast"] == claim.name, "set"].tolist(),
            )
            for claim in claims
        ]
    return table[is_counted], claims


def experiment_results(job: Analysis, report: Callable[[float], None]) -> dict[str, Any]:
    experiment, snapshot = job.experiment, job.options
    if experiment.imported:
        return imported_results(unpacked(bytes(experiment.dataset.content)), report).to_json()
    table, claims = table_and_claims(experiment, snapshot["counted"])
    task = experiment.task
    result = analyse_claims(table, claims, task, list(experiment.answer_range), experiment.smallest_effect, report)
    heard = min(contrast.sets for contrast in result.contrasts) if experiment.is_snap else result.participants
    return replace(
        result,
        planned=snapshot["planned"],
        interim=heard < snapshot["planned"],
        simulated=experiment.simulated,
        left_out=snapshot["excluded"],
        reinstated=snapshot["reinstated"],
    ).to_json()
