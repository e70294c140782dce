"""Restores an experiment from an archive: all of it, or nothing. No path in the zip is ever written to disk."""

import time
import zipfile
import zlib
from collections import deque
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
from experiments.design.recordings import restore_recordings
from experiments.design.settings import QuestionSerializer
from experiments.design.storage import create_experiment
from experiments.design.validation import errors_of
from experiments.limits import MOST_PARTICIPANTS
from experiments.models import UNDO_PERIOD, Experiment
from surveys.models import NewTrial, Trial

from .format import AUDIO_FOLDER, FORMAT, RECORD, ArchivedParticipant, Header, Record

LARGEST_RECORD = 100 * 2**20  # about four million answers
SECONDS_WRITING = 0.25
SECONDS_RESTING = 0.11  # A writer that is waiting for SQLite tries again every 0.1 s.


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
            stored = archive.read(root + RECORD)
            if msgspec.json.decode(stored, type=Header).format != FORMAT:
                raise ValidationError("It comes from a later MiniJudge. Upgrade this one.")
            record = msgspec.json.decode(stored, type=Record)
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


def _checked_trials(experiment: Experiment, one: ArchivedParticipant, ids: dict[int, int]) -> list[NewTrial]:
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
    return [
        NewTrial(pks[0], pks[1] if pks[1:] else None, trial.value, trial.question_answer, trial.rt_ms)
        for trial, pks in zip(one.trials, shown, strict=True)
    ]


def _add_participant(
    experiment: Experiment, one: ArchivedParticipant, trials: list[NewTrial], opened_revision: int
) -> None:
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
    participant.add_trials(trials)


def _add_participants(experiment: Experiment, participants: list[ArchivedParticipant], opened_revision: int) -> None:
    """A few at a time, so that answers to other surveys never wait long for the database."""
    ids = dict(experiment.sentences.values_list("number", "pk"))
    waiting = deque(participants)
    while waiting:
        deadline = time.monotonic() + SECONDS_WRITING
        with transaction.atomic():
            while waiting and time.monotonic() < deadline:
                one = waiting.popleft()
                _add_participant(experiment, one, _checked_trials(experiment, one, ids), opened_revision)
        if waiting:
            time.sleep(SECONDS_RESTING)


def _close_as_it_was(experiment: Experiment, record: Record) -> None:
    numbers = {one.number for one in record.participants or []}
    if not len(record.participants or []) == len(numbers) <= MOST_PARTICIPANTS:
        raise ValidationError("Its participants are too many, or their numbers repeat.")
    # Its design passed the checks when it opened, and fewer participants may have been planned since.
    excused = ("too-few-participants", *LEFTOVER_CODES)
    if blocking := [one.message for one in design_problems(experiment) if one.blocking and one.code not in excused]:
        raise ValidationError(blocking)
    experiment.state = Experiment.State.CLOSED
    experiment.seed = record.seed
    experiment.simulated = record.simulated
    experiment.participants_started = max(numbers, default=0)
    experiment.opened_at = timezone.now()
    experiment.earlier_questions = [QuestionSerializer().run_validation(one) for one in record.earlier_questions]
    experiment.save()
    for change in record.corrections:
        wording = {"text": change.text, "context": change.context}
        if change.question is not None:
            wording["question"] = change.question
        try:
            correct_sentence(experiment, change.sentence, wording, None)
        except Http404:
            raise ValidationError(f"It corrects sentence {change.sentence}, which it doesn't have.") from None


def _restore(owner: Any, form_digest: str, record: Record, recordings: list[SimpleUploadedFile]) -> Experiment:
    with transaction.atomic():
        if form_digest and (earlier := Experiment.objects.made_from_form(owner, form_digest)):
            return earlier
        experiment = create_experiment(owner, record.design)
        experiment.form_digest = form_digest
        experiment.save(update_fields=["form_digest"])
        restore_recordings(experiment, recordings)
        if record.participants is None:
            return experiment
        opened_revision = experiment.revision
        _close_as_it_was(experiment, record)
        # Until it is whole it counts as long deleted: nobody sees it, and after a crash it is purged.
        stored = Experiment.objects.filter(pk=experiment.pk)
        stored.update(deleted_at=timezone.now() - UNDO_PERIOD)
    try:
        _add_participants(experiment, record.participants, opened_revision)
    except ValidationError:
        Trial.objects.filter(participant__experiment=experiment).delete()
        stored.delete()
        raise
    stored.update(deleted_at=None)
    return experiment


def read_archive(owner: Any, file: IO[bytes] | None, form_digest: str = "") -> Experiment:
    """One with answers comes back closed, and one without as a draft. A form that is sent again opens nothing."""
    try:
        if file is None:
            raise ValidationError("No file was sent.")
        return _restore(owner, form_digest, *_read(file))
    except ValidationError as error:
        raise ValidationError(
            {"file": ["This archive can't be opened, and nothing was imported.", *errors_of(error)]}
        ) from None
