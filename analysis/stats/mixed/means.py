"""Estimated marginal means and their pairwise contrasts, as emmeans gives them by default."""

from itertools import combinations, product
from math import comb, prod

import numpy as np

from ..fitted_models import MarginalMean, MarginalMeans, MeansContrast
from ..formulas.syntax import MeansRequest, Variable, parse_means
from ..inputs import DataError
from .combinations import Combinations
from .fit import MixedFit
from .predictors import NumericPredictor

MOST_CONTRASTS = 300


def estimated_means(fit: MixedFit, request: str) -> MarginalMeans:
    """For “F”, “F*G” or “F | G”. Other factors' levels count equally, and numbers are held at their means."""
    sums = Combinations(fit)
    asked = parse_means(request)
    settings = settings_by_column(sums)
    _check(asked, settings)
    columns = [*asked.compared, *asked.within]
    means, weights = means_of(sums, columns)

    family_size = prod(len(settings[column]) for column in asked.compared)
    contrasts = []
    for start in range(0, len(means), family_size):
        family = slice(start, start + family_size)
        contrasts += _pairwise(sums, asked, means[family], weights[family])
    held_at = {
        predictor.variable.column: float(predictor.held_at[0])
        for predictor in sums.source.predictors
        if isinstance(predictor, NumericPredictor) and len(predictor.held_at) == 1
    }
    averaged_over = [column for column in settings if column not in columns and column not in held_at]
    return MarginalMeans(asked.compared, asked.within, averaged_over, held_at, means, family_size, contrasts)


def settings_by_column(sums: Combinations) -> dict[str, list[str]]:
    return {predictor.variable.column: predictor.settings for predictor in sums.source.predictors}


def _check(asked: MeansRequest, settings: dict[str, list[str]]) -> None:
    for column in [*asked.compared, *asked.within]:
        if column not in settings:
            known = ", ".join(settings) or "none"
            raise DataError(f"There are no means for {column}, which is not among the fixed effects ({known}).")
    for column in asked.compared:
        if len(settings[column]) == 1:
            raise DataError(
                f"{column} is a number, so it has a slope and no means to compare. To compare its values, write "
                f"factor({column}) in the formula."
            )
    compared = prod(len(settings[column]) for column in asked.compared)
    contrasts = comb(compared, 2) * prod(len(settings[column]) for column in asked.within)
    if contrasts > MOST_CONTRASTS:
        raise DataError(
            f"Those means have {contrasts:,} pairs to compare, and the most is {MOST_CONTRASTS}. Name fewer "
            "factors, or move one behind the |."
        )


def cells_of(sums: Combinations, columns: list[str]) -> list[dict[str, str]]:
    """Every combination of the columns' levels, the first column's changing fastest."""
    settings = settings_by_column(sums)
    backwards = product(*(settings[column] for column in reversed(columns)))
    return [dict(zip(columns, reversed(levels), strict=True)) for levels in backwards]


def features_in(sums: Combinations, cells: list[dict[str, str]]) -> dict[Variable, np.ndarray]:
    features = {}
    for predictor in sums.source.predictors:
        column = predictor.variable.column
        if column in cells[0]:
            places = [predictor.settings.index(cell[column]) for cell in cells]
            features[predictor.variable] = predictor.at_settings[:, places]
    return features


def means_of(sums: Combinations, columns: list[str]) -> tuple[list[MarginalMean], np.ndarray]:
    """The mean in each cell, and the weights that give it."""
    cells = cells_of(sums, columns)
    weights = sums.weights_at(features_in(sums, cells), len(cells))
    values = sums.estimates(weights)
    means = [MarginalMean(cell, value, sums.mean_as_response(value)) for cell, value in zip(cells, values, strict=True)]
    return means, weights


def _pairwise(
    sums: Combinations, asked: MeansRequest, means: list[MarginalMean], weights: np.ndarray
) -> list[MeansContrast]:
    pairs = list(combinations(range(len(means)), 2))
    differences = np.array([weights[first] - weights[second] for first, second in pairs])
    values = sums.estimates(differences, among=len(means))
    return [
        MeansContrast(
            first=[means[first].levels[column] for column in asked.compared],
            second=[means[second].levels[column] for column in asked.compared],
            within={column: means[first].levels[column] for column in asked.within},
            value=value,
            ratio=sums.difference_as_ratio(value),
        )
        for (first, second), value in zip(pairs, values, strict=True)
    ]
