"""A drawing surface with one value axis."""

import math
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from xml.etree import ElementTree

WIDTH = 400
FONT_SIZE = 13
# The stylesheet restyles these classes for dark mode. The series are Okabe and Ito's colour-blind-safe colours.
COLOURS = {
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
SERIES = 6


def text_width(text: str) -> float:
    visible = (char for char in text if unicodedata.category(char) != "Cf")
    return FONT_SIZE * sum(1.0 if unicodedata.east_asian_width(char) in "WF" else 0.58 for char in visible)


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    title: str
    label: Callable[[float], str] = lambda value: f"{value:g}".replace("-", "−")

    @staticmethod
    def around(values: Iterable[float | None], title: str) -> Axis:
        """Wide enough for the values and for zero."""
        known = [0.0, *(value for value in values if value is not None)]
        margin = (max(known) - min(known)) * 0.05 or 1
        return Axis(min(known) - margin, max(known) + margin, title)

    @property
    def ticks(self) -> list[float]:
        span = self.high - self.low or 1
        unit = 10 ** math.floor(math.log10(span / 6))
        step = next(unit * multiple for multiple in (1, 2, 5, 10) if span / (unit * multiple) <= 6.01)
        steps = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [round(index * step, 10) for index in steps]

    def placed(self, start: float, end: float) -> Callable[[float], float]:
        span = self.high - self.low or 1
        return lambda value: start + (min(max(value, self.low), self.high) - self.low) / span * (end - start)


class LogAxis(Axis):
    """For numbers above zero, whose ratios matter."""

    @property
    def ticks(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        multiples = (1, 2, 5) if self.high < 200 * self.low else (1,)
        round_numbers = [multiple * 10.0**power for power in powers for multiple in multiples]
        ticks = [tick for tick in round_numbers if self.low <= tick <= self.high]
        return ticks[:: math.ceil(len(ticks) / 7)] if len(ticks) > 1 else super().ticks

    def placed(self, start: float, end: float) -> Callable[[float], float]:
        place = Axis(math.log(self.low), math.log(self.high), self.title).placed(start, end)
        return lambda value: place(math.log(max(value, self.low)))


class Canvas:
    def __init__(self, description: str, width: float = WIDTH) -> None:
        self.width = width
        self.root = ElementTree.Element(
            "svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "aria-label": description, "direction": "ltr"}
        )
        self.root.attrib |= {"font-family": "Helvetica, Arial, 'Noto Sans', sans-serif", "font-size": str(FONT_SIZE)}

    def _add(self, tag: str, paint: str, colour: str, **attributes: float | str) -> ElementTree.Element:
        written = {
            name.replace("_", "-"): f"{value:.1f}" if isinstance(value, float) else str(value)
            for name, value in attributes.items()
        }
        return ElementTree.SubElement(self.root, tag, {**written, paint: COLOURS[colour], "class": f"{paint}-{colour}"})

    def text(self, x: float, y: float, text: str, anchor: str = "start", colour: str = "ink") -> None:
        self._add("text", "fill", colour, x=x, y=y + FONT_SIZE * 0.35, text_anchor=anchor).text = text

    def line(
        self, points: Sequence[tuple[float, float]], colour: str, width: float = 1.0, dashed: bool = False
    ) -> None:
        path = " ".join(f"{x:.1f},{y:.1f}" for x, y in points)
        dashes = {"stroke_dasharray": "5 4"} if dashed else {}
        self._add("polyline", "stroke", colour, points=path, fill="none", stroke_width=width, **dashes)

    def box(self, x: float, y: float, width: float, height: float, colour: str) -> None:
        self._add("rect", "fill", colour, x=x, y=y, width=width, height=height)

    def dot(self, x: float, y: float, colour: str, radius: float = 4.5, tip: str = "", square: bool = False) -> None:
        if square:
            mark = self._add("rect", "fill", colour, x=x - radius, y=y - radius, width=2 * radius, height=2 * radius)
        else:
            mark = self._add("circle", "fill", colour, cx=x, cy=y, r=radius)
        if tip:
            ElementTree.SubElement(mark, "title").text = tip

    def svg(self, height: float) -> str:
        size = {
            "width": f"{self.width:.0f}",
            "height": f"{height:.0f}",
            "viewBox": f"0 0 {self.width:.0f} {height:.0f}",
        }
        self.root.attrib |= size
        return ElementTree.tostring(self.root, encoding="unicode")
