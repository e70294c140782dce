"""Importing a file for one recipe, which calls its columns what the file does."""

from dataclasses import replace

from experiments.design.document import Role
from experiments.files import FileError
from experiments.files.tables import Table, folded

from ..recipe import Recipe
from ..stats.formulas.syntax import parse_formula
from ..stats.inputs import unknown_column
from .columns import kept_column
from .imported import Imported
from .mapping import NO_COLUMN, Mapping, completed
from .tidy import import_table


def columns_named(recipe: Recipe) -> list[str]:
    names = [_response_of(recipe), *(wanted.column for wanted in recipe.rows)]
    names += [*(recipe.groups or []), *recipe.covariates, *recipe.random]
    for text in filter(None, [recipe.formula, *recipe.compare_with]):
        names += parse_formula(text).columns
    return list(dict.fromkeys(names))


def import_for(recipe: Recipe, table: Table, asked: Mapping) -> Imported:
    """Every column that the recipe names is there, under that name."""
    header = set(map(folded, table.header))
    names = [name for name in columns_named(recipe) if folded(name) in header]
    if recipe.formula:
        asked = _as_formula_implies(recipe, table, asked)
    is_flat = bool(recipe.formula or recipe.covariates or recipe.groups)
    imported = import_table(table, replace(asked, keep=[*asked.keep, *names], flat=is_flat))

    rows = imported.rows
    for name in columns_named(recipe):
        if name not in (*names, *rows, "role"):
            raise unknown_column(name, list(filter(None, table.header)))
    stored = imported.source.table()
    for name in names:
        if _means_something_else(name, imported, stored, recipe):
            raise FileError(f"MiniJudge has a column of its own called “{name}”. Give the file's another name.")
        if name not in rows:
            is_response = folded(name) == folded(imported.mapping.response)
            rows = rows.assign(**{name: rows["response"] if is_response else kept_column(stored, name)})
    return replace(imported, rows=rows)


def _means_something_else(name: str, imported: Imported, stored: Table, recipe: Recipe) -> bool:
    """Whether the table of judgments uses this name for another column than the file does."""
    if name == "role":
        return not set(stored.column(stored.index(name))) <= set(Role)
    if name == "response" and name == _response_of(recipe):  # It is then the answers, whatever their column.
        return False
    if name == "order" and name not in imported.rows:  # It can be word order, if only a formula will read it.
        return bool(imported.factors) or not recipe.formula
    return folded(imported.mapping.uses.get(name, name)) != folded(name)


def _response_of(recipe: Recipe) -> str:
    return parse_formula(recipe.formula).response if recipe.formula else recipe.response


def _as_formula_implies(recipe: Recipe, table: Table, asked: Mapping) -> Mapping:
    """A formula says which columns are the response and the groups. It takes the others as they are."""
    formula = parse_formula(recipe.formula)
    header = set(map(folded, table.header))
    if not asked.response and folded(formula.response) in header:
        asked = replace(asked, response=formula.response)
    if not asked.factor and not asked.split:
        asked = replace(asked, factor=[NO_COLUMN])

    guessed = completed(table, asked)
    taken = {folded(guessed.participant), folded(guessed.set)}
    others = (name for group in formula.groups for name in group if folded(name) in header - taken)
    participant = guessed.participant or next(others, guessed.set)
    return replace(asked, participant=participant, set=guessed.set or next(others, NO_COLUMN))
