"""Examples as people paste them from a paper or a spreadsheet: which cells are sentences, and which make a set."""

import re
from dataclasses import dataclass, field
from itertools import groupby

from ..limits import MOST_SENTENCES
from .examples import NEXT_ON_THE_LINE, Example, has_label, is_only_label_or_mark, read_examples
from .marks import worse_among
from .words import ends_like_a_sentence, is_sentence

# A spreadsheet quotes a cell only if it has a line break, a tab or a quotation mark in it.
_CELL = re.compile(r'(?:"((?:[^"]|"")*+)"(?=\t|\n|\Z)|([^\t\n]*))(\t|\n|\Z)')
_NAME = re.compile(r"[A-Za-z0-9_\-]+|[A-Z]\.")  # of an item or a condition, as in F01 or that_subj
MOST_IN_ONE_UNDIVIDED_SET = 4
MOST_CELLS = 4 * MOST_SENTENCES  # Labels, marks and blank lines take cells too.
MOST_COLUMNS = 200


class PasteError(ValueError):
    """Its message is a sentence for the researcher."""


def cells_of(text: str) -> list[list[str]]:
    rows: list[list[str]] = [[]]
    lines = re.sub(r"\r\n?|[\v\u2028\u2029]", "\n", text).rstrip("\n")
    for count, found in enumerate(_CELL.finditer(lines)):
        if count > MOST_CELLS or len(rows[-1]) > MOST_COLUMNS:
            raise PasteError(f"That is too much: an experiment can have {MOST_SENTENCES:,} sentences, a set to a row.")
        quoted, plain, ending = found.groups()
        if quoted is not None:
            plain = quoted.replace('""', '"') if re.search('[\n\t"]', quoted) else f'"{quoted}"'
        rows[-1].append(plain.strip())
        if not ending:
            break
        if ending == "\n":
            rows.append([])
    return rows


def _is_prose(cell: str) -> bool:
    return " " in cell and ends_like_a_sentence(cell)


def _is_before_a_sentence(row: list[str], column: int) -> bool:
    """Whether the cell has a label, a mark or an item's name, for a sentence further along the row."""
    later = row[column + 1 :]
    if not any(later):
        return False
    if is_only_label_or_mark(row[column]):
        return True
    return bool(_NAME.fullmatch(row[column])) and not _is_prose(row[0]) and any(map(_is_prose, later))


def _joined(row: list[str], columns_before: set[int]) -> list[str]:
    """The row without those columns. Their labels and marks go in front of the next cell."""
    cells = []
    start = ""
    for column, cell in enumerate(row):
        if column not in columns_before:
            cells.append(start + cell if cell else "")
            start = ""
        elif is_only_label_or_mark(cell):
            start += f"{cell}\t"
    return cells


def _is_header(first: list[str], second: list[str]) -> bool:
    names = [cell for cell in first if cell]
    if len(names) < 2 or any(map(is_sentence, names)):
        return False
    if is_only_label_or_mark(names[0]) and not all(map(is_only_label_or_mark, names)):
        return False
    sentences = [cell for column, cell in enumerate(second) if cell and not _is_before_a_sentence(second, column)]
    # Above sentences with no full stops, “John left” is one more of them.
    if all(" " in name for name in names) and not any(map(ends_like_a_sentence, sentences)):
        return False
    return bool(sentences) and all(map(is_sentence, sentences))


@dataclass
class Paste:
    """Either a table, whose cells keep their places, or lines, of which a blank one is an empty row."""

    rows: list[list[Example]]
    is_table: bool
    notes: list[str] = field(default_factory=list)  # on whatever was left out


def _lines(rows: list[list[str]]) -> list[str]:
    lines: list[str] = []
    for row in rows:
        line = next(filter(None, row), "")
        if lines and is_only_label_or_mark(lines[-1]):  # It stood on a line of its own.
            label = lines.pop()
            line = f"{label}\t{line}" if line else label
        lines += NEXT_ON_THE_LINE.split(line) if has_label(line) else [line]
    return lines


def _first_name(rows: list[list[str]], before: list[set[int]]) -> str | None:
    """The first cell before a sentence that is neither a label nor a mark."""
    for row, columns in zip(rows, before, strict=True):
        for column in sorted(columns):
            if not is_only_label_or_mark(row[column]):
                return row[column]
    return None


def _table(rows: list[list[str]], before: list[set[int]]) -> list[list[Example]]:
    # A whole column goes only if no row has a sentence in it.
    dropped = set().union(*before)
    for row, columns in zip(rows, before, strict=True):
        dropped -= {column for column, cell in enumerate(row) if cell and column not in columns}
    table = []
    for row, columns in zip(rows, before, strict=True):
        labels = {column for column in columns if is_only_label_or_mark(row[column])}
        table.append(_joined(row, dropped | labels))
    examples = iter(read_examples([cell for row in table for cell in row]))
    return [[next(examples) for _ in row] for row in table]


