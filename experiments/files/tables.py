"""From rows of text to a table with named columns, wherever its header is."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..text.words import folded
from . import FileError
from .sheets import Row, Sheet

ROWS_ABOVE_HEADER = 60
# Among labels, null and na can be meant: a null complementiser, or the Japanese particle.
MISSING = {"", "NA", "N/A", "n/a", "#N/A", "NaN", "<NA>", "NULL"}
_NO_NUMBER = {text.casefold() for text in MISSING}
_NUMBER = re.compile(r"[+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d+)?", re.IGNORECASE)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[Row]  # each as wide as the header
    separator: str

    def index(self, name: str) -> int:
        found = [index for index, heading in enumerate(self.header) if heading == name]
        if not found:
            found = [index for index, heading in enumerate(self.header) if folded(heading) == folded(name)]
        if not found:
            raise FileError(f"There is no column {name}. The columns are {', '.join(filter(None, self.header))}.")
        first, *others = found
        if any(self.column(other) != self.column(first) for other in others):
            raise FileError(f"More than one column is called {name}. Rename all but one.")
        return first

    def column(self, index: int) -> list[str]:
        return [row.cells[index] for row in self.rows]

    def _where(self, index: int, text: str) -> str:
        number = next(row.number for row in self.rows if row.cells[index] == text)
        return f"Row {number}: {self.header[index]} is “{text}”"

    def labels(self, index: int) -> dict[str, str | None]:
        """What each distinct cell of a column of labels means."""
        meanings = {text: None if text in MISSING else text for text in dict.fromkeys(self.column(index))}
        spellings: dict[str, str] = {}
        for text in filter(None, meanings.values()):
            other = spellings.setdefault(text.casefold(), text)
            if other != text:
                raise FileError(
                    f"{self._where(index, text)}, and elsewhere “{other}”. Spell them alike, or quite differently."
                )
        return meanings

    def numbers(self, index: int) -> dict[str, float | None] | None:
        """What each distinct cell means, or None if the column doesn't hold numbers."""
        cells = self.column(index)
        spelt = {
            text: text.replace("−", "-").replace(",", ".")
            for text in dict.fromkeys(cells)
            if text.casefold() not in _NO_NUMBER
        }
        if odd := {text for text, plain in spelt.items() if not _NUMBER.fullmatch(plain)}:
            # Accountants' negatives, (1) and 1-, would otherwise turn a column of numbers into categories.
            negatives = len(odd) < len(spelt) and all(_NUMBER.fullmatch(spelt[text].strip("()-")) for text in odd)
            if negatives or 4 * sum(cell in odd for cell in cells) < sum(cell in spelt for cell in cells):
                first = next(text for text in spelt if text in odd)
                raise FileError(
                    f"{self._where(index, first)}, but the rest are numbers. Make it a plain number, or leave it empty."
                )
            return None
        commas = [text for text in spelt if "," in text]
        grouped = self.separator == "," and all(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text) for text in commas)
        if commas and (grouped or any("." in text for text in spelt)):
            raise FileError(
                f"{self._where(index, commas[0])}. Is that comma a decimal mark? Use points, with no thousands marks."
            )
        return {text: float(spelt[text]) if text in spelt else None for text in dict.fromkeys(cells)}


def find_header(sheet: Sheet, recognise: Callable[[list[str]], int]) -> tuple[int, int]:
    """The first row with the most recognised names, and how many it has. Titles and comments lie above it."""
    # Among rows that have as many, one with several cells is likelier to be the header than a title is.
    scores = [(recognise(row.cells), row.filled > 1) for row in sheet.rows[:ROWS_ABOVE_HEADER]]
    if not scores:
        return 0, 0
    best = max(scores)
    recognised, _ = best
    return scores.index(best), recognised


def _has_row_names(header: list[str], body: list[Row]) -> bool:
    """R's write.table gives its column of row names no heading."""
    if not body or not all(len(row.cells) == len(header) + 1 and row.cells[-1] for row in body):
        return False
    return len({row.cells[0] for row in body}) == len(body)


def _is_comment(row: Row) -> bool:
    return row.cells[0].startswith(("#", "```")) and not any(row.cells[1:])


def table_from(sheet: Sheet, header_at: int) -> Table:
    header = sheet.rows[header_at].cells
    body = sheet.rows[header_at + 1 :]
    if _has_row_names(header, body):
        header = ["", *header]
    width = len(header)
    rows = []
    problems = []
    for row in body:
        if row.cells == header or (width > 1 and _is_comment(row)):
            continue
        if any(row.cells[width:]):
            cause = f"If a cell has a “{sheet.separator}” in it, put the cell in quotation marks."
            problems.append(f"Row {row.number} has {len(row.cells)} cells, and the header {width}. {cause}")
        if len(row.cells) == width:
            rows.append(row)
        else:
            padded = row.cells + [""] * width
            rows.append(Row(row.number, padded[:width]))
    if problems:
        raise FileError(*problems)
    return Table(header, rows, sheet.separator)
