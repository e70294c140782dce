"""Reads a materials file of any supported kind into entries, saying how it was understood."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from string import ascii_lowercase

from ..limits import LONGEST_TEXT, MOST_SENTENCES
from ..text.examples import read_examples
from ..text.words import folded, is_sentence
from . import FileError
from .columns import MOST_TITLES_ABOVE_A_LIST, SAMPLE, USES, known_headings, materials_table, use_suggested_by
from .entries import MEDIA, Entry, is_file_name, role_named
from .guessing import guess_uses, is_our_export
from .plain_text import block_entries, is_turkolizer, turkolizer_entries
from .sheets import Row, Sheet, decode, is_workbook, text_sheet, workbook_sheets
from .table_entries import shows_something, table_entries
from .tables import ROWS_ABOVE_HEADER, Table

# Files that are not plain tables: how to know each by its lines, and how to make entries of them.
TEXT_FORMATS = [(is_turkolizer, turkolizer_entries)]
# A sentence takes a few lines at most, so more than this can't be within the limit.
MOST_LINES = 6 * MOST_SENTENCES
TOO_MANY = f"The file has more than {MOST_SENTENCES:,} sentences, which is the most that an experiment can have."


@dataclass(frozen=True)
class FileColumn:
    key: str
    sheet: str
    heading: str
    example: str
    use: str


@dataclass
class Reading:
    encoding: str = ""
    set_size: int | None = None  # as given, for lines with nothing between the sets
    states_attributes: bool = False  # as our own export does, or someone who chose them; otherwise they are guessed
    columns: list[FileColumn] = field(default_factory=list)
    entries: list[Entry] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)  # on whatever was passed over
    problems: list[str] = field(default_factory=list)
    sheets_without_sentences: list[str] = field(default_factory=list)  # of several: they have words, or name files


def read_materials(
    content: bytes, encoding: str | None = None, uses: Mapping[str, str] | None = None, set_size: int | None = None
) -> Reading:
    """`uses` overrides the guess for a column, by its key. Problems are gathered, and not raised."""
    reading = Reading(set_size=set_size)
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
        _pass_over_glossaries(reading)
        if sum(entry.is_written for entry in reading.entries) > MOST_SENTENCES:
            raise FileError(TOO_MANY)
    except FileError as error:
        reading.problems += error.problems
        reading.entries = []
    _take_off_labels(reading.entries)
    too_long = [entry for entry in reading.entries if len(entry.text) > LONGEST_TEXT]
    reading.problems += [
        f"{one.row}: a sentence has over {LONGEST_TEXT:,} characters. Is a quotation mark unclosed?" for one in too_long
    ]
    if not any(entry.is_written for entry in reading.entries) and not reading.problems:
        reading.entries = []
        reading.problems.append("No sentences were found. Give their column the heading “sentence”, or choose it.")
    _settle_spellings(reading.entries)
    _letter_conditions(reading.entries)
    _number_sets(reading.entries)
    return reading


def _pass_over_glossaries(reading: Reading) -> None:
    """Beside sheets of sentences, a sheet of words or of files is likelier to be notes on those."""
    names = reading.sheets_without_sentences
    others = [entry for entry in reading.entries if not entry.row.startswith(tuple(f"{name}, row" for name in names))]
    if any(entry.role == "target" for entry in others):
        reading.entries = others
        reading.notes += [f"The sheet {name} is passed over: it has no column of sentences." for name in names]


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
    if _is_table(sheet, lines):
        return [sheet]
    return [Sheet("", lines or [Row(1, [""])])]


def _heads_a_list(cells: list[str]) -> bool:
    """As “word,frequency” does, above rows whose commas come before digits."""
    uses = list(map(use_suggested_by, cells))
    return len(cells) > 1 and shows_something(uses) and not any(map(is_sentence, cells))


def _is_table(sheet: Sheet, lines: list[Row]) -> bool:
    """In prose a comma has a space after it. In a table it has none, or else the table has known headings."""
    if not sheet.rows or sheet.separator == " ":
        return False
    if sheet.separator in "\t|":
        return True
    if any(len(row.cells) > 1 and known_headings(row.cells) > 1 for row in sheet.rows[:ROWS_ABOVE_HEADER]):
        return True
    if any(_heads_a_list(row.cells) for row in sheet.rows[: MOST_TITLES_ABOVE_A_LIST + 1]):
        return True
    separator = re.escape(sheet.separator)
    unspaced = re.compile(rf"{separator}[^\s\d]|^\d+{separator}")
    return 2 * sum(bool(unspaced.search(line.cells[0])) for line in lines) > len(lines)


def _column_entries(rows: list[Row], sheet_name: str, where: str, reading: Reading) -> list[Entry] | None:
    """Of a sheet with one cell in each row, and None for any other."""
    if not rows or any(row.filled != 1 for row in rows):
        return None
    lines = [Row(row.number, [cell for cell in row.cells if cell]) for row in rows]
    entries = block_entries(lines, reading.notes, where, reading.set_size)
    if role := role_named(sheet_name):
        for entry in entries:
            entry.role = role
            entry.set = ""
            entry.is_in_plain_list = False
    return entries


def _uses_of(table: Table, number: int, shown_name: str, reading: Reading, chosen: Mapping[str, str]) -> list[str]:
    """The use of each column, as chosen or else as guessed. The columns are listed in the reading."""
    uses = guess_uses(table)
    if is_our_export(table):
        reading.states_attributes = True
    for index, heading in enumerate(table.header):
        key = f"{number}-{index}"
        if chosen.get(key) == "attribute" and uses[index] != "attribute":
            reading.states_attributes = True
        if chosen.get(key) in USES:
            uses[index] = chosen[key]
        example = next(filter(None, table.column(index)), "")
        if example:
            reading.columns.append(FileColumn(key, shown_name, heading or f"Column {index + 1}", example, uses[index]))
    return uses


def _has_sentences(table: Table, uses: list[str]) -> bool:
    for index, use in enumerate(uses):
        is_headed_so = folded(table.header[index]) in USES["sentence"].headings.split()
        if use == "sentence" and (is_headed_so or any(map(is_sentence, table.column(index)))):
            return True
    return bool({"condition", "factor", "role"} & set(uses)) or uses.count("sentence") > 1


def _lists_files(table: Table) -> bool:
    return use_suggested_by(table.header[0]) in MEDIA and all(map(is_file_name, table.column(0)))


def _sheet_entries(
    sheet: Sheet, number: int, several: bool, reading: Reading, chosen: Mapping[str, str]
) -> list[Entry] | None:
    """None if it has no column of sentences. `several` is whether the file has other sheets."""
    where = f"{sheet.name}, row" if several else "Row"
    found = materials_table(sheet)
    if found is None:
        if several and not role_named(sheet.name):  # It is probably a sheet of notes.
            return None
        return _column_entries(sheet.rows, sheet.name, where, reading)
    table, above = found
    if len(table.header) == 1 and table.header[0] and not _lists_files(table):
        return _column_entries(table.rows, sheet.name, where, reading)
    uses = _uses_of(table, number, sheet.name if several else "", reading, chosen)
    if not shows_something(uses):
        return None
    if several and not role_named(sheet.name) and not _has_sentences(table, uses):
        reading.sheets_without_sentences.append(sheet.name)
    for row in above[:3]:
        title = max(row.cells, key=len)
        reading.notes.append(f"{where} {row.number} is taken as a title: “{title[:60]}”.")
    return table_entries(table, uses, sheet.name, where, reading.notes)


def _read_sheet(sheet: Sheet, number: int, several: bool, reading: Reading, chosen: Mapping[str, str]) -> None:
    entries = _sheet_entries(sheet, number, several, reading, chosen)
    if entries is None:
        reading.notes.append(f"The sheet {sheet.name or 'given'} is passed over: it has no column of sentences.")
        return
    if several:
        for entry in entries:
            entry.contrast = entry.contrast or sheet.name
    reading.entries += entries


def _settle_spellings(entries: list[Entry]) -> None:
    """Labels that differ only in letter case are one label, spelt as it first was."""
    spellings: dict[tuple[str, ...], str] = {}

    def settled(label: str, *kind: str) -> str:
        return spellings.setdefault((*kind, label.casefold()), label)

    for entry in entries:
        entry.contrast = settled(entry.contrast, "contrast")
        entry.levels = {name: settled(level, entry.contrast, "level", name) for name, level in entry.levels.items()}
        entry.condition = settled(entry.condition, entry.contrast, "condition")
        entry.set = settled(entry.set, entry.contrast, entry.role, "set")


def _letter_conditions(entries: list[Entry]) -> None:
    """A target with no condition gets a letter from its position in its set."""
    counts: Counter[tuple[str, str]] = Counter()
    for entry in entries:
        if entry.role == "target" and not entry.condition and not entry.levels:
            counts[entry.contrast, entry.set] += 1
            position = min(counts[entry.contrast, entry.set], len(ascii_lowercase))
            entry.condition = ascii_lowercase[position - 1]


def _number_sets(entries: list[Entry]) -> None:
    """Rows of a wide table are numbered from 1. Otherwise a condition's nth sentence with no set goes to set n."""
    row_numbers: dict[tuple[str, str], dict[str, int]] = defaultdict(dict)
    counts: Counter[tuple[str, ...]] = Counter()
    for entry in entries:
        if entry.set.startswith("row "):
            numbers = row_numbers[entry.contrast, entry.role]
            entry.set = str(numbers.setdefault(entry.set, len(numbers) + 1))
        elif not entry.set:
            kind: tuple[str, ...] = (entry.contrast, entry.role)
            if entry.role == "target":
                kind += (entry.condition, *entry.levels.values())
            counts[kind] += 1
            entry.set = str(counts[kind])
