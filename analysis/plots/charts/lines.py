"""Charts with the values up the side."""

from collections.abc import Callable, Mapping, Sequence
from itertools import groupby

from ..axes import Axis
from ..canvas import MARGIN, Canvas, Chart, chart
from ..labels import text_width, widest_word, wrapped
from .parts import (
    REFERENCE_DASHES,
    Placing,
    Point,
    bounds,
    label_axis,
    left_of_plots,
    legend,
    room_for_plots,
    tick_overhang,
    upright_panels,
)
from .rows import Rows, Series, draw_series_in_rows

LABEL_GAP = 6
MOST_LINES_UNDER_A_PLOT = 3


def lines_chart(
    description: str, x_labels: Sequence[str], x_title: str, series: Series, axis: Axis, reference: float | None = None
) -> Chart:
    """A line for each series."""
    return panels_chart(description, x_labels, x_title, {"": series}, axis, reference)


@chart
def panels_chart(
    canvas: Canvas,
    x_labels: Sequence[str],
    x_title: str,
    panels: Mapping[str, Series],
    axis: Axis,
    reference: float | None = None,
) -> None:
    """Charts of lines under their titles, with one axis and one legend. It lies on its side if the labels need that."""
    if not stands_upright(canvas.width, x_labels, axis):
        canvas.paragraph(x_title)
        draw_series_in_rows(Rows(canvas, x_labels, axis, reference), panels)
        return
    plots = upright_panels(canvas, list(panels), axis, reference, _least_panel_width(x_labels))
    for series, panel in zip(panels.values(), plots, strict=True):
        step = (panel.right - panel.left) / len(x_labels)
        places = [panel.left + step * (index + 0.5) for index in range(len(x_labels))]
        for x, text in zip(places, x_labels, strict=True):
            label = wrapped(text, step - LABEL_GAP)
            canvas.label(x, panel.bottom + 8, label, "middle")
            canvas.foot = max(canvas.foot, panel.bottom + 11 + label.height)
        _draw_lines(canvas, series, places, panel.y, dodge=min(10, 0.6 * step / len(series)))
    canvas.paragraph(x_title, left_of_plots(axis), centred=True)
    legend(canvas, [(name, canvas.pen(number)) for number, name in enumerate(next(iter(panels.values())))])


def stands_upright(width: float, x_labels: Sequence[str], axis: Axis) -> bool:
    return _least_panel_width(x_labels) <= room_for_plots(width, axis)


def _least_panel_width(x_labels: Sequence[str]) -> float:
    room = max(max(widest_word(text), text_width(text) / MOST_LINES_UNDER_A_PLOT) for text in x_labels)
    return len(x_labels) * (room + LABEL_GAP + 1)


def _draw_lines(canvas: Canvas, series: Series, places: list[float], y: Placing, dodge: float) -> None:
    for number, values in enumerate(series.values()):
        pen = canvas.pen(number)
        shift = (number - (len(series) - 1) / 2) * dodge
        placed = [(x + shift, value) for x, value in zip(places, values, strict=True)]
        # A line stops at a gap.
        for _, stretch in groupby(placed, key=lambda pair: pair[1] is None):
            canvas.line([(x, y(value.estimate)) for x, value in stretch if value], pen.colour, 1.8, pen.dashes)
        for x, value in placed:
            if value:
                canvas.line([(x, y(bound)) for bound in bounds(value)], pen.colour, 1.3)
                canvas.mark(x, y(value.estimate), pen)


@chart
def ranked_chart(
    canvas: Canvas, points: Sequence[Point], x_title: str, axis: Axis, reference: float, legend_name: str = ""
) -> None:
    """Many values from lowest to highest, with any intervals. The legend names the highlighted ones, in that order."""
    (panel,) = upright_panels(canvas, [""], axis, reference)
    ranked = sorted(((point.value, point) for point in points if point.value), key=lambda pair: pair[0].estimate)
    step = (panel.right - panel.left - 8) / max(len(ranked), 1)
    every = max(round(1 / step), 1)  # about one dot to a pixel, at most
    placed = [(panel.left + 4 + step * (index + 0.5), value, point) for index, (value, point) in enumerate(ranked)]
    plain = [(x, value, point) for x, value, point in placed[::every] if not point.highlighted]
    highlighted = [(x, value, point) for x, value, point in placed if point.highlighted]
    radius = min(max(step / 2, 2.0), 4.2)
    # The highlighted come last, so that they lie on top.
    for shown, pen, size in ((plain, canvas.pen(0), radius), (highlighted, canvas.pen(1), 4.5)):
        intervals = [[(x, panel.y(end)) for end in bounds(value)] for x, value, _ in shown if value.lower is not None]
        canvas.lines(intervals, pen.colour, min(max(step / 4, 0.3), 1.2))
        for x, value, point in shown:
            canvas.mark(x, panel.y(value.estimate), pen, size, point.label)
    canvas.paragraph(x_title, panel.left, centred=True)
    if highlighted:
        names = legend_name or ", ".join(point.label for _, _, point in highlighted)
        legend(canvas, [(names, canvas.pen(1))], with_lines=False)


@chart
def density_chart(canvas: Canvas, density: Callable[[float], float], marked: float, axis: Axis) -> None:
    bottom = 170
    edge = MARGIN + tick_overhang(axis)
    x = axis.placed(edge, canvas.width - edge)
    values = [axis.low + (axis.high - axis.low) * step / 200 for step in range(201)]
    peak = max(map(density, values))
    canvas.line([(x(axis.low), bottom), (x(axis.high), bottom)], "rule")
    canvas.line([(x(value), bottom - 135 * density(value) / peak) for value in values], canvas.pen(0).colour, 2.0)
    canvas.line([(x(marked), bottom), (x(marked), 22)], canvas.pen(1).colour, 2.0, REFERENCE_DASHES)
    canvas.text(x(marked), 10, "This contrast", "end" if marked > (axis.low + axis.high) / 2 else "start")
    label_axis(canvas, axis, x, bottom)
    canvas.paragraph(axis.title, centred=True)
