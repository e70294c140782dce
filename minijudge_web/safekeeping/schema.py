"""Which version's tables a database has. Its record of migrations tells, since a migration can rename any table."""

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations import RenameModel
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.db.models import Model

APPS = ("accounts", "experiments", "surveys", "analysis")


def has_been_set_up() -> bool:
    """False for a new database, and for one whose first migrating was cut short: neither has anything to keep."""
    migrated_apps = {app for app, _ in MigrationRecorder(connection).applied_migrations()}
    return {"experiments", "sessions"} <= migrated_apps


def from_later_version(executor: MigrationExecutor) -> bool:
    loader = executor.loader
    return any(app in APPS and (app, name) not in loader.graph.nodes for app, name in loader.applied_migrations)


def is_up_to_date() -> bool:
    loader = MigrationExecutor(connection).loader
    applied = {(app, name) for app, name in loader.applied_migrations if app in APPS}
    known = {(app, name) for app, name in loader.graph.nodes if app in APPS}
    return applied == known


def model_as_stored(model: type[Model], database: BaseDatabaseWrapper) -> type[Model]:
    """The model as it was at the database's last migration, when it and its table may have had other names."""
    executor = MigrationExecutor(database)
    loader = executor.loader
    app = model._meta.app_label
    name = model.__name__.lower()
    pending = executor.migration_plan(loader.graph.leaf_nodes())
    operations = [
        operation for migration, _ in pending if migration.app_label == app for operation in migration.operations
    ]
    for operation in reversed(operations):
        if isinstance(operation, RenameModel) and operation.new_name.lower() == name:
            name = operation.old_name.lower()
    applied = [key for key in loader.applied_migrations if key in loader.graph.nodes]
    return loader.graph.make_state(applied, real_apps=loader.unmigrated_apps).apps.get_model(app, name)
