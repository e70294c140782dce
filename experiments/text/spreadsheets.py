"""Text for spreadsheets: CSV, in which +that is not run as a formula. Needs no Django."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

ROWS_PER_CHUNK = 2_000
# Apostrophes before such a sign get one more, so that taking one off always gives the original back.
_FORMULA = re.compile(r"'*[=+\-@\t\r\n＝＋－＠]")


def as_text(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def as_typed(text: str) -> str:
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def csv_chunks(rows: Iterable[Iterable[Any]], for_excel: bool = True) -> Iterator[bytes]:
    if for_excel:
        # Without a byte-order mark Excel misreads UTF-8. R and pandas drop it.
        yield "\ufeff".encode()
    remaining = iter(rows)
    while chunk := list(islice(remaining, ROWS_PER_CHUNK)):
        text = io.StringIO()
        csv.writer(text).writerows(chunk)
        yield text.getvalue().encode()
