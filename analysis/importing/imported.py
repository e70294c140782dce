"""A results file once it has been read."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import pandas as pd

from experiments.text.spreadsheets import as_text

from ..judgments.frame import JudgmentFrame
from ..stats.inputs import Claim
from ..stats.results import StudyFactor
from ..stats.table import claims_in, standard_table
from .mapping import Mapping
from .predictions import conditions_of, star_for, with_stars
from .source import Source

LEADING_COLUMNS = ("participant", "order", "contrast", "set")
TRAILING_COLUMNS = ("response", "role", "exclusion")
PREDICTION_NOTE = "The prediction was entered with the imported answers, after they had been collected."


class Cell(NamedTuple):
    """How much was judged in one condition."""

    contrast: str
    levels: str
    judgments: int
    speakers: int
    sets: int
    star: str  # what stars it


@dataclass(frozen=True)
class Imported:
    source: Source
    mapping: Mapping  # of the source's columns, with the guesses settled
    rows: pd.DataFrame  # participant, contrast, set, response, perhaps order, the factors and the kept columns
    factors: list[str]
    choice: list[str]  # in forced choice, the answers, with the predicted one first
    notes: list[str]
    claims: list[Claim]

    def predicting(self, stars: list[str]) -> Imported:
        claims = with_stars(self.claims, stars, self.mapping.task)
        return replace(self, mapping=replace(self.mapping, star=stars), claims=claims)

    @cached_property
    def judgments(self) -> JudgmentFrame:
        notes = list(self.notes)
        if any(claim.starred or claim.choice for claim in self.claims):
            notes.append(PREDICTION_NOTE)
        roles = is_target(self.rows, self.claims).map({True: "target", False: "filler"})
        rows = self.rows.assign(role=roles)
        return JudgmentFrame(
            rows,
            self.claims,
            self.mapping.task,
            stated_range=self.mapping.stated_range,
            smallest_effect=self.mapping.smallest_effect,
            notes=notes,
            simulated=self.source.facts.simulated,
            joined=rows,
        )

    def cells(self) -> Iterator[Cell]:
        """Those that have answers."""
        answered = self.rows.dropna(subset=["set", "response"])
        for claim in self.claims:
            in_contrast = answered[answered["contrast"] == claim.name]
            by_condition = dict(iter(in_contrast.groupby(["contrast", *claim.columns], observed=True)))
            for condition in conditions_of(claim):
                contrast, *levels = condition.values()
                rows = by_condition.get((contrast, *levels))
                if rows is not None:
                    yield Cell(
                        contrast,
                        ", ".join(levels),
                        judgments=len(rows),
                        speakers=rows["participant"].nunique(),
                        sets=rows["set"].nunique(),
                        star=star_for(condition, self.claims),
                    )

    def csv_rows(self) -> Iterator[tuple[str, ...]]:
        """In the form of the judgments download, with the kept columns last."""
        rows = self.judgments.rows
        names = [*LEADING_COLUMNS, *self.factors, *TRAILING_COLUMNS]
        names += [name for name in rows if name not in names]
        rows = rows.reindex(columns=names)
        yield tuple(map(as_text, names))
        yield from zip(*(_csv_cells(rows[name]) for name in names), strict=True)


def _csv_cells(column: pd.Series) -> list[str]:
    written = {
        value: as_text(value) if isinstance(value, str) else f"{value:.15g}" for value in column.dropna().unique()
    }
    return [written.get(value, "") for value in column.tolist()]


def claims_of(rows: pd.DataFrame, factors: list[str], choice: list[str], mapping: Mapping, snap: bool) -> list[Claim]:
    """A claim for each contrast. Answers that don't suit the task are refused here."""
    labels: dict[str, str | None] = {name: name for name in ("participant", "set", "contrast")}
    order = "order" if "order" in rows else None
    standard = standard_table(rows, mapping.task, "response", labels, factors, order)
    predicted_choice = StudyFactor("Choice", choice) if len(choice) == 2 else None
    claims = [
        replace(claim, columns=[factor.name for factor in claim.factors], choice=predicted_choice)
        for claim in claims_in(standard, factors, mapping.task, snap, is_flat=mapping.flat and not factors)
    ]
    return with_stars(claims, mapping.star, mapping.task)


def is_target(rows: pd.DataFrame, claims: list[Claim]) -> pd.Series:
    """Whether each row has a set and a condition in some contrast. The others count as fillers."""
    has_condition = pd.Series(False, rows.index)
    for claim in claims:
        has_condition |= (rows["contrast"] == claim.name) & rows[claim.columns].notna().all(axis="columns")
    return has_condition & rows["set"].notna()
