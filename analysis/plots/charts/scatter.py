"""Points with fitted lines and their bands."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from ...stats.scatter import Scatter, ScatterSeries
from ...words.names import named
from ..axes import Axis
from ..canvas import Canvas, Pen, Place, chart
from .parts import Panel, Placing, label_axis, left_of_plots, legend, tick_overhang, upright_panels

MOST_MARKS = 2000  # Beyond this, the points that share a cell of a fine grid are drawn as one spot.
MOST_CELLS = 10_000  # in a whole figure, which bounds the size of its file
STRENGTHS = 6


def is_dense(scatter: Scatter) -> bool:
    return sum(len(series.x) for series in scatter.series) > MOST_MARKS


def _axis(lists: Sequence[list[float]], title: str) -> Axis:
    ends = [end(values) for values in lists if values for end in (min, max)]
    return Axis.spanning(ends or [0], title)


@chart
def scatter_chart(canvas: Canvas, scatter: Scatter, apart: bool) -> None:
    """All the series in one plot, or each apart in a panel."""
    every = scatter.series
    x_axis = _axis([values for one in every for values in (one.x, one.line_x)], scatter.x_title)
    heights = [values for one in every for values in (one.y, one.line_y, one.line_lower, one.line_upper)]
    y_axis = _axis(heights, scatter.y_title)
    groups = [[one] for one in every] if apart else [every]
    titles = [named(one.label) for one in every] if apart else [""]
    inset = tick_overhang(x_axis)
    for group, panel in zip(groups, upright_panels(canvas, titles, y_axis, least_width=150), strict=True):
        x = x_axis.placed(panel.left + inset, panel.right - inset)
        canvas.line([(panel.left, panel.bottom), (panel.right, panel.bottom)], "faint")
        canvas.lines(([(x(tick), panel.top), (x(tick), panel.bottom)] for tick in x_axis.ticks), "rule")
        label_axis(canvas, x_axis, x, panel.bottom + 3)
        pens = [canvas.pen(number) for number in range(len(group))]
        for series, pen in zip(group, pens, strict=True):
            _draw_band(canvas, series, pen, x, panel.y)
            if is_dense(scatter):
                _draw_spots(canvas, series, pen, x, panel, MOST_CELLS / len(every))
            else:
                places = zip(map(x, series.x), map(panel.y, series.y), strict=True)
                canvas.marks(places, pen, 2.8 if len(series.x) < 150 else 1.8, 0.55)
        for series, pen in zip(group, pens, strict=True):
            _draw_line(canvas, series, pen, x, panel.y)
    canvas.paragraph(x_axis.title, left_of_plots(y_axis), centred=True)
    if not apart and len(every) > 1:
        legend(canvas, [(named(one.label), canvas.pen(number)) for number, one in enumerate(every)])


def _draw_spots(canvas: Canvas, series: ScatterSeries, pen: Pen, x: Placing, panel: Panel, cells: float) -> None:
    """Every point counts, so outliers stay in sight. A spot is stronger the more points it holds."""
    area = (panel.right - panel.left) * (panel.bottom - panel.top)
    size = max(math.ceil(math.sqrt(area / cells)), 3)
    places = zip(map(x, series.x), map(panel.y, series.y), strict=True)
    counts = Counter((round(across / size) * size, round(down / size) * size) for across, down in places)
    most = max(counts.values(), default=1)
    by_strength = defaultdict(list)
    for place, count in counts.items():
        by_strength[int(STRENGTHS * (count - 1) / most)].append(place)
    for strength, spots in by_strength.items():
        canvas.spots(spots, pen.colour, size, 0.25 + 0.1 * strength)


def _along_line(series: ScatterSeries, heights: list[float], x: Placing, y: Placing) -> list[Place]:
    return sorted(zip(map(x, series.line_x), map(y, heights), strict=True))


def _draw_band(canvas: Canvas, series: ScatterSeries, pen: Pen, x: Placing, y: Placing) -> None:
    if series.line_lower and series.line_upper:
        lower = _along_line(series, series.line_lower, x, y)
        upper = _along_line(series, series.line_upper, x, y)
        canvas.area([*lower, *reversed(upper)], pen.colour, 0.08 if canvas.is_grey else 0.15)


def _draw_line(canvas: Canvas, series: ScatterSeries, pen: Pen, x: Placing, y: Placing) -> None:
    line = _along_line(series, series.line_y, x, y)
    canvas.line(line, "paper", 3.6)  # An edge sets the line off from the points.
    canvas.line(line, pen.colour, 2.0, pen.dashes)
