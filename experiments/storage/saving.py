"""Saves an experiment's design."""

from typing import Any

import msgspec
from django.db import transaction
from django.dispatch import Signal
from msgspec.structs import replace

from ..base.errors import Conflict
from ..design.document import OPEN_KEYS, VERSION, Design, Part, VersionedDesign
from ..design.merging import contrast_origins
from ..design.part_rules import check_parts_suit
from ..design.questions import group_names
from ..design.reading import read_design, read_keys, settled
from ..design.recruitment import without_endings
from ..design.short_forms import as_json, written_key
from ..design.validation import errors_under
from ..models import Experiment, StoredDesign, new_slug
from ..tasks.distributions import ALL
from ..tasks.ratings import end_labels
from .recordings import await_recordings, refuse_absent_files

# Sent with `original` and `copy`, so that other apps can copy what they keep of an experiment.
duplicated = Signal()


def store(experiment: Experiment, design: Design) -> None:
    """Inside a transaction. Nothing else writes a design, or the columns that copy parts of it."""
    experiment.title = design.title
    experiment.task = design.task
    experiment.distribution = design.distribution
    experiment.planned_participants = design.participants or 0
    experiment.closes_at = design.closes_at
    experiment.stamp = new_slug()
    experiment.save()
    document = msgspec.json.encode(VersionedDesign(VERSION, design)).decode()
    StoredDesign(experiment=experiment, document=document).save()


@transaction.atomic
def create_from_design(owner: Any, design: Design) -> Experiment:
    experiment = Experiment(owner=owner, revision=1)
    store(experiment, design)
    await_recordings(experiment)
    return experiment


def create_experiment(owner: Any, document: Any) -> Experiment:
    return create_from_design(owner, read_design(document))


@transaction.atomic
def update_experiment(experiment: Experiment, changes: Any, await_files: bool = False) -> None:
    """Replace the given keys of the experiment's document. Once it has opened, only its settings can change.

    With `await_files`, a draft can name files that have not been uploaded yet.
    """
    given = read_keys(changes)
    experiment.lock()
    if changes.get("revision", experiment.revision) != experiment.revision:
        raise Conflict("The sentences were changed somewhere else after this copy of them was fetched.", "stale")
    if experiment.is_draft:
        _update_draft(experiment, given)
    else:
        _update_opened(experiment, given)
    if await_files and experiment.is_draft:
        await_recordings(experiment)
    else:
        refuse_absent_files(experiment)


def _following_contrasts(before: Design, after: Design) -> list[Part]:
    """The parts, with contrasts that were renamed under their new names, and without those that were removed."""
    origins = contrast_origins(as_json(before.contrasts), as_json(after.contrasts))
    names = {contrast.name: "" for contrast in before.contrasts}
    for now, was in origins.items():
        names[before.contrasts[was].name] = after.contrasts[now].name
    renamed = [[names.get(name, name) for name in part.contents] for part in after.parts]
    return [replace(part, contents=list(filter(None, own))) for part, own in zip(after.parts, renamed, strict=True)]


def _has_other_materials(before: Design, after: Design) -> bool:
    return replace(after, **{key: getattr(before, key) for key in OPEN_KEYS}) != before


def _update_draft(experiment: Experiment, given: dict[str, Any]) -> None:
    before = experiment.design
    design = replace(before, **given)
    if design.scale_points != before.scale_points and design.scale_labels == before.scale_labels:
        design = replace(design, scale_labels=end_labels(before.scale_labels))
    if "contrasts" in given and before.parts and design.parts == before.parts:
        design = replace(design, parts=_following_contrasts(before, design))
    design = settled(replace(design, title=design.title or before.title))
    if _has_other_materials(before, design):
        experiment.revision += 1
    store(experiment, design)


def _grouping(design: Design) -> tuple[str, list[str]] | None:
    question = design.grouping_question
    return (question.key, group_names(question)) if question else None


def _update_opened(experiment: Experiment, given: dict[str, Any]) -> None:
    before = experiment.design
    asked = replace(before, **given)
    for key in sorted(set(given) - set(OPEN_KEYS)):
        if written_key(asked, key) != written_key(before, key):
            raise Conflict(f"The survey has opened, so its {key.replace('_', ' ')} can't change. Duplicate it instead.")
    design = replace(before, **{key: value for key, value in given.items() if key in OPEN_KEYS})
    design = replace(
        design, title=design.title or before.title, participants=design.participants or before.participants
    )
    if design.dealing.is_sealed and design.participants != before.participants:
        raise Conflict(f"A {design.dealing.study_name} study stops at the number planned before it opened.")
    if _grouping(design) != _grouping(before):
        raise Conflict("The survey has opened, so its groups can't change. Their quotas can.")
    with errors_under("questions"):
        check_parts_suit(design)
    experiment.earlier_questions = as_json(experiment.questionnaire.earlier_after(design.questions))
    store(experiment, design)


def portable(design: Design) -> Design:
    """Without what belongs to one run of the survey."""
    return replace(design, closes_at=None, recruitment=without_endings(design.recruitment))


@transaction.atomic
def duplicate_experiment(experiment: Experiment, owner: Any, grow: bool = False) -> Experiment:
    """A draft with the same design and no answers. Growing turns a SNAP study into a full forced-choice one."""
    design = replace(
        portable(experiment.design), title=f"{experiment.title[:180]} ({'full study' if grow else 'copy'})"
    )
    if grow:
        design = replace(design, distribution=ALL.name, participants=None)
    copy = Experiment(owner=owner, revision=1)
    store(copy, settled(design))
    for recording in experiment.recordings.values("name", "digest", "content_type"):
        copy.recordings.create(**recording)
    duplicated.send(Experiment, original=experiment, copy=copy)
    return copy
