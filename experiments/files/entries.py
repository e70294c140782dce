"""A sentence as a materials file describes it, and the words that such files use."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache

from ..text.marks import expected_from, is_mark
from ..text.typed import read_yes_or_no
from ..text.words import folded
from .attributes import Value

_ROLE_WORDS = {
    "filler": r"fill(er|ers)?|distract(or|er)s?|füller",
    "practice": r"practi[cs]e|training|warmup|übung",
    "check": r"(attention)?checks?|catch|attention",
    "target": r"targets?|items?|exp(eriment(al)?)?|critical|test",
}
GOOD_WORDS = {"good", "grammatical", "acceptable", "better", "gram", "ok"}
BAD_WORDS = {"bad", "ungrammatical", "unacceptable", "worse", "ungram"}
YES_NO = {**dict.fromkeys(("yes", "y", "true", "1"), True), **dict.fromkeys(("no", "n", "false", "0"), False)}

MEDIA = ("audio", "image", "video")
DETAILS = ("context", *MEDIA, "question", "transliteration", "gloss", "translation")

# What a sentence has besides its text, by the document's keys: a context, a question, its answer and the like.
Details = dict[str, str | bool | None]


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
    details: Details = field(default_factory=dict)
    attributes: dict[str, Value] = field(default_factory=dict)
    is_in_plain_list: bool = False  # If so, the file doesn't say whether it is an item or a filler.

    @property
    def is_written(self) -> bool:
        return bool(self.text) or any(kind in self.details for kind in MEDIA)


def is_file_name(cell: str) -> bool:
    return bool(re.search(r"[^\s.]\.[A-Za-z][A-Za-z0-9]{1,3}$", cell))


def _words_of(label: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", label.casefold())


@lru_cache(maxsize=4096)
def role_named(label: str, whole: bool = False) -> str | None:
    """The role that a label such as “Filler”, “filler_bad” or “practice2” names."""
    words = [folded(label)]
    roles = list(_ROLE_WORDS)
    if not whole:
        words += _words_of(label)[:2]
        # Elsewhere than in a column of roles, “attention” or “check” is as likely to be the name of a condition.
        roles = ["filler", "practice"]
    for role in roles:
        if any(re.fullmatch(rf"({_ROLE_WORDS[role]})\d*", word) for word in words):
            return role
    return None


def roles_among(labels: list[str], sets: list[str]) -> dict[str, str]:
    """The labels of a column that mark fillers or practice items.

    Such words also name conditions, as in filler_gap or distractor-pl. Those run through the same sets as the others.
    """
    sets_of = defaultdict(set)
    for label, name in zip(labels, sets, strict=True):
        sets_of[label].add(name)
    named = {}
    for label in sets_of:
        if role := role_named(label):
            named[label] = role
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
    """Whether a label has a word for "bad" or for "good". If it has neither, ""."""
    words = set(_words_of(label))
    if words & BAD_WORDS:
        return "bad"
    if words & GOOD_WORDS:
        return "good"
    return ""


def stated_expectation(answer: str) -> str:
    """What a cell that says how an item should be judged means, or "" if that isn't clear."""
    if is_mark(answer.strip()):
        return expected_from(answer.strip())
    return expectation(answer) or {True: "good", False: "bad", None: ""}[read_yes_or_no(answer)]
