"""Commands that do statistics, with no server or database."""

import json
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any, get_args

import click
import msgspec

from analysis.stats.inputs import Coding

as_json = click.option("--json", "as_json", is_flag=True, help="Print JSON.")


def compiling_notice() -> AbstractContextManager[object]:
    """Says why the first model after installing is slow."""
    from numba.core import event

    class Notice(event.Listener):
        said = False

        def on_start(self, _: Any) -> None:
            if not self.said and sys.stderr.isatty():
                click.echo("Compiling the models. This takes up to a minute, once.", err=True)
            self.said = True

        def on_end(self, _: Any) -> None:
            pass

    return event.install_listener("numba:compile", Notice())


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.argument("formula")
@click.option("--family", type=click.Choice(["binomial", "gaussian", "ordinal"]), required=True)
@click.option("--reml", is_flag=True, help="Fit a gaussian model by REML, not maximum likelihood.")
@click.option("--priors", is_flag=True, help="Add weak priors on the coefficients and standard deviations.")
@click.option("--coding", type=click.Choice(get_args(Coding)), default="treatment", show_default=True)
@click.option("--reference", multiple=True, metavar="COL=LEVEL", help="A factor's reference level.")
@click.option("--means", multiple=True, metavar="'F | G'", help="Estimated means, with their pairwise contrasts.")
@click.option("--compare-with", multiple=True, metavar="FORMULA", help="Another model of the same rows.")
@as_json
def fit(
    file: Path, formula: str, compare_with: tuple[str, ...], reference: tuple[str, ...], as_json: bool, **options: Any
) -> None:
    """Fit one mixed model, written in lme4's formula syntax."""
    from analysis.importing.named_columns import open_table, read_columns
    from analysis.stats.formulas.syntax import parse_formula
    from analysis.stats.mixed.reporting import ModelRequest, describe_models, fit_models
    from analysis.words.model_tables import further_tables

    request = ModelRequest([formula, *compare_with], reference=reference_levels(reference), **options)
    parsed = list(map(parse_formula, request.formulas))
    predictors = [name for one in parsed for name in one.predictors]
    groups = [name for one in parsed for name in one.group_columns]
    table = open_table(file, [parsed[0].response, *predictors, *groups])
    data = read_columns(table, parsed[0].response, predictors, groups)
    with compiling_notice():
        fits = fit_models(request, data)
        models = describe_models(request, fits)
    if not as_json:
        click.echo("\n\n".join([repr(fits[0]), *(table.as_text() for table in further_tables(models))]))
        return
    described, *compared = msgspec.to_builtins(models)
    if compared:
        described["compared"] = compared
    click.echo(json.dumps(described, indent=2, ensure_ascii=False))


def reference_levels(pairs: tuple[str, ...]) -> dict[str, str]:
    """From options such as F=+that."""
    levels = {}
    for pair in pairs:
        column, equals, level = pair.partition("=")
        if not equals:
            raise click.UsageError(f"--reference takes COL=LEVEL, not “{pair}”.")
        levels[column.strip()] = level.strip()
    return levels
