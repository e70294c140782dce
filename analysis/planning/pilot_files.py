"""A pilot study from a judgments CSV. Needs no Django."""

from collections.abc import Sequence
from pathlib import Path

from ..importing.named_columns import open_table, read_columns
from ..stats.inputs import DataError, task_named
from ..stats.pipeline import judgments_for
from ..stats.study import Study
from ..stats.table import claims_in, standard_table

LABELS = ["participant", "set", "contrast", "status"]


def read_pilot(path: Path, task: str, factors: Sequence[str], contrast: str | None) -> Study:
    """With no factors named, they are the columns between sentence and response."""
    file = open_table(path, ["response", *LABELS])
    if ("other_sentence" in map(str.casefold, file.header)) != task_named(task).compares:
        raise DataError("The pilot is of another task. Give its own with --task.")
    factors = factors or file.header[file.index("sentence") + 1 : file.index("response")]
    data = read_columns(file, "response", [], [*LABELS, *factors])
    data = data[data["status"].astype(str).str.casefold() == "complete"]
    table = standard_table(data, task, "response", {name: name for name in LABELS[:3]}, factors, None)
    claims = claims_in(table, factors, task)
    chosen = [claim for claim in claims if contrast in (None, claim.name)]
    if len(chosen) != 1:
        raise DataError(
            f"Name one of the pilot's contrasts with --contrast: {', '.join(claim.name for claim in claims)}."
        )
    return judgments_for(table, chosen, task)[0].study
