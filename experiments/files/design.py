"""From a file's entries to the contrasts, fillers, practice items and checks of a design document."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any

from ..limits import MOST_CONDITIONS, MOST_FACTORS
from ..text.marks import expected_from, worse_among
from . import FileError
from .entries import Entry

KEYS = {"filler": "fillers", "practice": "practice", "check": "checks"}
VARIES = re.compile(r"(.*?)( \(between speakers\))?( \(between sets\))?", re.DOTALL)


def _distinct(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(values))


def _sentence(entry: Entry) -> dict[str, Any] | None:
    return {"text": entry.text, **entry.details} if entry.text or "audio" in entry.details else None


def without_marks(entries: list[Entry]) -> list[Entry]:
    """A leading * or ? becomes a prediction, or marks a filler as bad."""
    sets: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
    bare = [replace(entry, text=entry.text.removeprefix(entry.mark).lstrip()) for entry in entries]
    for entry in bare:
        entry.expected = expected_from(entry.mark) or entry.expected
        sets[entry.role, entry.contrast, entry.set].append(entry)
    for members in sets.values():
        for index in worse_among([entry.mark for entry in members]):
            members[index].starred = True
    return bare


def with_marks_kept(entries: list[Entry]) -> list[Entry]:
    """For the rare study that is meant to show them. The checks pass what is in <keep>."""
    return [
        replace(entry, text=f"<keep>{entry.mark}</keep>{entry.text.removeprefix(entry.mark)}") if entry.mark else entry
        for entry in entries
    ]


def crossed_parts(conditions: list[str]) -> dict[str, tuple[str, ...]]:
    """Labels such as that_subj and null_obj as the levels of several factors, if they cross fully."""
    for pattern in (r"[._/ ,]+", r"(?<=\w)[._\-/ ,]+", r"(?s)^(.+?)[._\-/ ,](.+)$", r"(?s)^(.+)[._\-/ ,](.+?)$"):
        parts = {label: tuple(filter(None, re.split(pattern, label))) for label in conditions}
        if len(sizes := {len(own) for own in parts.values()}) == 1 and 1 < min(sizes) <= MOST_FACTORS:
            counts = [len(set(column)) for column in zip(*parts.values(), strict=True)]
            if min(counts) > 1 and prod(counts) == len(set(parts.values())) == len(conditions):
                return parts
    return {label: (label,) for label in conditions}


def _with_levels(entries: list[Entry]) -> list[dict[str, str]]:
    """Each entry's level of every factor. The condition is a factor too, unless the named factors already tell it."""
    told = len({(entry.condition, *entry.levels.values()) for entry in entries}) == len(
        {tuple(entry.levels.values()) for entry in entries}
    )
    if entries[0].levels and told:
        return [entry.levels for entry in entries]
    conditions = _distinct(entry.condition for entry in entries)
    parts = {label: (label,) for label in conditions} if entries[0].levels else crossed_parts(conditions)
    names = ["Condition"] if len(parts[conditions[0]]) == 1 else [f"Factor {letter}" for letter in "ABC"]
    return [dict(zip(names, parts[entry.condition], strict=False)) | entry.levels for entry in entries]


def _contrast(name: str, entries: list[Entry], problems: list[str]) -> dict[str, Any]:
    levels = _with_levels(entries)
    factors = {
        factor: _distinct(own[factor] for own in levels if factor in own)
        for factor in _distinct(f for own in levels for f in own)
    }
    factors = {factor: found for factor, found in factors.items() if len(found) > 1}
    if (found := factors.get("Condition")) and all(len(label) == 1 for label in found):
        found.sort(key=str.casefold)
    if not factors or len(factors) > MOST_FACTORS or prod(map(len, factors.values())) > MOST_CONDITIONS:
        count = prod(map(len, factors.values()))
        problems.append(
            f"{entries[0].row}: {name or 'the contrast that starts here'} has {count} "
            f"condition{'s' * (count > 1)} in {len(factors)} "
            f"factors. It needs 2 to {MOST_CONDITIONS}, in up to {MOST_FACTORS}. Are the right columns chosen?"
        )
        return {}
    conditions = list(product(*factors.values()))
    sets: dict[str, dict[tuple[str, ...], Entry]] = defaultdict(dict)
    for entry, own in zip(entries, levels, strict=True):
        if lacking := [factor for factor in factors if not own.get(factor)]:
            problems.append(f"{entry.row}: the sentence has no {lacking[0]}.")
            continue
        other = sets[entry.set].setdefault(cell := tuple(own[factor] for factor in factors), entry)
        if _sentence(other) != _sentence(entry):  # Tables for Ibex repeat a sentence for each list that has it.
            problems.append(
                f"{entry.row}: set {entry.set} already has a sentence for “{', '.join(cell)}”, in {other.row.lower()}."
            )
    described = []
    for index, (factor, found) in enumerate(factors.items()):
        bare, speakers, between_sets = VARIES.fullmatch(factor).groups()  # type: ignore[union-attr]
        constant = (
            factor in entries[0].levels
            and len(factors) > 1
            and all(len({cell[index] for cell in cells}) == 1 for cells in sets.values())
        )
        described.append(
            {
                "name": bare,
                "levels": found,
                "between_speakers": bool(speakers),
                "between_sets": bool(between_sets or constant),
            }
        )
    starred = [
        list(cell) for cell in conditions if any(cell in cells and cells[cell].starred for cells in sets.values())
    ]
    return {
        "name": name,
        "factors": described,
        "starred": starred if len(starred) < len(conditions) else [],
        "sets": [
            {"label": label, "sentences": [_sentence(cells[c]) if c in cells else None for c in conditions]}
            for label, cells in sets.items()
        ],
    }


def _items(entries: list[Entry], forced_choice: bool, problems: list[str]) -> list[dict[str, Any]]:
    groups = defaultdict(list)
    for entry in entries:
        # The same row again is the same item, listed for another list.
        same = (entry.text, *entry.details.values())
        groups[(entry.contrast, entry.set, *(() if forced_choice else same))].append(entry)
    items = []
    for first, *others in groups.values():
        if forced_choice and len(others) != 1:
            problems.append(
                f"{first.row}: in forced choice a {first.role} is a pair, but set {first.set} has {len(others) + 1}."
            )
        pair = [first, *others[:forced_choice]]
        opposite = {"good": "bad", "bad": "good", "": ""}[pair[-1].expected] * forced_choice
        items.append({"sentences": [_sentence(one) for one in pair], "expected": first.expected or opposite})
    return items


def has_pairs(entries: list[Entry]) -> bool:
    """Whether the fillers come in pairs, as in forced choice."""
    sizes: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for entry in entries:
        if entry.role != "target":
            sizes[entry.role, entry.contrast, entry.set].add(entry.text)
    return bool(sizes) and all(len(texts) == 2 for texts in sizes.values())


def design_of(entries: list[Entry], forced_choice: bool) -> dict[str, list[dict[str, Any]]]:
    by_contrast: dict[str, list[Entry]] = defaultdict(list)
    problems: list[str] = []
    for entry in entries:
        if entry.role == "target":
            by_contrast[entry.contrast].append(entry)
    design = {"contrasts": [_contrast(name, own, problems) for name, own in by_contrast.items()]}
    for role, key in KEYS.items():
        design[key] = _items([entry for entry in entries if entry.role == role], forced_choice, problems)
    if problems:
        raise FileError(*problems)
    return design
