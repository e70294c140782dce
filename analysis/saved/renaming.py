"""Recipes follow a factor or level that is renamed. They mean what they meant, so a planned one stays planned."""

import re
from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from experiments.design.document import Design
from experiments.design.materials import Materials
from experiments.models import Experiment
from surveys.records.columns import columns_for, factor_columns

from ..recipe import PlannedComparison, Recipe, RowFilter
from ..stats.formulas.writing import as_in_formula

# A name in backticks, or a whole word that calls no function and names no argument.
NAME_IN_FORMULA = re.compile(r"""`[^`]+`|[^\s~+\-*/:^()|`,=]++(?!\s*[(=])|[^\s~+\-*/:^()|`,=]+(?P<is_called>)""")


@dataclass(frozen=True)
class NewNames:
    """Each by its earlier name."""

    columns: dict[str, str]
    values: dict[str, dict[str, str]]  # by column

    def column(self, name: str) -> str:
        return self.columns.get(name, name)

    def value(self, column: str, value: str) -> str:
        return self.values.get(column, {}).get(value, value)

    def levels(self, levels: dict[str, str]) -> dict[str, str]:
        return {self.column(name): self.value(name, level) for name, level in levels.items()}

    def formula(self, text: str) -> str:
        def renamed(found: re.Match[str]) -> str:
            name = found[0].strip("`")
            is_kept = found["is_called"] is not None or self.column(name) == name
            return found[0] if is_kept else as_in_formula(self.column(name))

        return NAME_IN_FORMULA.sub(renamed, text)

    def row_filter(self, old: RowFilter) -> RowFilter:
        keep = [self.value(old.column, value) for value in old.keep]
        drop = [self.value(old.column, value) for value in old.drop]
        return replace(old, column=self.column(old.column), keep=keep, drop=drop)

    def comparison(self, old: PlannedComparison) -> PlannedComparison:
        return replace(old, these=list(map(self.levels, old.these)), against=list(map(self.levels, old.against)))

    def recipe(self, old: Recipe) -> Recipe:
        return replace(
            old,
            rows=list(map(self.row_filter, old.rows)),
            response=self.column(old.response),
            yes=[self.value(old.response, value) for value in old.yes],
            groups=old.groups and list(map(self.column, old.groups)),
            covariates=list(map(self.column, old.covariates)),
            random=list(map(self.column, old.random)),
            comparisons=list(map(self.comparison, old.comparisons)),
            formula=self.formula(old.formula),
            reference=self.levels(old.reference),
            means=list(map(self.formula, old.means)),
            compare_with=list(map(self.formula, old.compare_with)),
        )


def _other_columns(materials: Materials) -> list[str]:
    """One of these changes its name if a factor takes it."""
    of_factors = factor_columns(materials).values()
    return [column.name for column in columns_for(materials, platform_ids=False) if column.name not in of_factors]


def _new_names(before: Materials, after: Materials) -> NewNames:
    """Renaming moves nothing, so the two designs match by position."""
    old_columns = factor_columns(before)
    new_columns = factor_columns(after)
    columns = dict(zip(_other_columns(before), _other_columns(after), strict=True))
    values: dict[str, dict[str, str]] = defaultdict(dict)
    for old, new in zip(before.design.contrasts, after.design.contrasts, strict=True):
        values["contrast"][old.name] = new.name
        for old_factor, new_factor in zip(old.factors, new.factors, strict=True):
            column = old_columns[old_factor.name]
            columns[column] = new_columns[new_factor.name]
            values[column].update(zip(old_factor.levels, new_factor.levels, strict=True))
    return NewNames(columns, values)


def follow_renaming(experiment: Experiment, before: Design, **_: Any) -> None:
    names = _new_names(Materials(before), experiment.materials)
    for saved in experiment.recipes.all():
        renamed = names.recipe(saved.recipe)
        if renamed != saved.recipe:
            saved.document = msgspec.to_builtins(renamed)
            saved.revision += 1
            saved.save()
