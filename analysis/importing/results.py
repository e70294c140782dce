"""Hands an imported table to the statistics. Needs no Django."""

from dataclasses import replace
from typing import Any

from ..stats.pipeline import ProgressCallback, analyze
from ..stats.results import Result, StudyFactor
from .tidy import Imported


def imported_results(imported: Imported, progress: ProgressCallback | None = None) -> Result:
    task: Any = imported.task
    result = analyze(
        imported.table,
        **{name: name for name in ("response", "participant", "set", "contrast")},
        order="order" if "order" in imported.table else None,
        factors=imported.factors,
        task=task,
        choice=StudyFactor("Choice", imported.choice) if len(imported.choice) == 2 else None,
        smallest_effect=imported.smallest_effect,
        snap=imported.is_snap,
        progress=progress,
    )
    return replace(result, notes=imported.notes, simulated=imported.simulated)
