"""A result laid out for reading: the same for the results page and the report. Needs no Django."""

from dataclasses import dataclass, field
from typing import NamedTuple

from ..plots.figure import Figure
from ..plots.figures import figures_for, forest_figures
from ..plots.scatters import scatter_figures
from ..stats.results import ContrastResult, Result
from ..words import tables
from ..words.agreement import agreement_sentence, agreement_table, is_about_agreement, lowest_agreement_first
from ..words.coverage import coverage_notes
from ..words.detail_tables import described_tables, missing_warning
from ..words.examples import ExampleSentence, ExampleSet, example_set
from ..words.items import baseline_sentences
from ..words.numbers import count
from ..words.recipe_effects import adjustment_notes
from ..words.speakers import own_effects_tables
from ..words.text_table import TextTable
from ..words.verdicts import Statement, caveats, empty_cells_sentence, statements, tally_sentence, to_generalise
from .model_section import ModelSection, model_section

FIGURES_IN_SIGHT = 2
MOST_LEADS_IN_SIGHT = 10


@dataclass(frozen=True)
class ContrastSection:
    name: str
    number: int  # of its example
    language: str  # of its example
    counts: list[str]
    verdicts: list[Statement]
    example: ExampleSet | None
    warning: str
    notes: list[str]
    described: list[TextTable]  # always in sight
    figures: list[Figure]
    more_figures: list[Figure]  # folded away
    has_odd_set: bool
    is_binary: bool
    tables: list[TextTable]
    speaker_tables: list[TextTable]
    coefficients_note: str
    model_tables: list[TextTable]
    myers_tables: list[TextTable]


class Lead(NamedTuple):
    """A contrast in brief."""

    name: str
    verdicts: list[Statement]  # the main one, if there is any
    notes: list[str]
    warning: str


class Agreement(NamedTuple):
    """A table with a row for each contrast."""

    sentence: str
    table: TextTable
    numbered_rows: list[tuple[int, list[str]]]  # each after its contrast's number


@dataclass(frozen=True)
class SummarySection:
    """What stands above the contrasts. A study of only one has just the caveats and the scatter plots."""

    caveats: list[str]
    scatters: list[Figure]
    tally: str = ""
    leads: list[Lead] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    table: TextTable | None = None
    model: ModelSection | None = None
    agreement: Agreement | None = None

    @property
    def folds_leads(self) -> bool:
        """So many verdicts would bury the table that sums them up."""
        return len(self.leads) > MOST_LEADS_IN_SIGHT and bool(self.table and self.table.rows)

    @property
    def warned_leads(self) -> list[Lead]:
        return [lead for lead in self.leads if lead.warning]


def _notes(contrast: ContrastResult) -> list[str]:
    notes = [empty_cells_sentence(contrast), *coverage_notes(contrast), *contrast.notes]
    notes += [*adjustment_notes(contrast), to_generalise(contrast)]
    notes += baseline_sentences(contrast.baselines, contrast.answer_scale)
    return [note for note in notes if note]


def contrast_section(
    contrast: ContrastResult, result: Result, examples: list[ExampleSentence], number: int = 1, language: str = ""
) -> ContrastSection:
    counts = [
        count(contrast.participants, "speaker"),
        count(contrast.sets, "item" if contrast.coverage.is_flat_list else "set"),
        count(contrast.judgments, "judgment"),
    ]
    if contrast.missing:
        counts.append(count(contrast.missing, "missing answer"))
    described = described_tables(contrast)
    tests = tables.main_tables(contrast)
    if contrast.untested:  # Its table of conditions is the whole result.
        described = tests + described
        tests = []
    figures = figures_for(contrast)
    has_only_covariates = bool(contrast.effects) and all(effect.kind == "covariate" for effect in contrast.effects)
    in_sight = 0 if has_only_covariates else FIGURES_IN_SIGHT  # The scatter plots then show the result.
    return ContrastSection(
        name=contrast.name,
        number=number,
        language=language,
        counts=counts,
        verdicts=statements(contrast, result),
        example=example_set(examples, contrast),
        warning=missing_warning(contrast),
        notes=_notes(contrast),
        described=described,
        figures=figures[:in_sight],
        more_figures=figures[in_sight:],
        has_odd_set=any(unit.odd for unit in contrast.by_set),
        is_binary=contrast.binary,
        tables=tests,
        speaker_tables=list(own_effects_tables(contrast)),
        coefficients_note=tables.coefficients_note(contrast),
        model_tables=tables.model_tables(contrast),
        myers_tables=tables.myers_tables(contrast),
    )


def _lead(contrast: ContrastResult, result: Result) -> Lead:
    verdicts = statements(contrast, result)[:1]
    notes = list(coverage_notes(contrast)) if verdicts else _notes(contrast)
    if "no room" in contrast.coverage.separations:
        notes.append("To compare them, add an analysis with a formula, which can hold more factors.")
    return Lead(contrast.name, verdicts, notes, missing_warning(contrast))


def _agreement(result: Result) -> Agreement | None:
    if not is_about_agreement(result):
        return None
    table = agreement_table(result)
    numbers = [index + 1 for index in lowest_agreement_first(result)]
    return Agreement(agreement_sentence(result), table, list(zip(numbers, table.rows, strict=True)))


def summary_section(result: Result) -> SummarySection:
    if len(result.contrasts) < 2:
        return SummarySection(caveats(result), scatter_figures(result), model=model_section(result))
    leads = [_lead(contrast, result) for contrast in result.contrasts]
    return SummarySection(
        caveats=caveats(result),
        scatters=scatter_figures(result),
        tally=tally_sentence(result),
        leads=leads,
        figures=forest_figures(result),
        table=tables.overview_table(result),
        agreement=_agreement(result),
    )