def read_paste(text: str) -> Paste:
    rows = cells_of(text)
    notes = []
    written = [row for row in rows if any(row)]
    if len(written) > 1 and _is_header(written[0], written[1]):
        headings = ", ".join(filter(None, written[0]))
        notes.append(f"“{headings}” is taken as a row of headings, and left out.")
        rows = rows[rows.index(written[0]) + 1 :]

    # For each row, the columns that stand before a sentence.
    before = [{column for column in range(len(row)) if _is_before_a_sentence(row, column)} for row in rows]
    if name := _first_name(rows, before):
        notes.append(f"A column of names such as “{name[:30]}” is left out, unless it also has sentences.")

    sentences = []
    for row, columns in zip(rows, before, strict=True):
        empty = {column for column, cell in enumerate(row) if not cell}
        sentences.append(_joined(row, columns | empty))
    if all(len(row) < 2 for row in sentences):
        examples = read_examples(_lines(sentences))
        has_one_column = all(len(row) < 2 for row in rows)
        if has_one_column or any(before) or any(example.labels for example in examples):
            lines = [[example] if example.text else [] for example in examples]
            return Paste(lines, is_table=False, notes=notes)
    return Paste(_table(rows, before), is_table=True, notes=notes)


def is_heading(line: Example, following: Example) -> bool:
    """As “(1) Subject extraction” is, above its (a) and (b)."""
    return bool(line.number) and not line.letter and not following.number and following.letter[:1] in ("a", "A", "а")


def sets_by_label(examples: list[Example]) -> list[list[int]] | None:
    """The examples of each set, by their positions, if the labels tell: as (1a) (1b) (2a), a. b. a., or 1 1 2."""
    if len(examples) < 2 or not all(example.number or example.letter for example in examples):
        return None
    sets: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    number = ""
    for position, example in enumerate(examples):
        number = example.number or number
        own = latest.get(number)
        if own is None or (example.letter and example.letter in (examples[other].letter for other in own)):
            own = []
            latest[number] = own
            sets.append(own)
        own.append(position)
    if len(sets) == len(examples):
        return None
    for own in sets:
        if all(re.fullmatch("[a-h]", examples[position].letter) for position in own):
            own.sort(key=lambda position: examples[position].letter)
    return sets


def _without_headings(paste: Paste) -> list[list[Example]]:
    """The runs of lines between blank ones."""
    blocks = [[row[0] for row in rows] for is_written, rows in groupby(paste.rows, bool) if is_written]
    kept: list[list[Example]] = []
    for block in blocks:
        kept.append([])
        for line, following in zip(block, [*block[1:], Example("")], strict=True):
            if is_heading(line, following):
                paste.notes.append(f"“{line.text[:60]}” is taken as a heading, and left out.")
            else:
                kept[-1].append(line)
    return kept


def stated_sets(paste: Paste) -> list[list[Example]] | None:
    """The sets, if rows, labels or blank lines tell what they are."""
    if paste.is_table:
        return [row for row in paste.rows if any(cell.text for cell in row)]
    blocks = _without_headings(paste)
    lines = [line for block in blocks for line in block]
    if by_label := sets_by_label(lines):
        return [[lines[position] for position in own] for own in by_label]
    for block in blocks:
        unlabelled = [line for line in block if not line.labels]
        if unlabelled and sum(bool(line.letter) for line in block) > 1:
            raise PasteError(
                f"“{unlabelled[0].text[:60]}” has no letter, unlike the lines around it. "
                "Give each sentence one line, and leave out glosses and translations."
            )
    return blocks if 1 < len(blocks) < len(lines) else None


def _in_sets_of(size: int, lines: list[Example]) -> list[list[Example]]:
    return [lines[start : start + size] for start in range(0, len(lines), size)]


def pasted_sets(paste: Paste, size: int | None) -> list[list[Example]]:
    """Where nothing else tells, a set has the given size."""
    written = [[cell for cell in row if cell.text] for row in paste.rows]
    if all(len(row) < 2 for row in written):  # Tabs only indented the lines.
        paste = Paste(written, is_table=False, notes=paste.notes)
    sets = stated_sets(paste)
    if sets is None:
        lines = [row[0] for row in paste.rows if row]
        if not size:
            size = len(lines) if 0 < len(lines) <= MOST_IN_ONE_UNDIVIDED_SET else 2
        return _in_sets_of(size, lines)
    if not paste.is_table:
        return sets
    used = sorted({column for row in sets for column, cell in enumerate(row) if cell.text})
    return [[row[column] if column < len(row) else Example("") for column in used] for row in sets]


def _repeating_sets(lines: list[Example], size: int) -> list[list[Example]] | None:
    """Undivided lines are sets if the marks fall in the same places in each."""
    sets = _in_sets_of(size, lines)
    patterns = {tuple(worse_among([example.mark for example in own])) for own in sets}
    return sets if len(lines) % size == 0 and len(patterns) == 1 and patterns != {()} else None


def grid_rows(paste: Paste, size: int) -> list[list[Example]]:
    """For the editor's grid, whose rows have so many sentences. Lines that are not sets go down a column."""
    if paste.is_table:
        return paste.rows
    lines = [row[0] for row in paste.rows if row]
    if size == 1:
        return [[line] for line in lines]
    sets = stated_sets(paste) or _repeating_sets(lines, size)
    # A spreadsheet's column can have empty cells, and those don't end sets.
    if sets and (len(set(map(len, sets))) == 1 or any(line.labels or line.mark for line in lines)):
        return sets
    return [row or [Example("")] for row in paste.rows]
