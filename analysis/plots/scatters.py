"""The figures of a result's scatter plots."""

from dataclasses import replace
from functools import partial

from ..stats.results import Result
from ..stats.scatter import Scatter
from ..words.names import named
from .canvas import MOST_SERIES, SERIES
from .charts.scatter import is_dense, scatter_chart
from .figure import Figure
from .options import FigureOptions

VIEWS = {"together": "All in one plot", "apart": "Each in a panel"}


def scatter_figures(result: Result) -> list[Figure]:
    return [_figure(scatter, number, FigureOptions()) for number, scatter in enumerate(result.scatters, 1)]


def _figure(scatter: Scatter, number: int, options: FigureOptions) -> Figure:
    series = len(scatter.series)
    views = VIEWS if 1 < series <= MOST_SERIES else {}
    is_crowded = series > SERIES or (series > 1 and is_dense(scatter))
    apart = options.show == "apart" if options.show else is_crowded
    if views:
        options = replace(options, show="apart" if apart else "together")
    title = f"{named(scatter.y_title)} by {named(scatter.x_title)}"
    caption = scatter.caption
    if is_dense(scatter):
        caption += " Points that lie close together make one spot, which is stronger the more it holds."
    chart = scatter_chart(title, scatter, apart)
    remake = partial(_figure, scatter, number)
    return Figure(f"scatter-{number}", title, caption, chart, options, views=views, remake=remake)
