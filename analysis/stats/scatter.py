"""Points and fitted lines, as a result stores them for a figure."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class ScatterSeries:
    """One condition's or group's. The points are means, of participants, of items or of bins."""

    label: str
    x: list[float]
    y: list[float]
    # The fitted line, with its 95% band where that is known.
    line_x: list[float] = field(default_factory=list)
    line_y: list[float] = field(default_factory=list)
    line_lower: list[float] = field(default_factory=list)
    line_upper: list[float] = field(default_factory=list)


@dataclass(frozen=True)
class Scatter:
    x_title: str
    y_title: str
    caption: str  # what the points and the lines are
    series: list[ScatterSeries]
