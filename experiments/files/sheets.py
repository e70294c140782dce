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
from typing import Any

import chardet
import python_calamine

from ..limits import LARGEST_FILE
from ..text.spreadsheets import as_typed
from . import FileError

SEPARATORS = "\t;,|"  # A tie goes to the one that is least likely to be punctuation.
LARGEST_UNPACKED = 4 * LARGEST_FILE
MOST_CELLS = 20_000_000
Progress = Callable[[float], None]


@dataclass(frozen=True)
class Row:
    __slots__ = ("cells", "number")
    number: int  # as an editor or a spreadsheet shows it
    cells: list[str]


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
    try:
        text = io.TextIOWrapper(io.BytesIO(content), encoding or "ascii").read().lstrip("\ufeff")
    except UnicodeError, LookupError:
        text = "\0"
    if "\0" in text or not encoding:
        raise FileError(
            f"This is not a spreadsheet, and it has bytes that can't be text in {encoding or 'any encoding'}."
        )
    if not text.strip():
        raise FileError("The file is empty.")
    return text, encoding


def read_sheets(content: bytes, encoding: str | None = None) -> list[Sheet]:
    return workbook_sheets(content) if is_workbook(content) else [text_sheet(decode(content, encoding)[0])]


def _row(number: int, cells: list[str]) -> Row:
    # Results repeat a few labels a million times, so each is kept once.
    return Row(number, [sys.intern(as_typed(cell) if cell[:1] == "'" else cell) for cell in map(str.strip, cells)])


def lines_of(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _records(text: str, separator: str, **options: Any) -> Any:
    return csv.reader(lines_of(text), delimiter=separator, skipinitialspace=separator != "\t", **options)


def separator_of(text: str) -> str:
    """The one that splits the most rows into the same number of cells."""
    if declared := re.match(r'"?sep=(.)', text, re.IGNORECASE):
        return declared[1]

    def regularity(separator: str) -> int:
        rows = (row for row in _records(text[:100_000], separator) if len(row) > 1 and not row[0].startswith("#"))
        return max(Counter(map(len, islice(rows, 300))).values(), default=0)

    best = max(SEPARATORS, key=regularity)
    # Tabs mark a table even where editors have trimmed those at the ends of rows.
    tabbed = sum("\t" in line.strip() for line in text[:100_000].split("\n")[:300])
    return "\t" if tabbed >= max(regularity(best), 1) else best if regularity(best) else " "


def text_sheet(text: str, progress: Progress | None = None) -> Sheet:
    separator = separator_of(text)
    # Unlike a comma, a tab never needs quoting, so there a quotation mark may just be part of a sentence.
    literal = separator == "\t" and re.search(r'(?:^|\t)"(?:[^"]|"")*+(?:"[^\t\n]|\Z)', text, re.MULTILINE)
    source = re.sub(r'(?m)^#[^\n"]*+"[^\n]*', lambda line: line[0] + '"' * (line[0].count('"') % 2), text)
    reader, rows, number = _records(source, separator, quoting=csv.QUOTE_NONE if literal else csv.QUOTE_MINIMAL), [], 1
    total = text.count("\n") + 2
    try:
        for cells in reader:
            if any((row := _row(number, cells)).cells):
                rows.append(row)
            number = reader.line_num + 1
            if progress and number % 20_000 == 0:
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
    row = column = rows = columns = 0
    for kind, attributes in re.findall(rb"<table:table(-row|-cell|)[\s>]([^<>]*)", xml):
        repeats = int(found[1]) if (found := re.search(rb"""repeated=["'](\d{1,12})""", attributes)) else 1
        row, column = {b"": (0, 0), b"-row": (row + repeats, 0), b"-cell": (row, column + repeats)}[kind]
        if b"value-type" in attributes:
            rows, columns = max(rows, row), max(columns, column)
    return rows * columns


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


def _cell_text(value: Any) -> str:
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
