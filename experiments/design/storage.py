"""Saves a design document as rows, and reads it back."""

from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..models import Cell, Contrast, Distribution, Experiment, Factor, Sentence, SentenceSet
from ..task_kinds import Task
from .assembly import assemble
from .document import ITEM_KEYS, Document, DocumentSerializer
from .fields import TEXT_KEYS, SentenceData, write_sentence
from .materials import ContrastMaterials, MatchedSet, Materials, Text, materials_of
from .questions import remember_questions
from .recordings import await_recordings
from .recruitment import without_endings
from .settings import SettingsSerializer


@transaction.atomic
def create_experiment(owner: Any, data: Any) -> Experiment:
    experiment = Experiment(owner=owner)
    _store_design(experiment, DocumentSerializer().run_validation(data))
    return experiment


@transaction.atomic
def update_experiment(experiment: Experiment, changes: Any) -> None:
    """Replace the given keys of the experiment's document. Once it has opened, only its settings can change."""
    if not isinstance(changes, dict):
        raise ValidationError({"non_field_errors": ["Send an object."]})
    experiment.lock()
    if changes.get("revision", experiment.revision) != experiment.revision:
        raise Conflict("The sentences were changed somewhere else after this copy of them was fetched.", "stale")
    current = document_of(experiment)
    changes = {key: value for key, value in changes.items() if key not in DocumentSerializer.ignored}
    changed = {key for key, value in changes.items() if key not in current or value != current[key]}
    settings = set(SettingsSerializer().fields)
    if experiment.is_draft and (not changed <= settings or changes.get("participants", 0) is None):
        if "scale_points" in changed and "scale_labels" not in changed:
            current["scale_labels"] = current["scale_labels"][:: max(len(current["scale_labels"]) - 1, 1)]
        return _store_design(experiment, DocumentSerializer().run_validation(current | changes))
    if fixed := changed & set(DocumentSerializer().fields) - settings:
        raise Conflict(
            f"The survey has opened, so its {min(fixed).replace('_', ' ')} can't change. Duplicate it instead."
        )
    if experiment.is_snap and not experiment.is_draft and "participants" in changed:
        raise Conflict("A SNAP study stops at the number planned before it opened.")
    kept = {key: current[key] for key in settings}
    valid = SettingsSerializer().run_validation(kept | {key: changes[key] for key in changed})
    if not experiment.is_draft:
        remember_questions(experiment, valid["questions"])
    _apply_settings(experiment, valid)
    experiment.save()


def _apply_settings(experiment: Experiment, document: Document) -> None:
    experiment.title = document["title"] or experiment.title
    experiment.planned_participants = document["participants"] or experiment.planned_participants
    for name in ("language", "wording", "closes_at", "questions", "recruitment"):
        setattr(experiment, name, document[name])


def apply_design(experiment: Experiment, document: Document) -> Experiment:
    _apply_settings(experiment, document)
    for name in ("task", "distribution", "scale_labels", "exclusion_rules", "smallest_effect"):
        setattr(experiment, name, document[name])
    return experiment


def _store_design(experiment: Experiment, document: Document) -> None:
    is_new = experiment.pk is None
    apply_design(experiment, document).revision += 1
    experiment.save()
    Cell.objects.filter(set__experiment=experiment).delete()
    for rows in (experiment.sets, experiment.contrasts, experiment.sentences):
        rows.only("experiment").delete()  # Without that field, Django fetches it for each row.

    materials, own = assemble(document), {"experiment_id": experiment.pk}
    if is_new:
        await_recordings(experiment, (one.audio for one in materials.sentences.values()))
    recordings = dict(experiment.recordings.values_list("name", "pk"))
    if absent := sorted({one.audio for one in materials.sentences.values() if one.audio} - set(recordings)):
        raise ValidationError(
            {"contrasts": [f"No recording called “{name}” has been uploaded." for name in absent[:20]]}
        )
    kept = [name for name in Text._fields if name not in ("id", "audio", "audio_key")]
    sentences = Sentence.objects.bulk_create(
        Sentence(recording_id=recordings.get(one.audio or ""), **{name: getattr(one, name) for name in kept}, **own)
        for one in materials.sentences.values()
    )
    contrasts = Contrast.objects.bulk_create(
        Contrast(position=position, name=one.name, starred=one.starred, generator=one.generator, **own)
        for position, one in enumerate(materials.contrasts)
    )
    stored = list(zip(contrasts, materials.contrasts, strict=True))
    Factor.objects.bulk_create(
        Factor(contrast=row, position=position, **vars(factor))
        for row, one in stored
        for position, factor in enumerate(one.plan.factors)
    )
    groups: list[tuple[int | None, MatchedSet]] = [(row.pk, matched) for row, one in stored for matched in one.sets]
    groups += [(None, matched) for matched in materials.others]
    sets = SentenceSet.objects.bulk_create(
        SentenceSet(
            contrast_id=pk,
            position=position,
            label=one.label,
            role=one.role,
            expected=one.expected,
            substitutes=one.substitutes,
            **own,
        )
        for position, (pk, one) in enumerate(groups)
    )
    Cell.objects.bulk_create(
        Cell(
            set_id=row.pk,
            condition=condition,
            sentence_id=sentences[text.number - 1].pk,
            list_number=one.lists[condition],
        )
        for row, (_, one) in zip(sets, groups, strict=True)
        for condition, text in one.sentences.items()
    )


