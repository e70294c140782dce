"""Which rows of a results file are used."""

import re
from collections import Counter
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
    alternatives = [pattern.strip() for pattern in patterns.casefold().split("|")]
    return any(text == pattern or fnmatchcase(text, pattern) for pattern in alternatives)


def _without(table: Table, column: str, unwanted: set[str]) -> Table:
    if not unwanted:
        return table
    index = table.index(column)
    return replace(table, rows=[row for row in table.rows if row.cells[index] not in unwanted])


def filtered(table: Table, filters: list[str], notes: list[str]) -> Table:
    """Several values for one column are alternatives."""
    values_by_test: dict[tuple[str, str], list[str]] = {}
    for text in filters:
        found = re.fullmatch(r"(.+?)(!?=)(.*)", text)
        if not found:
            raise MappingError("where", f"“{text}” must look like COLUMN=VALUE or COLUMN!=VALUE.")
        values_by_test.setdefault((found[1].strip(), found[2]), []).extend(found[3].split("|"))
    kept = table
    for (column, test), values in values_by_test.items():
        present = list(dict.fromkeys(table.column(table.index(column))))
        matching: set[str] = set()
        for value in values:
            cells = {cell for cell in present if matches(cell, value)}
            if not cells:
                question = f"No {column} is “{value}”. It has: {', '.join(present[:12])}. Put | between alternatives."
                raise MappingError("where", question)
            matching |= cells
        kept = _without(kept, column, matching if test == "!=" else set(present) - matching)
    if filters:
        notes.append(f"The filters leave {len(kept.rows):,} of {len(table.rows):,} rows.")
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


def _leave_out(table: Table, column: str, unwanted: set[str], what: str, notes: list[str]) -> Table:
    kept = _without(table, column, unwanted)
    if len(kept.rows) < len(table.rows):
        notes.append(f"{len(table.rows) - len(kept.rows):,} rows are left out as {what}.")
    return kept


def rows_in_use(table: Table, mapping: Mapping, is_snap: bool, notes: list[str]) -> Table:
    table = filtered(table, mapping.where, notes)
    if is_preview := column_named(table, "istesttrial"):
        yeses = {cell for cell in set(table.column(table.index(is_preview))) if YES_NO.get(cell.casefold())}
        table = _leave_out(table, is_preview, yeses, "previews", notes)
    if status := column_named(table, "status"):
        table = _finished(table, status, is_snap, notes)
    for name, labels in labels_of_role(table, completed(table, mapping), "practice").items():
        table = _leave_out(table, name, set(labels), f"practice ({listed({name: labels})})", notes)
    if "PennElementName" in table.header and table.rows:
        judged = _judged_element(table)
        others = set(table.column(table.index("PennElementName"))) - {judged}
        table = _leave_out(table, "PennElementName", others, f"answers to another element than “{judged}”", notes)
    if not table.rows:
        raise MappingError("where", " ".join(["No rows are left.", *notes]))
    return table
