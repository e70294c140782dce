"""`minijudge analyze`: the full analysis of a file, with no server or database."""

import json
import sys
from collections.abc import Callable
from dataclasses import fields
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from analysis.plots.options import FigureOptions
from analysis.stats.inputs import file_tasks
from analysis.stats.results import USUAL_SMALLEST_EFFECT, Result

from .figure_files import figure_files, figure_flags, take_figure_options
from .recipe_options import recipe_from, recipe_options
from .statistics import as_json, compiling_notice

if TYPE_CHECKING:
    from analysis.importing.imported import Imported
    from analysis.importing.mapping import Mapping

FLAG_FORMS = {
    "star": "FACTOR=LEVEL,…",
    "lowest": "NUMBER",
    "highest": "NUMBER",
    "task": "TASK",
    "yes": "LABEL",
    "scale": "LOWEST --scale NEXT …",
    "where": "COL=VALUE",
    "items": "sentences|sets",
    "split": "RULE",
}


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--participant", default="", metavar="COL")
@click.option("--set", default="", metavar="COL", help="The sentence sets or items; - if there is one set.")
@click.option("--factor", multiple=True, metavar="COL", help="Repeat it for each factor.")
@click.option("--response", default="", metavar="COL")
@click.option("--order", default="", metavar="COL")
@click.option("--contrast", default="", metavar="COL")
@click.option("--where", multiple=True, metavar="COL=VALUE", help="Keep only these rows. != leaves them out.")
@click.option("--task", type=click.Choice(list(file_tasks())))
@click.option("--lowest", type=float, help="The lowest answer that the scale allowed.")
@click.option("--highest", type=float, help="The highest answer that the scale allowed.")
@click.option("--star", multiple=True, metavar="CONDITION", help="Predicted to be worse: 'That=present,Gap=subject'.")
@click.option("--keep", multiple=True, metavar="COL", help="A further column for the CSV that --out writes.")
@click.option("--yes", default="", metavar="LABEL", help="The answer that means yes, or the predicted choice.")
@click.option(
    "--scale", multiple=True, metavar="LABELS", help="Verbal answers, lowest first: repeated, or with commas."
)
@click.option(
    "--split", multiple=True, metavar="RULE", help="A factor from a column: 'Gap=cond:a|b=object,c|d=subject'."
)
@click.option("--items", type=click.Choice(["sets", "sentences"]), help="What the set column names.")
@click.option(
    "--smallest-effect",
    type=click.FloatRange(0.01, 10),
    default=USUAL_SMALLEST_EFFECT,
    show_default=True,
    help="In log odds. An effect whose whole interval is smaller is called negligible.",
)
@click.option("--encoding", help="In place of the detected one.")
@click.option(
    "--out", type=click.Path(file_okay=False, path_type=Path), help="A folder for the report, figures and R script."
)
@figure_flags
@recipe_options
@as_json
def analyze(
    files: tuple[Path, ...],
    encoding: str | None,
    out: Path | None,
    recipe_file: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Analyse judgments collected anywhere. Columns left out are recognised by name. Several files are read as one."""
    from analysis.importing.for_recipes import columns_named, import_for
    from analysis.importing.mapping import LARGEST_RESULTS_FILE, Mapping, MappingError, results_table
    from analysis.importing.several_files import joined_tables
    from experiments.files import FileError
    from experiments.files.sheets import read_bytes

    if len({file.resolve() for file in files}) < len(files):
        raise click.UsageError("A file is named twice, so its answers would count twice.")
    figure_options = take_figure_options(options)
    if figure_options != FigureOptions() and not out:
        raise click.UsageError("Figures are drawn only with --out.")
    of_mapping = {field.name for field in fields(Mapping)}
    mapping = _mapping_from({name: value for name, value in options.items() if name in of_mapping})
    recipe = recipe_from(recipe_file, {name: value for name, value in options.items() if name not in of_mapping})
    with click.progressbar(length=100, file=sys.stderr, hidden=not sys.stderr.isatty()) as bar:

        def reporter(start: float, end: float) -> Callable[[float], None]:
            return lambda share: bar.update(int(start + (end - start) * share) - bar.pos)

        named = [mapping.participant, mapping.set, mapping.response, *mapping.factor, *columns_named(recipe)]
        tables = {}
        for number, file in enumerate(files):
            progress = reporter(40 * number / len(files), 40 * (number + 1) / len(files))
            try:
                tables[str(file)] = results_table(read_bytes(file, LARGEST_RESULTS_FILE), named, encoding, progress)
            except FileError as error:
                if len(files) == 1:
                    raise
                raise FileError(f"{file}: {error}") from None
        try:
            imported = import_for(recipe, joined_tables(tables), mapping)
        except MappingError as error:
            flag = f"--{error.option} {FLAG_FORMS.get(error.option, 'COL')}"
            raise click.UsageError(f"{error} Say so with {flag}.") from None
        from analysis.recipes.running import run_recipe  # the model engine, once the file is known to be good

        with compiling_notice():
            result = run_recipe(imported.judgments, recipe, reporter(50, 100))
    if out:
        _write(out, files[0].stem, imported, result, figure_options)
    click.echo(json.dumps(result.to_json(), indent=2, ensure_ascii=False) if as_json else _summary(result))


def _mapping_from(options: dict[str, Any]) -> Mapping:
    from analysis.importing.mapping import Mapping

    given = {name: value for name, value in options.items() if value is not None}
    given |= {name: list(value) for name, value in given.items() if isinstance(value, tuple)}
    if len(given["scale"]) == 1:
        given["scale"] = given["scale"][0].split(",")
    return Mapping(**given)


def _summary(result: Result) -> str:
    from analysis.exports.model_section import model_section
    from analysis.exports.sections import contrast_section
    from analysis.words.model_tables import all_tables
    from analysis.words.verdicts import tally_sentence

    parts = ["\n".join(result.notes), tally_sentence(result)]
    if model := model_section(result):
        parts += [f"== {model.formula}: {', '.join(model.counts)}", *model.warnings]
        parts += [click.wrap_text(f"{one.subject}: {one.label}. {one.in_full}", 100) for one in model.verdicts]
        if model.risks:
            parts += [click.wrap_text(model.risks, 100), f"The design calls for: {model.fuller_formula}"]
        parts += [*model.notes, *(table.as_text() for table in all_tables(result.models))]
    for section in (contrast_section(contrast, result, []) for contrast in result.contrasts):
        parts.append(f"== {section.name}: {', '.join(section.counts)}")
        parts += [click.wrap_text(f"{one.subject}: {one.label}. {one.in_full}", 100) for one in section.verdicts]
        parts += [*section.notes, *(table.as_text() for table in section.tables)]
    return "\n\n".join(filter(None, parts))


def _write(folder: Path, title: str, imported: Imported, result: Result, figure_options: FigureOptions) -> None:
    from django.conf import settings

    from analysis.exports.documents import DOCUMENTS, Findings, make_file
    from experiments.text.spreadsheets import csv_chunks

    if not settings.configured:
        settings.configure(USE_I18N=False)
    findings = Findings(title, date.today(), result, "analysed-judgments.csv")
    figures = figure_files(findings, figure_options)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        for name in (*DOCUMENTS, *figures):
            content = make_file(findings, name, figures.get(name)) or b""
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        with (folder / findings.csv_name).open("wb") as file:
            file.writelines(csv_chunks(imported.csv_rows()))
    except OSError as error:
        raise click.UsageError(f"Can't write to {folder}: {error.strerror}.") from None
