"""The answers against each number in a formula, with the model's own lines."""

import numpy as np
import pandas as pd

from ..stats.mixed.combinations import Combinations, exponential
from ..stats.mixed.fit import MixedFit
from ..stats.mixed.means import cells_of, features_in
from ..stats.mixed.predictors import CategoricalPredictor, NumericPredictor
from ..stats.scatter import Scatter, ScatterSeries

MOST_SERIES = 8
MOST_VALUES = 20
BINS = 10
LINE_POINTS = 25
DESCRIBED = {"participant": "speaker", "sentence_id": "item", "set": "set"}


def scatters_of(fit: MixedFit, rows: pd.DataFrame, y_title: str) -> list[Scatter]:
    """The rows are those that were fitted. A number with two values is plotted as a factor is."""
    sums = Combinations(fit)
    covariates = [one for one in sums.source.predictors if isinstance(one, NumericPredictor) and len(one.held_at) == 1]
    by_column = {covariate.variable.column: covariate for covariate in covariates}
    scatters = []
    for column, covariate in by_column.items():
        points, meaning = _points(rows, column)
        cells = cells_of(sums, _interacting_factors(sums, column))
        caption = (
            f"Each point is {meaning}. The lines are the model's, with 95% bands, for a typical speaker and item. "
            "They average over any other factors, and hold any other numbers at their means."
        )
        series = [_series(sums, covariate, points, cell) for cell in cells]
        scatters.append(Scatter(column, y_title, caption, [one for one in series if one.x]))
    return scatters


def _points(rows: pd.DataFrame, column: str) -> tuple[np.ndarray, str]:
    """The point that each row belongs to, and what a point is."""
    for unit, noun in DESCRIBED.items():
        if unit in rows and rows[unit].notna().all() and rows.groupby(unit, observed=True)[column].nunique().max() == 1:
            return pd.factorize(rows[unit])[0], f"one {noun}'s mean"
    values = rows[column].to_numpy()
    if rows[column].nunique() <= MOST_VALUES:
        return pd.factorize(values)[0], "the mean of the answers at one value"
    edges = np.quantile(values, np.arange(1, BINS) / BINS)
    return np.searchsorted(edges, values), "the mean of the answers in one stretch of values"


def _interacting_factors(sums: Combinations, column: str) -> list[str]:
    """As many of them as one figure has lines for."""
    factors = []
    lines = 1
    for term in sums.source.terms:
        if any(part.predictor.variable.column == column for part in term):
            for predictor, _ in term:
                is_new = isinstance(predictor, CategoricalPredictor) and predictor.variable.column not in factors
                if is_new and lines * len(predictor.settings) <= MOST_SERIES:
                    factors.append(predictor.variable.column)
                    lines *= len(predictor.settings)
    return factors


def _series(sums: Combinations, covariate: NumericPredictor, points: np.ndarray, cell: dict[str, str]) -> ScatterSeries:
    label = ", ".join(f"{column}: {level}" for column, level in cell.items()) or "All"
    in_cell = np.ones(len(points), bool)
    for predictor in sums.source.predictors:
        if isinstance(predictor, CategoricalPredictor) and predictor.variable.column in cell:
            in_cell &= predictor.codes == predictor.settings.index(cell[predictor.variable.column])
    if not in_cell.any():
        return ScatterSeries(label, [], [])

    answers = sums.fit.answers
    if sums.response_scale == "expected rating":
        answers = sums.point_values[answers.astype(int)]
    means = pd.DataFrame({"x": covariate.numbers, "y": answers})[in_cell].groupby(points[in_cell]).mean()
    y = means["y"].to_numpy()
    if sums.response_scale == "geometric mean":
        y = exponential(y)

    values = covariate.numbers[in_cell]
    line_x = np.linspace(values.min(), values.max(), LINE_POINTS)
    features = features_in(sums, [cell])
    for predictor in sums.source.predictors:
        if isinstance(predictor, NumericPredictor) and predictor.variable.column == covariate.variable.column:
            features[predictor.variable] = predictor.features(line_x)
    fitted = sums.estimates(sums.weights_at(features, LINE_POINTS))
    known = [(x, one.estimate, one.lower, one.upper) for x, one in zip(line_x, fitted, strict=True) if one]
    known_x, *line = np.array(known).reshape(-1, 4).T
    line_y, lower, upper = (sums.as_response(one).tolist() for one in line)
    return ScatterSeries(label, means["x"].tolist(), y.tolist(), known_x.tolist(), line_y, lower, upper)
