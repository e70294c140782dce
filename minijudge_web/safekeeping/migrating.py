"""Bringing the database up to date, with a way back."""

import sqlite3
import sys
from typing import Any

from django.core.management import CommandError, call_command
from django.db import DEFAULT_DB_ALIAS, DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from .schema import from_later_version, has_been_set_up

MIGRATION_LOCK = 2009_2016  # Any number that nothing else on the database locks.


def migrate() -> None:
    """Processes that start together on PostgreSQL take turns."""
    try:
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        executor = MigrationExecutor(connection)
        if from_later_version(executor):
            raise CommandError(
                "This database was last used by a later MiniJudge. Upgrade this one, or restore an earlier backup: "
                "with --replace on SQLite, or into an empty PostgreSQL database."
            )
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    finally:
        connection.close()  # That frees the lock.


def back_up_first(using: str, plan: Any = None, **_: Any) -> None:
    # Every process loads this module as it starts, and few of them migrate.
    from .backups import automatic_folder, dated_name, write_backup

    if plan and using == DEFAULT_DB_ALIAS and has_been_set_up():
        path = automatic_folder() / dated_name("before-migrating")
        try:
            write_backup(path, with_audio=False)  # Migrations don't touch audio.
        except (OSError, DatabaseError, sqlite3.Error) as error:
            raise CommandError(f"The database can't be backed up ({error}), so it was left as it is.") from None
        print(f"Before updating the database, saved a copy as {path}", file=sys.stderr)
