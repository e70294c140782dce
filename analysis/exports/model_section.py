"""A recipe's own model, laid out for reading: the same for the page, the report and the command line."""

from dataclasses import dataclass

from ..plots.figure import Figure
from ..plots.model_means import means_figures
from ..stats.fitted_models import IMPLAUSIBLE_SD
from ..stats.results import Result
from ..words import model_tables
from ..words.findings import sentence_case
from ..words.model_paragraphs import KINDS, double_counting_sentence, row_sentences
from ..words.model_verdicts import NOT_CONVERGED, comparison_sentences, model_statements, omission_sentences
from ..words.numbers import count
from ..words.text_table import TextTable
from ..words.verdicts import Statement

Z_TESTS = "These are Wald tests, as in R. With few speakers or sets, their p values are somewhat too low."


@dataclass(frozen=True)
class ModelSection:
    formula: str
    warnings: list[str]
    risks: str
    fuller_formula: str
    verdicts: list[Statement]
    counts: list[str]
    notes: list[str]
    figures: list[Figure]
    coefficients: list[TextTable]
    variances: list[TextTable]
    means: list[TextTable]
    comparison_sentences: list[str]
    comparison: TextTable | None


def model_section(result: Result) -> ModelSection | None:
    record = result.formula_record
    if record is None:
        return None
    model = result.models[0]
    warnings = [] if model.converged else [NOT_CONVERGED]
    if record.counted_twice:
        warnings.append(f"{double_counting_sentence(record)} To avoid that, keep the rows of one contrast.")
    warnings += [note for note in model.notes if note == IMPLAUSIBLE_SD]
    notes = [note for note in (*row_sentences(record), *model.notes) if note not in warnings]
    if model.family != "gaussian":
        notes.append(Z_TESTS)
    coefficients = [model_tables.coefficients_table(model)]
    if model.terms:
        coefficients.append(model_tables.terms_table(model))
    return ModelSection(
        formula=model.formula,
        warnings=warnings,
        risks=" ".join(omission_sentences(record)),
        fuller_formula=record.fuller_formula,
        verdicts=model_statements(model, record),
        counts=[sentence_case(KINDS[model.family]), count(result.participants, "speaker"), count(model.rows, "row")],
        notes=notes,
        figures=means_figures(result),
        coefficients=coefficients,
        variances=model_tables.variance_tables(model),
        means=model_tables.means_tables(model),
        comparison_sentences=comparison_sentences(result.models),
        comparison=model_tables.comparison_table(result.models) if len(result.models) > 1 else None,
    )
