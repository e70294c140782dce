"""Files that are whole or absent, and deletions that leave no trace."""

import os
import sqlite3
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import IO

from django.db import connection

UNFINISHED = ".unfinished-"
RETRY_SECONDS = 1
LONGEST_WAIT_SECONDS = 5
_retry_is_planned = threading.Lock()


@contextmanager
def written_whole(path: Path) -> Iterator[IO[bytes]]:
    """A private file that takes its name only once it is on disk, so that a full disk or a kill leaves no half."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    descriptor, draft = tempfile.mkstemp(dir=path.parent, prefix=UNFINISHED)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(descriptor)
        os.replace(draft, path)
    finally:
        Path(draft).unlink(missing_ok=True)


def _try_to_empty_journal(patience: float) -> bool:
    """False if a reader or writer was in the way. Answers wait for as long as this waits for readers."""
    if connection.vendor != "sqlite":
        return True
    address = f"{Path(connection.settings_dict['NAME']).resolve().as_uri()}?mode=rw"
    try:
        with closing(sqlite3.connect(address, uri=True, timeout=patience)) as own:
            was_blocked, _, _ = own.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()
    except sqlite3.Error as error:
        # Trying again at once won't mend a full disk or a damaged file. Housekeeping tries hourly.
        return not error.sqlite_errorname.startswith("SQLITE_BUSY")
    return not was_blocked


def _retry() -> None:
    _retry_is_planned.release()  # First, so that an erasure during this try plans another.
    if not _try_to_empty_journal(patience=0.05):
        _plan_retry()


def _plan_retry() -> None:
    if _retry_is_planned.acquire(blocking=False):
        timer = threading.Timer(RETRY_SECONDS, _retry)
        timer.daemon = True
        timer.start()


def empty_journal() -> None:
    """SQLite overwrites what is deleted, but its write-ahead log keeps the earlier pages until it is emptied.

    A backup or a long download prevents that while it reads, so this goes on trying in the background.
    """
    if not _try_to_empty_journal(patience=0.5):
        _plan_retry()


def empty_journal_before_leaving() -> None:
    """For a process that is about to end, and so can't try again later."""
    deadline = time.monotonic() + LONGEST_WAIT_SECONDS
    while not _try_to_empty_journal(patience=0.05) and time.monotonic() < deadline:
        time.sleep(0.2)
