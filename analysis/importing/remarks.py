"""What the user should know about an imported table before trusting its result."""

from collections.abc import Iterator

import pandas as pd

from experiments.files.tables import folded

from .mapping import NO_COLUMN, Mapping, names_column
from .roles import listed

MOST_NAMED = 10


def reading_remark(mapping: Mapping) -> str:
    read_as = f"Read as a {mapping.task.replace('likert', 'Likert')} task"
    renamed = [
        f"{name} as the {use}" for use, name in mapping.uses.items() if names_column(name) and folded(name) != use
    ]
    if renamed:
        return f"{read_as}, with {', '.join(renamed)}."
    return f"{read_as}."


def filler_remark(count: int, labels_by_column: dict[str, list[str]]) -> str:
    if labels_by_column:
        return f"{count:,} rows are fillers ({listed(labels_by_column)})."
    return f"{count:,} rows are fillers."


def design_remarks(rows: pd.DataFrame, is_target: pd.Series, factors: list[str], mapping: Mapping) -> Iterator[str]:
    """The rows are those that the file doesn't mark as fillers."""
    targets = rows[is_target]
    if len(targets) < len(rows):
        yield f"{len(rows) - len(targets):,} rows have no set or condition, and count as fillers."
    repeats = targets.duplicated(["participant", "contrast", "set", *factors]).sum()
    if mapping.set != NO_COLUMN and repeats > 0.3 * len(targets):
        yield (
            f"{repeats:,} answers repeat a participant, set and condition. "
            "If set numbers restart in each contrast, name the contrast column."
        )


def answer_remarks(rows: pd.DataFrame) -> Iterator[str]:
    if missing := rows["response"].isna().sum():
        yield f"{missing:,} of {len(rows):,} answers are missing."


def participant_remarks(rows: pd.DataFrame, factors: list[str]) -> Iterator[str]:
    trial = ["participant", "contrast", "order"] if "order" in rows else ["participant", "contrast", "set", *factors]
    answers = rows.groupby("participant", observed=True).size()
    repeats = rows.duplicated(trial).groupby(rows["participant"], observed=True).sum()
    twice = answers.index[(answers >= 1.8 * answers.median()) & (repeats >= 0.4 * answers)]
    if len(twice):
        yield f"Participant {', '.join(twice[:MOST_NAMED])} took part twice. All their answers count as one person's."
    short = answers.index[answers < 0.75 * answers.quantile(0.75, interpolation="higher")]
    if len(short):
        names = ", ".join(short[:MOST_NAMED])
        yield f"Participant {names} has far fewer answers than the rest, and may not have finished."
