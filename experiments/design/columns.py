"""A contrast's columns are its conditions. This follows them through a change of its factors."""

import json
from collections import Counter
from typing import Any

from .lists import conditions_of
from .short_forms import Document


def columns_of(factors: list[Document]) -> list[list[str]]:
    return conditions_of(factor["levels"] for factor in factors)


def starred_columns(contrast: Document) -> list[int]:
    return [index for index, levels in enumerate(columns_of(contrast["factors"])) if levels in contrast["starred"]]


def _only_renamed(before: list[str], after: list[str]) -> bool:
    if len(before) != len(after):
        return False
    return all(new == old or new not in before for old, new in zip(before, after, strict=True))


def same_columns(base: Document, edited: Document) -> bool:
    before = base["factors"]
    after = edited["factors"]
    if not _only_renamed([factor["name"] for factor in before], [factor["name"] for factor in after]):
        return False
    return all(_only_renamed(old["levels"], new["levels"]) for old, new in zip(before, after, strict=True))


def _contents(contrast: Document) -> list[set[Any]]:
    columns = zip(*(matched["sentences"] for matched in contrast["sets"]), strict=True)
    return [{json.dumps(sentence, sort_keys=True) for sentence in column if sentence} for column in columns]


def _sources(base: Document, reshaped: Document) -> dict[int, int]:
    """For each new column that has sentences from before, the old column that most of them were in."""
    before = _contents(base)
    shared = Counter(
        {(new, old): len(now & was) for new, now in enumerate(_contents(reshaped)) for old, was in enumerate(before)}
    )
    sources: dict[int, int] = {}
    for (new, old), size in shared.most_common():
        if size and new not in sources and old not in sources.values():
            sources[new] = old
    return sources


def _moved(contrast: Document, reshaped: Document, sources: dict[int, int]) -> Document:
    conditions = columns_of(reshaped["factors"])

    def moved_set(matched: Document) -> Document:
        sentences = [matched["sentences"][sources[new]] if new in sources else None for new in range(len(conditions))]
        return matched | {"sentences": sentences}

    starred = starred_columns(contrast)
    return contrast | {
        "factors": reshaped["factors"],
        "generator": reshaped["generator"],
        "starred": [levels for new, levels in enumerate(conditions) if sources.get(new) in starred],
        "sets": [moved_set(matched) for matched in contrast["sets"]],
    }


def in_columns_of(reshaped: Document, base: Document, other: Document) -> tuple[Document, Document] | None:
    """`base` and `other` with the factors of `reshaped`. None if some edit in `other` would have no place there."""
    if (other["factors"], other["generator"]) != (base["factors"], base["generator"]):
        return None
    sources = _sources(base, reshaped)
    newly_starred = set(starred_columns(other)) - set(starred_columns(base))
    for old, (was, now) in enumerate(zip(_contents(base), _contents(other), strict=True)):
        if old not in sources.values() and (now - was or old in newly_starred):
            return None
    return _moved(base, reshaped, sources), _moved(other, reshaped, sources)
