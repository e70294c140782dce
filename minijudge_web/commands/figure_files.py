"""The figures that `minijudge analyze --out` writes, and their flags."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from analysis.plots.options import OPTION_NAMES, FigureOptions, OptionError, read_options

if TYPE_CHECKING:
    from analysis.exports.documents import Findings

MOST_CONTRASTS_IN_EVERY_FORMAT = 10
# Each is named for its field of FigureOptions.
FLAGS = [
    click.option("--axis", default="", metavar="FACTOR", help="The factor along the figure's axis."),
    click.option("--colour", default="", metavar="FACTOR", help="The factor in colour."),
    click.option("--panels", default="", metavar="FACTOR", help="The factor in panels."),
    click.option("--show", default="", metavar="VIEW", help="means or distribution; for scatters, together or apart."),
    click.option("--greyscale", is_flag=True, help="Draw the figures without colour."),
    click.option(
        "--width", default="", metavar="WIDTH", help="Of the figures: one-column, two-columns or millimetres."
    ),
]


def figure_flags[Command: Callable[..., Any]](command: Command) -> Command:
    for flag in reversed(FLAGS):
        command = flag(command)
    return command


def take_figure_options(flags: dict[str, Any]) -> FigureOptions:
    """Removes them from the command's other flags."""
    try:
        return read_options({name: str(flags.pop(name)) for name in OPTION_NAMES})
    except OptionError as error:
        raise click.UsageError(str(error)) from None


def figure_files(findings: Findings, options: FigureOptions) -> dict[str, FigureOptions]:
    """The name of each file, with those of the options that suit its figure. Each option must suit some figure."""
    contrasts = len(findings.result.contrasts)
    kinds = ("svg", "pdf", "png") if contrasts <= MOST_CONTRASTS_IN_EVERY_FORMAT else ("svg",)
    files: dict[str, FigureOptions] = {}
    unused = options.as_query()
    for number in range(contrasts + 1):
        for figure in findings.figures(number):
            own = figure.options_that_apply(options)
            try:
                figure.with_options(own)
            except OptionError as error:
                raise click.UsageError(str(error)) from None
            files |= {f"figure-{number}-{figure.name}.{kind}": own for kind in kinds}
            unused = {name: value for name, value in unused.items() if name not in own.as_query()}
    if unused:
        flags = " or ".join(f"--{name} “{value}”" for name, value in unused.items())
        raise click.UsageError(f"No figure of this analysis can be drawn with {flags}.")
    return files
