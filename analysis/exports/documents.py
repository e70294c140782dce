"""The files that can be made from a result, whether it came from a survey or from a file."""

import re
from dataclasses import dataclass, field, replace
from datetime import date
from typing import cast

from django.template import Context, Engine

from experiments.base.assets import ASSETS_DIR

from ..plots.figure import Figure
from ..plots.figures import figures_for, forest_figures
from ..plots.model_means import means_figures
from ..plots.options import FigureOptions
from ..plots.scatters import scatter_figures
from ..stats.results import Result
from ..words import tables
from ..words.agreement import agreement_table, is_about_agreement
from ..words.detail_tables import described_tables
from ..words.examples import ExampleSentence
from ..words.methods import methods_paragraph
from ..words.model_tables import all_tables
from ..words.paragraphs import results_paragraphs
from ..words.procedure import Procedure
from ..words.references import references_for
from ..words.verdicts import caveats
from .item_tables import document_items, items_csv
from .latex import tables_document
from .r_formula import formula_script
from .r_menus import menu_script
from .r_script import r_script
from .sections import ContrastSection, contrast_section, summary_section

STYLESHEETS = ("base.css", "minijudge.css", "results.css")
SIMULATED = "These results are of simulated answers."
FIGURE_NAME = re.compile(r"figure-(?P<contrast>[0-9]{1,4})-(?P<figure>[\w-]+)\.(?P<kind>svg|pdf|png)")


@dataclass(frozen=True)
class Paragraphs:
    methods: str
    results: list[str]
    references: list[str]


@dataclass(frozen=True)
class Findings:
    title: str
    day: date
    result: Result
    csv_name: str
    procedure: Procedure | None = None
    factor_columns: dict[str, str] | None = None  # where they differ from the factors' names
    participants: list[int] | None = None  # where the CSV also has some who don't count
    examples: dict[str, list[ExampleSentence]] = field(default_factory=dict)  # by contrast

    @property
    def language(self) -> str:
        return self.procedure.language if self.procedure else ""

    def paragraphs(self) -> Paragraphs:
        methods = methods_paragraph(self.result, self.procedure)
        results = results_paragraphs(self.result)
        if self.result.simulated:  # They can be copied without the methods.
            results.insert(0, SIMULATED)
        return Paragraphs(methods, results, references_for(methods, has_usual_tables=not self.result.models))

    def section(self, index: int) -> ContrastSection:
        contrast = self.result.contrasts[index]
        examples = self.examples.get(contrast.coverage.contrast, [])
        return contrast_section(contrast, self.result, examples, index + 1, self.language)

    def figures(self, contrast: int) -> list[Figure]:
        """Contrasts count from 1, and 0 stands for all of them together."""
        if contrast == 0:
            return [*forest_figures(self.result), *means_figures(self.result), *scatter_figures(self.result)]
        if contrast > len(self.result.contrasts):
            return []
        return figures_for(self.result.contrasts[contrast - 1])

    def figure(self, contrast: int, name: str) -> Figure | None:
        return next((figure for figure in self.figures(contrast) if figure.name == name), None)


def _report(findings: Findings) -> str:
    result = findings.result
    context = {
        "title": findings.title,
        "date": findings.day.isoformat(),
        "stylesheet": "\n".join((ASSETS_DIR / "static" / name).read_text("utf-8") for name in STYLESHEETS),
        "result": result,
        "summary": summary_section(result),
        "sections": [findings.section(index) for index in range(len(result.contrasts))],
        "item_sections": document_items(result),
        "unfold_items": result.has_untested,
        "paragraphs": findings.paragraphs(),
    }
    # An engine of its own works without the site's settings, as `minijudge analyze` must.
    template = Engine([str(ASSETS_DIR / "templates")]).get_template("analysis/report.html")
    return template.render(Context(context, use_l10n=False, use_tz=False))


def _paragraphs(findings: Findings) -> str:
    paragraphs = findings.paragraphs()
    parts = ["Methods", paragraphs.methods, "Results", *paragraphs.results, "References", *paragraphs.references]
    return "\n\n".join(parts) + "\n"


def _tables(findings: Findings) -> str:
    result = findings.result
    sections = {}
    if result.models:
        sections[result.models[0].formula] = all_tables(result.models)
    if len(result.contrasts) > 1 and any(one.effects for one in result.contrasts):
        sections["Overview"] = [tables.overview_table(result)]
    if is_about_agreement(result):
        sections["Overview"].insert(0, agreement_table(result))
    for one in result.contrasts:
        models = tables.model_tables(one) + tables.myers_tables(one)
        sections[one.name] = described_tables(one) + tables.main_tables(one) + models
    for items in document_items(result):
        if items.is_flat_list or result.has_untested:
            sections[items.table.title] = [items.table, *items.details]
    return tables_document(sections, caveats(result), findings.language)


def _r_script(findings: Findings) -> str:
    if findings.result.models:
        return formula_script(findings.result, findings.csv_name, findings.participants)
    script = menu_script if findings.result.preparation else r_script
    return script(findings.result, findings.csv_name, findings.factor_columns or {}, findings.participants)


def _items(findings: Findings) -> str:
    return items_csv(findings.result)


DOCUMENTS = {
    "report.html": _report,
    "paragraphs.txt": _paragraphs,
    "tables.tex": _tables,
    "analysis.R": _r_script,
    "items.csv": _items,
}


def make_file(findings: Findings, name: str, options: FigureOptions | None = None) -> str | bytes | None:
    """One of DOCUMENTS, or a figure such as figure-1-conditions.png. None if there is no such file."""
    if name in DOCUMENTS:
        return DOCUMENTS[name](findings)
    asked = FIGURE_NAME.fullmatch(name)
    if asked is None:
        return None
    figure = findings.figure(int(asked["contrast"]), asked["figure"])
    if figure is None:
        return None
    from .images import ImageKind, as_image  # a large library, which few requests need

    figure = figure.with_options(options or FigureOptions())
    if findings.result.simulated:
        figure = replace(figure, chart=replace(figure.chart, footnote=SIMULATED))
    return as_image(figure.svg, cast(ImageKind, asked["kind"]))
