"""Removes what has outlived its time. Every worker does this as it starts, and then hourly."""

import shutil
from datetime import timedelta
from pathlib import Path
from typing import Any

from celery.signals import worker_ready
from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.utils import timezone

from experiments.base.chores import keep_doing
from experiments.base.disk import UNFINISHED, empty_journal
from experiments.models import UNDO_PERIOD, Experiment, Recording
from experiments.rates.counting import forget_old_tallies
from experiments.storage.recordings import stored_audio
from surveys.models import Trial

from ..accounts.models import Mailing
from .backups import automatic_folder
from .schema import is_up_to_date

# Time for an upload to get its row, and for a restoring that began at the last moment to end.
GRACE = timedelta(hours=1)


def _remove_if_old(path: Path, age: timedelta) -> None:
    if not path.exists() or path.stat().st_mtime >= (timezone.now() - age).timestamp():
        return
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink()


def _purge(experiment: Experiment) -> None:
    digests = set(experiment.recordings.values_list("digest", flat=True))
    # One participant at a time, so that answers to other surveys never wait long for the database.
    for participant in experiment.participants.values_list("pk", flat=True):
        Trial.objects.filter(participant=participant).delete()
    experiment.delete()
    # Never all the audio that no row names: the site may have been started on the wrong database.
    for digest in digests - set(Recording.objects.values_list("digest", flat=True)):
        _remove_if_old(stored_audio(digest), GRACE)


def tidy_up() -> None:
    if not is_up_to_date():
        return
    for experiment in Experiment.objects.filter(deleted_at__lt=timezone.now() - UNDO_PERIOD - GRACE):
        _purge(experiment)
    for backup in automatic_folder().glob("before-*ing-*"):
        _remove_if_old(backup, UNDO_PERIOD)
    for folder in (settings.DATA_DIR, automatic_folder(), stored_audio("")):
        for left_by_a_kill in folder.glob(f"{UNFINISHED}*"):
            _remove_if_old(left_by_a_kill, timedelta(days=1))
    SessionStore.clear_expired()
    forget_old_tallies()
    Mailing.objects.filter(created_at__lt=timezone.now() - timedelta(days=1)).delete()
    empty_journal()


@worker_ready.connect
def _start(**_: Any) -> None:
    keep_doing(tidy_up, seconds=3600)
