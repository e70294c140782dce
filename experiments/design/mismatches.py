"""Finds sets whose sentences differ in more places than those of the other sets do."""

from collections import Counter, defaultdict
from difflib import SequenceMatcher
from functools import lru_cache

from ..text.words import words_and_marks
from .lists import letter_of
from .materials import MatchedSet

FEWEST_SETS = 3
MAJORITY = 0.66


@lru_cache(maxsize=50_000)
def _changes(first: str, second: str) -> tuple[int, int]:
    """In how many places two sentences differ, and how many words only one of them has. A moved word is in both."""
    one = words_and_marks(first)
    other = words_and_marks(second)
    places = sum(kind != "equal" for kind, *_ in SequenceMatcher(None, one, other, autojunk=False).get_opcodes())
    return places, (Counter(one) - Counter(other)).total() + (Counter(other) - Counter(one)).total()


def mismatched_sets(sets: list[MatchedSet]) -> list[tuple[str, str, str]]:
    """The label of each, with the letters of two conditions that differ too much."""
    by_pair: dict[tuple[int, int], dict[str, tuple[int, int]]] = defaultdict(dict)
    for matched in sets:
        written = [(condition, sentence.text) for condition, sentence in matched.sentences.items() if sentence.text]
        for condition, text in written[1:]:
            by_pair[written[0][0], condition][matched.label] = _changes(written[0][1], text)
    odd: dict[str, tuple[str, str, str]] = {}
    for (first, second), changes in by_pair.items():
        places, agreeing = Counter(places for places, _ in changes.values()).most_common(1)[0]
        words, exactly = Counter(words for _, words in changes.values()).most_common(1)[0]
        if len(changes) < FEWEST_SETS or agreeing < MAJORITY * len(changes):
            continue
        # Phrases vary in length, so more words alone tell only where every other set has the same number.
        uniform = exactly >= max(len(changes) - 1, 3)
        for label, (own_places, own_words) in changes.items():
            if own_words > words and (own_places > places or uniform):
                odd.setdefault(label, (label, letter_of(first), letter_of(second)))
    return list(odd.values())
