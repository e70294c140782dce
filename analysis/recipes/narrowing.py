"""What is left of a study's claims once a recipe has chosen its rows and its response."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..recipe import Recipe
from ..stats.inputs import Claim
from ..stats.results import StudyFactor


def narrowed(claim: Claim, rows: pd.DataFrame, recipe: Recipe) -> Claim:
    """`rows` are the contrast's. A SNAP claim is about everyone's answers as given, so a recipe makes none."""
    claim = replace(claim, snap_size=None, other_dissent=[])
    if recipe.response != "response" or recipe.transform not in ("usual", "raw"):
        claim = replace(claim, choice=None)
    if not _higher_is_better(recipe):
        claim = replace(claim, starred=[])
    return _with_levels_in(rows, claim) if recipe.rows else claim


def _higher_is_better(recipe: Recipe) -> bool:
    """Stars predict only that."""
    return recipe.response == "response" and not recipe.yes


def _with_levels_in(rows: pd.DataFrame, claim: Claim) -> Claim:
    """A factor that is left with a single level is dropped."""
    places = [
        np.flatnonzero(pd.Index(factor.levels).isin(rows[column].dropna().unique()))
        for factor, column in zip(claim.factors, claim.columns, strict=True)
    ]
    shape = [len(factor.levels) for factor in claim.factors]
    conditions = np.arange(claim.conditions).reshape(shape)[np.ix_(*places)].ravel().tolist()
    if len(conditions) == claim.conditions:
        return claim
    factors = []
    columns = []
    for factor, column, kept in zip(claim.factors, claim.columns, places, strict=True):
        if len(kept) > 1:
            factors.append(StudyFactor(factor.name, [factor.levels[place] for place in kept]))
            columns.append(column)
    starred = [place for place, condition in enumerate(conditions) if condition in claim.starred]
    if len(starred) == len(conditions):
        starred = []
    return replace(claim, factors=factors, columns=columns, starred=starred, kept_conditions=conditions)
