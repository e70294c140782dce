"""Commands that do statistics, with no server or database."""

import json
import sys
from contextlib import AbstractContextManager
from pathlib import Path
from typing import Any

import click

from analysis.stats.inputs import Family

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
@as_json
def fit(file: Path, formula: str, family: Family, reml: bool, priors: bool, as_json: bool) -> None:
    """Fit one mixed model, written in lme4's formula syntax."""
    from analysis.importing.named_columns import open_table, read_columns
    from analysis.stats.mixed import fit_mixed
    from analysis.stats.mixed.formula import parse_formula

    parsed = parse_formula(formula)
    groups = [name for group in parsed.groups for name in group]
    table = open_table(file, [parsed.response, *parsed.predictors, *groups])
    data = read_columns(table, parsed.response, parsed.predictors, groups)
    with compiling_notice():
        model = fit_mixed(formula, data, family, reml=reml, priors=priors)
        coefficients = model.coefficients.to_dict("index")
    if not as_json:
        click.echo(model)
        return
    described = {
        "log_likelihood": model.log_likelihood,
        "coefficients": coefficients,
        "variance_components": model.variance_components.reset_index().to_dict("records"),
        "rows": len(model.answers),
        "converged": model.converged,
        "singular": model.singular,
        "separated": model.separated,
        "notes": model.notes,
    }
    click.echo(json.dumps(described, indent=2, ensure_ascii=False))
