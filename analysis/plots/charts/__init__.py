"""The few kinds of chart that all figures are made of."""

from .bars import histograms_chart, shares_chart
from .lines import density_chart, lines_chart, panels_chart, ranked_chart
from .parts import Point
from .rows import rows_chart, strips_chart
from .scatter import scatter_chart

__all__ = [
    "Point",
    "density_chart",
    "histograms_chart",
    "lines_chart",
    "panels_chart",
    "ranked_chart",
    "rows_chart",
    "scatter_chart",
    "shares_chart",
    "strips_chart",
]
