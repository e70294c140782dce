"""A three-way merge of design documents. Nothing is read or saved here.

`base` is what an editor started from, `mine` is what they made of it, and `theirs` is what is stored now.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from .columns import columns_of, in_columns_of, same_columns, starred_columns
from .descriptions import contrast_summary, described, field_name, setting_name
from .document import ITEM_KEYS
from .matching import Matching
from .short_forms import Document

MINE = "mine"
THEIRS = "theirs"
BOTH = "both"
GROUPED_SETTINGS = ("wording", "recruitment", "exclusion_rules")


@dataclass(frozen=True)
class Clash:
    """One thing that both sides changed, in different ways."""

    key: str
    place: str
    mine: str
    theirs: str
    can_keep_both: bool = False


@dataclass(frozen=True)
class ListKind:
    """How the entries of one kind of list are merged."""

    origins: Callable[[list[Document], list[Document]], dict[int, int]]
    identity: Callable[[Document], Hashable]  # Entries that both sides added are one if they share this.
    place: Callable[[Document, int], str]
    merge: Callable[[str, Document, Document, Document], list[Document]]
    show: Callable[[Any], str] = described


def _as_json(value: Any) -> str:
    return json.dumps(value, sort_keys=True, default=str)


def unused_name(name: str, taken: Collection[str]) -> str:
    if name not in taken:
        return name
    numbered = (f"{name[:190]} ({number})" for number in count(2))
    return next(one for one in numbered if one not in taken)


class Merge:
    """`choices` settles clashes that an earlier merge found. Any others are left in `clashes`."""

    def __init__(self, choices: Mapping[str, str]) -> None:
        self.choices = choices
        self.clashes: list[Clash] = []

    def documents(self, base: Document, mine: Document, theirs: Document) -> Document:
        """The keys of `mine`, merged."""
        return {key: self._key(key, base[key], mine[key], theirs[key]) for key in mine}

    def _key(self, key: str, base: Any, mine: Any, theirs: Any) -> Any:
        if key == "contrasts":
            kind = ListKind(contrast_origins, _as_json, _contrast_place, self._contrast, contrast_summary)
            return _with_distinct_names(self._list(kind, base, mine, theirs))
        if key in ITEM_KEYS:
            return self._rows(ITEM_KEYS[key].capitalize(), [], base, mine, theirs)
        if key == "questions":
            kind = ListKind(_question_origins, lambda question: question["key"], _question_place, self._question)
            return self._list(kind, base, mine, theirs)
        if key == "parts":
            return self._list(
                ListKind(_part_origins, lambda part: part["name"], _part_place, self._part), base, mine, theirs
            )
        if key in GROUPED_SETTINGS:
            return self._fields(lambda name: setting_name(key, name), base, mine, theirs)
        return self.value(setting_name(key), base, mine, theirs)

    def _choice(self, place: str, mine: Any, theirs: Any, show: Callable[[Any], str], both: bool = False) -> str:
        # The key covers both versions, so that a choice never overrules a change that was made after it.
        key = hashlib.sha256(_as_json([place, mine, theirs]).encode()).hexdigest()[:16]
        choice = self.choices.get(key, "")
        if choice in (MINE, THEIRS) or (both and choice == BOTH):
            return choice
        self.clashes.append(Clash(key, place, show(mine), show(theirs), both))
        return MINE

    def value(self, place: str, base: Any, mine: Any, theirs: Any, show: Callable[[Any], str] = described) -> Any:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        return mine if self._choice(place, mine, theirs, show) == MINE else theirs

    def _fields(self, place: Callable[[str], str], base: Document, mine: Document, theirs: Document) -> Document:
        merged = {}
        for key in theirs | mine:
            value = self.value(place(key), base.get(key), mine.get(key), theirs.get(key))
            if value is not None or (key in mine and key in theirs):
                merged[key] = value
        return merged

    def _list(self, kind: ListKind, base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
        if mine in (base, theirs):
            return theirs
        if theirs == base:
            return mine
        my_entries = _by_origin(kind, base, mine)
        their_entries = _by_origin(kind, base, theirs)
        numbers = {origin: n for entries in (their_entries, my_entries) for n, origin in enumerate(entries, 1)}
        merged = []
        for origin in _order(list(my_entries), list(their_entries)):
            was = base[origin] if isinstance(origin, int) else None
            my_entry = my_entries.get(origin)
            their_entry = their_entries.get(origin)
            place = kind.place(my_entry or their_entry or {}, numbers[origin])
            if was and my_entry and their_entry and was not in (my_entry, their_entry):
                merged += kind.merge(place, was, my_entry, their_entry)
            elif entry := self.value(place, was, my_entry, their_entry, kind.show):
                merged.append(entry)
        return merged

    def _question(self, place: str, base: Document, mine: Document, theirs: Document) -> list[Document]:
        text = self.value(f"{place}, wording", base["text"], mine["text"], theirs["text"])
        # Its type, options and screening make sense only together.
        answers = self.value(place, base | {"text": ""}, mine | {"text": ""}, theirs | {"text": ""})
        return [answers | {"text": text}]

    def _part(self, place: str, base: Document, mine: Document, theirs: Document) -> list[Document]:
        return [self._fields(lambda name: field_name(place, name), base, mine, theirs)]

    def _contrast(self, place: str, base: Document, mine: Document, theirs: Document) -> list[Document]:
        if same_columns(base, mine) and same_columns(base, theirs):
            return [self._columns(place, base, mine, theirs)]
        if moved := in_columns_of(theirs, base, mine):
            return [self._columns(place, moved[0], moved[1], theirs)]
        if moved := in_columns_of(mine, base, theirs):
            return [self._columns(place, moved[0], mine, moved[1])]
        if mine["factors"] == theirs["factors"] and (moved := in_columns_of(mine, base, base)):
            return [self._columns(place, moved[0], mine, theirs)]
        choice = self._choice(f"{place}, whose factors were changed", mine, theirs, contrast_summary, both=True)
        return {MINE: [mine], THEIRS: [theirs], BOTH: [theirs, mine]}[choice]

    def _columns(self, place: str, base: Document, mine: Document, theirs: Document) -> Document:
        """Merges versions of a contrast that have the same columns, whatever those are called."""
        sides = (base, mine, theirs)
        factors = [
            self.value(f"{place}, factor {number}", *versions)
            for number, versions in enumerate(zip(*(side["factors"] for side in sides), strict=True), 1)
        ]
        conditions = columns_of(factors)
        columns = [", ".join(levels) for levels in conditions]
        starred = self.value(
            f"{place}, predicted to be worse",
            starred_columns(base),
            starred_columns(mine),
            starred_columns(theirs),
            show=lambda indices: described([columns[index] for index in indices]),
        )
        sets = self._rows(f"{place}, set", columns, *(side["sets"] for side in sides))
        return {
            "name": self.value(f"{place}, name", base["name"], mine["name"], theirs["name"]),
            "factors": factors,
            "starred": [conditions[index] for index in starred],
            "generator": self.value(f"{place}, segments", *(side["generator"] for side in sides)),
            "sets": _with_distinct_labels(sets) or [{"label": "", "sentences": [None] * len(conditions)}],
        }

    def _rows(self, noun: str, columns: list[str], base: list[Any], mine: list[Any], theirs: list[Any]) -> list[Any]:
        kind = ListKind(
            origins=_row_origins,
            identity=lambda row: _as_json(row["sentences"]),
            place=lambda row, number: f"{noun} {row.get('label') or number}",
            merge=lambda place, *versions: [self._row(place, columns, *versions)],
        )
        return self._list(kind, base, mine, theirs)

    def _row(self, place: str, columns: list[str], base: Document, mine: Document, theirs: Document) -> Document:
        sides = (base, mine, theirs)
        if len({len(side["sentences"]) for side in sides}) > 1:
            return self.value(place, *sides)
        row = self._fields(lambda name: field_name(place, name), *(side | {"sentences": []} for side in sides))
        row["sentences"] = [
            self._sentence(f"{place} ({columns[index]})" if columns else place, *versions)
            for index, versions in enumerate(zip(*(side["sentences"] for side in sides), strict=True))
        ]
        return row

    def _sentence(self, place: str, base: Any, mine: Any, theirs: Any) -> Any:
        if mine is None or theirs is None:
            return self.value(place, base, mine, theirs)
        return self._fields(lambda name: field_name(place, name), base or {"text": ""}, mine, theirs)


def _by_origin(kind: ListKind, base: list[Document], edited: list[Document]) -> dict[Any, Document]:
    """Each entry under its index in `base`; or if it is new, under its identity and how often that came before."""
    origins = kind.origins(base, edited)
    repeats: dict[Hashable, int] = defaultdict(int)
    entries: dict[Any, Document] = {}
    for index, entry in enumerate(edited):
        if index in origins:
            entries[origins[index]] = entry
        else:
            identity = kind.identity(entry)
            entries[identity, repeats[identity]] = entry
            repeats[identity] += 1
    return entries


def _order(mine: list[Any], theirs: list[Any]) -> list[Any]:
    """Their order, unless I moved entries. What only the other side has stays before the entry that it preceded."""
    my_old = [origin for origin in mine if isinstance(origin, int)]
    leading = theirs if my_old == sorted(my_old) else mine
    other = mine if leading is theirs else theirs
    placed = set(leading)
    preceding = {}
    waiting: list[Any] = []
    for origin in other:
        if origin in placed:
            preceding[origin] = waiting
            waiting = []
        else:
            waiting.append(origin)
    return [one for origin in leading for one in (*preceding.get(origin, ()), origin)] + waiting


def _texts(rows: Iterable[Document]) -> list[str]:
    sentences = [sentence for row in rows for sentence in row["sentences"] if sentence]
    return [next(filter(None, map(one.get, ("text", "audio", "video", "image"))), "") for one in sentences]


def _row_origins(base: list[Document], edited: list[Document]) -> dict[int, int]:
    matching = Matching(base, edited)
    matching.by_key(lambda row: _as_json(row["sentences"]))
    matching.by_key(lambda row: tuple(_texts([row])))
    matching.by_shared_part(lambda row: _texts([row]))
    matching.by_likeness(lambda row: " ".join(_texts([row])))
    matching.by_place(is_blank=lambda row: not _texts([row]))
    return matching.origins


def contrast_origins(base: list[Document], edited: list[Document]) -> dict[int, int]:
    matching = Matching(base, edited)
    matching.by_key(lambda contrast: contrast["name"])
    matching.by_shared_part(lambda contrast: _texts(contrast["sets"]))
    matching.by_place(is_blank=lambda contrast: False)
    return matching.origins


def _question_origins(base: list[Document], edited: list[Document]) -> dict[int, int]:
    matching = Matching(base, edited)
    matching.by_key(lambda question: question["key"])
    matching.by_key(lambda question: question["text"] or question["key"])
    return matching.origins


def _part_origins(base: list[Document], edited: list[Document]) -> dict[int, int]:
    matching = Matching(base, edited)
    matching.by_key(lambda part: part["name"])
    matching.by_key(lambda part: _as_json(part | {"name": ""}))
    return matching.origins


def _part_place(part: Document, _: int) -> str:
    return f"Part “{part['name']}”"


def _contrast_place(contrast: Document, _: int) -> str:
    return contrast["name"]


def _question_place(question: Document, _: int) -> str:
    return f"The question {question['key']}"


def _with_distinct_names(contrasts: list[Document]) -> list[Document]:
    named: dict[str, Document] = {}
    for contrast in contrasts:
        name = unused_name(contrast["name"], named)
        named[name] = contrast | {"name": name}
    return list(named.values())


def _with_distinct_labels(sets: list[Document]) -> list[Document]:
    """A set with no label goes by its position, which another set may have as its label."""
    stated = {matched["label"] for matched in sets}
    spare = (str(number) for number in count(len(sets) + 1) if str(number) not in stated)
    taken = set()
    labelled = []
    for position, matched in enumerate(sets, 1):
        label = matched["label"]
        if label in taken or (not label and str(position) in stated):
            label = next(spare)
        if label:
            taken.add(label)
        labelled.append(matched | {"label": label})
    return labelled
