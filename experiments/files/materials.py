"""Reads a materials file of any supported kind into entries, saying how it was understood."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase

from ..limits import LONGEST_TEXT, MOST_SENTENCES
from ..text.examples import read_examples
from . import FileError
from .columns import SAMPLE, USES, known_headings, materials_table
from .entries import Entry, role_named
from .guessing import guess_uses
from .plain_text import block_entries, is_turkolizer, turkolizer_entries
from .sheets import Row, Sheet, decode, is_workbook, text_sheet, workbook_sheets
from .table_entries import table_entries

# Files that are not plain tables: how to know each by its lines, and how to make entries of them.
TEXT_FORMATS = [(is_turkolizer, turkolizer_entries)]
# A sentence takes a few lines at most, so more than this can't be within the limit.
MOST_LINES = 6 * MOST_SENTENCES
TOO_MANY = f"The file has more than {MOST_SENTENCES:,} sentences, which is the most that an experiment can have."


@dataclass(frozen=True)
class Column:
    key: str
    sheet: str
    heading: str
    example: str
    use: str


@dataclass
class Reading:
    encoding: str = ""
    columns: list[Column] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on whatever was passed over
    problems: list[str] = field(default_factory=list)


def read_materials(content: bytes, encoding: str | None = None, uses: Mapping[str, str] | None = None) -> Reading:
    """`uses` overrides the guess for a column, by its key. Problems are gathered, and not raised."""
    reading = Reading()
    try:
        if is_workbook(content):
            sheets = workbook_sheets(content, MOST_LINES)
        else:
            text, reading.encoding = decode(content, encoding)
            sheets = _text_sheets(text, reading)
        for number, sheet in enumerate(sheets):
            try:
                _read_sheet(sheet, number, len(sheets) > 1, reading, uses or {})
            except FileError as error:
                reading.problems += error.problems
        if sum(bool(entry.text) for entry in reading.entries) > MOST_SENTENCES:
            raise FileError(TOO_MANY)
    except FileError as error:
        reading.problems, reading.entries = reading.problems + error.problems, []
    _take_off_labels(reading.entries)
    too_long = [entry for entry in reading.entries if len(entry.text) > LONGEST_TEXT]
    reading.problems += [
        f"{one.row}: a sentence has over {LONGEST_TEXT:,} characters. Is a quotation mark unclosed?" for one in too_long
    ]
    if not any(entry.text or "audio" in entry.details for entry in reading.entries) and not reading.problems:
        reading.entries = []
        reading.problems.append("No sentences were found. Give their column the heading “sentence”, or choose it.")
    _settle_labels(reading.entries)
    return reading


def _take_off_labels(entries: list[Entry]) -> None:
    """Marks stay in the text for now, since the researcher chooses what becomes of them."""
    lists: dict[tuple[str, str], list[Entry]] = defaultdict(list)
    for entry in entries:
        lists[entry.role, entry.contrast].append(entry)
    for own in lists.values():
        for entry, example in zip(own, read_examples([entry.text for entry in own]), strict=True):
            entry.mark = example.mark
            if example.labels or not entry.text.startswith(example.mark):
                entry.text = example.mark + example.text


def _is_lettered_examples(lines: list[Row]) -> bool:
    """As copied from a paper, where tabs only line the labels up, and make no columns."""
    examples = read_examples([line.cells[0] for line in lines[:SAMPLE]])
    is_lettered = 2 * sum(bool(example.letter) for example in examples) > len(examples)
    has_tabs = any("\t" in line.cells[0] for line in lines[:SAMPLE])
    return is_lettered and has_tabs and not any("\t" in example.text for example in examples)


def _unquoted(line: str) -> str:
    """A spreadsheet quotes a cell that has a separator or a quotation mark in it, even in a single column."""
    quoted = re.fullmatch(r'"((?:[^"]|"")*+)"', line)
    return quoted[1].replace('""', '"') if quoted and re.search('[,;"]', quoted[1]) else line


def _text_sheets(text: str, reading: Reading) -> list[Sheet]:
    if len(re.findall(r"(?m)^(?:[^\S\n]|[,;])*+\S", text[: 200 * MOST_LINES])) > MOST_LINES:
        raise FileError(TOO_MANY)
    stripped = (line.strip().rstrip("\t;,") for line in text.split("\n"))
    lines = [
        Row(number, [_unquoted(line)]) for number, line in enumerate(stripped, 1) if line and not line.startswith("```")
    ]
    for recognises, read in TEXT_FORMATS:
        if recognises(lines):
            reading.entries = read(lines, reading.notes)
            return []
    if _is_lettered_examples(lines):
        return [Sheet("", lines)]
    sheet = text_sheet(text)
    # In prose a comma has a space after it. In a table it has none, or else the table has known headings.
    tight = sum(
        bool(re.search(re.escape(sheet.separator) + r"[^\s\d]|^\d+" + re.escape(sheet.separator), line.cells[0]))
        for line in lines
    )
    headed = any(len(row.cells) > 1 and known_headings(row.cells) > 1 for row in sheet.rows[:60])
    is_table = sheet.separator != " " and (headed or 2 * tight > len(lines) or sheet.separator in "\t|")
    return [sheet if is_table and sheet.rows else Sheet("", lines or [Row(1, [""])])]


def _read_sheet(sheet: Sheet, number: int, several: bool, reading: Reading, chosen: Mapping[str, str]) -> None:
    where, found = f"{sheet.name}, row" if several else "Row", materials_table(sheet)
    if found is None or sum(map(bool, found[0].header)) == 1 == len(found[0].header):
        rows = sheet.rows if found is None else found[0].rows
        if (
            (several and found is None and not role_named(sheet.name))
            or not rows
            or any(sum(map(bool, row.cells)) != 1 for row in rows)
        ):
            return reading.notes.append(
                f"The sheet {sheet.name or 'given'} is passed over: it has no column of sentences."
            )
        entries = block_entries([Row(row.number, [max(row.cells)]) for row in rows], reading.notes, where)
        for entry in entries if (role := role_named(sheet.name)) else ():
            entry.role, entry.set = role or entry.role, ""
    else:
        table, above = found
        uses = guess_uses(table)
        for index, heading in enumerate(table.header):
            key, example = f"{number}-{index}", next(filter(None, table.column(index)), "")
            uses[index] = chosen[key] if chosen.get(key, None) in USES else uses[index]
            if example:
                reading.columns.append(
                    Column(key, sheet.name * several, heading or f"Column {index + 1}", example, uses[index])
                )
        if "sentence" not in uses:
            return reading.notes.append(
                f"The sheet {sheet.name or 'given'} is passed over: it has no column of sentences."
            )
        reading.notes += [
            f"{where} {row.number} is taken as a title: “{max(row.cells, key=len)[:60]}”." for row in above[:3]
        ]
        entries = table_entries(table, uses, sheet.name, where, reading.notes)
    for entry in entries:
        entry.contrast = entry.contrast or sheet.name * several
    reading.entries += entries


def _settle_labels(entries: list[Entry]) -> None:
    """Labels that differ only in letter case are one label. What has no label gets one from its position."""
    spellings: dict[tuple[str, ...], str] = {}
    seen: Counter[tuple[str, ...]] = Counter()
    numbers: dict[tuple[str, ...], dict[str, int]] = {}

    def settled(label: str, *kind: str) -> str:
        return spellings.setdefault((*kind, label.casefold()), label)

    for entry in entries:
        own = entry.contrast = settled(entry.contrast, "contrast")
        entry.levels = {name: settled(level, own, "level", name) for name, level in entry.levels.items()}
        entry.condition, entry.set = (
            settled(entry.condition, own, "condition"),
            settled(entry.set, own, entry.role, "set"),
        )
        if entry.role == "target" and not entry.condition and not entry.levels:
            seen[own, "set", entry.set] += 1
            entry.condition = ascii_lowercase[min(seen[own, "set", entry.set], 26) - 1]
        if entry.set.startswith("row "):
            rows = numbers.setdefault((own, entry.role), {})
            entry.set = str(rows.setdefault(entry.set, len(rows) + 1))
        elif not entry.set:
            cell = (entry.condition, *entry.levels.values()) if entry.role == "target" else ()
            seen[key := (own, entry.role, *cell)] += 1
            entry.set = str(seen[key])
