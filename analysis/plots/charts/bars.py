"""Charts of how often each answer was given."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ...words.numbers import percent
from ..axes import Axis
from ..canvas import MARGIN, Canvas, chart
from ..labels import LINE_HEIGHT, text_width
from .parts import label_ticks, legend_places
from .rows import Rows

HISTOGRAM_HEIGHT = 40
BAR_HEIGHT = 24
HATCH_GAP = 7
# Red, green and blue of the lowest answer, the middle one and the highest.
COLOUR_RAMP = [(166, 66, 0), (244, 240, 230), (0, 84, 140)]
GREY_RAMP = [(255, 255, 255), (165, 165, 165), (35, 35, 35)]


@chart
def histograms_chart(
    canvas: Canvas, rows: Mapping[str, Sequence[int]], bin_labels: Sequence[str], x_title: str
) -> None:
    """A small histogram for each row, on one scale of shares."""
    left = MARGIN + max(map(text_width, bin_labels)) / 2
    step = (canvas.width - 2 * left) / len(bin_labels)
    peak = max(count / (sum(counts) or 1) for counts in rows.values() for count in counts) or 1
    for number, (name, counts) in enumerate(rows.items()):
        canvas.foot += 6
        canvas.paragraph(name, left, colour="ink")
        canvas.foot += HISTOGRAM_HEIGHT + 4
        canvas.line([(left, canvas.foot), (canvas.width - left, canvas.foot)], "rule")
        colour = "faint" if canvas.is_grey else canvas.pen(number).colour
        for index, count in enumerate(counts):
            bar = count / (sum(counts) or 1) / peak * HISTOGRAM_HEIGHT
            canvas.box(left + step * (index + 0.08), canvas.foot - bar, step * 0.84, bar, colour)
    label_ticks(canvas, [(left + step * (index + 0.5), label) for index, label in enumerate(bin_labels)], canvas.foot)
    canvas.paragraph(x_title, centred=True)


@dataclass(frozen=True)
class Shade:
    fill: str
    ink: str  # for what is drawn on it
    is_hatched: bool


def _shades(canvas: Canvas, count: int) -> list[Shade]:
    """From the lowest answer to the highest. Neighbouring greys are alike, so every second one is hatched."""
    low, middle, high = GREY_RAMP if canvas.is_grey else COLOUR_RAMP
    shades = []
    for index in range(count):
        from_middle = 2 * index / max(count - 1, 1) - 1
        end = low if from_middle < 0 else high
        red, green, blue = (round(a + (b - a) * abs(from_middle)) for a, b in zip(middle, end, strict=True))
        is_dark = 0.3 * red + 0.59 * green + 0.11 * blue < 120
        fill = f"#{red:02x}{green:02x}{blue:02x}"
        shades.append(Shade(fill, "#ffffff" if is_dark else "#000000", canvas.is_grey and index % 2 == 1))
    return shades


def _draw_shaded(canvas: Canvas, x: float, y: float, width: float, height: float, shade: Shade, tip: str = "") -> None:
    """A box with the middle of its left side at x and y."""
    top = y - height / 2
    canvas.box(x, top, width, height, shade.fill, "faint", tip)
    if shade.is_hatched:
        diagonals = []
        for reach in range(HATCH_GAP, int(width + height), HATCH_GAP):
            lower_end = (x + max(reach - height, 0), top + min(reach, height))
            upper_end = (x + min(reach, width), top + max(reach - width, 0))
            diagonals.append([lower_end, upper_end])
        canvas.lines(diagonals, shade.ink, 0.5)


@chart
def shares_chart(
    canvas: Canvas,
    labels: Sequence[str],
    panels: Mapping[str, Sequence[Sequence[int]]],
    answers: Sequence[str],
    title: str,
) -> None:
    """A bar for each label in each panel, divided among the answers by their counts."""
    rows = Rows(canvas, labels, Axis(0, 1, title, percent), has_grid=False)
    shades = _shades(canvas, len(answers))
    for heading, bars in panels.items():
        for counts, y in zip(bars, rows.each(BAR_HEIGHT + 5, heading), strict=True):
            x = rows.x(0)
            for answer, count, shade in zip(answers, counts, shades, strict=True):
                if count:
                    share = count / sum(counts)
                    width = rows.x(share) - rows.x(0)
                    _draw_shaded(canvas, x, y, width, BAR_HEIGHT, shade, f"{answer}: {percent(share)}")
                    _name_stretch(canvas, x + width / 2, y, width, answer, shade)
                    x += width
    rows.finish()
    for (x, y), shade in zip(legend_places(canvas, answers, 16), shades, strict=True):
        _draw_shaded(canvas, x, y, 16, 14, shade)


def _name_stretch(canvas: Canvas, x: float, y: float, room: float, answer: str, shade: Shade) -> None:
    width = text_width(answer) + 4
    if width + 2 > room:
        return
    if shade.is_hatched:
        canvas.box(x - width / 2, y - LINE_HEIGHT / 2, width, LINE_HEIGHT, shade.fill)
    canvas.text(x, y, answer, "middle", shade.ink)
