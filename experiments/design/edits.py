"""Saves edits that were made to an earlier copy of the design, keeping whatever was saved since."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from rest_framework import serializers
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..models import Experiment
from .corrections import correct_sentence, corrections_in
from .document import Document, DocumentSerializer
from .merging import BOTH, MINE, SENTENCE_KEYS, THEIRS, Clash, Merge
from .storage import document_of, update_experiment
from .validation import Strict, printable_errors


class MergeSerializer(Strict):
    base = serializers.DictField(help_text="The keys of `changes`, as they were when they were fetched.")
    changes = serializers.DictField(help_text="Keys of the design document, as you want them.")
    choices = serializers.DictField(
        child=serializers.ChoiceField([MINE, THEIRS, BOTH]), default=dict, help_text="By the key of each clash."
    )
    as_corrections = serializers.BooleanField(
        default=False, help_text="If the survey has opened, record changes of wording as corrections."
    )


class Clashing(Conflict):
    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__("Some of this was also changed somewhere else. Choose which version to keep.", "clash")
        self.clashes = clashes


class Opened(Conflict):
    def __init__(self, correctable: bool) -> None:
        super().__init__("The survey has opened, so its sentences are fixed.", "opened")
        self.correctable = correctable


def _valid_value(serializer: DocumentSerializer, key: str, value: Any) -> Any:
    """By the key's own rules. Those that span keys are applied to the merged document."""
    if key not in serializer.fields:
        raise ValidationError("Unknown field.")
    if key == "contrasts" and value == []:
        return []
    valid = serializer.fields[key].run_validation(value)
    further_check = getattr(serializer, f"validate_{key}", None)
    return further_check(valid) if further_check else valid


def _comparable(document: Document) -> Document:
    """Each key in one form, since a sentence, a set or a scale can be written in several."""
    serializer = DocumentSerializer()
    valid = {}
    for key, value in document.items():
        try:
            valid[key] = _valid_value(serializer, key, value)
        except ValidationError as error:
            raise ValidationError({key: error.detail}) from None
    labels = valid.get("scale_labels")
    if labels is not None and len(labels) != 1 and not any(labels[1:-1]):
        valid["scale_labels"] = [labels[0], labels[-1]] if any(labels) else []
    for contrast in valid.get("contrasts", []):
        for position, matched in enumerate(contrast["sets"], 1):
            if matched["label"] == str(position):  # It is no edit when a set moves up because another went.
                matched["label"] = ""
    return valid


@transaction.atomic
@printable_errors()
def merge_edits(
    experiment: Experiment,
    author: Any,
    base: Document,
    changes: Document,
    choices: Mapping[str, str],
    as_corrections: bool = False,
) -> bool:
    """Save all of the changes or none. Returns whether their keys now also hold changes that were made elsewhere."""
    mine = _comparable(changes)
    if lacking := set(mine) - set(base):
        raise ValidationError({"base": [f"Give {min(lacking)} as it was before the change."]})
    earlier = _comparable({key: base[key] for key in mine})
    experiment.lock()
    stored = document_of(experiment)
    theirs = _comparable({key: stored[key] for key in mine})
    merge = Merge(choices)
    merged = merge.documents(earlier, mine, theirs)
    changed = {key: value for key, value in merged.items() if value != theirs[key]}
    if "scale_points" in changed and "scale_labels" in merged:
        changed["scale_labels"] = merged["scale_labels"]  # Left out, all but those of the ends would be dropped.

    if not experiment.is_draft and set(changed) & set(SENTENCE_KEYS):
        corrections = None if merge.clashes else corrections_in(experiment, theirs, merged)
        if corrections is None or not as_corrections:
            raise Opened(correctable=corrections is not None)
        for number, wording in corrections.items():
            correct_sentence(experiment, number, wording, author)
        changed = {key: value for key, value in changed.items() if key not in SENTENCE_KEYS}
    if merge.clashes:
        raise Clashing(merge.clashes)
    if changed:
        update_experiment(experiment, changed)
    return merged != mine
