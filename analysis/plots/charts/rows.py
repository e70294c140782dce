"""Charts with a labelled row for each thing, and the values across."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ...stats.results import Interval
from ..axes import Axis
from ..canvas import MARGIN, Canvas, Pen, chart
from ..labels import text_width, widest_word, wrapped
from .parts import REFERENCE_DASHES, Placing, Point, bounds, label_axis, legend, tick_overhang

MOST_DOTS = 500
SHARE_FOR_LABELS = 0.42
Series = Mapping[str, Sequence[Interval | None]]


@dataclass
class Rows:
    """Lays out labelled rows over one horizontal axis."""

    canvas: Canvas
    labels: Sequence[str]
    axis: Axis
    reference: float | None = None
    has_grid: bool = True

    def __post_init__(self) -> None:
        most_room = self.canvas.width * SHARE_FOR_LABELS
        widest = max(map(text_width, self.labels), default=0)
        self.label_room = min(widest, most_room)
        self.labels_fit_beside = widest < 1.6 * most_room and all(widest_word(one) <= most_room for one in self.labels)
        edge = MARGIN + max(tick_overhang(self.axis), 6)
        self.left = max(MARGIN + self.label_room + 12, edge) if self.labels_fit_beside else edge
        self.x = self.axis.placed(self.left, self.canvas.width - edge)

    def each(self, height: float, heading: str = "") -> Iterator[float]:
        """Draws each row's label and grid, and yields the height of its middle."""
        canvas = self.canvas
        if heading:
            canvas.foot += 8
            canvas.paragraph(heading, self.left, centred=True, colour="ink")
            canvas.foot += 4
        for text in self.labels:
            if self.labels_fit_beside:
                label = wrapped(text, self.label_room)
                top = canvas.foot
                canvas.foot += max(height, label.height + 4)
                canvas.label(self.left - 12, (top + canvas.foot - label.height) / 2, label, "end")
            else:
                canvas.foot += 5
                canvas.paragraph(text, self.left, colour="ink")
                top = canvas.foot + 3
                canvas.foot = top + height
            if self.has_grid:
                self._draw_grid(top, canvas.foot)
            yield (top + canvas.foot) / 2

    def _draw_grid(self, top: float, bottom: float) -> None:
        self.canvas.lines(([(self.x(tick), top), (self.x(tick), bottom)] for tick in self.axis.ticks), "rule")
        if self.reference is not None:
            x = self.x(self.reference)
            self.canvas.line([(x, top), (x, bottom)], "faint", dashes=REFERENCE_DASHES)

    def finish(self) -> None:
        label_axis(self.canvas, self.axis, self.x, self.canvas.foot)
        self.canvas.paragraph(self.axis.title, self.left, centred=True)


def _draw_interval(canvas: Canvas, value: Interval, x: Placing, y: float, pen: Pen) -> None:
    canvas.line([(x(bound), y) for bound in bounds(value)], pen.colour, 1.8)
    canvas.mark(x(value.estimate), y, pen)


@chart
def rows_chart(canvas: Canvas, points: Sequence[Point], axis: Axis, reference: float | None = None) -> None:
    """A labelled row for each estimate and its interval."""
    rows = Rows(canvas, [point.label for point in points], axis, reference)
    is_roomy = len(points) < 9 and rows.labels_fit_beside
    for point, y in zip(points, rows.each(36 if is_roomy else 18), strict=True):
        if point.value:
            _draw_interval(canvas, point.value, rows.x, y, canvas.pen(1 if point.highlighted else 0))
    rows.finish()


@chart
def strips_chart(canvas: Canvas, groups: Mapping[str, Sequence[Point]], axis: Axis) -> None:
    """A labelled row for each group of values."""
    rows = Rows(canvas, list(groups), axis)
    for points, y in zip(groups.values(), rows.each(27), strict=True):
        every = len(points) // MOST_DOTS + 1
        for number, point in enumerate(points[::every]):
            if point.value:
                jitter = (number * 0.618 + 0.5) % 1 * 16 - 8  # Steps of the golden ratio spread the dots evenly.
                pen = canvas.pen(1 if point.highlighted else 0)
                canvas.mark(rows.x(point.value.estimate), y + jitter, pen, 2.5, point.label)
    rows.finish()


def draw_series_in_rows(rows: Rows, panels: Mapping[str, Series]) -> None:
    """Each row has a mark for each series."""
    canvas = rows.canvas
    names = list(next(iter(panels.values())))
    for title, series in panels.items():
        for index, middle in enumerate(rows.each(10 * len(names) + 16, title)):
            for number, values in enumerate(series.values()):
                if value := values[index]:
                    y = middle + 10 * (number - (len(names) - 1) / 2)
                    _draw_interval(canvas, value, rows.x, y, canvas.pen(number))
    rows.finish()
    legend(canvas, [(name, canvas.pen(number)) for number, name in enumerate(names)], with_lines=False)
