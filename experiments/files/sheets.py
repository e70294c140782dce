"""From a file's bytes to rows of text: CSV with any separator or encoding, or each sheet of a workbook."""

import csv
import io
import re
import sys
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import chardet
import python_calamine

from ..limits import LARGEST_FILE
from ..text.spreadsheets import as_typed
from . import FileError

SEPARATORS = "\t;,|"  # A tie goes to the one that is least likely to be punctuation.
LARGEST_UNPACKED = 4 * LARGEST_FILE
MOST_CELLS = 20_000_000
ROWS_BETWEEN_REPORTS = 20_000


@dataclass(frozen=True)
class Row:
    __slots__ = ("cells", "number")
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]

    @property
    def filled(self) -> int:
        """How many of its cells have anything in them."""
        return len(self.cells) - self.cells.count("")


@dataclass(frozen=True)
class Sheet:
    name: str
    rows: list[Row]  # with no empty ones
    separator: str = ""


def _too_large(largest: int) -> FileError:
    return FileError(f"The file is larger than {largest // 2**20} MB.")


def read_bytes(path: Path, largest: int = LARGEST_FILE) -> bytes:
    try:
        if path.stat().st_size > largest:
            raise _too_large(largest)
        with path.open("rb") as file:
            return file.read(largest + 1)
    except OSError as error:
        raise FileError(f"Can't read {path}: {error.strerror}.") from None


def is_workbook(content: bytes) -> bool:
    return content.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def decode(content: bytes, encoding: str | None = None, largest: int = LARGEST_FILE) -> tuple[str, str]:
    """The text, with plain line ends, and the encoding that was used."""
    if len(content) > largest:
        raise _too_large(largest)
    encoding = encoding or chardet.detect(content, max_bytes=largest, prefer_superset=True)["encoding"]
    not_text = FileError(
        f"This is not a spreadsheet, and it has bytes that can't be text in {encoding or 'any encoding'}."
    )
    if not encoding:
        raise not_text
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding).read().lstrip("\ufeff")
    except UnicodeError, LookupError:
        raise not_text from None
    if "\0" in text:
        raise not_text
    if not text.strip():
        raise FileError("The file is empty.")
    return text, encoding


def read_sheets(content: bytes, encoding: str | None = None) -> list[Sheet]:
    if is_workbook(content):
        return workbook_sheets(content)
    text, _ = decode(content, encoding)
    return [text_sheet(text)]


def _row(number: int, cells: list[str]) -> Row:
    # Results repeat a few labels a million times, so each is kept once.
    return Row(number, [sys.intern(as_typed(cell) if cell[:1] == "'" else cell) for cell in map(str.strip, cells)])