@transaction.atomic
def duplicate_experiment(experiment: Experiment, owner: Any, grow: bool = False) -> Experiment:
    """A draft with the same design and no answers. Growing turns a SNAP study into a full forced-choice one."""
    document = portable_document(experiment) | {
        "title": f"{experiment.title[:180]} ({'full study' if grow else 'copy'})"
    }
    if grow:
        document |= {"distribution": Distribution.ALL, "participants": None}
    valid = DocumentSerializer().run_validation(document)
    copy = apply_design(Experiment(owner=owner), valid)
    copy.save()
    for recording in experiment.recordings.values("name", "digest", "content_type"):
        copy.recordings.create(**recording)
    _store_design(copy, valid)
    return copy


def portable_document(experiment: Experiment, materials: Materials | None = None) -> Document:
    """Without what belongs to one run of the survey."""
    recruitment = without_endings(experiment.recruitment)
    return document_of(experiment, materials) | {"closes_at": None, "recruitment": recruitment}


def settings_of(experiment: Experiment) -> Document:
    """The document without its sentences."""
    return {
        "title": experiment.title,
        "task": experiment.task,
        "distribution": experiment.distribution,
        "participants": experiment.planned_participants,
        "language": experiment.language,
        "wording": experiment.wording,
        "closes_at": experiment.closes_at,
        "questions": experiment.questions,
        "recruitment": experiment.recruitment,
        "scale_points": len(experiment.scale_labels) if experiment.task == Task.LIKERT else None,
        "scale_labels": experiment.scale_labels,
        "exclusion_rules": experiment.exclusion_rules,
        "smallest_effect": experiment.smallest_effect,
    }


def document_of(experiment: Experiment, materials: Materials | None = None) -> Document:
    materials = materials or materials_of(experiment)
    return {
        **settings_of(experiment),
        "contrasts": [_contrast_document(contrast) for contrast in materials.contrasts],
        **{key: [_item_document(item) for item in materials.with_role(role)] for key, role in ITEM_KEYS.items()},
    }


def _sentence_document(sentence: Text | None) -> SentenceData | str | None:
    if sentence is None:
        return None
    parts = {
        key: value for key in (*TEXT_KEYS, "question_answer") if (value := getattr(sentence, key)) not in ("", None)
    }
    return write_sentence({"text": "", **parts})


def _contrast_document(contrast: ContrastMaterials) -> Document:
    sets: list[Any] = []
    for position, matched in enumerate(contrast.sets, 1):
        sentences = [_sentence_document(matched.sentences.get(index)) for index in range(len(contrast.plan.conditions))]
        extras = {"label": "" if matched.label == str(position) else matched.label, "substitutes": matched.substitutes}
        extras = {key: value for key, value in extras.items() if value}
        sets.append({**extras, "sentences": sentences} if extras else sentences)
    return {
        "name": contrast.name,
        "factors": [dict(vars(factor)) for factor in contrast.plan.factors],
        "starred": [contrast.plan.labels(condition) for condition in contrast.starred],
        "sets": sets,
        **({"generator": contrast.generator} if contrast.generator else {}),
    }


def _item_document(item: MatchedSet) -> Any:
    sentences = [_sentence_document(sentence) for sentence in item.sentences.values()]
    if item.expected:
        return {"sentences": sentences, "expected": item.expected}
    return sentences if len(sentences) > 1 else sentences[0]
