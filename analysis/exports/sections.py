"""A result laid out for reading: the same for the results page and the report. Needs no Django."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..plots.figures import Figure, figures_for, forest_figures
from ..stats.results import ContrastResult, Result
from ..words import tables
from ..words.examples import ExampleSentence, ExampleSet, example_set
from ..words.numbers import count
from ..words.tables import TextTable
from ..words.verdicts import Statement, caveats, empty_cells_sentence, statements, tally_sentence, to_generalise


@dataclass(frozen=True)
class ContrastSection:
    name: str
    number: int  # of its example
    language: str  # of its example
    counts: list[str]
    verdicts: list[Statement]
    example: ExampleSet | None
    notes: list[str]
    figures: list[Figure]
    has_odd_set: bool
    tables: list[TextTable]
    coefficients_note: str
    model_tables: list[TextTable]
    myers_tables: list[TextTable]


class Lead(NamedTuple):
    """A contrast in brief."""

    name: str
    verdicts: list[Statement]  # the main one, if there is any
    notes: list[str]


@dataclass(frozen=True)
class SummarySection:
    """What stands above the contrasts. A study of only one has just the caveats."""

    caveats: list[str]
    tally: str = ""
    leads: list[Lead] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    table: TextTable | None = None


def _notes(contrast: ContrastResult) -> list[str]:
    return [note for note in (empty_cells_sentence(contrast), *contrast.notes, to_generalise(contrast)) if note]


def contrast_section(
    contrast: ContrastResult, result: Result, examples: list[ExampleSentence], number: int = 1, language: str = ""
) -> ContrastSection:
    counts = [
        count(contrast.participants, "speaker"),
        count(contrast.sets, "set"),
        count(contrast.judgments, "judgment"),
    ]
    if contrast.missing:
        counts.append(count(contrast.missing, "missing answer"))
    return ContrastSection(
        name=contrast.name,
        number=number,
        language=language,
        counts=counts,
        verdicts=statements(contrast, result),
        example=example_set(examples, contrast, result),
        notes=_notes(contrast),
        figures=figures_for(contrast, result),
        has_odd_set=any(unit.odd for unit in contrast.by_set),
        tables=tables.main_tables(contrast, result),
        coefficients_note=tables.coefficients_note(contrast),
        model_tables=tables.model_tables(contrast),
        myers_tables=tables.myers_tables(contrast),
    )


def summary_section(result: Result) -> SummarySection:
    if len(result.contrasts) < 2:
        return SummarySection(caveats(result))
    leads = [Lead(contrast.name, statements(contrast, result)[:1], _notes(contrast)) for contrast in result.contrasts]
    return SummarySection(
        caveats=caveats(result),
        tally=tally_sentence(result),
        leads=leads,
        figures=forest_figures(result),
        table=tables.overview_table(result),
    )
