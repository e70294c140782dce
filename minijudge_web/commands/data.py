"""`minijudge backup` and `minijudge restore`."""

import os
import signal
import sqlite3
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from .site import set_up_django

MOST_NAMES_SHOWN = 10


@contextmanager
def _all_or_nothing(failure: str) -> Iterator[None]:
    set_up_django()
    from django.core.management import CommandError
    from django.db import DatabaseError

    signal.signal(signal.SIGTERM, lambda *_: sys.exit(143))  # so that the unfinished copy is removed
    try:
        yield
    except CommandError as error:
        raise click.UsageError(str(error)) from None
    except (OSError, DatabaseError, sqlite3.Error) as error:
        raise click.UsageError(f"{failure}: {str(error).splitlines()[0]}") from None


def _report_missing(names: list[str]) -> None:
    if not names:
        return
    shown = names[:MOST_NAMES_SHOWN]
    if len(names) > MOST_NAMES_SHOWN:
        shown.append("…")
    click.echo(f"These recordings have no file: {', '.join(shown)}", err=True)


@click.command()
@click.argument("target", type=click.Path(), default=".")
def backup(target: str) -> None:
    """Copy the whole site to a zip, while it runs. TARGET is a new file's name, or a folder."""
    with _all_or_nothing("No backup was made"):
        from django.conf import settings

        from ..safekeeping.backups import dated_name, write_backup
        from ..safekeeping.schema import has_been_set_up

        path = Path(target)
        if path.is_dir() or target.endswith(("/", os.sep)):
            path /= dated_name("minijudge")
        if path.exists():
            raise click.UsageError(f"{path} exists, and a backup replaces nothing. Choose another name.")
        if not has_been_set_up():
            raise click.UsageError(f"The site in {settings.DATA_DIR} has no data. Check its settings.")
        _report_missing(write_backup(path))
    click.echo(path.resolve())


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--replace", is_flag=True, help="Replace a stopped site's data, which is backed up first.")
def restore(file: Path, replace: bool) -> None:
    """Fill a new site from a backup, on either database."""
    with _all_or_nothing("Nothing was restored"):
        from experiments.models import Experiment

        from ..accounts.models import User
        from ..safekeeping.restoring import restore_backup

        restored = restore_backup(file, replace)
    _report_missing(restored.missing_recordings)
    if restored.earlier_data:
        click.echo(f"What was here before is in {restored.earlier_data}")
    click.echo(f"Restored. Accounts: {User.objects.count():,}. Experiments: {Experiment.objects.count():,}.")
