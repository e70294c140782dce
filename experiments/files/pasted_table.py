"""A spreadsheet's block that is pasted into a sheet with attributes: where each column goes, and what it holds."""

from dataclasses import dataclass, field
from typing import Literal

from ..limits import MOST_ATTRIBUTES
from ..text.examples import Example, read_examples
from ..text.pasted import PasteError, cells_of
from ..text.words import is_sentence
from .attributes import LONGEST_NAME, Value, name_in, read_column, read_number
from .columns import use_suggested_by
from .entries import DETAILS, MEDIA, is_file_name


@dataclass(frozen=True)
class Target:
    """A column of the editor's sheet. A detail is a field of the row's first sentence, such as its audio."""

    kind: Literal["sentence", "attribute", "detail", "other"]
    name: str
    position: int | None = None  # None if the sheet doesn't show it yet


@dataclass
class PastedTable:
    has_headings: bool
    targets: list[Target]
    columns: list[list[Example] | list[Value | None] | list[str]] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def _has_headings(rows: list[list[str]], sheet: list[Target]) -> bool:
    first = rows[0]
    if len(rows) < 2 or len(first) < 2 or not all(first):
        return False
    if any(read_number(cell) is not None or is_file_name(cell) for cell in first):
        return False
    shown = {target.name.casefold() for target in sheet if target.kind != "sentence"}
    if any(cell.casefold() in shown for cell in first):
        return True
    if any(map(is_sentence, first)):
        return False
    if use_suggested_by(first[0]) == "sentence":
        return True
    return any(is_sentence(cell) or read_number(cell.replace(",", ".")) is not None for cell in rows[1])


def _by_heading(headings: list[str], first_row: list[str], sheet: list[Target], start: int) -> list[Target]:
    by_name = {target.name.casefold(): target for target in sheet}
    targets = []
    for heading, cell in zip(headings, first_row, strict=True):
        use = use_suggested_by(heading)
        is_detail = use in DETAILS and (use not in MEDIA or not cell or is_file_name(cell))
        if heading.casefold() in by_name:
            targets.append(by_name[heading.casefold()])
        elif is_detail:
            targets.append(Target("detail", use))
        else:
            targets.append(Target("attribute", name_in(heading)))

    # The sentences are the columns that say so, or else the prose, or else the first that are left.
    unplaced = [index for index, target in enumerate(targets) if target.kind == "attribute" and target.position is None]
    free = [target for target in sheet if target.kind == "sentence" and target not in targets]
    headed = [index for index in unplaced if use_suggested_by(headings[index]) == "sentence"]
    prose = [index for index in unplaced if is_sentence(first_row[index])]
    leading = [0] if 0 in unplaced and read_number(first_row[0]) is None else []
    chosen = headed
    is_among_attributes = start < len(sheet) and sheet[start].kind == "attribute"
    if len(headed) < len(free) and not is_among_attributes:
        chosen = prose or headed or leading
    for index, target in zip(chosen, free, strict=False):
        targets[index] = target
    return targets


def _check(targets: list[Target], sheet: list[Target]) -> None:
    if len(set(targets)) < len(targets):
        raise PasteError("Two of its columns have the same heading. Rename one.")
    names = {target.name for target in targets + sheet if target.kind == "attribute"}
    if len(names) > MOST_ATTRIBUTES:
        raise PasteError(f"That makes {len(names)} attributes, and a sentence can have {MOST_ATTRIBUTES}.")
    if any(len(name) > LONGEST_NAME for name in names):
        raise PasteError(f"A heading can have at most {LONGEST_NAME} characters.")


def read_pasted_table(text: str, sheet: list[Target], start: int) -> PastedTable:
    """`start` is the position of the column that it is pasted into."""
    rows = cells_of(text)
    width = max((index + 1 for row in rows for index, cell in enumerate(row) if cell), default=1)
    rows = [[*row, *[""] * width][:width] for row in rows]
    if _has_headings(rows, sheet):
        headings = rows.pop(0)
        table = PastedTable(True, _by_heading(headings, rows[0], sheet, start))
        _check(table.targets, sheet)
    else:
        beyond = [Target("other", "")] * width
        table = PastedTable(False, [*sheet[start:], *beyond][:width])
    for target, cells in zip(table.targets, zip(*rows, strict=True), strict=True):
        if target.kind == "sentence":
            table.columns.append(read_examples(list(cells)))
        elif target.kind == "attribute":
            table.columns.append(read_column(target.name, cells, table.notes))
        else:
            table.columns.append(list(cells))
    return table
