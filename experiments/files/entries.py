"""A sentence as a materials file describes it, and the words that such files use."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from ..text.marks import expected_from, is_mark
from ..text.typed import read_yes_or_no
from .tables import folded

_ROLE_WORDS = {
    "filler": r"fill(er|ers)?|distract(or|er)s?|füller",
    "practice": r"practi[cs]e|training|warmup|übung",
    "check": r"(attention)?checks?|catch|attention",
    "target": r"targets?|items?|exp(eriment(al)?)?|critical|test",
}
GOOD_WORDS = {"good", "grammatical", "acceptable", "better", "gram", "ok"}
BAD_WORDS = {"bad", "ungrammatical", "unacceptable", "worse", "ungram"}
YES_NO = {**dict.fromkeys(("yes", "y", "true", "1"), True), **dict.fromkeys(("no", "n", "false", "0"), False)}


@dataclass
class Entry:
    row: str  # where it is, for messages
    text: str
    set: str = ""
    condition: str = ""
    role: str = "target"
    contrast: str = ""
    levels: dict[str, str] = field(default_factory=dict)  # by factor, where the file names them
    mark: str = ""  # the * or ? that the text starts with
    starred: bool = False
    expected: str = ""
    details: dict[str, Any] = field(default_factory=dict)  # context, question and the like


@lru_cache(maxsize=4096)
def role_named(label: str, whole: bool = False) -> str | None:
    """The role that a label such as “Filler”, “filler_bad” or “practice2” names."""
    words = [folded(label)] if whole else [folded(label), *re.findall(r"[^\W\d_]+", label.casefold())[:2]]
    # Elsewhere than in a column of roles, “attention” or “check” is as likely to be the name of a condition.
    roles = _ROLE_WORDS if whole else {role: _ROLE_WORDS[role] for role in ("filler", "practice")}
    found = (role for role, pattern in roles.items() if any(re.fullmatch(rf"({pattern})\d*", word) for word in words))
    return next(found, None)


def roles_among(labels: list[str], sets: list[str]) -> dict[str, str]:
    """The labels of a column that mark fillers or practice items.

    Such words also name conditions, as in filler_gap or distractor-pl. Those run through the same sets as the others.
    """
    sets_of = defaultdict(set)
    for label, name in zip(labels, sets, strict=True):
        sets_of[label].add(name)
    named = {label: role for label in sets_of if (role := role_named(label))}
    rivals = [label for label in sets_of if label and label not in named] or list(named)

    def is_condition(label: str) -> bool:
        plain = role_named(label, whole=True) or expectation(label) or sets_of[label] == {""}
        return not plain and any(other != label and sets_of[other] == sets_of[label] for other in rivals)

    return {
        label: role
        for label, role in named.items()
        if not is_condition(label) and not re.search("(?i)filler.?gap", label)
    }


def expectation(label: str) -> str:
    words = set(re.findall(r"[^\W\d_]+", label.casefold()))
    return "bad" if words & BAD_WORDS else "good" if words & GOOD_WORDS else ""


def stated_expectation(answer: str) -> str:
    """What a cell that says how an item should be judged means, or "" if that isn't clear."""
    if is_mark(answer.strip()):
        return expected_from(answer.strip())
    return expectation(answer) or {True: "good", False: "bad", None: ""}[read_yes_or_no(answer)]
