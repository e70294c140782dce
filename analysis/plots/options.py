"""What a researcher can choose about a figure. The page, the API and the command line all read it here."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, fields

from ..words.names import quoted
from ..words.numbers import listed

COLUMN_WIDTHS = {"one-column": 85.0, "two-columns": 175.0}  # in millimetres
LEAST_WIDTH = 50
MOST_WIDTH = 300
ROLES = ("axis", "colour", "panels")
SWITCH_VALUES = {"1": True, "true": True, "0": False, "false": False, "": False}


class OptionError(ValueError):
    """The message is for the user."""


@dataclass(frozen=True)
class FigureOptions:
    """What is left empty is chosen to suit the figure."""

    # The names of factors
    axis: str = ""
    colour: str = ""
    panels: str = ""

    show: str = ""  # one of the figure's views
    greyscale: bool = False
    width: float | None = None  # in millimetres

    @property
    def placed_factors(self) -> dict[str, str]:
        """By role."""
        return {role: getattr(self, role) for role in ROLES if getattr(self, role)}

    def as_query(self) -> dict[str, str]:
        """As read_options reads it."""
        query = self.placed_factors
        if self.show:
            query["show"] = self.show
        if self.greyscale:
            query["greyscale"] = "1"
        if self.width:
            query["width"] = f"{self.width:g}"
        return query


OPTION_NAMES = [option.name for option in fields(FigureOptions)]


def read_options(given: Mapping[str, str]) -> FigureOptions:
    for name in given:
        if name not in OPTION_NAMES:
            raise OptionError(f"A figure has no option {quoted(name)}. The options are {listed(OPTION_NAMES)}.")
    greyscale = given.get("greyscale", "")
    if greyscale.lower() not in SWITCH_VALUES:
        raise OptionError(f"The option greyscale must be 1 or 0, not {quoted(greyscale)}.")
    return FigureOptions(
        axis=given.get("axis", ""),
        colour=given.get("colour", ""),
        panels=given.get("panels", ""),
        show=given.get("show", ""),
        greyscale=SWITCH_VALUES[greyscale.lower()],
        width=_millimetres(given.get("width", "")),
    )


def _millimetres(width: str) -> float | None:
    if not width:
        return None
    if width in COLUMN_WIDTHS:
        return COLUMN_WIDTHS[width]
    number = re.fullmatch(r"([0-9]+(?:\.[0-9]+)?) ?(?:mm)?", width)
    if number and LEAST_WIDTH <= float(number[1]) <= MOST_WIDTH:
        return float(number[1])
    raise OptionError(
        f"The width must be one-column, two-columns, or from {LEAST_WIDTH} to {MOST_WIDTH} millimetres, "
        f"not {quoted(width)}."
    )
