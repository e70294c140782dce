"""What charts have in common: panels, ticks and legends. Text is always set outside the plots."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import batched, pairwise

from ...stats.results import Interval
from ..axes import Axis
from ..canvas import MARGIN, Canvas, Pen
from ..labels import LINE_HEIGHT, text_width, wrapped

REFERENCE_DASHES = "5 4"
PANEL_GAP = 16
LEAST_PANEL_WIDTH = 100
SWATCH_GAP = 6
LEGEND_GAP = 14
Placing = Callable[[float], float]


@dataclass(frozen=True)
class Point:
    label: str
    value: Interval | None
    highlighted: bool = False


def bounds(value: Interval) -> tuple[float, float]:
    if value.lower is None or value.upper is None:
        return value.estimate, value.estimate
    return value.lower, value.upper


@dataclass(frozen=True)
class Panel:
    left: float
    right: float
    top: float
    bottom: float
    y: Placing


def left_of_plots(axis: Axis) -> float:
    return MARGIN + max((text_width(axis.label(tick)) for tick in axis.ticks), default=0) + 8


def room_for_plots(width: float, axis: Axis) -> float:
    return width - MARGIN - left_of_plots(axis)


def upright_panels(
    canvas: Canvas, titles: Sequence[str], axis: Axis, reference: float | None = None, least_width: float = 0
) -> Iterator[Panel]:
    """Plots with one vertical axis, in as many rows as they need. Each row starts below what the caller drew last."""
    canvas.paragraph(axis.title)
    left = left_of_plots(axis)
    room = room_for_plots(canvas.width, axis) + PANEL_GAP
    most_columns = max(int(room / (max(least_width, LEAST_PANEL_WIDTH) + PANEL_GAP)), 1)
    rows = math.ceil(len(titles) / most_columns)
    columns = math.ceil(len(titles) / rows)
    width = room / columns - PANEL_GAP
    height = min(max(width * 0.65, 190 if rows == 1 else 130), 300)
    for row in batched(titles, columns, strict=False):
        headings = [wrapped(title, width) for title in row]
        top = canvas.foot + max(heading.height for heading in headings) + 16
        bottom = top + height
        canvas.foot = bottom + LINE_HEIGHT / 2
        y = axis.placed(bottom, top)
        for tick in axis.ticks:
            canvas.text(left - 8, y(tick), axis.label(tick), "end", "faint")
        for column, heading in enumerate(headings):
            start = left + column * (width + PANEL_GAP)
            end = start + width
            canvas.label(start + width / 2, top - 7 - heading.height, heading, "middle")
            canvas.lines(([(start, y(tick)), (end, y(tick))] for tick in axis.ticks), "rule")
            if reference is not None:
                canvas.line([(start, y(reference)), (end, y(reference))], "faint", dashes=REFERENCE_DASHES)
            yield Panel(start, end, top, bottom, y)


def tick_overhang(axis: Axis) -> float:
    """How far a label can reach beyond the end of a horizontal axis."""
    return max((text_width(axis.label(tick)) for tick in axis.ticks), default=0) / 2


def label_ticks(canvas: Canvas, ticks: Sequence[tuple[float, str]], top: float) -> None:
    """Along a horizontal axis. Where they would touch, only every second is labelled, or every third."""
    for every in range(1, len(ticks) + 1):
        if all(_are_apart(*neighbours) for neighbours in pairwise(ticks[::every])):
            for x, label in ticks[::every]:
                canvas.text(x, top + 4 + LINE_HEIGHT / 2, label, "middle", "faint")
            break
    canvas.foot = max(canvas.foot, top + LINE_HEIGHT + 7)


def _are_apart(first: tuple[float, str], second: tuple[float, str]) -> bool:
    return second[0] - first[0] >= (text_width(first[1]) + text_width(second[1])) / 2 + 6


def label_axis(canvas: Canvas, axis: Axis, x: Placing, top: float) -> None:
    label_ticks(canvas, [(x(tick), axis.label(tick)) for tick in axis.ticks], top)


def legend_places(canvas: Canvas, names: Sequence[str], swatch_width: float) -> list[tuple[float, float]]:
    """Sets the names in rows below the chart. Returns the left end and the middle height of each one's swatch."""
    places: list[tuple[float, float]] = []
    x: float = MARGIN
    top = canvas.foot + 8
    for name in names:
        label = wrapped(name, canvas.width - 2 * MARGIN - swatch_width - SWATCH_GAP)
        width = swatch_width + SWATCH_GAP + label.width
        if places and x + width > canvas.width - MARGIN:
            x = MARGIN
            top = canvas.foot + 3
        canvas.label(x + swatch_width + SWATCH_GAP, top, label)
        places.append((x, top + label.line_height / 2))
        canvas.foot = max(canvas.foot, top + label.height)
        x += width + LEGEND_GAP
    return places


def legend(canvas: Canvas, entries: Sequence[tuple[str, Pen]], with_lines: bool = True) -> None:
    named = [(name, pen) for name, pen in entries if name]
    width = 38 if with_lines else 12
    places = legend_places(canvas, [name for name, _ in named], width)
    for (x, y), (_, pen) in zip(places, named, strict=True):
        if with_lines:
            canvas.line([(x, y), (x + width, y)], pen.colour, 1.8, pen.dashes)
        canvas.mark(x + width / 2, y, pen)
