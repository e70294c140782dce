"""From a results file and its mapping to the tidy table. Only the chosen columns reach it."""

import re
from dataclasses import dataclass, replace

import pandas as pd

from experiments.files import FileError
from experiments.files.design import crossed_parts
from experiments.files.tables import Table, folded

from ..stats.results import USUAL_SMALLEST_EFFECT
from ..stats.table import labelled
from .answers import read_answers
from .mapping import CONDITION_NAMES, Mapping, MappingError, column_named, completed
from .own_files import is_own_snap_study, is_simulated
from .remarks import design_remarks, participant_remarks
from .roles import labels_of_role, listed
from .rows import matches, rows_in_use

STANDARD = ("participant", "order", "contrast", "set", "response", "role", "exclusion")


@dataclass(frozen=True)
class Imported:
    table: pd.DataFrame  # participant, contrast, set, response, perhaps order, and the factors under their names
    factors: list[str]
    task: str
    choice: list[str]  # in forced choice, the labels, with the one coded 1 first
    notes: list[str]
    smallest_effect: float = USUAL_SMALLEST_EFFECT
    is_snap: bool = False
    simulated: bool = False


def _labels(table: Table, name: str) -> pd.Series:
    index = table.index(name)
    whole = {
        cell: label and re.sub(r"^([+-]?\d+)[.,]0$", r"\1", label.replace("−", "-"))
        for cell, label in table.labels(index).items()
    }
    return pd.Series(table.column(index), dtype="category").map(whole).astype(object)


def _split(table: Table, rule: str) -> tuple[str, pd.Series]:
    found = re.fullmatch(r"([^=]+)=([^:]+):(.+=.+)", rule)
    if not found or not all("=" in part for part in found[3].split(",")):
        raise MappingError("split", f"“{rule}” must look like Length=condition:a|b=short,c|d=long.")
    cases = [(patterns, level.strip()) for patterns, _, level in (part.rpartition("=") for part in found[3].split(","))]
    cells = pd.Series(table.column(table.index(found[2].strip())), dtype=object)
    levels = {cell: next((level for patterns, level in cases if matches(cell, patterns)), None) for cell in set(cells)}
    if unused := [patterns for patterns, level in cases if level not in levels.values()]:
        raise MappingError("split", f"No value of {found[2]} matches “{unused[0]}”.")
    return found[1].strip(), pd.Series(
        pd.Categorical(cells.map(levels), list(dict.fromkeys(level for _, level in cases)))
    )


def _fillers(table: Table, mapping: Mapping, notes: list[str]) -> pd.Series:
    found, marks = pd.Series(False, range(len(table.rows))), labels_of_role(table, mapping, "filler")
    for name, labels in marks.items():
        found |= pd.Series(table.column(table.index(name)), dtype=object).isin(labels)
    notes += [f"{found.sum():,} rows are fillers ({listed(marks)})."] * bool(marks)
    return found


def _factors(table: Table, mapping: Mapping, is_filler: pd.Series, guessed: bool) -> dict[str, pd.Series]:
    factors = {name: labelled(_labels(table, name).mask(is_filler)) for name in mapping.factor}
    if guessed and len(factors) == 1 and folded(mapping.factor[0]) in CONDITION_NAMES:
        conditions = factors[mapping.factor[0]]
        parts = crossed_parts(list(conditions.cat.categories))
        if (count := len(next(iter(parts.values()), ()))) > 1:
            columns = (
                conditions.astype(object).map({label: own[index] for label, own in parts.items()})
                for index in range(count)
            )
            factors = {f"Factor {letter}": labelled(column) for letter, column in zip("ABC", columns, strict=False)}
    factors |= {name: levels.mask(is_filler) for name, levels in (_split(table, rule) for rule in mapping.split)}
    return {f"{name}_factor" if name in STANDARD else name: levels for name, levels in factors.items()}


