"""Named columns of a researcher's data file, as a data frame. Needs no Django."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import pandas as pd

from experiments.files import FileError
from experiments.files.sheets import read_bytes, read_sheets
from experiments.files.tables import Table, find_header, folded, table_from

from ..stats.inputs import YES_NO_VALUES


def open_table(path: Path, columns: Sequence[str]) -> Table:
    wanted = set(map(folded, columns))
    sheets = read_sheets(read_bytes(path))
    headers = [find_header(sheet, lambda cells: len(wanted & set(map(folded, cells)))) for sheet in sheets]
    if len(complete := [s.name for s, (_, found) in zip(sheets, headers, strict=True) if found == len(wanted)]) > 1:
        raise FileError(f"The sheets {' and '.join(complete)} all have these columns. Save the one to use by itself.")
    best = max(range(len(sheets)), key=lambda index: headers[index][1])
    if not sheets[best].rows:
        raise FileError("The file has no rows.")
    return table_from(sheets[best], headers[best][0])


def read_columns(table: Table, response: str, values: Sequence[str], labels: Sequence[str]) -> pd.DataFrame:
    """The response and `values` are numbers where the file has numbers; `labels` only ever name things."""
    columns = {
        name: _column(table, table.index(name), name not in labels or name in values) for name in [*labels, *values]
    }
    cells = table.column(table.index(response))
    with suppress(KeyError):  # People type yes and no in any case.
        meanings = {text: YES_NO_VALUES[text.casefold()] for text in set(cells) if text not in ("", "NA")}
        return pd.DataFrame({**columns, response: pd.Series(cells).map(meanings)})
    return pd.DataFrame({**columns, response: _column(table, table.index(response), True)})


def _column(table: Table, index: int, must_be_consistent: bool) -> pd.Series:
    try:
        numbers = table.numbers(index)
    except FileError:
        if must_be_consistent:
            raise
        numbers = None
    cells = pd.Series(table.column(index), dtype=object)
    # Long identifiers would collide as floating-point numbers, and so would labels such as 1.1 and 1.10.
    if numbers is not None and (
        must_be_consistent or all(n is None or (n.is_integer() and abs(n) < 1e15) for n in numbers.values())
    ):
        return cells.map(numbers).astype(float)
    return cells.map(table.labels(index))
