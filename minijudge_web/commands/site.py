"""Commands that run or administer the site."""

import os
from collections.abc import Callable
from ipaddress import IPv4Address
from typing import Any

import click

from .. import start_django


def set_up_django() -> None:
    from django.core.exceptions import ImproperlyConfigured

    try:
        start_django()
    except ImproperlyConfigured as error:
        raise click.UsageError(str(error)) from None


def start_and_migrate() -> None:
    set_up_django()
    from django.core.management import CommandError
    from django.db import DatabaseError

    from ..safekeeping.migrating import migrate

    try:
        migrate()
    except CommandError as error:
        raise click.UsageError(str(error)) from None
    except DatabaseError as error:
        raise click.UsageError(f"The database can't be opened: {str(error).splitlines()[0]}") from None


def _server_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--no-browser", is_flag=True, help="Don't open a browser."),
        click.option("--lan", is_flag=True, help="Let other devices on this network connect."),
        click.option(
            "--host", type=IPv4Address, metavar="ADDRESS", help="Listen here, for a proxy on another machine."
        ),
        click.option("--port", type=click.IntRange(1, 65535), help="The default is the first free one from 8000."),
    ):
        command = option(command)
    return command


def _serve(
    port: int | None, host: IPv4Address | None, lan: bool, no_browser: bool, with_examples: bool = False
) -> None:
    from .. import launcher

    if host:
        address = str(host)
    elif lan:
        address = "0.0.0.0"
    else:
        address = "127.0.0.1"
    port = launcher.choose_port(address, port)
    if lan:
        os.environ["MINIJUDGE_LAN"] = "1"
    start_and_migrate()
    import webbrowser

    from django.conf import settings
    from django.db import connection

    from ..accounts.first_account import first_account_path

    if with_examples:
        from analysis.examples import add_examples

        add_examples()
    site = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    first_account = first_account_path()
    connection.close()

    def announce() -> None:
        click.echo(f"MiniJudge is running at {site}/ and keeps its data in {settings.DATA_DIR}. Ctrl-C stops it.")
        if settings.LAN_ADDRESSES:
            click.echo(f"Other devices on this network reach it at http://{settings.LAN_ADDRESSES[0]}:{port}/")
        if first_account:
            click.echo(f"Create the first account with this one-time link:\n{site}{first_account}")
        if not no_browser:
            webbrowser.open(site + (first_account or "/"))

    launcher.serve(address, port, settings.WEB_PROCESSES, settings.WORKERS, announce)


@click.command()
@_server_options
def serve(**options: Any) -> None:
    """Run the site and a worker."""
    _serve(**options)


@click.command()
@_server_options
def demo(**options: Any) -> None:
    """Run the site with simulated example experiments."""
    _serve(**options, with_examples=True)


@click.command()
def worker() -> None:
    """Run a worker alone."""
    from ..launcher import run_worker

    start_and_migrate()
    run_worker()


@click.command(context_settings={"ignore_unknown_options": True}, add_help_option=False)
@click.argument("arguments", nargs=-1, type=click.UNPROCESSED)
def manage(arguments: tuple[str, ...]) -> None:
    """Run one of Django's own commands."""
    from django.core.management import execute_from_command_line

    set_up_django()
    execute_from_command_line(["minijudge manage", *arguments])
