"""Which entry of an edited list was which before. Sets and contrasts have no ids, so their contents must tell."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from difflib import SequenceMatcher
from itertools import product

LEAST_LIKENESS = 0.6
MOST_COMPARISONS = 900  # Past this a whole sheet was rewritten, and comparing letters would hold up the save.
LETTERS_COMPARED = 300


class Matching:
    """Pairs entries by the surest sign first. Each step considers only those that are still unpaired."""

    def __init__(self, before: Sequence[dict], after: Sequence[dict]) -> None:
        self.before = before
        self.after = after
        self.origins: dict[int, int] = {}  # an entry's index after, and its index before

    def _unpaired(self) -> tuple[list[int], list[int]]:
        taken = set(self.origins.values())
        old = [index for index in range(len(self.before)) if index not in taken]
        new = [index for index in range(len(self.after)) if index not in self.origins]
        return old, new

    def by_key(self, key: Callable[[dict], Hashable]) -> None:
        """Entries with the same key are paired in their order."""
        old, new = self._unpaired()
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for index in old:
            waiting[key(self.before[index])].append(index)
        for index in new:
            if same := waiting.get(key(self.after[index])):
                self.origins[index] = same.popleft()

    def by_shared_part(self, parts: Callable[[dict], Iterable[Hashable]]) -> None:
        """A part that only one earlier entry had, such as a sentence, shows where that entry went."""
        old, new = self._unpaired()
        holders: dict[Hashable, set[int]] = defaultdict(set)
        for index in old:
            for part in parts(self.before[index]):
                holders[part].add(index)
        free = set(old)
        for index in new:
            for part in parts(self.after[index]):
                if len(holders[part]) == 1 and holders[part] <= free:
                    self.origins[index] = min(holders[part])
                    free -= holders[part]
                    break

    def by_likeness(self, text: Callable[[dict], str]) -> None:
        old, new = self._unpaired()
        if len(old) * len(new) > MOST_COMPARISONS:
            return

        def likeness(was: int, now: int) -> float:
            earlier = text(self.before[was])[:LETTERS_COMPARED]
            later = text(self.after[now])[:LETTERS_COMPARED]
            return SequenceMatcher(None, earlier, later).ratio()

        scores = {pair: likeness(*pair) for pair in product(old, new)}
        free = set(old)
        for was, now in sorted(scores, key=lambda pair: -scores[pair]):
            if scores[was, now] >= LEAST_LIKENESS and was in free and now not in self.origins:
                self.origins[now] = was
                free.remove(was)

    def by_place(self, is_blank: Callable[[dict], bool]) -> None:
        """An entry that stands where another stood was written over it. What fills a blank is new."""
        old, _ = self._unpaired()
        free = {index for index in old if not is_blank(self.before[index])}
        expected = 0
        for index in range(len(self.after)):
            if index not in self.origins and expected in free:
                self.origins[index] = expected
                free.remove(expected)
            if index in self.origins:
                expected = self.origins[index] + 1
