"""An attribute's value as a cell of a table, and back."""

import re
from collections.abc import Sequence

from .tables import MISSING

Value = str | int | float
# Ends the heading of an attribute whose name would suggest another use.
HEADING_ENDING = " (attribute)"
LONGEST_NAME = 60
# With no leading zero, since 007 is a code. static/js/editor/rules.js has the same rule, for what is typed.
_NUMBER = re.compile(r"[-−]?((0|[1-9][0-9]*)(\.[0-9]+)?|\.[0-9]+)([eE][-+][0-9]+)?")
_TOO_LARGE = 1e15  # Browsers round longer whole numbers.
_PERHAPS_THOUSANDS = re.compile(r"[-−]?[1-9][0-9]{0,2},[0-9]{3}")


def read_number(text: str) -> int | float | None:
    if not _NUMBER.fullmatch(text):
        return None
    number = float(text.replace("−", "-"))
    if abs(number) >= _TOO_LARGE:
        return None
    return int(number) if number.is_integer() else number


def _needs_quotes(text: str) -> bool:
    """Whether this text, written plainly, could be read as something else."""
    while len(text) > 2 and text[0] == text[-1] == '"':
        text = text[1:-1]
    return text in MISSING or read_number(text.replace(",", ".")) is not None


def as_cell(value: Value) -> Value:
    return f'"{value}"' if isinstance(value, str) and _needs_quotes(value) else value


def _read_cell(cell: str) -> Value | None:
    if cell in MISSING:
        return None
    if cell.startswith('"') and _needs_quotes(cell):
        return cell[1:-1]
    number = read_number(cell)
    return cell if number is None else number


def _numbers_with_commas(cells: Sequence[str]) -> list[str]:
    """The cells with a comma, if the column is mostly of numbers, and none of those has a point."""
    filled = [cell for cell in dict.fromkeys(cells) if cell not in MISSING]
    numbers = [cell for cell in filled if read_number(cell.replace(",", ".")) is not None]
    if 2 * len(numbers) <= len(filled) or any("." in cell for cell in numbers):
        return []
    return [cell for cell in numbers if "," in cell]


def read_column(name: str, cells: Sequence[str], notes: list[str]) -> list[Value | None]:
    """None stands for a cell that is empty, or says NA."""
    values = {cell: _read_cell(cell) for cell in dict.fromkeys(cells)}
    with_commas = _numbers_with_commas(cells)
    if with_commas and all(map(_PERHAPS_THOUSANDS.fullmatch, with_commas)):
        notes.append(
            f"In {name}, “{with_commas[0]}” stays text, since its comma could mark decimals or thousands. "
            "To make it a number, write it with a point or with no mark."
        )
        return [values[cell] for cell in cells]
    if with_commas:
        notes.append(f"In {name}, the comma of “{with_commas[0]}” is read as a decimal mark.")
        values |= {cell: read_number(cell.replace(",", ".")) for cell in with_commas}
    texts = [cell for cell, value in values.items() if isinstance(value, str)]
    number_count = sum(isinstance(value, int | float) for value in values.values())
    if texts and number_count >= len(texts):
        notes.append(f"In {name}, “{texts[0][:40]}” stays text, among numbers. If it is one, write it as in -1204.5.")
    return [values[cell] for cell in cells]


def name_in(heading: str) -> str:
    return " ".join(heading.removesuffix(HEADING_ENDING).split())
