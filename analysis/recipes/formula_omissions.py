"""The random effects that a design calls for (Barr et al. 2013), and which of them a formula leaves out."""

from dataclasses import replace
from math import prod

import pandas as pd

from ..stats.fitted_models import Omission
from ..stats.formulas.syntax import Formula, FormulaTerm, RandomBlock, Variable, term_name
from ..stats.formulas.writing import written
from ..stats.mixed.identification import FEWEST_LEVELS
from .columns import holds_numbers
from .formula_rows import distinct_sets

Group = tuple[str, ...]  # columns
UNITS = {"participant": "speakers", "set": "sentence sets", "sentence_id": "items", "sentence": "items"}


def find_omissions(formula: Formula, rows: pd.DataFrame) -> tuple[list[Omission], str]:
    """Also gives the formula that has them all, if there are any."""
    if "set" not in formula.columns and rows["set"].notna().all():
        rows = rows.assign(set=distinct_sets(rows))
    absent = _absent_groups(formula, rows)
    # A group such as participant:F is itself a way to write a slope.
    present = [group for group in formula.groups if not set(group) & set(formula.predictors)]
    omissions = []
    blocks = list(formula.random)
    for group in [*present, *absent]:
        needed = _missing_slopes(formula, rows, group)
        if not needed and group not in absent:
            continue
        slopes = list(dict.fromkeys(needed.values()))
        at_risk = filter(None, formula.fixed) if group in absent else needed
        omission = Omission(
            group=":".join(group),
            units=_units(rows, group),
            is_absent=group in absent,
            slopes=list(map(term_name, slopes)),
            terms=list(map(term_name, at_risk)),
        )
        omissions.append(omission)
        blocks = _with_slopes(blocks, group, slopes)
    return omissions, written(replace(formula, random=tuple(blocks))) if omissions else ""


def _level_count(rows: pd.DataFrame, columns: Group) -> int:
    return len(rows.drop_duplicates(list(dict.fromkeys(columns))))


def _divide_alike(rows: pd.DataFrame, first: Group, second: Group) -> bool:
    return _level_count(rows, first) == _level_count(rows, second) == _level_count(rows, first + second)


def _units(rows: pd.DataFrame, group: Group) -> str:
    for column, units in UNITS.items():
        if column in rows and _divide_alike(rows, (column,), group):
            is_flat_list = column == "set" and (rows["role"] == "item").all()
            return "items" if is_flat_list else units
    return ""


def _absent_groups(formula: Formula, rows: pd.DataFrame) -> list[Group]:
    """Speakers and items were both sampled. A column of any name that divides the rows as they do stands for them."""
    modelled = [*formula.groups, *((column,) for column in formula.predictors if not holds_numbers(rows[column]))]
    absent: list[Group] = []
    for alternatives in (["participant"], ["set", "sentence_id", "sentence"]):
        units = [(name,) for name in alternatives if name in rows and rows[name].notna().all()]
        if not units or any(_divide_alike(rows, unit, group) for unit in units for group in modelled):
            continue
        if FEWEST_LEVELS <= _level_count(rows, units[0]) < len(rows):
            absent.append(units[0])
    return absent


def _missing_slopes(formula: Formula, rows: pd.DataFrame, group: Group) -> dict[FormulaTerm, FormulaTerm]:
    """By fixed term, the part of it that varies within the group's levels, if the formula has no slope for that."""
    levels = rows.groupby(list(group), observed=True)
    if levels.ngroups < FEWEST_LEVELS:
        return {}
    varying = {name for name in formula.predictors if (levels[name].nunique() > 1).mean() > 0.5}
    missing = {}
    for term in formula.fixed:
        slope = tuple(variable for variable in term if variable.column in varying)
        # With one answer for each of a level's cells, a slope is no different from noise.
        is_measurable = len(rows) > levels.ngroups * prod(_cells(variable, rows) for variable in slope)
        if slope and is_measurable and not _has_slope(formula, rows, group, slope):
            missing[term] = slope
    return missing


def _cells(variable: Variable, rows: pd.DataFrame) -> int:
    column = rows[variable.column]
    if variable.outermost == "factor" or not holds_numbers(column):
        return column.nunique()
    return variable.calls[-1].degree + 1 if variable.calls else 2


def _has_slope(formula: Formula, rows: pd.DataFrame, group: Group, slope: FormulaTerm) -> bool:
    columns = tuple(variable.column for variable in slope)
    own_terms = [term for block in formula.random if block.group == group for term in block.terms]
    if any(set(columns) <= {variable.column for variable in term} for term in own_terms):
        return True
    return any(_divide_alike(rows, group + columns, other) for other in formula.groups)


def _with_slopes(blocks: list[RandomBlock], group: Group, slopes: list[FormulaTerm]) -> list[RandomBlock]:
    """The group's effects become one block, where its first one stood."""
    own_terms = [term for block in blocks if block.group == group for term in block.terms]
    terms = {frozenset(term): term for term in [(), *own_terms, *slopes]}
    fuller = RandomBlock(group, tuple(sorted(terms.values(), key=len)))
    return list(dict.fromkeys([*(fuller if block.group == group else block for block in blocks), fuller]))
