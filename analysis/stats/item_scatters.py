"""Items' means against a numeric attribute, with the least-squares line."""

import numpy as np
from scipy import special

from .results import ALPHA
from .scales import AnswerScale
from .scatter import Scatter, ScatterSeries

MOST_POINTS = 2000
BINS = 200  # for more items than that
LINE_POINTS = 21


def _points(x: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    if len(x) <= MOST_POINTS:
        return x, y
    bins = np.array_split(np.argsort(x, kind="stable"), BINS)
    return np.array([x[items].mean() for items in bins]), np.array([y[items].mean() for items in bins])


def _line(x: np.ndarray, y: np.ndarray, at: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Its height, and the half-width of its band."""
    centred = x - x.mean()
    slope = centred @ y / (centred @ centred)
    df = len(x) - 2
    noise = ((y - y.mean() - slope * centred) ** 2).sum() / df
    error = np.sqrt(noise * (1 / len(x) + (at - x.mean()) ** 2 / (centred @ centred)))
    return y.mean() + slope * (at - x.mean()), special.stdtrit(df, 1 - ALPHA / 2) * error


def item_scatter(attribute: str, x: np.ndarray, y: np.ndarray, scale: AnswerScale, parts: list[str]) -> Scatter:
    """`y` has the items' mean scores. `parts` is given where the study asks several questions."""

    def as_answers(scores: np.ndarray) -> list[float]:
        return [answer or 0.0 for answer in scale.as_answers(np.clip(scores, *scale.score_range))]

    point_x, point_y = _points(x, y)
    line_x = np.linspace(x.min(), x.max(), LINE_POINTS)
    height, margin = _line(x, y, line_x)
    series = ScatterSeries(
        label="",
        x=point_x.tolist(),
        y=as_answers(point_y),
        line_x=line_x.tolist(),
        line_y=as_answers(height),
        line_lower=as_answers(height - margin),
        line_upper=as_answers(height + margin),
    )
    dots = "one item's mean"
    if len(point_x) < len(x):
        dots = f"the mean of about {len(x) // BINS} items with similar values"
    where = f", in {', '.join(parts)}" if parts else ""
    fitted = "log means" if scale.is_logged else "means"
    caption = f"Each dot is {dots}{where}. The line is fitted to the items' {fitted} by least squares, with a 95% band."
    measure = scale.measure("the first sentence").removeprefix("the ")
    return Scatter(attribute, measure[:1].upper() + measure[1:], caption, [series])
