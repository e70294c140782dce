"""A backup is a zip of a SQLite database and the audio, whichever database the site runs on."""

import tempfile
import zipfile
from pathlib import Path

from django.conf import settings
from django.utils import timezone

from experiments.base.disk import UNFINISHED, written_whole
from experiments.models import Recording
from experiments.storage.recordings import stored_audio

from .databases import opened, snapshot
from .schema import model_as_stored

DATABASE = "minijudge.sqlite3"


def dated_name(start: str) -> str:
    return f"{start}-{timezone.now():%Y%m%d-%H%M%S}.zip"


def automatic_folder() -> Path:
    return settings.DATA_DIR / "backups"


def _recording_names(database: Path) -> dict[str, str]:
    """Each recording's name, by the digest of its file."""
    with opened(database) as copy:
        recordings = model_as_stored(Recording, copy)._base_manager.using(copy.alias)
        return dict(recordings.values_list("digest", "name"))


def write_backup(path: Path, with_audio: bool = True) -> list[str]:
    """Returns the names of any recordings whose files are gone."""
    with (
        written_whole(path) as file,
        tempfile.TemporaryDirectory(dir=path.parent, prefix=UNFINISHED) as scratch,
        zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as backup,
    ):
        database = Path(scratch) / DATABASE
        snapshot(database)
        backup.write(database, DATABASE)
        # A recording is on disk before its row is, and never changes, so all that the snapshot names are there.
        names = _recording_names(database) if with_audio else {}
        present = {digest for digest in names if stored_audio(digest).exists()}
        for digest in present:
            backup.write(stored_audio(digest), f"audio/{digest}", zipfile.ZIP_STORED)
    return sorted(names[digest] for digest in names.keys() - present)
