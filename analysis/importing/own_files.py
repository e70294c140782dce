"""What MiniJudge's own judgments CSV says of its study, so that the file gets the verdict that the site gave."""

from experiments.files.sheets import Row
from experiments.files.tables import Table, folded

lazy from ..stats.table import GROUP_COLUMNS

CHOICE_COLUMNS = {"participant", "status", "contrast", "set", "response", "other_sentence", "role"}


def _cell(table: Table, row: Row, name: str) -> str:
    return row.cells[table.header.index(name)]


def is_own_csv(table: Table) -> bool:
    return {"sentenceid", "sentence", "response", "status"} <= set(map(folded, table.header))


def shows_pairs(table: Table) -> bool:
    return any(folded(name) == "othersentence" and any(table.column(index)) for index, name in enumerate(table.header))


def values_in(table: Table, name: str) -> list[str]:
    """The distinct ones, if there is such a column."""
    if name not in table.header:
        return []
    return [cell for cell in dict.fromkeys(table.column(table.index(name))) if cell]


def varying_groups(table: Table) -> list[str]:
    return [name for name in GROUP_COLUMNS if len(values_in(table, name)) > 1]


def is_own_snap_study(table: Table) -> bool:
    """In every other forced-choice survey, someone who finishes has judged all of a contrast's sets."""
    if not set(table.header) >= CHOICE_COLUMNS:
        return False
    columns = [table.column(table.index(name)) for name in ("participant", "contrast", "set", "role")]
    targets = [
        (person, contrast, pair) for person, contrast, pair, role in zip(*columns, strict=True) if role == "target"
    ]
    one_each = len({(person, contrast) for person, contrast, _ in targets}) == len(targets)
    return one_each and len({pair for _, _, pair in targets}) > 1


def is_unfinished_dissent(table: Table, row: Row) -> bool:
    """In SNAP it counts, as leaving it out would hide it."""
    return [_cell(table, row, name) for name in ("status", "role", "response")] == ["unfinished", "target", "0"]


def is_simulated(table: Table) -> bool:
    return "simulated" in table.header and "1" in table.column(table.index("simulated"))