def _settle_sets(
    data: pd.DataFrame, factors: list[str], mapping: Mapping, declared: bool, notes: list[str]
) -> pd.Series:
    """An item that occurs in one condition only is a single sentence, or a set whose factors vary between sets."""
    items = (
        data.dropna(subset=["set", "contrast"])
        .dropna(subset=factors, how="all")[["contrast", "set", *factors]]
        .drop_duplicates()
    )
    kind = mapping.items or ("sets" if declared or "set" in folded(mapping.set) else "")
    if not factors or items.empty or kind == "sets" or items.duplicated(["contrast", "set"]).any():
        return data["set"]
    items = items.sort_values("set")
    rank = items.groupby(["contrast", *factors], observed=True, dropna=False).cumcount() + 1
    if not kind and not folded(mapping.set).startswith("sentence") and rank.max() > 1:
        question = (
            f"Each {mapping.set} is in one condition only. Does it name single sentences, "
            "or sets that the factors vary between?"
        )
        raise MappingError("items", question, ["sentences", "sets"])
    notes.append(f"{mapping.set} names single sentences. The first of each condition is taken as set 1, and so on.")
    return labelled(
        data[["contrast", "set"]].merge(items.assign(rank=rank), how="left", on=["contrast", "set"])["rank"]
    )


def tidy(table: Table, asked: Mapping) -> Imported:
    notes: list[str] = []
    if not 0 < asked.smallest_effect < 100:
        raise FileError("The smallest effect of interest must be a number of log odds above zero, such as 0.5.")
    is_snap = is_own_snap_study(table)
    table = rows_in_use(table, asked, is_snap, notes)
    mapping = completed(table, asked)
    for use, what in (
        ("participant", "tells participants apart"),
        ("response", "has the answers"),
        ("set", "names the sets or items (or - for a single set)"),
    ):
        if not getattr(mapping, use):
            raise MappingError(use, f"Which column {what}? The columns are {', '.join(filter(None, table.header))}.")
    if not mapping.task and column_named(table, "othersentence"):
        mapping = replace(mapping, task="forced-choice")

    data = pd.DataFrame({"participant": labelled(_labels(table, mapping.participant))})
    data["set"] = labelled(_labels(table, mapping.set) if mapping.set != "-" else pd.Series("1", data.index))
    is_filler = _fillers(table, mapping, notes)
    factors = _factors(table, mapping, is_filler, guessed=not asked.factor)
    meanings, task, choice = read_answers(table, mapping, bool(factors))
    if not factors and task != "forced-choice":
        raise MappingError(
            "factor", f"Which columns are the factors? The columns are {', '.join(filter(None, table.header))}."
        )
    data["response"] = pd.Series(table.column(table.index(mapping.response)), dtype=object).map(meanings).astype(float)
    if (nobody := data["participant"].isna() & data["response"].notna()).any():
        raise FileError(f"Row {table.rows[nobody.argmax()].number} has an answer but no {mapping.participant}.")
    named = mapping.contrast not in ("", "-")
    names = (
        _labels(table, mapping.contrast) if named else pd.Series(" × ".join(factors) or mapping.response, data.index)
    )
    data["contrast"] = pd.Categorical(names.mask(is_filler), list(names[~is_filler].dropna().unique()))
    if mapping.order not in ("", "-"):
        positions = table.numbers(table.index(mapping.order))
        if positions is None and asked.order:
            raise MappingError("order", f"{mapping.order} must hold numbers to serve as the order.")
        if positions is not None:
            data["order"] = (
                pd.Series(table.column(table.index(mapping.order)), dtype=object).map(positions).astype(float)
            )
    data = data.assign(**factors)
    data["set"] = _settle_sets(
        data, list(factors), mapping, bool(asked.set) and not folded(asked.set).startswith("sentence"), notes
    )

    notes += design_remarks(data[~is_filler], list(factors), has_contrasts=named, has_sets=mapping.set != "-")

    used = {use: getattr(mapping, use) for use in ("participant", "set", "response", "order", "contrast")}
    read_as = ", ".join(f"{column} as the {use}" for use, column in used.items() if folded(column) not in ("", use))
    missing = int(data["response"].isna().sum())
    notes = [
        f"Read as a {task.replace('likert', 'Likert')} task{f', with {read_as}' * bool(read_as)}.",
        *notes,
        *[f"{missing:,} of {len(data):,} answers are missing."] * bool(missing),
    ]
    return Imported(
        data,
        list(factors),
        task,
        choice if task == "forced-choice" else [],
        notes + participant_remarks(data, list(factors)),
        asked.smallest_effect,
        is_snap,
        is_simulated(table),
    )
