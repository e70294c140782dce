"""Restores an experiment from an archive: all of it, or nothing. No path in the zip is ever written to disk."""

import zipfile
import zlib
from typing import IO, Any

import msgspec
from django.conf import settings
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import transaction
from django.http import Http404
from django.utils import timezone
from rest_framework.exceptions import ValidationError

from experiments.design.cell_checks import LEFTOVER_CODES
from experiments.design.checks import design_problems
from experiments.design.corrections import correct_sentence
from experiments.design.fields import clean_text
from experiments.design.materials import materials_of
from experiments.design.questions import without_free_text
from experiments.design.recordings import add_recordings
from experiments.design.storage import create_experiment, update_experiment
from experiments.design.validation import errors_of
from experiments.limits import MOST_PARTICIPANTS
from experiments.models import Experiment
from surveys.models import NewTrial

from .format import AUDIO_FOLDER, FORMAT, RECORD, ArchivedParticipant, Record

LARGEST_RECORD = 100 * 2**20  # about four million answers


def _read(file: IO[bytes]) -> tuple[Record, list[SimpleUploadedFile]]:
    try:
        with zipfile.ZipFile(file) as archive:
            sizes, most = [member.file_size for member in archive.infolist()], 2 * settings.LARGEST_ARCHIVE
            if sum(sizes) > most:
                raise ValidationError(f"It unpacks to more than {most // 2**20:,} MB.")
            if damaged := archive.testzip():
                raise ValidationError(f"{damaged} in it is damaged.")
            # A folder that was unpacked and zipped again has its own name in front.
            root = next((name.removesuffix(RECORD) for name in archive.namelist() if name.endswith(RECORD)), "")
            if archive.getinfo(root + RECORD).file_size > LARGEST_RECORD:
                raise ValidationError(f"Its design and answers take more than {LARGEST_RECORD // 2**20} MB.")
            stored = msgspec.json.decode(archive.read(root + RECORD), type=dict)
            if stored.get("format") != FORMAT:
                raise ValidationError("It comes from a later MiniJudge. Upgrade this one.")
            record = msgspec.convert(stored, Record)
            if len(set(record.recordings.values())) < len(record.recordings):
                raise ValidationError("It names one recording several times.")
            return record, [
                SimpleUploadedFile(name, archive.read(root + AUDIO_FOLDER + path))
                for name, path in record.recordings.items()
            ]
    except (
        zipfile.BadZipFile,
        zlib.error,
        EOFError,
        RuntimeError,
        KeyError,
        ValueError,
        OSError,
        msgspec.MsgspecError,
    ) as error:
        raise ValidationError(f"It is damaged, or not from MiniJudge ({error}).") from None


def _add_participant(
    experiment: Experiment, one: ArchivedParticipant, opened_revision: int, ids: dict[int, int]
) -> None:
    materials, (low, high) = materials_of(experiment), experiment.answer_range
    counts = [contrast.list_count for contrast in materials.contrasts]
    shown = [
        tuple(ids.get(number, 0) for number in (trial.first, trial.second) if number is not None)
        for trial in one.trials
    ]
    if (
        len(one.lists) != len(counts)
        or not all(1 <= number <= count for number, count in zip(one.lists, counts, strict=True))
        or not all(tuple(sorted(pks)) in materials.items_by_key for pks in shown)
        or len(set(shown)) < len(shown)
        or not all(trial.value is None or low <= trial.value <= high for trial in one.trials)
    ):
        raise ValidationError(f"The answers of participant {one.number} don't fit its design.")
    participant = experiment.participants.create(
        **{
            name: getattr(one, name)
            for name in ("number", "place", "lists", "seed", "state", "excluded_by_rule", "on_paper")
        },
        revision=opened_revision + min(one.corrections_seen, experiment.revision),
        exclusion=clean_text(one.exclusion, "A reason for exclusion", 200),
        background=without_free_text(experiment, one.background),
        consent=experiment.consent_texts.get_or_create(text=clean_text(one.consent, "A consent text", 20_000))[0],
        started_at=None,
    )
    participant.add_trials(
        NewTrial(pks[0], pks[1] if pks[1:] else None, trial.value, trial.question_answer, trial.rt_ms)
        for trial, pks in zip(one.trials, shown, strict=True)
    )


@transaction.atomic
def _restore(owner: Any, record: Record, recordings: list[SimpleUploadedFile]) -> Experiment:
    experiment = create_experiment(owner, {"contrasts": [{"sets": [[None, None]]}]})
    if recordings:
        add_recordings(experiment, recordings)
    update_experiment(experiment, record.design)
    if record.participants is None:
        return experiment
    numbers = {one.number for one in record.participants}
    if not len(record.participants) == len(numbers) <= MOST_PARTICIPANTS:
        raise ValidationError("Its participants are too many, or their numbers repeat.")
    # Its design passed the checks when it opened, and fewer participants may have been planned since.
    excused = ("too-few-participants", *LEFTOVER_CODES)
    if blocking := [one.message for one in design_problems(experiment) if one.blocking and one.code not in excused]:
        raise ValidationError(blocking)
    experiment.state = Experiment.State.CLOSED
    experiment.save()
    opened_revision, ids = experiment.revision, dict(experiment.sentences.values_list("number", "pk"))
    for change in record.corrections:
        try:
            correct_sentence(experiment, change.sentence, {"text": change.text, "context": change.context}, None)
        except Http404:
            raise ValidationError(f"It corrects sentence {change.sentence}, which it doesn't have.") from None
    for one in record.participants:
        _add_participant(experiment, one, opened_revision, ids)
    experiment.seed, experiment.simulated = record.seed, record.simulated
    experiment.participants_started, experiment.opened_at = max(numbers, default=0), timezone.now()
    experiment.save()
    return experiment


def read_archive(owner: Any, file: IO[bytes] | None) -> Experiment:
    """One with answers comes back closed, and one without as a draft."""
    try:
        if file is None:
            raise ValidationError("No file was sent.")
        return _restore(owner, *_read(file))
    except ValidationError as error:
        raise ValidationError(
            {"file": ["This archive can't be opened, and nothing was imported.", *errors_of(error)]}
        ) from None
