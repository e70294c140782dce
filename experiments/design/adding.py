"""Adds a file's sentences to a design. Nothing that is there is removed or changed, and nothing is added twice."""

import json
from collections.abc import Iterator
from itertools import product

from ..files.entries import MEDIA
from .document import ITEM_KEYS
from .merging import unused_name
from .problems import counted
from .reading import read_key
from .short_forms import Document, as_json

ITEM_NOUNS = {"fillers": "filler", "practice": "practice item", "checks": "attention check", "items": "item"}


def _in_full(key: str, document: Document) -> list[Document]:
    return as_json(read_key(key, document.get(key, [])))


def _content(row: Document) -> str:
    return json.dumps(row["sentences"], sort_keys=True)


def _without_attributes(row: Document) -> Document:
    def bare(sentence: Document | None) -> Document | None:
        return sentence and {name: value for name, value in sentence.items() if name != "attributes"}

    return {"sentences": [bare(sentence) for sentence in row["sentences"]]}


def _missing_from(present: list[Document], offered: list[Document]) -> list[Document]:
    """A row is there already even if it came without its attributes."""
    held = set(map(_content, present))
    if not held:
        return offered
    return [row for row in offered if _content(row) not in held and _content(_without_attributes(row)) not in held]


def _is_written(contrast: Document) -> bool:
    return any(any(matched["sentences"]) for matched in contrast["sets"])


def has_sentences(document: Document) -> bool:
    """Whether any of its contrasts has."""
    return any(map(_is_written, _in_full("contrasts", document)))


def _in_order_of(present: Document, new: Document) -> list[Document] | None:
    """The new contrast's sets in the columns of the present one. None if it has other conditions or predictions."""
    if [factor["name"] for factor in present["factors"]] != [factor["name"] for factor in new["factors"]]:
        return None
    wanted = list(product(*(factor["levels"] for factor in present["factors"])))
    given = list(product(*(factor["levels"] for factor in new["factors"])))
    if set(wanted) != set(given) or (new["starred"] and sorted(new["starred"]) != sorted(present["starred"])):
        return None
    columns = [given.index(levels) for levels in wanted]
    return [matched | {"sentences": [matched["sentences"][index] for index in columns]} for matched in new["sets"]]


def _sets_missing_from(present: Document, new: Document) -> list[Document] | None:
    if (sets := _in_order_of(present, new)) is None:
        return None
    return _missing_from(present["sets"], sets)


def _add_contrast(contrasts: dict[str, Document], new: Document) -> str:
    """Says what became of it."""
    name = new["name"]
    size = counted(len(new["sets"]), "set")
    if name not in contrasts:
        contrasts[name] = new
        return f"“{name}” is added as a new contrast, with {size}."
    for present in contrasts.values():
        if _sets_missing_from(present, new) == []:
            return f"“{present['name']}” already has the file's {size}, so they are not added again."
    # Numbers that carry on from the present sets mean more of the same. Numbers that start again mean another claim.
    namesake = contrasts[name]
    missing = _sets_missing_from(namesake, new)
    labels = {matched["label"] for matched in namesake["sets"]}
    if missing and not any(matched["label"] in labels for matched in missing):
        namesake["sets"] += missing
        return f"“{name}” keeps its sets, and gains {len(missing)} more."
    other = unused_name(name, contrasts)
    contrasts[other] = new | {"name": other}
    return f"“{name}” stays as it is. The file's contrast is added beside it as “{other}”, with {size}."


def _by_appearance(contrast: Document) -> Iterator[tuple[tuple[str, ...], Document]]:
    for matched in contrast["sets"]:
        for sentence in filter(None, matched["sentences"]):
            yield tuple(sentence.get(name, "") for name in ("text", "context", "question", *MEDIA)), sentence


def keep_shared(current: Document, design: Document) -> list[str]:
    """Contrasts share a sentence only if its attributes agree. So in `design` it is given those that it had first."""
    present = _in_full("contrasts", current)
    known = {appearance: sentence for contrast in present for appearance, sentence in _by_appearance(contrast)}
    changed = 0
    for contrast in design["contrasts"]:
        for appearance, sentence in _by_appearance(contrast):
            attributes = known.get(appearance, sentence).get("attributes", {})
            if sentence["attributes"] != attributes:
                sentence["attributes"] = attributes
                changed += 1
        known = dict(_by_appearance(contrast)) | known
    if not changed:
        return []
    return [f"The file's attributes are left out for {counted(changed, 'sentence')} that a contrast already has."]


def add_sentences(current: Document, design: Document) -> tuple[Document, list[str]]:
    """The joined document, and a sentence for each part of the file that says what became of it."""
    present = _in_full("contrasts", current)
    contrasts = {contrast["name"]: contrast for contrast in present if _is_written(contrast)}
    outcomes = [_add_contrast(contrasts, new) for new in _in_full("contrasts", design)]
    document = current | {"contrasts": list(contrasts.values())}
    if not contrasts and not design.get("items") and not current.get("items"):
        document["contrasts"] = present or [{"sets": [[None, None]]}]
    for key in ITEM_KEYS:
        items = _in_full(key, current)
        offered = _in_full(key, design)
        missing = _missing_from(items, offered)
        document[key] = items + missing
        if missing:
            outcomes.append(f"The file adds {counted(len(missing), ITEM_NOUNS[key])}.")
        if repeats := len(offered) - len(missing):
            outcomes.append(f"Already here, and not added again: {counted(repeats, ITEM_NOUNS[key])}.")
    return document, outcomes
