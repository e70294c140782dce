"""Fills a site from a backup: all of it, or nothing."""

import hashlib
import shutil
import sqlite3
import tempfile
import zipfile
import zlib
from pathlib import Path
from typing import Any, NamedTuple

from django.apps import apps
from django.conf import settings
from django.core.management import CommandError
from django.db import DatabaseError, connection
from django.db.migrations.executor import MigrationExecutor

from experiments.base.disk import UNFINISHED, written_whole
from experiments.models import Experiment, Recording
from experiments.storage.recordings import stored_audio

from ..accounts.models import User
from .backups import DATABASE, automatic_folder, dated_name, write_backup
from .databases import copy_rows, is_in_use, opened
from .migrating import migrate
from .schema import from_later_version, has_been_set_up


class Restored(NamedTuple):
    earlier_data: Path | None  # where what was replaced now is
    missing_recordings: list[str]  # the names of those that have no file


def _unpack(path: Path, copy: Any) -> list[str]:
    """Brings the backup's database up to date, stores its audio, and names the recordings that have no file."""
    with zipfile.ZipFile(path) as backup:
        if DATABASE not in backup.namelist():
            raise CommandError(f"{path.name} is not a backup. An experiment's archive opens on the home page.")
        with backup.open(DATABASE) as stored, open(copy.settings_dict["NAME"], "wb") as unpacked:
            shutil.copyfileobj(stored, unpacked)
        executor = MigrationExecutor(copy)
        if not executor.loader.applied_migrations:
            raise zipfile.BadZipFile("its database is empty")
        if from_later_version(executor):
            raise CommandError(f"{path.name} comes from a later MiniJudge. Upgrade this one.")
        executor.migrate(executor.loader.graph.leaf_nodes())
        names = dict(Recording.objects.using(copy.alias).values_list("digest", "name"))
        included = {name.removeprefix("audio/") for name in backup.namelist()}
        for digest in names.keys() & included:
            content = backup.read(f"audio/{digest}")
            if hashlib.sha256(content).hexdigest() != digest:
                raise zipfile.BadZipFile(f"{names[digest]} has changed")
            with written_whole(stored_audio(digest)) as file:
                file.write(content)
    return sorted(name for digest, name in names.items() if not stored_audio(digest).exists())


def _set_aside() -> Path | None:
    if is_in_use():
        raise CommandError("MiniJudge is running, or another program has its database open. Stop it first.")
    kept = automatic_folder() / dated_name("before-restoring")
    try:
        if not has_been_set_up():
            return None
        write_backup(kept)
    except DatabaseError, sqlite3.Error:
        if connection.vendor != "sqlite":
            raise
        # A damaged file can't be read as a database, and something may still be saved from it.
        kept.parent.mkdir(exist_ok=True)
        own = Path(connection.settings_dict["NAME"])
        kept = kept.with_suffix(".sqlite3")
        for part in own.parent.glob(f"{own.name}*"):
            shutil.copy(part, kept.with_suffix(part.suffix))
    return kept


def _swap_database_file(replacement: Path) -> None:
    connection.close()
    own = Path(connection.settings_dict["NAME"])
    with written_whole(own) as file, replacement.open("rb") as restored:
        shutil.copyfileobj(restored, file)
        for journal in ("-wal", "-shm"):
            own.with_name(own.name + journal).unlink(missing_ok=True)


def restore_backup(path: Path, replace: bool) -> Restored:
    swaps_file = replace and connection.vendor == "sqlite"  # That works however damaged or new the old one is.
    if not swaps_file:
        migrate()
    if not replace and (User.objects.exists() or Experiment.objects.exists()):
        raise CommandError("This site already has accounts or experiments. To replace them all, add --replace.")
    with (
        tempfile.TemporaryDirectory(dir=settings.DATA_DIR, prefix=UNFINISHED) as scratch,
        opened(Path(scratch) / DATABASE) as copy,
    ):
        try:
            missing = _unpack(path, copy)
        except (zipfile.BadZipFile, zlib.error, EOFError, DatabaseError) as error:
            raise CommandError(f"{path.name} can't be restored: it is damaged, or not a backup ({error}).") from None
        earlier_data = _set_aside() if replace else None
        if swaps_file:
            _swap_database_file(copy.settings_dict["NAME"])
        else:
            copy_rows(apps, copy, connection)
    return Restored(earlier_data, missing)
