"""What a mapping makes of a table, shown again after each change to the form. This loads pandas."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

from experiments.files import FileError
from experiments.files.tables import Table

from ..importing.imported import Cell, Imported
from ..importing.mapping import Mapping, MappingError
from ..importing.predictions import starred_by
from ..stats.inputs import DataError, task_named
from .mapping_form import MappingForm

MOST_CELLS_SHOWN = 400


@dataclass
class Preview:
    form: MappingForm | None = None
    mapping: Mapping | None = None
    imported: Imported | None = None
    cells: list[Cell] = field(default_factory=list)
    stars: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    question: MappingError | None = None

    @property
    def acceptable(self) -> Imported | None:
        return None if self.errors else self.imported

    @property
    def takes_stars(self) -> bool:
        if self.imported is None or not self.imported.factors:
            return False
        return not task_named(self.imported.mapping.task).compares

    @property
    def asks_for_yes(self) -> bool:
        if self.question and self.question.option == "yes":
            return True
        if self.mapping and self.mapping.yes:
            return True
        return self.imported is not None and task_named(self.imported.mapping.task).is_binary()

    @property
    def spare_columns(self) -> list[str]:
        """Those that are stored only if they are ticked."""
        assert self.form
        ticked = self.form.cleaned_data.get("keep", [])
        stored = self.imported.source.names if self.imported else []
        return [name for name in self.form.columns if name in ticked or name not in stored]

    @property
    def stars_without_cells(self) -> list[str]:
        """They are carried along unseen, so that a passing error doesn't lose them."""
        shown = {cell.star for cell in self.cells}
        return [star for star in self.stars if star not in shown]


def preview_of(table: Table, start: Mapping, data: Any, read: Callable[[Mapping], Imported]) -> Preview:
    preview = Preview()
    try:
        preview.form = form = MappingForm(table, start, data)
        preview.errors = form.problems()
        preview.stars = form.cleaned_data.get("star", [])
        if form.is_valid():
            preview.mapping = form.mapping()
            _add_design(preview, read(preview.mapping))
    except (FileError, DataError) as error:
        preview.errors = str(error).split("\n")
        if isinstance(error, MappingError):
            preview.question = error
    return preview


def _add_design(preview: Preview, imported: Imported) -> None:
    preview.imported = imported
    preview.cells = list(islice(imported.cells(), MOST_CELLS_SHOWN))
    still_there = [star for star in preview.stars if preview.takes_stars and starred_by(star, imported.claims)]
    if still_there != preview.stars:
        preview.stars = still_there
        preview.errors = ["The design has changed, so stars that no longer fit it were removed. Check the prediction."]
    preview.imported = imported.predicting(preview.stars)
