"""What an installation can set, and what it keeps in its data folder."""

import ipaddress
import os
import secrets
import socket
import stat
import tempfile
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import SplitResult, unquote, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

SETTINGS = {
    "MINIJUDGE_DATA_DIR": "The folder for the database, uploads and secret key.",
    "MINIJUDGE_PUBLIC_URL": "The address at which participants reach the site.",
    "MINIJUDGE_LAN": "1 to accept this computer's network addresses; --lan sets it.",
    "MINIJUDGE_DEBUG": "1 for Django's debug mode.",
    "MINIJUDGE_WEB_PROCESSES": "How many web processes `serve` runs.",
    "MINIJUDGE_WORKERS": "How many Celery workers `serve` runs.",
    "MINIJUDGE_MAIL_URL": "A mail server, for password links.",
    "MINIJUDGE_MAIL_FROM": "The sender of that mail.",
    "MINIJUDGE_SIGN_UP": "Email domains whose people can make their own accounts.",
    "DATABASE_URL": "A PostgreSQL database, in place of SQLite.",
    "REDIS_URL": "A Redis server to carry jobs, in place of a file.",
}
MAIL_PORTS = {"smtp": 25, "smtp+tls": 587, "smtps": 465}


def setting(name: str) -> str:
    assert name in SETTINGS, f"{name} is not a declared setting"
    return os.environ.get(name, "").strip()


def number(name: str, default: int, least: int) -> int:
    given = setting(name) or str(default)
    if not given.isdecimal() or not least <= int(given) <= 256:
        raise ImproperlyConfigured(f"{name} must be a whole number from {least} to 256, not {given}.")
    return int(given)


def data_folder() -> Path:
    folder = Path(setting("MINIJUDGE_DATA_DIR") or platformdirs.user_data_dir("minijudge", appauthor=False))
    folder = folder.expanduser().resolve()
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # One that was made by hand is closed to others too, unless it is a place for everyone, such as /tmp.
        mode = folder.stat().st_mode
        is_open_to_others = mode & (stat.S_IRWXG | stat.S_IRWXO)
        if is_open_to_others and not mode & stat.S_ISVTX:
            with suppress(PermissionError):  # A mounted volume can belong to another user.
                folder.chmod(0o700)
    except OSError as error:
        raise ImproperlyConfigured(f"Can't use {folder} for data ({error.strerror}). Set MINIJUDGE_DATA_DIR.") from None
    return folder


def secret_key(folder: Path) -> str:
    path = folder / "secret-key"
    if not path.exists():
        # Written whole under another name, so that processes that start together never read half a key.
        descriptor, draft = tempfile.mkstemp(dir=folder)
        with os.fdopen(descriptor, "w") as file:
            file.write(secrets.token_urlsafe(50))
            file.flush()
            os.fsync(descriptor)
        with suppress(FileExistsError):
            os.link(draft, path)
        os.unlink(draft)
    return path.read_text().strip()


def _url_parts(name: str) -> SplitResult:
    try:
        parts = urlsplit(setting(name))
        parts.port  # noqa: B018 (reading it checks it)
    except ValueError:
        raise ImproperlyConfigured(f"{name} can't be read. Percent-encode any punctuation in a password.") from None
    return parts


def database(folder: Path) -> Any:
    if not setting("DATABASE_URL"):
        return {"ENGINE": "django.db.backends.sqlite3", "NAME": folder / "minijudge.sqlite3"}
    try:
        return dj_database_url.parse(setting("DATABASE_URL"), conn_health_checks=True)
    except ValueError:
        raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host/name.") from None


def public_url() -> str:
    url = setting("MINIJUDGE_PUBLIC_URL").rstrip("/").lower()
    parts = _url_parts("MINIJUDGE_PUBLIC_URL")
    is_a_site = parts.scheme in ("http", "https") and parts.hostname
    has_more = parts.path.strip("/") or parts.query
    if url and (not is_a_site or has_more):
        raise ImproperlyConfigured(f"MINIJUDGE_PUBLIC_URL must look like https://judge.example.edu, not {url}.")
    return url.removesuffix(":443" if parts.scheme == "https" else ":80")  # as browsers write an origin


@dataclass(frozen=True)
class MailAccount:
    host: str
    port: int
    user: str
    password: str
    uses_starttls: bool
    uses_implicit_tls: bool
    sender: str


def mail_account() -> MailAccount | None:
    if not setting("MINIJUDGE_MAIL_URL"):
        return None
    parts = _url_parts("MINIJUDGE_MAIL_URL")
    if parts.scheme not in MAIL_PORTS or not parts.hostname:
        raise ImproperlyConfigured("MINIJUDGE_MAIL_URL must look like smtp+tls://user:password@mail.example.edu:587.")
    own_host = urlsplit(public_url()).hostname or "localhost"
    return MailAccount(
        host=parts.hostname,
        port=parts.port or MAIL_PORTS[parts.scheme],
        user=unquote(parts.username or ""),
        password=unquote(parts.password or ""),
        # A password is never sent in the clear.
        uses_starttls=parts.scheme == "smtp+tls" or (parts.scheme == "smtp" and bool(parts.password)),
        uses_implicit_tls=parts.scheme == "smtps",
        sender=setting("MINIJUDGE_MAIL_FROM") or f"minijudge@{own_host}",
    )


def sign_up_domains() -> list[str]:
    domains = setting("MINIJUDGE_SIGN_UP").lower().replace(",", " ").replace("@", " ").split()
    if domains and not setting("MINIJUDGE_MAIL_URL"):
        raise ImproperlyConfigured(
            "MINIJUDGE_SIGN_UP needs MINIJUDGE_MAIL_URL, to check that an address is its owner's."
        )
    return domains


def network_addresses() -> list[str]:
    """This computer's addresses that others might reach, those of a usual home or campus network first."""
    import psutil

    running = {name for name, status in psutil.net_if_stats().items() if status.isup}
    found = [
        ipaddress.IPv4Address(entry.address)
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if entry.family == socket.AF_INET and name in running
    ]
    usable = [address for address in found if not address.is_loopback and not address.is_link_local]
    # Containers and virtual machines make bridges whose own address ends in .1.
    usable.sort(key=lambda address: str(address).endswith(".1"))
    return [str(address) for address in usable]
