"""Commands that make and open accounts."""

from typing import Any

import click

from .site import start_and_migrate


def _account(email: str) -> Any:
    start_and_migrate()
    from ..accounts.models import User
    from ..accounts.passwords import EmailForm

    if not EmailForm({"email": email}).is_valid():
        raise click.UsageError(f"“{email}” is not an email address.")
    return User.objects.find_or_add(email)


@click.command()
@click.argument("email")
def token(email: str) -> None:
    """Print a new API token, creating the account if needed."""
    user = _account(email)
    from ..accounts.models import ApiToken

    if not user.is_active:
        raise click.UsageError(f"The account {email} is closed. `minijudge invite` reopens it.")
    click.echo(ApiToken.issue(user, "Command line"))


@click.command()
@click.argument("email")
@click.option("--admin", is_flag=True, help="Make them an administrator.")
@click.option("--port", default=8000, help="The site's port, if it has no public address.")
def invite(email: str, admin: bool, port: int) -> None:
    """Print a link for choosing a password, creating or reopening the account if needed. Earlier links end."""
    user = _account(email)
    from django.conf import settings

    from ..accounts.models import PasswordLink

    user.is_active = True
    user.is_admin = user.is_admin or admin
    user.save(update_fields=["is_active", "is_admin"])
    site = settings.PUBLIC_URL or f"http://127.0.0.1:{port}"
    click.echo(site + PasswordLink.issue(user).path)
