"""Uploaded audio. Files are stored under their digests, and never served without a check of who asks.

A stored recording is never replaced. To change what a sentence plays is to name another one, which is an edit of
the design like any other, and can be undone.
"""

import hashlib
import os.path
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import FileResponse, Http404
from rest_framework.exceptions import ValidationError

from ..base.disk import written_whole
from ..base.errors import Conflict
from ..design.audio_formats import EXTENSIONS, WAV, browsers_play_wav, format_of
from ..design.validation import clean_text, errors_of
from ..limits import LARGEST_RECORDING, MOST_SENTENCES
from ..models import Experiment, Recording

LONGEST_NAME = 200
# In place of a digest, for a recording that the design names and that has not been uploaded yet.
AWAITED = "awaited"


class CheckedFile(NamedTuple):
    name: str
    digest: str
    content_type: str
    upload: Any


def stored_audio(digest: str) -> Path:
    return Path(settings.MEDIA_ROOT, "audio", digest)


def uploaded_recordings(experiment: Experiment) -> QuerySet[Recording]:
    return experiment.recordings.exclude(digest=AWAITED)


def await_recordings(experiment: Experiment) -> None:
    """Lets a new experiment's design name files, which can only be uploaded once it exists."""
    names = [clean_text(name, "A file's name", LONGEST_NAME) for name in experiment.materials.files]
    Recording.objects.bulk_create(Recording(experiment=experiment, name=name, digest=AWAITED) for name in names)


def refuse_absent_files(experiment: Experiment) -> None:
    named = experiment.materials.files
    if named and (absent := sorted(set(named) - set(experiment.recordings.values_list("name", flat=True)))):
        messages = [f"No recording called “{name}” has been uploaded." for name in absent[:20]]
        raise ValidationError({"contrasts": messages})


def awaited_names(experiment: Experiment) -> list[str]:
    """Of the files that the design is still waiting for."""
    awaited = set(experiment.recordings.filter(digest=AWAITED).values_list("name", flat=True))
    return [name for name in experiment.materials.files if name in awaited]


def _checked(upload: Any, must_play: bool) -> CheckedFile:
    name = clean_text(upload.name, "A file's name", LONGEST_NAME)
    if upload.size > LARGEST_RECORDING:
        raise ValidationError(f"{name} is larger than {LARGEST_RECORDING // 2**20} MB. Save it as MP3.")
    content = upload.read()
    audio_format = format_of(content)
    if audio_format is None:
        raise ValidationError(f"{name} is not MP3, WAV, M4A, Ogg, FLAC or WebM audio.")
    if must_play and not audio_format.is_whole(content):
        raise ValidationError(f"{name} is cut short or damaged. Copy or export it again.")
    if must_play and audio_format is WAV and not browsers_play_wav(content):
        raise ValidationError(f"{name} is a kind of WAV that browsers can't play. Save it as 16-bit PCM.")
    return CheckedFile(name, hashlib.sha256(content).hexdigest(), audio_format.content_type, upload)


def _all_checked(uploads: list[Any], must_play: bool) -> list[CheckedFile]:
    files = []
    problems = []
    for upload in uploads:
        try:
            files.append(_checked(upload, must_play))
        except ValidationError as error:
            problems += errors_of(error)
    if problems and files:
        problems.append("None of the files was stored.")
    if problems:
        raise ValidationError({"files": problems})
    return files


def _free_name(file: CheckedFile, digests: dict[str, str]) -> str:
    """Its own name, or else a numbered one. The same file sent again gets the name that it got before."""
    stem, extension = os.path.splitext(file.name)
    name = file.name
    number = 1
    while digests.get(name, AWAITED) not in (AWAITED, file.digest):
        number += 1
        ending = f" (upload {number}){extension[:20]}"
        name = stem[: LONGEST_NAME - len(ending)] + ending
    return name


def _names_for(experiment: Experiment, files: list[CheckedFile], keep_both: bool) -> list[str]:
    if not experiment.is_draft:
        raise Conflict("The survey has opened, so its recordings can't change.")
    digests = dict(experiment.recordings.values_list("name", "digest"))
    names = []
    for file in files:
        name = _free_name(file, digests)
        if name != file.name and not keep_both:
            raise Conflict(
                f"A different recording is already called “{file.name}”, so nothing was stored. "
                "Rename the file, or send it with ?keep_both=1.",
                "name-taken",
            )
        digests[name] = file.digest
        names.append(name)
    if len(digests) > MOST_SENTENCES:
        raise ValidationError({"files": [f"An experiment can have at most {MOST_SENTENCES:,} recordings."]})
    return names


def _store(experiment: Experiment, files: list[CheckedFile], keep_both: bool) -> list[str]:
    _names_for(experiment, files, keep_both)  # A refusal should leave no file on the disk.
    for file in files:
        file.upload.seek(0)
        with written_whole(stored_audio(file.digest)) as stored:
            stored.write(file.upload.read())
    with transaction.atomic():
        experiment.lock()
        names = _names_for(experiment, files, keep_both)  # A colleague may have uploaded meanwhile.
        for name, file in zip(names, files, strict=True):
            fields = {"digest": file.digest, "content_type": file.content_type}
            experiment.recordings.update_or_create(name=name, defaults=fields)
    return names


def add_recordings(experiment: Experiment, uploads: list[Any], keep_both: bool = False) -> list[str]:
    """Stores all or none, and gives each one's name. With `keep_both`, a name that is taken gets a number."""
    if not uploads:
        raise ValidationError({"files": ["Choose at least one file."]})
    return _store(experiment, _all_checked(uploads, must_play=True), keep_both)


def restore_recordings(experiment: Experiment, uploads: list[Any]) -> None:
    """An archive must open even if it holds a damaged recording, as that is what its participants heard."""
    _store(experiment, _all_checked(uploads, must_play=False), keep_both=False)


def archived_name(recording: Recording) -> str:
    return recording.key + EXTENSIONS[recording.content_type]


def open_recording(recording: Recording) -> Any:
    return stored_audio(recording.digest).open("rb")


def audio_response(recording: Recording) -> FileResponse:
    if recording.digest == AWAITED:
        raise Http404
    file = open_recording(recording)
    return FileResponse(
        file, content_type=recording.content_type, filename="audio", headers={"Cache-Control": "private, no-cache"}
    )
