"""From JSON to a valid design. The pages, the API and archives all write experiments through this."""

from collections.abc import Callable
from math import lcm
from typing import Any

import msgspec
from msgspec.structs import replace
from rest_framework.exceptions import ValidationError

from .. import limits
from ..tasks import YesNo
from . import part_rules, rules
from .document import ITEM_KEYS, Design
from .materials import Materials
from .numbering import numbered
from .questions import group_names
from .short_forms import Document, spelt_out
from .validation import converted, errors_of, errors_under, printable_errors

USUAL_PARTICIPANTS = 24
# The API gives these beside a document, and what was fetched can be sent back.
SUMMARY_KEYS = ("id", "state", "access", "link", "slug", "simulated", "imported", "created_at", "revision")
_SHAPES = {field.name: field.type for field in msgspec.structs.fields(Design)}
_KEY_RULES: dict[str, Callable[[Any], Any]] = {
    "task": rules.known_task,
    "distribution": rules.known_distribution,
    "language": rules.language_code,
    "wording": rules.known_texts,
    "questions": rules.valid_questions,
    "recruitment": rules.valid_recruitment,
    "groups": part_rules.valid_groups,
    "parts": part_rules.valid_parts,
    "contrasts": lambda contrasts: [rules.valid_contrast(contrast) for contrast in contrasts],
}


def read_key(key: str, given: Any) -> Any:
    """One key's typed value, by its own rules. Those that span keys are applied by `settled`."""
    if key not in _SHAPES:
        raise ValidationError(f"Unknown field. Use {', '.join(_SHAPES)}.")
    value = converted(spelt_out(key, given), _SHAPES[key], key.replace("_", " ").capitalize())
    return _KEY_RULES[key](value) if key in _KEY_RULES else value


@printable_errors()
def read_keys(document: Any) -> dict[str, Any]:
    """Typed values by key, with a message for each key that is wrong."""
    if not isinstance(document, dict):
        raise ValidationError({"non_field_errors": ["Expected a dictionary: send the design as a JSON object."]})
    if (count := _rough_sentence_count(document)) > limits.MOST_SENTENCES:
        message = f"That is {count:,} sentences; an experiment can have {limits.MOST_SENTENCES:,}."
        raise ValidationError({"contrasts": [message]})
    values = {}
    errors: dict[str, list[str]] = {}
    for key, given in document.items():
        try:
            if key not in SUMMARY_KEYS and len(errors) < 20:
                values[key] = read_key(key, given)
        except ValidationError as error:
            errors[key] = errors_of(error)
    if errors:
        raise ValidationError(errors)
    return values


def read_design(document: Any) -> Design:
    return settled(Design(**read_keys(document)))


def settled(design: Design) -> Design:
    """Checks the rules that span keys, fills in what was left out, and numbers the sentences."""
    design = replace(design, task=design.task or (design.dealing.task or YesNo).name)
    with errors_under("task"):
        rules.check_task_suits_dealing(design)
    with errors_under("scale_labels"):
        task = rules.task_with_scale(design.task, design.scale_points, design.scale_labels)
    design = replace(design, scale_points=task.scale_points, scale_labels=list(task.labels))
    with errors_under("parts"):
        part_rules.check_parts_suit(design)
    with errors_under("contrasts"):
        design = replace(design, contrasts=rules.settled_contrasts(design))
    for key in ITEM_KEYS:
        with errors_under(key):
            rules.check_item_sizes(design, key)
    design = numbered(design)
    return replace(
        design,
        title=design.title or _usual_title(design),
        participants=design.participants or _usual_participants(design),
    )


def _rough_sentence_count(document: Document) -> int:
    """Before anything is read, so that too large a design is refused at once."""

    def entries(parent: Any, key: str) -> list[Any]:
        return parent[key] if isinstance(parent, dict) and isinstance(parent.get(key), list) else []

    rows = [matched for contrast in entries(document, "contrasts") for matched in entries(contrast, "sets")]
    rows += [item for key in ITEM_KEYS for item in entries(document, key)]
    count = 0
    for row in rows:
        sentences = row if isinstance(row, list) else entries(row, "sentences")
        count += max(len(sentences) - sentences.count(None), 1)
    return count


def _usual_title(design: Design) -> str:
    if design.contrasts:
        return design.contrasts[0].name
    return design.items[0].sentences[0].text[:80] or "Items"


def _usual_participants(design: Design) -> int:
    """A number that fills every list and group equally, or every quota."""
    lists = Materials(design).list_counts
    if design.dealing.one_set_each:
        return min(lists)
    question = design.grouping_question
    if question and question.quotas and len(question.quotas) == len(group_names(question)):
        return min(sum(question.quotas.values()), limits.MOST_PARTICIPANTS)
    block = lcm(*lists) if lcm(*lists) <= 2 * USUAL_PARTICIPANTS else max(lists)
    block *= max(len(design.groups), 1)
    return USUAL_PARTICIPANTS + -USUAL_PARTICIPANTS % block
