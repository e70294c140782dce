"""The `minijudge` command. Each subcommand imports what it needs when it runs, so that help answers at once."""

import io
import os
import sys
from typing import NoReturn

import click

from analysis.stats import DataError
from experiments.files import FileError

from .commands import accounts, analyze, data, materials, power, site, statistics


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="minijudge")
def minijudge() -> None:
    """Linguistic judgment experiments. With no command, runs the site."""


for command in (
    site.serve,
    site.demo,
    site.worker,
    accounts.invite,
    accounts.token,
    data.backup,
    data.restore,
    site.manage,
    materials.materials,
    analyze.analyze,
    statistics.fit,
    power.power,
):
    minijudge.add_command(command)


def _with_default_command(arguments: list[str]) -> list[str]:
    """`minijudge` and `minijudge --port 8001` both mean `serve`."""
    if not arguments:
        return ["serve"]
    if arguments[0].startswith("-") and arguments[0] not in ("-h", "--help", "--version"):
        return ["serve", *arguments]
    return arguments


def _refuse(message: str) -> NoReturn:
    click.echo(f"minijudge: {message}", err=True)
    sys.exit(2)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")  # Sentences come in any script, whatever the locale.
    for library in ("OPENBLAS", "OMP", "MKL"):  # Their threads only slow matrices this small. Children inherit this.
        os.environ.setdefault(f"{library}_NUM_THREADS", "1")
    arguments = _with_default_command(sys.argv[1:])
    try:
        sys.exit(minijudge(arguments, prog_name="minijudge", standalone_mode=False))
    except click.ClickException as error:
        _refuse(error.format_message())
    except (DataError, FileError) as error:
        _refuse(str(error))
    except click.Abort:
        sys.exit(130)
