"""From a file's entries to the contrasts, items, fillers, practice items and checks of a design document."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import product
from math import prod
from typing import Any, TypedDict

from ..limits import MOST_CONDITIONS, MOST_CONDITIONS_IN_ALL, MOST_FACTORS, MOST_LEVELS_BETWEEN_SETS
from ..tasks import TASKS, Task, YesNo
from ..text.marks import expected_from, worse_among
from . import FileError
from .entries import Entry

KEYS = {"filler": "fillers", "practice": "practice", "check": "checks", "item": "items"}
# How our own export ends the name of a factor.
_BETWEEN_SPEAKERS = " (between speakers)"
_BETWEEN_SETS = " (between sets)"
# Ways to divide a condition's label, tried in turn. The last two cut only at the first separator, or at the last.
_DIVISIONS = (r"[._/ ,]+", r"(?<=\w)[._\-/ ,]+", r"(?s)^(.+?)[._\-/ ,](.+)$", r"(?s)^(.+)[._\-/ ,](.+?)$")

_SentenceJson = dict[str, object]
_Cells = dict[tuple[str, ...], Entry]  # one set's entries, by their levels


class _FactorJson(TypedDict):
    name: str
    levels: list[str]
    between_speakers: bool
    between_sets: bool


class _SetJson(TypedDict):
    label: str
    sentences: list[_SentenceJson | None]


class _ContrastJson(TypedDict):
    name: str
    factors: list[_FactorJson]
    starred: list[list[str]]
    sets: list[_SetJson]


class _ItemJson(TypedDict):
    sentences: list[_SentenceJson | None]
    expected: str


def _distinct(values: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(values))


def _sentence(entry: Entry | None) -> _SentenceJson | None:
    if entry is None or not entry.is_written:
        return None
    return {"text": entry.text, **entry.details, "attributes": entry.attributes}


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


def with_plain_lists_as(role: str, entries: list[Entry]) -> list[Entry]:
    return [replace(entry, role=role) if entry.is_in_plain_list else entry for entry in entries]


def with_marks_kept(entries: list[Entry]) -> list[Entry]:
    """For the rare study that is meant to show them. The checks pass what is in <keep>."""
    return [
        replace(entry, text=f"<keep>{entry.mark}</keep>{entry.text.removeprefix(entry.mark)}") if entry.mark else entry
        for entry in entries
    ]


def crossed_parts(conditions: list[str]) -> dict[str, tuple[str, ...]]:
    """Labels such as that_subj and null_obj as the levels of several factors, if they cross fully."""
    for pattern in _DIVISIONS:
        parts = {label: tuple(filter(None, re.split(pattern, label))) for label in conditions}
        sizes = {len(levels) for levels in parts.values()}
        if len(sizes) != 1 or not 1 < min(sizes) <= MOST_FACTORS:
            continue
        level_counts = [len(set(levels)) for levels in zip(*parts.values(), strict=True)]
        if min(level_counts) > 1 and prod(level_counts) == len(set(parts.values())) == len(conditions):
            return parts
    return {label: (label,) for label in conditions}


def _levels_of(entries: list[Entry]) -> list[dict[str, str]]:
    """Each entry's level of every factor. The condition is a factor too, unless the named factors already tell it."""
    if entries[0].levels:
        without_condition = {tuple(entry.levels.values()) for entry in entries}
        with_condition = {(entry.condition, *entry.levels.values()) for entry in entries}
        if len(with_condition) == len(without_condition):
            return [entry.levels for entry in entries]
        return [{"Condition": entry.condition} | entry.levels for entry in entries]
    parts = crossed_parts(_distinct(entry.condition for entry in entries))
    is_crossed = len(parts[entries[0].condition]) > 1
    names = ["Factor A", "Factor B", "Factor C"] if is_crossed else ["Condition"]
    return [dict(zip(names, parts[entry.condition], strict=False)) | entry.levels for entry in entries]


def _varying_factors(entry_levels: list[dict[str, str]]) -> dict[str, list[str]]:
    """The levels of each factor that has several, in the file's order. Letters go in the alphabet's."""
    factors = {}
    for name in _distinct(name for own in entry_levels for name in own):
        levels = _distinct(own[name] for own in entry_levels if name in own)
        if name == "Condition" and all(len(level) == 1 for level in levels):
            levels.sort(key=str.casefold)
        if len(levels) > 1:
            factors[name] = levels
    return factors


def _sets(
    entries: list[Entry], entry_levels: list[dict[str, str]], factors: list[str], problems: list[str]
) -> dict[str, _Cells]:
    sets: dict[str, _Cells] = defaultdict(dict)
    for entry, levels in zip(entries, entry_levels, strict=True):
        lacking = [factor for factor in factors if not levels.get(factor)]
        if lacking:
            problems.append(f"{entry.row}: the sentence has no {lacking[0]}.")
            continue
        cell = tuple(levels[factor] for factor in factors)
        other = sets[entry.set].setdefault(cell, entry)
        if _sentence(other) != _sentence(entry):  # Tables for Ibex repeat a sentence for each list that has it.
            problems.append(
                f"{entry.row}: set {entry.set} already has a sentence for “{', '.join(cell)}”, in {other.row.lower()}."
            )
    return sets


