"""From a results file and its mapping to an import. Only the chosen columns reach it."""

from dataclasses import replace
from itertools import compress

import pandas as pd

from experiments.files import FileError
from experiments.files.tables import Table
from experiments.tasks import ForcedChoice

from ..stats.inputs import task_named
from ..stats.table import labelled
from . import columns, remarks
from .answers import read_answers
from .imported import Imported, claims_of, is_target
from .mapping import NO_COLUMN, Mapping, MappingError, completed
from .own_files import is_own_snap_study, is_simulated, shows_pairs
from .own_studies import refuse_misreading
from .roles import labels_of_role
from .rows import filtered, rows_in_use
from .source import FileFacts, Source

NEEDED_COLUMNS = {
    "participant": "tells participants apart",
    "response": "has the answers",
    "set": "names the sets or items (or - for a single set)",
}


def import_table(table: Table, asked: Mapping) -> Imported:
    notes: list[str] = []
    is_snap = is_own_snap_study(table)
    table = rows_in_use(table, asked, is_snap, notes)
    refuse_misreading(table, asked)
    if not asked.task and shows_pairs(table):
        asked = replace(asked, task=ForcedChoice.name)
    facts = FileFacts(notes, is_snap=is_snap, simulated=is_simulated(table))
    imported = _mapped(table, asked, Source([], [], table.separator, facts), [])

    mapping = imported.mapping
    chosen = {*columns.used_columns(table, completed(table, mapping)), *mapping.keep}
    stored = [name for name in dict.fromkeys(table.header) if name in chosen]
    # The columns that mark fillers may not be stored, and their marks must outlast them.
    marks = labels_of_role(table, completed(table, asked), "filler")
    facts.filler_labels = {name: labels for name, labels in marks.items() if name not in stored}
    facts.filler_rows = [row.number for row in compress(table.rows, _marked(table, facts.filler_labels))]
    # The filters have done their work, and could name values of columns that aren't stored.
    mapping = replace(mapping, where=[], keep=stored)
    return replace(imported, source=Source.of_columns(table, stored, facts), mapping=mapping)


def remapped(source: Source, table: Table, asked: Mapping) -> Imported:
    """`table` is the source's. It loses no row or column, so a remapping can always be undone."""
    for name in asked.keep:
        table.index(name)  # refuses one that isn't stored
    notes: list[str] = []
    table = filtered(table, asked.where, notes)
    if not table.rows:
        raise MappingError("where", "The filters leave no rows.")
    return _mapped(table, replace(asked, keep=source.names), source, notes)


def _marked(table: Table, labels_by_column: dict[str, list[str]]) -> pd.Series:
    is_marked = pd.Series(False, range(len(table.rows)))
    for name, labels in labels_by_column.items():
        is_marked |= columns.cells_of(table, name).isin(labels)
    return is_marked


def _fillers(table: Table, mapping: Mapping, facts: FileFacts, notes: list[str]) -> pd.Series:
    marks = labels_of_role(table, mapping, "filler")
    is_filler = _marked(table, marks)
    if facts.filler_rows:
        is_filler |= pd.Series([row.number for row in table.rows]).isin(facts.filler_rows)
    if is_filler.any():
        notes.append(remarks.filler_remark(int(is_filler.sum()), facts.filler_labels | marks))
    return is_filler


def _which_column(table: Table, option: str, question: str) -> MappingError:
    return MappingError(option, f"{question} The columns are {', '.join(filter(None, table.header))}.")


def _mapped(table: Table, asked: Mapping, source: Source, earlier_notes: list[str]) -> Imported:
    asked.check()
    mapping = completed(table, asked)
    for use, what in NEEDED_COLUMNS.items():
        name = mapping.uses[use]
        if not name or (name == NO_COLUMN and use != "set"):
            raise _which_column(table, use, f"Which column {what}?")
    notes = [*source.facts.notes, *earlier_notes]

    rows = pd.DataFrame({"participant": labelled(columns.labels_of(table, mapping.participant))})
    rows["set"] = columns.set_column(table, mapping)
    is_filler = _fillers(table, mapping, source.facts, notes)
    crossed = {} if asked.factor else columns.crossed_factors(table, mapping, is_filler)
    factor_columns = crossed or columns.factor_columns(table, mapping, is_filler)
    factors = list(factor_columns)

    answers = read_answers(table, mapping, has_factors=bool(factors) or mapping.flat)
    compares = task_named(answers.task).compares
    if not factors and not compares and not mapping.flat:
        raise _which_column(table, "factor", "Which columns are the factors?")
    rows["response"] = columns.cells_of(table, mapping.response).map(answers.values).astype(float)
    is_from_nobody = rows["participant"].isna() & rows["response"].notna()
    if is_from_nobody.any():
        raise FileError(f"Row {table.rows[is_from_nobody.argmax()].number} has an answer but no {mapping.participant}.")

    rows["contrast"] = columns.contrast_column(table, mapping, factors, is_filler)
    order = columns.order_column(table, mapping, is_guess=not asked.order)
    if order is not None:
        rows["order"] = order
    rows = rows.assign(**factor_columns)
    sets = columns.sets_from_sentences(rows, factors, mapping, is_named=bool(asked.set))
    if sets is not None:
        rows["set"] = sets
        notes.append(f"{mapping.set} names single sentences. The first of each condition is taken as set 1, and so on.")

    settled = replace(
        mapping,
        order=NO_COLUMN if order is None else mapping.order,
        contrast=mapping.contrast or NO_COLUMN,
        factor=[] if crossed else (mapping.factor or [NO_COLUMN]),  # Only a guessed column is taken apart.
        task=answers.task,
        yes=answers.labels[0] if answers.labels else "",
        items=mapping.items or _kind_of_items(sets),
    )
    choice = answers.labels if compares else []
    claims = claims_of(rows, factors, choice, settled, source.facts.is_snap)
    notes = [
        remarks.reading_remark(settled),
        *notes,
        *remarks.design_remarks(rows[~is_filler], is_target(rows, claims)[~is_filler], factors, settled),
        *remarks.answer_remarks(rows),
        *remarks.participant_remarks(rows, factors),
    ]
    rows = rows.assign(**columns.kept_columns(table, replace(settled, factor=mapping.factor), factors))
    return Imported(source, settled, rows, factors, choice, notes, claims)


def _kind_of_items(sets_from_sentences: pd.Series | None) -> str:
    return "sets" if sets_from_sentences is None else "sentences"
