"""A pilot study from a file of judgments. Needs no Django."""

from collections.abc import Sequence
from pathlib import Path

from experiments.files.sheets import read_bytes

from ..importing.mapping import LARGEST_RESULTS_FILE, Mapping, results_table
from ..importing.own_files import is_own_csv, shows_pairs
from ..importing.tidy import import_table
from ..judgments.analysing import study_of
from ..stats.inputs import DataError, task_named
from ..stats.study import Study


def read_pilot(path: Path, task: str, factors: Sequence[str], contrast: str | None) -> Study:
    """The file is read as `minijudge analyze` reads it."""
    table = results_table(read_bytes(path, LARGEST_RESULTS_FILE), factors)
    if is_own_csv(table) and shows_pairs(table) != task_named(task).compares:
        raise DataError("The pilot is of another task. Give its own with --task.")
    judgments = import_table(table, Mapping(task=task, factor=list(factors))).judgments
    names = [claim.name for claim in judgments.claims]
    if contrast is None and len(names) == 1:
        return study_of(judgments, 0)
    if contrast not in names:
        raise DataError(f"Name one of the pilot's contrasts with --contrast: {', '.join(names)}.")
    return study_of(judgments, names.index(contrast))
