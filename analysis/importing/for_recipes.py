"""Importing a file for one recipe, which calls its columns what the file does."""

from dataclasses import replace

from experiments.files import FileError
from experiments.files.tables import Table, folded
from experiments.tasks import Slider

from ..recipes.recipe import Recipe
from ..stats.formulas.syntax import parse_formula
from ..stats.inputs import unknown_column
from .columns import STANDARD_COLUMNS, kept_column
from .imported import Imported
from .mapping import NO_COLUMN, Mapping, completed
from .tidy import import_table


def columns_named(recipe: Recipe) -> list[str]:
    names = [recipe.response, *(wanted.column for wanted in recipe.rows)]
    names += [*(recipe.groups or []), *recipe.covariates, *recipe.random]
    for text in filter(None, [recipe.formula, *recipe.compare_with]):
        formula = parse_formula(text)
        names += formula.columns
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
        if name in STANDARD_COLUMNS:
            _refuse_other_meaning(name, imported.mapping, recipe)
        elif name not in rows:
            is_response = folded(name) == folded(imported.mapping.response)
            rows = rows.assign(**{name: rows["response"] if is_response else kept_column(stored, name)})
    return replace(imported, rows=rows)


def _refuse_other_meaning(name: str, mapping: Mapping, recipe: Recipe) -> None:
    source = mapping.uses.get(name, name)
    if name == "response" and not recipe.formula:  # It is the recipe's word for the answers, whatever their column.
        return
    if folded(source) != name and name != recipe.response:
        raise FileError(f"The name “{name}” is kept for the column that --{name} names. Rename the file's own.")


def _as_formula_implies(recipe: Recipe, table: Table, asked: Mapping) -> Mapping:
    """A formula says which columns are the response and the groups. It takes the others as they are."""
    formula = parse_formula(recipe.formula)
    header = set(map(folded, table.header))
    if not asked.response and folded(formula.response) in header:
        asked = replace(asked, response=formula.response)
    if not asked.factor and not asked.split:
        asked = replace(asked, factor=[NO_COLUMN], contrast=asked.contrast or NO_COLUMN)
    if recipe.family == "gaussian" and not asked.task and not asked.yes:
        asked = replace(asked, task=Slider.name)  # which takes any numbers

    guessed = completed(table, asked)
    taken = {folded(guessed.participant), folded(guessed.set)}
    others = (name for group in formula.groups for name in group if folded(name) in header - taken)
    participant = guessed.participant or next(others, guessed.set)
    return replace(asked, participant=participant, set=guessed.set or next(others, NO_COLUMN))