def _factor(heading: str, levels: list[str], is_constant_in_sets: bool) -> _FactorJson:
    shortened = heading.removesuffix(_BETWEEN_SETS)
    return {
        "name": shortened.removesuffix(_BETWEEN_SPEAKERS),
        "levels": levels,
        "between_speakers": shortened.endswith(_BETWEEN_SPEAKERS),
        "between_sets": heading.endswith(_BETWEEN_SETS) or is_constant_in_sets,
    }


def _contrast(name: str, entries: list[Entry], problems: list[str]) -> _ContrastJson | None:
    entry_levels = _levels_of(entries)
    factors = _varying_factors(entry_levels)
    count = prod(len(levels) for levels in factors.values())
    counted = "1 condition" if count == 1 else f"{count} conditions"
    wrong_count = (
        f"{entries[0].row}: {name or 'the contrast that starts here'} has {counted} in {len(factors)} factors. "
        f"It needs 2 to {MOST_CONDITIONS}, in up to {MOST_FACTORS}. A factor that varies between sets can have "
        f"{MOST_LEVELS_BETWEEN_SETS} levels, with {MOST_CONDITIONS_IN_ALL} conditions in all. "
        "Are the right columns chosen?"
    )
    if not factors or len(factors) > MOST_FACTORS or count > MOST_CONDITIONS_IN_ALL:
        problems.append(wrong_count)
        return None
    row_problems: list[str] = []  # They would mislead if the columns are wrong.
    sets = _sets(entries, entry_levels, list(factors), row_problems)

    described = []
    for index, (heading, levels) in enumerate(factors.items()):
        could_be_between_sets = heading in entries[0].levels and (len(factors) > 1 or count > MOST_CONDITIONS)
        is_constant = all(len({cell[index] for cell in cells}) == 1 for cells in sets.values())
        described.append(_factor(heading, levels, could_be_between_sets and is_constant))
    in_a_set = prod(len(factor["levels"]) for factor in described if not factor["between_sets"])
    if in_a_set > MOST_CONDITIONS or max(map(len, factors.values())) > MOST_LEVELS_BETWEEN_SETS:
        problems.append(wrong_count)
        return None
    problems += row_problems

    conditions = list(product(*factors.values()))
    starred = {cell for cells in sets.values() for cell, entry in cells.items() if entry.starred}
    if len(starred) == len(conditions):  # They can't all be worse.
        starred = set()
    return {
        "name": name,
        "factors": described,
        "starred": [list(condition) for condition in conditions if condition in starred],
        "sets": [
            {"label": label, "sentences": [_sentence(cells.get(condition)) for condition in conditions]}
            for label, cells in sets.items()
        ],
    }


def _single_items(entries: list[Entry]) -> list[_ItemJson]:
    items: dict[tuple[object, ...], _ItemJson] = {}
    for entry in entries:
        # The same row again is the same item, listed for another list.
        same_row = (entry.contrast, entry.set, entry.text, *entry.details.values(), *entry.attributes.items())
        items.setdefault(same_row, {"sentences": [_sentence(entry)], "expected": entry.expected})
    return list(items.values())


def _expected_of_first(members: list[Entry]) -> str:
    first, *others = members
    if first.expected:
        return first.expected
    if any(other.expected == "good" for other in others):
        return "bad"
    return "good" if all(other.expected == "bad" for other in others) else ""


def _choices(entries: list[Entry], task: type[Task], problems: list[str]) -> list[_ItemJson]:
    sets = defaultdict(list)
    for entry in entries:
        sets[entry.contrast, entry.set].append(entry)
    items: list[_ItemJson] = []
    for members in sets.values():
        first = members[0]
        if len(members) in task.sizes:
            items.append({"sentences": list(map(_sentence, members)), "expected": _expected_of_first(members)})
        else:
            problems.append(
                f"{first.row}: each {first.role} must be {task.item_in_words}, but set {first.set} has {len(members)}."
            )
    return items


def likely_task(entries: list[Entry]) -> type[Task]:
    """One that compares sentences, if the items and fillers come in sets of a size that it takes."""
    texts: dict[tuple[str, ...], set[str]] = defaultdict(set)
    for entry in entries:
        if entry.role != "target":
            texts[entry.role, entry.contrast, entry.set].add(entry.text)
    sizes = set(map(len, texts.values()))
    for task in TASKS.values():
        if task.compares and sizes and sizes <= set(task.sizes):
            return task
    return YesNo


def design_of(entries: list[Entry], task_for: Callable[[str], type[Task]]) -> dict[str, list[Any]]:
    """The sentences of a design document, as JSON. `task_for` gives the task of a list of items, by its key."""
    targets: dict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        if entry.role == "target":
            targets[entry.contrast].append(entry)
    problems: list[str] = []
    design: dict[str, list[Any]] = {"contrasts": [_contrast(name, own, problems) for name, own in targets.items()]}
    for role, key in KEYS.items():
        own = [entry for entry in entries if entry.role == role]
        task = task_for(key)
        design[key] = _choices(own, task, problems) if task.compares else _single_items(own)
    if problems:
        raise FileError(*problems)
    return design
