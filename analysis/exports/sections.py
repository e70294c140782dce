"""A result laid out for reading: the same for the results page and the report. Needs no Django."""

from typing import Any

from ..plots.figures import figures_for, forest_figures
from ..stats.results import ContrastResult, Result
from ..words import tables
from ..words.examples import ExampleSentence, example_set
from ..words.numbers import count
from ..words.verdicts import caveats, empty_cells_sentence, statements, tally_sentence, to_generalise


def _notes(contrast: ContrastResult) -> list[str]:
    return [note for note in (empty_cells_sentence(contrast), *contrast.notes, to_generalise(contrast)) if note]


def contrast_section(contrast: ContrastResult, result: Result, examples: list[ExampleSentence]) -> dict[str, Any]:
    counts = [
        count(contrast.participants, "speaker"),
        count(contrast.sets, "set"),
        count(contrast.judgments, "judgment"),
    ]
    if contrast.missing:
        counts.append(count(contrast.missing, "missing answer"))
    return {
        "name": contrast.name,
        "counts": counts,
        "verdicts": statements(contrast, result),
        "example": example_set(examples, contrast, result),
        "notes": _notes(contrast),
        "figures": figures_for(contrast, result),
        "has_odd_set": any(unit.odd for unit in contrast.by_set),
        "tables": tables.main_tables(contrast, result),
        "coefficients_note": tables.coefficients_note(contrast),
        "model_tables": tables.model_tables(contrast),
        "myers_tables": tables.myers_tables(contrast),
    }


def summary_section(result: Result) -> dict[str, Any]:
    section: dict[str, Any] = {"caveats": caveats(result)}
    if len(result.contrasts) > 1:
        section |= {
            "tally": tally_sentence(result),
            "leads": [(one.name, statements(one, result)[:1], _notes(one)) for one in result.contrasts],
            "figures": forest_figures(result),
            "table": tables.overview_table(result),
        }
    return section
