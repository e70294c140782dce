"""A drawing surface of a fixed width, which is filled from the top down."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Concatenate
from xml.etree import ElementTree

from .labels import FONT_SIZE, PlotLabel, single_line, wrapped
from .options import FigureOptions

WIDTH = 400  # unless one is chosen
MARGIN = 4
PRINTED_TYPE_POINTS = 8  # at every chosen width
UNITS_PER_MILLIMETRE = 72 / 25.4 * FONT_SIZE / PRINTED_TYPE_POINTS
# The stylesheet restyles these classes for dark mode. The series are Okabe and Ito's colour-blind-safe colours.
COLOURS = {
    "paper": "#ffffff",
    "ink": "#22201c",
    "faint": "#68635a",
    "rule": "#ddd8cc",
    "s0": "#0072b2",
    "s1": "#d55e00",
    "s2": "#009e73",
    "s3": "#cc79a7",
    "s4": "#e69f00",
    "s5": "#56b4e9",
}
GREYS = {"paper": "#ffffff", "ink": "#000000", "faint": "#555555", "rule": "#d9d9d9"}
SERIES = 6
MOST_SERIES = 2 * SERIES  # Each shape can be filled or hollow.
DASHES = ["none", "6 4", "1.5 3", "9 3 2 3", "13 4", "6 3 1.5 3 1.5 3"]
# The corners of each shape, for a radius of 1.
SHAPES: list[list[tuple[float, float]]] = [
    [],  # a circle
    [(-0.9, -0.9), (0.9, -0.9), (0.9, 0.9), (-0.9, 0.9)],
    [(0, -1.3), (1.2, 0.9), (-1.2, 0.9)],
    [(0, -1.3), (1.2, 0), (0, 1.3), (-1.2, 0)],
    [(0, 1.3), (1.2, -0.9), (-1.2, -0.9)],
    [(-1, -1), (1, -1), (-1, 1), (1, 1)],
]
Place = tuple[float, float]


@dataclass(frozen=True)
class Pen:
    """How one series is drawn. Shape and dashes differ as well as colour."""

    colour: str
    shape: list[Place]
    dashes: str
    is_hollow: bool


def _polyline(places: Iterable[Place]) -> str:
    return "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in places)


def _outline(shape: list[Place], x: float, y: float, radius: float) -> str:
    if not shape:
        return f"M{x:.1f},{y - radius:.1f}a{radius:.1f},{radius:.1f} 0 1 0 .01,0z"
    return _polyline((x + across * radius, y + down * radius) for across, down in shape) + "z"


def width_for(options: FigureOptions) -> float:
    return options.width * UNITS_PER_MILLIMETRE if options.width else WIDTH


class Canvas:
    def __init__(self, description: str, options: FigureOptions) -> None:
        self.is_grey = options.greyscale
        self.millimetres = options.width
        self.width = width_for(options)
        self.foot: float = MARGIN  # of all that is drawn so far
        self.root = ElementTree.Element("svg", xmlns="http://www.w3.org/2000/svg", role="img", direction="ltr")
        self.root.attrib |= {
            "aria-label": single_line(description),
            "font-family": "Helvetica, Arial, 'Noto Sans', sans-serif",
            "font-size": str(FONT_SIZE),
        }

    def pen(self, number: int) -> Pen:
        lap, place = divmod(number, SERIES)
        if self.is_grey:
            return Pen("ink", SHAPES[place], DASHES[place], is_hollow=(lap + place) % 2 == 1)
        return Pen(f"s{place}", SHAPES[place], DASHES[place], is_hollow=lap % 2 == 1)

    def _add(self, tag: str, fill: str = "none", stroke: str = "", **attributes: float | str) -> ElementTree.Element:
        """A colour is one of COLOURS, which follows the page's theme, or is written out."""
        written = {
            name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        palette = GREYS if self.is_grey else COLOURS
        paints = {paint: colour for paint, colour in (("fill", fill), ("stroke", stroke)) if colour}
        written |= {paint: palette.get(colour, colour) for paint, colour in paints.items()}
        if classes := [f"{paint}-{colour}" for paint, colour in paints.items() if colour in palette]:
            written["class"] = " ".join(classes)
        return ElementTree.SubElement(self.root, tag, written)

    def text(self, x: float, y: float, text: str, anchor: str = "start", colour: str = "ink") -> None:
        """One line, with its middle at y."""
        self._add("text", colour, x=x, y=y + FONT_SIZE * 0.35, text_anchor=anchor).text = text

    def label(self, x: float, top: float, label: PlotLabel, anchor: str = "start", colour: str = "ink") -> None:
        for index, line in enumerate(label.lines):
            self.text(x, top + (index + 0.5) * label.line_height, line, anchor, colour)

    def paragraph(self, text: str, left: float = MARGIN, centred: bool = False, colour: str = "faint") -> None:
        """Below all that is drawn so far."""
        room = self.width - MARGIN - left
        label = wrapped(text, room)
        if centred:
            self.label(left + room / 2, self.foot, label, "middle", colour)
        else:
            self.label(left, self.foot, label, "start", colour)
        self.foot += label.height

    def line(self, places: Sequence[Place], colour: str, width: float = 1.0, dashes: str = "none") -> None:
        self.lines([places], colour, width, dashes)

    def lines(self, lines: Iterable[Sequence[Place]], colour: str, width: float = 1.0, dashes: str = "none") -> None:
        if path := "".join(_polyline(places) for places in lines if len(places) > 1):
            self._add("path", stroke=colour, d=path, stroke_width=width, stroke_dasharray=dashes)

    def area(self, corners: Sequence[Place], colour: str, opacity: float) -> None:
        self._add("path", colour, d=_polyline(corners) + "z", opacity=f"{opacity:.2f}")

    def box(self, x: float, y: float, width: float, height: float, colour: str, edge: str = "", tip: str = "") -> None:
        box = self._add("rect", colour, edge, x=x, y=y, width=width, height=height, stroke_width=0.6)
        _add_tip(box, tip)

    def mark(self, x: float, y: float, pen: Pen, radius: float = 4.2, tip: str = "") -> None:
        path = _outline(pen.shape, x, y, radius)
        if pen.is_hollow:
            mark = self._add("path", "paper", pen.colour, d=path, stroke_width=1.3)
        else:
            mark = self._add("path", pen.colour, d=path)
        _add_tip(mark, tip)

    def marks(self, places: Iterable[Place], pen: Pen, radius: float, opacity: float) -> None:
        """Many, as one element."""
        path = "".join(_outline(pen.shape, x, y, radius) for x, y in places)
        if pen.is_hollow:
            self._add("path", stroke=pen.colour, d=path, opacity=f"{opacity:.2f}")
        else:
            self._add("path", pen.colour, d=path, opacity=f"{opacity:.2f}")

    def spots(self, places: Iterable[tuple[int, int]], colour: str, size: float, opacity: float) -> None:
        """Round dots in the fewest bytes: each is a line of no length."""
        path = "".join(f"M{x},{y}h0" for x, y in places)
        self._add("path", stroke=colour, d=path, stroke_width=size, stroke_linecap="round", opacity=f"{opacity:.2f}")

    def svg(self) -> str:
        height = self.foot + MARGIN
        self.root.set("viewBox", f"0 0 {self.width:.2f} {height:.2f}")
        if self.millimetres:
            self.root.set("width", f"{self.millimetres:g}mm")
            self.root.set("height", f"{height / UNITS_PER_MILLIMETRE:.2f}mm")
        else:
            self.root.set("width", f"{self.width:.0f}")
            self.root.set("height", f"{height:.0f}")
        return ElementTree.tostring(self.root, encoding="unicode")


def _add_tip(element: ElementTree.Element, tip: str) -> None:
    if tip:
        ElementTree.SubElement(element, "title").text = single_line(tip)


@dataclass(frozen=True)
class Chart:
    """What to draw. It is drawn only when it is shown, at the width and in the colours that are then asked for."""

    description: str
    draw: Callable[[Canvas], None]
    footnote: str = ""

    def svg(self, options: FigureOptions) -> str:
        canvas = Canvas(self.description, options)
        self.draw(canvas)
        if self.footnote:
            canvas.paragraph(self.footnote)
        return canvas.svg()


def chart[**Rest](draw: Callable[Concatenate[Canvas, Rest], None]) -> Callable[Concatenate[str, Rest], Chart]:
    """Callers give a description in place of the canvas, and get a Chart."""

    def described(description: str, /, *args: Rest.args, **kwargs: Rest.kwargs) -> Chart:
        return Chart(description, lambda canvas: draw(canvas, *args, **kwargs))

    return described