def lines_of(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def separator_of(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""
    if declared := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        return declared[1]
    start = text[:100_000]

    def regularity(separator: str) -> int:
        reader = csv.reader(lines_of(start), delimiter=separator, skipinitialspace=separator != "\t")
        rows = (row for row in reader if len(row) > 1 and not row[0].startswith("#"))
        widths = Counter(len(row) for row in islice(rows, 300))
        return max(widths.values(), default=0)

    best = max(SEPARATORS, key=regularity)
    regular_rows = regularity(best)
    # Tabs mark a table even where editors have trimmed those at the ends of rows.
    tabbed_rows = sum("\t" in line.strip() for line in start.split("\n")[:300])
    if tabbed_rows >= max(regular_rows, 1):
        return "\t"
    return best if regular_rows else " "


def _with_quotation_closed(comment: re.Match[str]) -> str:
    """A lone quotation mark in a comment would swallow the rows below it."""
    line = comment[0]
    return f'{line}"' if line.count('"') % 2 else line


def text_sheet(text: str, progress: Callable[[float], None] | None = None) -> Sheet:
    """`progress` is told now and then what share of the text has been read."""
    separator = separator_of(text)
    # Unlike a comma, a tab never needs quoting, so there a quotation mark may just be part of a sentence.
    is_literal = separator == "\t" and re.search(r'(?:^|\t)"(?:[^"]|"")*+(?:"[^\t\n]|\Z)', text, re.MULTILINE)
    source = re.sub(r'(?m)^#[^\n"]*+"[^\n]*', _with_quotation_closed, text)
    reader = csv.reader(
        lines_of(source),
        delimiter=separator,
        skipinitialspace=separator != "\t",
        quoting=csv.QUOTE_NONE if is_literal else csv.QUOTE_MINIMAL,
    )
    rows = []
    number = 1
    total = text.count("\n") + 2
    try:
        for cells in reader:
            row = _row(number, cells)
            if any(row.cells):
                rows.append(row)
            number = reader.line_num + 1
            if progress and number % ROWS_BETWEEN_REPORTS == 0:
                progress(number / total)
    except csv.Error:
        raise FileError(f"Row {number}: a cell runs on and on. Is a closing quotation mark missing?") from None
    return Sheet("", rows, separator)


def _xlsx_extent(xml: bytes) -> int:
    """How many cells lie in the rectangle up to the farthest one."""
    cells = re.findall(rb"""<(?:\w+:)?c [^<>]*?r=["']([A-Z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""", xml)
    widest = max({letters for letters, _ in cells}, key=lambda letters: (len(letters), letters), default=b"")
    columns = sum((letter - ord("@")) * 26**place for place, letter in enumerate(reversed(widest)))
    return columns * max((int(row) for _, row in cells), default=0)


def _ods_extent(xml: bytes) -> int:
    """The same for a format in which one element can stand for many rows or cells."""
    row = 0
    column = 0
    height = 0
    width = 0
    for kind, attributes in re.findall(rb"<table:table(-row|-cell|)[\s>]([^<>]*)", xml):
        repeated = re.search(rb"""repeated=["'](\d{1,12})""", attributes)
        repeats = int(repeated[1]) if repeated else 1
        if kind == b"-cell":
            column += repeats
        elif kind == b"-row":
            row += repeats
            column = 0
        else:  # Another sheet starts.
            row = 0
            column = 0
        if b"value-type" in attributes:
            height = max(height, row)
            width = max(width, column)
    return height * width


def _refuse_bombs(content: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(member.file_size for member in archive.infolist()) > LARGEST_UNPACKED:
            raise FileError(f"The workbook unpacks to more than {LARGEST_UNPACKED // 2**20} MB.")
        for member in archive.infolist():
            xml = archive.read(member)  # fails if the member is larger than it claims
            if max(_xlsx_extent(xml), _ods_extent(xml)) > MOST_CELLS:  # The reader would make room for them all.
                raise FileError(
                    "A sheet spans too many cells. If there is a stray cell, copy the table to a new sheet."
                )


def _cell_text(value: object) -> str:
    return str(int(value)) if isinstance(value, float) and value.is_integer() else str(value)


def workbook_sheets(content: bytes, most_rows: int = MOST_CELLS) -> list[Sheet]:
    if len(content) > LARGEST_FILE:
        raise _too_large(LARGEST_FILE)
    sheets = []
    try:
        if content.startswith(b"PK"):
            _refuse_bombs(content)
        workbook = python_calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
        for name in workbook.sheet_names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=False)
            if sheet.end and (sheet.end[0] + 1) * (sheet.end[1] + 1) > MOST_CELLS:
                raise FileError(f"The sheet {name} has more than {MOST_CELLS:,} cells.")
            if sheet.height > most_rows:
                raise FileError(f"The sheet {name} has more than {most_rows:,} rows.")
            values = enumerate(sheet.to_python(skip_empty_area=False), 1)
            rows = (_row(number, list(map(_cell_text, cells))) for number, cells in values)
            sheets.append(Sheet(name, [row for row in rows if any(row.cells)]))
    except (python_calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, RuntimeError) as error:
        raise FileError(f"This can't be opened as an xlsx or ods workbook ({error}).") from None
    if not any(sheet.rows for sheet in sheets):
        raise FileError("The workbook is empty.")
    return [sheet for sheet in sheets if sheet.rows]
