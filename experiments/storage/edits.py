"""Saves edits that were made to an earlier copy of the design, keeping whatever was saved since."""

from collections.abc import Mapping
from typing import Any

from django.db import transaction
from rest_framework.exceptions import ValidationError

from ..base.errors import Conflict
from ..design.document import SENTENCE_KEYS
from ..design.merging import Clash, Merge
from ..design.reading import read_keys
from ..design.short_forms import Document, as_json, written_key
from ..design.validation import printable_errors
from ..models import Experiment
from ..tasks.ratings import end_labels
from .corrections import correct_sentence, corrections_in
from .saving import update_experiment


class Clashing(Conflict):
    def __init__(self, clashes: list[Clash]) -> None:
        super().__init__("Some of this was also changed somewhere else. Choose which version to keep.", "clash")
        self.clashes = clashes


class Opened(Conflict):
    def __init__(self, correctable: bool) -> None:
        super().__init__("The survey has opened, so its sentences are fixed.", "opened")
        self.correctable = correctable


def _comparable(document: Document) -> Document:
    """Each key in one form, since a sentence, a set or a scale can be written in several."""
    valid = as_json(read_keys(document))
    labels = valid.get("scale_labels")
    if labels is not None and len(labels) != 1 and not any(labels[1:-1]):
        valid["scale_labels"] = end_labels(labels) if any(labels) else []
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
    theirs = _comparable({key: written_key(experiment.design, key) for key in mine})
    merge = Merge(choices)
    merged = merge.documents(earlier, mine, theirs)
    changed = {key: value for key, value in merged.items() if value != theirs[key]}
    if "scale_points" in changed and "scale_labels" in merged:
        changed["scale_labels"] = merged["scale_labels"]  # Left out, all but those of the ends would be dropped.

    if not experiment.is_draft and set(changed) & set(SENTENCE_KEYS):
        corrections = None if merge.clashes else corrections_in(experiment.design, theirs, merged)
        if corrections is None or not as_corrections:
            raise Opened(correctable=corrections is not None)
        for number, wording in corrections.items():
            correct_sentence(experiment, number, wording, author)
        changed = {key: value for key, value in changed.items() if key not in SENTENCE_KEYS}
    if merge.clashes:
        raise Clashing(merge.clashes)
    if changed:
        update_experiment(experiment, changed, await_files=True)
    return merged != mine
