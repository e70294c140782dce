"""Copies between the site's database and a SQLite file, which is the form that any backup takes."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import Any

from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.backends.sqlite3.base import DatabaseWrapper
from django.db.migrations.executor import MigrationExecutor

from experiments.base.disk import empty_journal_before_leaving

from .schema import APPS

ROWS_AT_ONCE = 2_000
LARGE_ROWS_AT_ONCE = 10  # for tables that hold files and results


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    alias = str(path)
    given: Any = {DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": path}}
    with_defaults = connections.configure_settings(given)[DEFAULT_DB_ALIAS]
    copy = DatabaseWrapper(with_defaults, alias)
    connections[alias] = copy
    try:
        yield copy
    finally:
        copy.close()
        del connections[alias]


def _copy_table(model: Any, source: Any, target: Any) -> None:
    fields = model._meta.concrete_fields
    table = target.ops.quote_name(model._meta.db_table)
    columns = ", ".join(target.ops.quote_name(field.column) for field in fields)
    placeholders = ", ".join("%s" for _ in fields)
    batch_size = LARGE_ROWS_AT_ONCE if model._meta.app_label == "analysis" else ROWS_AT_ONCE
    rows = model._base_manager.using(source.alias).order_by("pk").values_list(*(field.attname for field in fields))
    prepared = (
        [field.get_db_prep_save(value, target) for field, value in zip(fields, row, strict=True)]
        for row in rows.iterator(batch_size)
    )
    with target.cursor() as cursor:
        while batch := list(islice(prepared, batch_size)):
            cursor.executemany(f"INSERT INTO {table} ({columns}) VALUES ({placeholders})", batch)


def copy_rows(registry: Any, source: Any, target: Any) -> None:
    """Replace the target's rows, all or none. Saving them as models would put today's date on each."""
    models = [model for model in registry.get_models() if model._meta.app_label in APPS]
    # Foreign keys are checked at the commit, so the order of tables doesn't matter.
    with transaction.atomic(target.alias), target.cursor() as cursor:
        tables = [model._meta.db_table for model in [*models, registry.get_model("sessions", "Session")]]
        for statement in target.ops.sql_flush(no_style(), tables):
            cursor.execute(statement)
        for model in models:
            _copy_table(model, source, target)
        for statement in target.ops.sequence_reset_sql(no_style(), models):
            cursor.execute(statement)


def snapshot(path: Path) -> None:
    """The database as it stood at one moment, taken without holding up those who are answering."""
    if connection.vendor == "sqlite":
        try:
            with connection.cursor() as cursor:
                cursor.execute("VACUUM INTO %s", [str(path)])
        finally:
            empty_journal_before_leaving()  # While this read, the log had to keep whatever was erased.
        with closing(sqlite3.connect(path)) as file:  # A session's key would open its account.
            file.executescript("PRAGMA secure_delete=ON; DELETE FROM django_session")
        return
    with opened(path) as copy, transaction.atomic(), connection.cursor() as cursor:
        cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        # The site may not have been migrated since an upgrade, so the copy gets the tables that it really has.
        applied = MigrationExecutor(connection).loader.applied_migrations
        executor = MigrationExecutor(copy)
        everything = executor.migration_plan(executor.loader.graph.leaf_nodes())
        plan = [
            (migration, backwards)
            for migration, backwards in everything
            if (migration.app_label, migration.name) in applied
        ]
        state = executor.migrate([], plan)
        copy_rows(state.apps, connection, copy)


def is_in_use() -> bool:
    """Whether another process has the database open."""
    if connection.vendor != "sqlite":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity "
                "WHERE datname = current_database() AND pid <> pg_backend_pid() AND backend_type = 'client backend'"
            )
            return cursor.fetchone() is not None
    connection.close()
    try:
        with closing(sqlite3.connect(connection.settings_dict["NAME"], timeout=0)) as own:
            own.execute("PRAGMA journal_mode=DELETE")  # SQLite leaves WAL mode only for its sole user.
    except sqlite3.Error as error:
        return error.sqlite_errorname == "SQLITE_BUSY"
    return False
