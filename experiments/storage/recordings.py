"""Uploaded sounds, images and videos. They are stored under their digests, and served only after a check of who asks.

A stored recording is never replaced. To change what a sentence plays is to name another one, which is an edit of
the design like any other, and can be undone.
"""

import hashlib
import os.path
from collections.abc import Iterator
from itertools import batched
from pathlib import Path
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404, HttpResponseBase
from django.utils.http import http_date
from rest_framework.exceptions import ValidationError
from whitenoise.middleware import WhiteNoiseMiddleware
from whitenoise.responders import StaticFile

from ..base.disk import written_whole
from ..base.errors import Conflict
from ..design.media_formats import EXTENSIONS, identify, kind_of
from ..design.problems import Problem, abbreviated_list
from ..design.validation import clean_text, errors_of
from ..limits import LARGEST_RECORDING, LARGEST_VIDEO, MOST_SENTENCES
from ..models import Experiment, Recording

LONGEST_NAME = 200
# In place of a digest, for a recording that the design names and that has not been uploaded yet.
AWAITED = "awaited"
KIND_IN_WORDS = {"audio": "a sound", "image": "an image", "video": "a video"}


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
    """Lets the design name files that will be uploaded later."""
    named = experiment.materials.files
    digests = dict(experiment.recordings.values_list("name", "digest"))
    new = [clean_text(name, "A file's name", LONGEST_NAME) for name in named if name not in digests]
    Recording.objects.bulk_create(Recording(experiment=experiment, name=name, digest=AWAITED) for name in new)
    # Half-typed names would otherwise pile up.
    abandoned = {name for name, digest in digests.items() if digest == AWAITED}.difference(named)
    for names in batched(abandoned, 500, strict=False):
        experiment.recordings.filter(name__in=names).delete()


def refuse_absent_files(experiment: Experiment) -> None:
    named = experiment.materials.files
    if named and (absent := sorted(set(named) - set(experiment.recordings.values_list("name", flat=True)))):
        messages = [f"No recording called “{name}” has been uploaded." for name in absent[:20]]
        raise ValidationError({"contrasts": messages})


def awaited_names(experiment: Experiment) -> list[str]:
    """Of the files that the design is still waiting for."""
    awaited = set(experiment.recordings.filter(digest=AWAITED).values_list("name", flat=True))
    return [name for name in experiment.materials.files if name in awaited]


def file_problems(experiment: Experiment) -> Iterator[Problem]:
    if awaited := awaited_names(experiment):
        message = (
            f"Upload {abbreviated_list(awaited)}. "
            "In the editor, choose Recordings, Images or Videos from the menu above the grid."
        )
        yield Problem("missing-recording", message, blocking=True)
    types = dict(uploaded_recordings(experiment).values_list("name", "content_type"))
    for wanted, names in experiment.materials.media.items():
        for found in KIND_IN_WORDS:
            odd = sorted(name for name in names if found != wanted and kind_of(types.get(name, "")) == found)
            if not odd:
                continue
            message = (
                f"Where {KIND_IN_WORDS[wanted]} belongs, there is {KIND_IN_WORDS[found]}: {abbreviated_list(odd)}."
            )
            if wanted == "audio" and found == "video":
                yield Problem("video-as-sound", f"{message} Participants would only hear it.")
            else:
                yield Problem("wrong-kind-of-file", f"{message} Move it in the editor, or name another.", blocking=True)


def _checked(upload: Any, must_play: bool) -> CheckedFile:
    name = clean_text(upload.name, "A file's name", LONGEST_NAME)
    if upload.size > LARGEST_VIDEO:
        raise ValidationError(f"{name} is larger than {LARGEST_VIDEO // 2**20} MB. Export it at a lower quality.")
    content = upload.read()
    media = identify(content)
    if media is None:
        raise ValidationError(
            f"{name} is not MP3, WAV, M4A, Ogg, FLAC or WebM audio, "
            "a PNG, JPEG, GIF, WebP or AVIF image, or MP4 or WebM video."
        )
    kind = kind_of(media.content_type)
    if kind != "video" and upload.size > LARGEST_RECORDING:
        smaller = "MP3" if kind == "audio" else "JPEG"
        raise ValidationError(f"{name} is larger than {LARGEST_RECORDING // 2**20} MB. Save it as {smaller}.")
    if must_play and media.fault:
        raise ValidationError(f"{name} {media.fault}")
    return CheckedFile(name, hashlib.sha256(content).hexdigest(), media.content_type, upload)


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


def recording_response(request: Any, recording: Recording) -> HttpResponseBase:
    """The file, or the range of it that is asked for. Safari plays nothing from a server that can't give ranges."""
    if recording.digest == AWAITED:
        raise Http404
    headers = {
        "Content-Type": recording.content_type,
        "Accept-Ranges": "bytes",
        "Cache-Control": "private, no-cache",
        "ETag": f'"{recording.key}"',
        # The true dates would show participants the order in which the files were uploaded.
        "Last-Modified": http_date(0),
    }
    file = StaticFile(str(stored_audio(recording.digest)), list(headers.items()))
    return WhiteNoiseMiddleware.serve(file, request)
