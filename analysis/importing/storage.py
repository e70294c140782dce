"""An import as stored. To change these types, raise the version and write a data migration."""

import zlib
from typing import Literal

import msgspec
import pandas as pd

from .imported import Imported, claims_of
from .mapping import Mapping
from .source import LabelColumn, Source


class NumberColumn(msgspec.Struct, tag="numbers"):
    name: str
    values: list[float | None]


class StoredImport(msgspec.Struct):
    """The judgments are stored beside their source, so that a change in how files are read can't alter them."""

    version: Literal[1]
    source: Source
    mapping: Mapping
    columns: list[LabelColumn | NumberColumn]
    factors: list[str]
    choice: list[str]
    notes: list[str]


def _stored_column(name: str, column: pd.Series) -> LabelColumn | NumberColumn:
    if column.dtype == "category":
        return LabelColumn(name, list(column.cat.categories), column.cat.codes.tolist())
    return NumberColumn(name, column.tolist())


def _series(column: LabelColumn | NumberColumn) -> pd.Series:
    if isinstance(column, LabelColumn):
        return pd.Series(pd.Categorical.from_codes(column.codes, pd.Index(column.labels)))
    return pd.Series(column.values, dtype=float)


def packed(imported: Imported) -> bytes:
    stored = StoredImport(
        version=1,
        source=imported.source,
        mapping=imported.mapping,
        columns=[_stored_column(str(name), column) for name, column in imported.rows.items()],
        factors=imported.factors,
        choice=imported.choice,
        notes=imported.notes,
    )
    return zlib.compress(msgspec.json.encode(stored), 3)


def unpacked(content: bytes) -> Imported:
    stored = msgspec.json.decode(zlib.decompress(content), type=StoredImport)
    rows = pd.DataFrame({column.name: _series(column) for column in stored.columns})
    claims = claims_of(rows, stored.factors, stored.choice, stored.mapping, stored.source.facts.is_snap)
    return Imported(stored.source, stored.mapping, rows, stored.factors, stored.choice, stored.notes, claims)
