"""What an import keeps of its file: the chosen columns of the rows in use, as they were written."""

import pandas as pd
from msgspec import Struct

from experiments.files.sheets import Row
from experiments.files.tables import Table


class LabelColumn(Struct, tag="labels"):
    name: str
    labels: list[str]
    codes: list[int]  # for each row, the place of its label; -1 where it has none

    @classmethod
    def of_cells(cls, name: str, cells: list[str]) -> LabelColumn:
        codes, labels = pd.factorize(pd.Series(cells, dtype=object))
        return cls(name, list(labels), codes.tolist())


class FileFacts(Struct):
    """What only the whole file could show. It outlasts every remapping."""

    notes: list[str] = []  # on the rows that were left out
    filler_rows: list[int] = []  # the numbers of those that a column which isn't stored marked as fillers
    filler_labels: dict[str, list[str]] = {}  # those marks, by column
    is_snap: bool = False
    simulated: bool = False


class Source(Struct):
    columns: list[LabelColumn]
    row_numbers: list[int]  # in the file
    separator: str
    facts: FileFacts

    @classmethod
    def of_columns(cls, table: Table, names: list[str], facts: FileFacts) -> Source:
        columns = [LabelColumn.of_cells(name, table.column(table.index(name))) for name in names]
        return cls(columns, [row.number for row in table.rows], table.separator, facts)

    @property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    def table(self) -> Table:
        cells = [[column.labels[code] for code in column.codes] for column in self.columns]
        rows = [Row(number, own) for number, *own in zip(self.row_numbers, *cells, strict=True)]
        return Table(self.names, rows, self.separator)
