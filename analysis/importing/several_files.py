"""Several results files, read as one."""

from experiments.files import FileError
from experiments.files.sheets import Row
from experiments.files.tables import Table, folded

from .mapping import MOST_ROWS

FILE_COLUMN = "file"


def joined_tables(tables: dict[str, Table]) -> Table:
    """The tables are by file name. They gain a column with that name, and rows are numbered on from file to file."""
    (first_name, first), *others = tables.items()
    if not others:
        return first
    if sum(len(table.rows) for table in tables.values()) > MOST_ROWS:
        raise FileError(f"The files have more than {MOST_ROWS:,} rows.")
    names_file = FILE_COLUMN not in map(folded, first.header)
    rows: list[Row] = []
    for name, table in tables.items():
        if differing := sorted(set(first.header) ^ set(table.header)):
            raise FileError(
                f"{name} and {first_name} must have the same columns, but only one has {', '.join(differing)}."
            )
        places = range(len(first.header)) if table.header == first.header else list(map(table.index, first.header))
        offset = rows[-1].number if rows else 0
        for row in table.rows:
            cells = [row.cells[place] for place in places]
            rows.append(Row(offset + row.number, [*cells, name] if names_file else cells))
    return Table([*first.header, FILE_COLUMN] if names_file else first.header, rows, first.separator)
