"""The few kinds of chart that all figures are made of."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from ..stats.results import Interval
from .canvas import SERIES, WIDTH, Axis, Canvas, text_width

LEFT = 46
PLOT_HEIGHT = 190
MOST_BIN_LABELS = 11
MOST_DOTS = 500
PANEL_GAP = 14
Series = Mapping[str, Sequence[Interval | None]]


@dataclass(frozen=True)
class Point:
    label: str
    value: Interval | None
    highlighted: bool = False


def _width_for(*texts: str) -> float:
    return max([WIDTH, *(text_width(text) + 34 for text in texts)])


def _bounds(value: Interval) -> tuple[float, float]:
    if value.lower is None or value.upper is None:
        return value.estimate, value.estimate
    return value.lower, value.upper


def rows_chart(description: str, points: Sequence[Point], axis: Axis, reference: float | None = None) -> str:
    """A labelled row for each estimate and its interval."""
    return _rows(description, [(point.label, [point]) for point in points], axis, reference)


def strips_chart(description: str, rows: Mapping[str, Sequence[Point]], axis: Axis) -> str:
    """A labelled row for each group of values."""
    return _rows(description, list(rows.items()), axis, None)


def _rows(description: str, rows: Sequence[tuple[str, Sequence[Point]]], axis: Axis, reference: float | None) -> str:
    canvas = Canvas(description, _width_for(axis.title, *(label for label, _ in rows)))
    label_width = max(text_width(label) for label, _ in rows)
    labels_fit_beside = label_width <= 150
    if labels_fit_beside:
        left = label_width + 26
        step = 32 if len(rows) < 9 else 20
    else:
        left = 20
        step = 42
    x = axis.placed(left, canvas.width - 22)
    bottom = len(rows) * step + 10

    # A label above its row would overprint the grid, so there the grid is drawn only behind the marks.
    spans = [(4, bottom)] if labels_fit_beside else [(step * row + 29, step * row + 46) for row in range(len(rows))]
    for top, foot in spans:
        for tick in axis.ticks:
            canvas.line([(x(tick), top), (x(tick), foot)], "rule")
        if reference is not None:
            canvas.line([(x(reference), top), (x(reference), foot)], "faint", dashed=True)
    for tick in axis.ticks:
        canvas.text(x(tick), bottom + 12, axis.label(tick), "middle", "faint")

    for index, (label, points) in enumerate(rows):
        if labels_fit_beside:
            y = 7 + step * (index + 0.5)
            canvas.text(left - 14, y, label, "end")
        else:
            y = 7 + step * (index + 0.72)
            canvas.text(left + 4, y - 18, label)
        _draw_row(canvas, points, x, y)
    canvas.text(canvas.width / 2, bottom + 32, axis.title, "middle", "faint")
    return canvas.svg(bottom + 44)


def _draw_row(canvas: Canvas, points: Sequence[Point], x: Callable[[float], float], y: float) -> None:
    """One point with its interval, or several as a strip of dots."""
    every = len(points) // MOST_DOTS + 1
    for number, point in enumerate(points[::every]):
        if point.value is None:
            continue
        colour = "s1" if point.highlighted else "s0"
        if len(points) > 1:
            jitter = (number * 0.618 + 0.5) % 1 * 16 - 8  # Steps of the golden ratio spread the dots evenly.
            canvas.dot(x(point.value.estimate), y + jitter, colour, 2.5, point.label)
        else:
            canvas.line([(x(bound), y) for bound in _bounds(point.value)], colour, 2.0)
            canvas.dot(x(point.value.estimate), y, colour, square=point.highlighted)


def _upright(
    canvas: Canvas, axis: Axis, reference: float | None, top: float = 34, spans: Sequence[tuple[float, float]] = ()
) -> tuple[Callable[[float], float], float]:
    """Draw a vertical axis, with its grid across each span. Returns where values fall, and the foot of the plot."""
    bottom = top + PLOT_HEIGHT
    y = axis.placed(bottom, top)
    canvas.text(2, 10, axis.title, colour="faint")
    for tick in axis.ticks:
        canvas.text(LEFT - 6, y(tick), axis.label(tick), "end", "faint")
    for left, right in spans or [(LEFT, canvas.width - 8)]:
        for tick in axis.ticks:
            canvas.line([(left, y(tick)), (right, y(tick))], "rule")
        if reference is not None:
            canvas.line([(left, y(reference)), (right, y(reference))], "faint", dashed=True)
    return y, bottom


def lines_chart(
    description: str, x_labels: Sequence[str], x_title: str, series: Series, axis: Axis, reference: float | None = None
) -> str:
    """A line for each series. Shape and dashes differ as well as colour."""
    return panels_chart(description, x_labels, x_title, {"": series}, axis, reference)


def panels_chart(
    description: str,
    x_labels: Sequence[str],
    x_title: str,
    panels: Mapping[str, Series],
    axis: Axis,
    reference: float | None = None,
) -> str:
    """Charts of lines side by side, under their titles, with one axis and one legend."""
    names = list(next(iter(panels.values())))
    least_panel = max(len(x_labels) * (max(map(text_width, x_labels)) + 10), *map(text_width, panels))
    needed = LEFT + len(panels) * (least_panel + PANEL_GAP) - PANEL_GAP
    canvas = Canvas(description, max(_width_for(axis.title, x_title, *(f"    {name}" for name in names)), needed))
    pitch = (canvas.width - 8 - LEFT + PANEL_GAP) / len(panels)
    spans = [(LEFT + pitch * index, LEFT + pitch * (index + 1) - PANEL_GAP) for index in range(len(panels))]
    top = 54 if any(panels) else 34
    y, bottom = _upright(canvas, axis, reference, top, spans)

    for (title, series), (left, right) in zip(panels.items(), spans, strict=True):
        if title:
            canvas.text((left + right) / 2, top - 18, title, "middle")
        places = [left + (right - left) * (index + 0.5) / len(x_labels) for index in range(len(x_labels))]
        for x, label in zip(places, x_labels, strict=True):
            canvas.text(x, bottom + 16, label, "middle")
        _draw_lines(canvas, series, places, y)
    canvas.text((LEFT + canvas.width) / 2, bottom + 35, x_title, "middle", "faint")
    for number, name in enumerate(names):
        if name:
            canvas.dot(LEFT + 4, bottom + 58 + 19 * number, f"s{number % SERIES}", square=number % 2 == 1)
            canvas.text(LEFT + 16, bottom + 58 + 19 * number, name)
    return canvas.svg(bottom + 54 + 19 * sum(map(bool, names)))


def _draw_lines(canvas: Canvas, series: Series, places: list[float], y: Callable[[float], float]) -> None:
    for number, values in enumerate(series.values()):
        colour = f"s{number % SERIES}"
        is_odd = number % 2 == 1
        shift = (number - (len(series) - 1) / 2) * min(9, 24 / len(series))
        placed = [(x + shift, value) for x, value in zip(places, values, strict=True) if value]
        canvas.line([(x, y(value.estimate)) for x, value in placed], colour, 2.0, dashed=is_odd)
        for x, value in placed:
            canvas.line([(x, y(bound)) for bound in _bounds(value)], colour, 1.5)
            canvas.dot(x, y(value.estimate), colour, square=is_odd)


def ranked_chart(description: str, points: Sequence[Point], x_title: str, axis: Axis, reference: float) -> str:
    """Many values from lowest to highest, naming only the highlighted ones."""
    canvas = Canvas(description, _width_for(axis.title, x_title))
    y, bottom = _upright(canvas, axis, reference)
    ranked = sorted(((point.value.estimate, point) for point in points if point.value), key=lambda pair: pair[0])
    step = (canvas.width - 16 - LEFT) / len(ranked)
    places = [LEFT + 4 + step * (index + 0.5) for index in range(len(ranked))]
    every = max(round(1 / step), 1)  # about one dot to a pixel, at most
    radius = min(max(step / 2, 2.0), 4.5)
    for index, (value, point) in enumerate(ranked):
        if not point.highlighted and index % every == 0:
            canvas.dot(places[index], y(value), "s0", radius, point.label)
    # These come last, so that they lie on top.
    for index, (value, point) in enumerate(ranked):
        if point.highlighted:
            canvas.dot(places[index], y(value), "s1", 5.0, point.label, square=True)
            if index < len(ranked) / 2:
                canvas.text(places[index] + 8, y(value) - 12, point.label, "start")
            else:
                canvas.text(places[index] - 8, y(value) - 12, point.label, "end")
    canvas.text((LEFT + canvas.width) / 2, bottom + 18, x_title, "middle", "faint")
    return canvas.svg(bottom + 30)


def histograms_chart(
    description: str, rows: Mapping[str, Sequence[int]], bin_labels: Sequence[str], x_title: str
) -> str:
    """A small histogram for each row, on one scale of shares."""
    canvas = Canvas(description, _width_for(*rows))
    height = 66
    step = (canvas.width - 16) / len(bin_labels)
    peak = max(count / (sum(counts) or 1) for counts in rows.values() for count in counts) or 1
    for number, (name, counts) in enumerate(rows.items()):
        foot = height * (number + 1)
        canvas.text(8, foot - height + 14, name)
        canvas.line([(8, foot), (canvas.width - 8, foot)], "rule")
        for index, count in enumerate(counts):
            bar = count / (sum(counts) or 1) / peak * (height - 26)
            canvas.box(8 + step * (index + 0.08), foot - bar, step * 0.84, bar, f"s{number % SERIES}")
    every = math.ceil(len(bin_labels) / MOST_BIN_LABELS)
    for index, label in enumerate(bin_labels):
        if index % every == 0:
            canvas.text(8 + step * (index + 0.5), height * len(rows) + 13, label, "middle", "faint")
    canvas.text(canvas.width / 2, height * len(rows) + 32, x_title, "middle", "faint")
    return canvas.svg(height * len(rows) + 44)


def density_chart(description: str, density: Callable[[float], float], marked: float, axis: Axis) -> str:
    canvas = Canvas(description)
    bottom = 170
    x = axis.placed(20, WIDTH - 22)
    values = [axis.low + (axis.high - axis.low) * step / 200 for step in range(201)]
    peak = max(map(density, values))
    canvas.line([(x(axis.low), bottom), (x(axis.high), bottom)], "rule")
    canvas.line([(x(value), bottom - 135 * density(value) / peak) for value in values], "s0", 2.0)
    canvas.line([(x(marked), bottom), (x(marked), 22)], "s1", 2.0, dashed=True)
    canvas.text(x(marked), 10, "This contrast", "end" if marked > (axis.low + axis.high) / 2 else "start")
    for tick in axis.ticks:
        canvas.text(x(tick), bottom + 13, axis.label(tick), "middle", "faint")
    canvas.text(WIDTH / 2, bottom + 32, axis.title, "middle", "faint")
    return canvas.svg(bottom + 44)
