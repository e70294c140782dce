"""Which rows of a results file are used."""

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase

from experiments.files.entries import YES_NO
from experiments.files.tables import Table

from .mapping import Mapping, MappingError, column_named, completed
from .own_files import is_unfinished_dissent
from .roles import labels_of_role, listed


def matches(cell: str, patterns: str) -> bool:
    """Patterns have | between them, and may use * ? and [12]. Letter case doesn't matter."""
    text = re.sub(r"^(\d+)[.,]0$", r"\1", cell.casefold())
    return any(
        text == one or fnmatchcase(text, one) for one in (pattern.strip() for pattern in patterns.casefold().split("|"))
    )


def _keep(table: Table, column: str, wanted: Callable[[str], object]) -> Table:
    index = table.index(column)
    verdicts = {cell: bool(wanted(cell)) for cell in set(table.column(index))}
    return (
        table
        if all(verdicts.values())
        else replace(table, rows=[row for row in table.rows if verdicts[row.cells[index]]])
    )


def _filtered(table: Table, filters: list[str]) -> Table:
    """Several values for one column are alternatives."""
    patterns: dict[tuple[str, str], list[str]] = {}
    for text in filters:
        if not (found := re.fullmatch(r"(.+?)(!?=)(.*)", text)):
            raise MappingError("where", f"“{text}” must look like COLUMN=VALUE or COLUMN!=VALUE.")
        patterns.setdefault((found[1].strip(), found[2]), []).append(found[3])
    kept = table
    for (column, test), values in patterns.items():
        present, joined = list(dict.fromkeys(table.column(table.index(column)))), "|".join(values)
        for value in joined.split("|"):
            if not any(matches(cell, value) for cell in present):
                raise MappingError(
                    "where", f"No {column} is “{value}”. It has: {', '.join(present[:12])}. Put | between alternatives."
                )
        kept = _keep(kept, column, {cell for cell in present if matches(cell, joined) == (test == "=")}.__contains__)
    return kept


def _judged_element(table: Table) -> str:
    """A trial may also ask a comprehension question. That is clear only if it is much rarer and has no more options."""
    elements = table.column(table.index("PennElementName"))
    (judged, most), *others = Counter(elements).most_common()
    answers = Counter(
        element for element, value in set(zip(elements, table.column(table.index("Value")), strict=True)) if value
    )
    for other, count in others:
        if 2 * count >= most or answers[other] > answers[judged]:
            raise MappingError(
                "where", f"Which element holds the judgments? Keep PennElementName={judged}, or ={other}."
            )
    return judged


def _finished(table: Table, status: str, is_snap: bool, notes: list[str]) -> Table:
    index = table.index(status)
    kept = [
        row
        for row in table.rows
        if row.cells[index].casefold() not in ("unfinished", "excluded")
        or (is_snap and is_unfinished_dissent(table, row))
    ]
    if len(kept) < len(table.rows):
        notes.append(f"{len(table.rows) - len(kept):,} rows are left out as unfinished or excluded.")
    return replace(table, rows=kept)


def rows_in_use(table: Table, mapping: Mapping, is_snap: bool, notes: list[str]) -> Table:
    def leave_out(column: str, unwanted: Callable[[str], object], what: str) -> None:
        nonlocal table
        if column:
            before, table = len(table.rows), _keep(table, column, lambda cell: not unwanted(cell))
            notes.extend([f"{before - len(table.rows):,} rows are left out as {what}."] * (len(table.rows) < before))

    every_row, table = len(table.rows), _filtered(table, mapping.where)
    notes += [f"The filters leave {len(table.rows):,} of {every_row:,} rows."] * bool(mapping.where)
    leave_out(column_named(table, "istesttrial"), lambda cell: YES_NO.get(cell.casefold()), "previews")
    if status := column_named(table, "status"):
        table = _finished(table, status, is_snap, notes)
    for name, labels in labels_of_role(table, completed(table, mapping), "practice").items():
        leave_out(name, set(labels).__contains__, f"practice ({listed({name: labels})})")
    if "PennElementName" in table.header and table.rows:
        judged = _judged_element(table)
        leave_out("PennElementName", lambda cell: cell != judged, f"answers to another element than “{judged}”")
    if not table.rows:
        raise MappingError("where", " ".join(["No rows are left.", *notes]))
    return table
