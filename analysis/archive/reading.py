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
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from experiments.design.cell_checks import LEFTOVER_CODES
from experiments.design.document import Design
from experiments.design.materials import Materials
from experiments.design.numbering import with_sentences
from experiments.design.reading import read_design, read_key
from experiments.design.short_forms import as_json
from experiments.design.validation import clean_text, errors_of
from experiments.limits import LONGEST_PASSAGE, MOST_PARTICIPANTS
from experiments.models import UNDO_PERIOD, Experiment
from experiments.storage.corrections import correct_sentence
from experiments.storage.readiness import problems_of
from experiments.storage.recordings import restore_recordings
from experiments.storage.saving import create_from_design
from experiments.tasks import AnswerError
from surveys.models import NewTrial, Outcome, Trial
from surveys.taking.reading import read_display, read_replies

from ..saved.checking import read_recipe
from ..saved.saving import carry_over
from .format import AUDIO_FOLDER, FORMAT, RECORD, ArchivedParticipant, ArchivedTrial, Header, Record
from .format_1 import read_format_1

LARGEST_RECORD = 200 * 2**20  # about four million answers
SECONDS_WRITING = 0.25
SECONDS_RESTING = 0.11  # A writer that is waiting for SQLite tries again every 0.1 s.
# A design passed the checks when it opened. These can have come since, from a change to its plan, questions or wording.
EXCUSED = (
    "too-few-participants",
    "uneven-participants",
    "quotas",
    "asked-not-assigned",
    "missing-attribute",
    *LEFTOVER_CODES,
)


def _decoded(stored: bytes) -> Record:
    stated = msgspec.json.decode(stored, type=Header).format
    if stated == 1:
        return read_format_1(stored)
    if stated != FORMAT:
        raise ValidationError("It comes from a later MiniJudge. Upgrade this one.")
    return msgspec.json.decode(stored, type=Record)


def _read(file: IO[bytes]) -> tuple[Record, list[SimpleUploadedFile]]:
    try:
        with zipfile.ZipFile(file) as archive:
            most = 2 * settings.LARGEST_ARCHIVE
            if sum(member.file_size for member in archive.infolist()) > most:
                raise ValidationError(f"It unpacks to more than {most // 2**20:,} MB.")
            if damaged := archive.testzip():
                raise ValidationError(f"{damaged} in it is damaged.")
            # A folder that was unpacked and zipped again has its own name in front.
            root = next((name.removesuffix(RECORD) for name in archive.namelist() if name.endswith(RECORD)), "")
            if archive.getinfo(root + RECORD).file_size > LARGEST_RECORD:
                raise ValidationError(f"Its design and answers take more than {LARGEST_RECORD // 2**20} MB.")
            record = _decoded(archive.read(root + RECORD))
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


def _design(record: Record) -> Design:
    design = read_design(record.design)
    if record.participants is None:
        return design
    if len(record.numbers) != sum(1 for _ in design.sentences()):
        raise ValidationError("Its sentences and their numbers don't match.")
    numbers = iter(record.numbers)
    return with_sentences(design, lambda sentence: replace(sentence, number=next(numbers)))


def _checked_trial(materials: Materials, trial: ArchivedTrial) -> NewTrial:
    """Raises AnswerError or ValidationError if it doesn't fit."""
    if trial.part >= len(materials.parts) or trial.outcome not in Outcome:
        raise AnswerError
    part = materials.parts[trial.part]
    if not trial.shown and part.settings.questions:
        return NewTrial(trial.part, (), trial.outcome)
    if not part.showing(trial.shown):
        raise AnswerError
    value = part.task.read(trial.value, len(trial.shown)) if trial.outcome == Outcome.ANSWERED else None
    replies = read_replies(trial.replies, part) if trial.replies else None
    return NewTrial(trial.part, trial.shown, trial.outcome, value, trial.rt_ms, replies, read_display(trial.display))


def _checked_trials(materials: Materials, one: ArchivedParticipant) -> list[NewTrial]:
    misfit = ValidationError(f"The answers of participant {one.number} don't fit its design.")
    counts = materials.list_counts
    has_lists = len(one.lists) == len(counts) and all(1 <= n <= most for n, most in zip(one.lists, counts, strict=True))
    has_repeats = len({(trial.part, trial.shown) for trial in one.trials}) < len(one.trials)
    if not has_lists or has_repeats:
        raise misfit
    try:
        return [_checked_trial(materials, trial) for trial in one.trials]
    except AnswerError, ValidationError:
        raise misfit from None


def _add_participant(experiment: Experiment, one: ArchivedParticipant, opened_revision: int) -> None:
    trials = _checked_trials(experiment.materials, one)
    participant = experiment.participants.create(
        number=one.number,
        place=one.place,
        asked_group=clean_text(one.asked_group, "A group", 200),
        lists=one.lists,
        seed=one.seed,
        state=one.state,
        excluded_by_rule=one.excluded_by_rule,
        on_paper=one.on_paper,
        revision=opened_revision + min(one.corrections_seen, experiment.revision),
        exclusion=clean_text(one.exclusion, "A reason for exclusion", 200),
        background=experiment.questionnaire.without_free_text(one.background),
        consent=experiment.consent_texts.get_or_create(text=clean_text(one.consent, "A consent text", LONGEST_PASSAGE))[
            0
        ],
        started_at=None,
    )
    participant.add_trials(trials)


def _add_participants(experiment: Experiment, participants: list[ArchivedParticipant], opened_revision: int) -> None:
    """A few at a time, so that answers to other surveys never wait long for the database."""
    waiting = deque(participants)
    while waiting:
        deadline = time.monotonic() + SECONDS_WRITING
        with transaction.atomic():
            while waiting and time.monotonic() < deadline:
                _add_participant(experiment, waiting.popleft(), opened_revision)
        if waiting:
            time.sleep(SECONDS_RESTING)


def _close_as_it_was(experiment: Experiment, record: Record) -> None:
    numbers = {one.number for one in record.participants or []}
    if not len(record.participants or []) == len(numbers) <= MOST_PARTICIPANTS:
        raise ValidationError("Its participants are too many, or their numbers repeat.")
    if blocking := [one.message for one in problems_of(experiment) if one.blocking and one.code not in EXCUSED]:
        raise ValidationError(blocking)
    experiment.state = Experiment.State.CLOSED
    experiment.seed = record.seed
    experiment.simulated = record.simulated
    experiment.participants_started = max(numbers, default=0)
    experiment.opened_at = timezone.now()
    experiment.earlier_questions = [as_json(read_key("questions", [one])[0]) for one in record.earlier_questions]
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
        experiment = create_from_design(owner, _design(record))
        experiment.form_digest = form_digest
        experiment.save(update_fields=["form_digest"])
        restore_recordings(experiment, recordings)
        opened_revision = experiment.revision
        if record.participants is not None:
            _close_as_it_was(experiment, record)
        carry_over(experiment, [(read_recipe(one.recipe), one.planned_on) for one in record.recipes])
        if record.participants is None:
            return experiment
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
