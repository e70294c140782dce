"""Imports were stored with no version, and without the file's own columns. Their judgments become their source."""

import json
import re
import zlib
from typing import Any

from django.db import migrations

FIRST_ROW_NUMBER = 2  # as in the import's CSV, under its header
ABOUT_ROWS_LEFT_OUT = re.compile(r"The filters leave |[\d,]+ rows are left out ")


def _judgment_column(name: str, column: Any) -> dict[str, Any]:
    if isinstance(column, dict):
        return {"type": "labels", "name": name, **column}
    return {"type": "numbers", "name": name, "values": column}


def _cells(name: str, column: Any, choice: list[str]) -> list[str]:
    if isinstance(column, dict):
        return ["" if code < 0 else column["labels"][code] for code in column["codes"]]
    written = {value: repr(value).removesuffix(".0") for value in set(column) - {None}}
    if name == "response" and choice:
        written = dict(zip((1, 0), choice, strict=False))
    return [written.get(value, "") for value in column]


def _source_column(name: str, cells: list[str]) -> dict[str, Any]:
    codes = {label: code for code, label in enumerate(dict.fromkeys(cells))}
    return {"type": "labels", "name": name, "labels": list(codes), "codes": [codes[cell] for cell in cells]}


def _version_1(old: dict[str, Any]) -> dict[str, Any]:
    table = old["table"]
    choice = old["choice"]
    row_numbers = list(range(FIRST_ROW_NUMBER, FIRST_ROW_NUMBER + len(table["response"])))
    contrast_codes = table["contrast"]["codes"]
    is_named_after_factors = table["contrast"]["labels"] == [" × ".join(old["factors"])]
    names = [name for name in table if name != "contrast" or not is_named_after_factors]
    return {
        "version": 1,
        "source": {
            "columns": [_source_column(name, _cells(name, table[name], choice)) for name in names],
            "row_numbers": row_numbers,
            "separator": "",
            "facts": {
                "notes": [note for note in old["notes"] if ABOUT_ROWS_LEFT_OUT.match(note)],
                "filler_rows": [number for number, code in zip(row_numbers, contrast_codes, strict=True) if code < 0],
                "is_snap": old.get("is_snap", False),
                "simulated": old.get("simulated", False),
            },
        },
        "mapping": {
            "participant": "participant",
            "set": "set",
            "response": "response",
            "order": "order" if "order" in names else "-",
            "contrast": "contrast" if "contrast" in names else "-",
            "factor": old["factors"] or ["-"],
            "task": old["task"],
            "yes": choice[0] if choice else "",
            "items": "sets",
            "smallest_effect": old.get("smallest_effect", 0.5),
            "keep": names,
        },
        "columns": [_judgment_column(name, column) for name, column in table.items()],
        "factors": old["factors"],
        "choice": choice,
        "notes": old["notes"],
    }


def add_versions(apps: Any, schema_editor: Any) -> None:
    datasets = apps.get_model("analysis", "Dataset").objects.using(schema_editor.connection.alias)
    for pk in list(datasets.values_list("pk", flat=True)):  # One at a time, as each can be large.
        old = json.loads(zlib.decompress(datasets.get(pk=pk).content))
        content = zlib.compress(json.dumps(_version_1(old)).encode(), 3)
        datasets.filter(pk=pk).update(content=content, row_count=len(old["table"]["response"]))


class Migration(migrations.Migration):
    dependencies = [("analysis", "0004_dataset_row_count_and_revision")]
    operations = [migrations.RunPython(add_versions)]
