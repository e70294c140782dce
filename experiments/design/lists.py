"""The arithmetic of a factorial design: its conditions, and which list gets which sentence. Needs no Django."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod
from string import ascii_lowercase

from ..tasks.distributions import DISTRIBUTIONS, Distribution
from .document import Factor

Condition = tuple[int, ...]  # a level of each factor


def conditions_of(levels_by_factor: Iterable[Sequence[str]]) -> list[list[str]]:
    """Each condition as its levels. The last factor varies fastest."""
    return [list(levels) for levels in product(*levels_by_factor)]


def letter_of(condition: int) -> str:
    """As examples are lettered: a to z, then aa, ab and so on."""
    rounds, letter = divmod(condition, len(ascii_lowercase))
    return (letter_of(rounds - 1) if rounds else "") + ascii_lowercase[letter]


@dataclass(frozen=True)
class ListPlan:
    """How one contrast's sentences are dealt out. Every sentence is on exactly one list."""

    factors: Sequence[Factor]
    distribution: str
    compares: bool = False  # If so, the first factor is the choice, and its levels are shown together.

    @property
    def dealing(self) -> Distribution:
        return DISTRIBUTIONS[self.distribution]

    @cached_property
    def conditions(self) -> list[Condition]:
        """The last factor varies fastest."""
        return list(product(*(range(len(factor.levels)) for factor in self.factors)))

    def labels(self, condition: int) -> list[str]:
        return [factor.levels[level] for factor, level in zip(self.factors, self.conditions[condition], strict=True)]

    def rivals_of(self, condition: int) -> list[int]:
        """The conditions that are shown together with this one."""
        if not self.compares:
            return []
        per_level = len(self.conditions) // len(self.factors[0].levels)
        return [other for other in range(condition % per_level, len(self.conditions), per_level) if other != condition]

    @cached_property
    def _dealt(self) -> range:
        return range(1 if self.compares else 0, len(self.factors))

    @cached_property
    def between_sets(self) -> list[int]:
        return [index for index in self._dealt if self.factors[index].between_sets]

    @cached_property
    def between_speakers(self) -> list[int]:
        marked = [index for index in self._dealt if self.factors[index].between_speakers]
        if marked or not self.dealing.splits_speakers:
            return marked
        return [index for index in self._dealt if index not in self.between_sets]

    @cached_property
    def rotated(self) -> list[int]:
        if not self.dealing.rotates:
            return []
        return [index for index in self._dealt if index not in self.between_sets + self.between_speakers]

    def combinations(self, factors: list[int]) -> int:
        return prod(len(self.factors[index].levels) for index in factors)

    def _combination(self, condition: int, factors: list[int]) -> int:
        number = 0
        for index in factors:
            number = number * len(self.factors[index].levels) + self.conditions[condition][index]
        return number

    def set_kind(self, condition: int) -> int:
        """Sets of one kind have the same levels of the factors that vary between sets."""
        return self._combination(condition, self.between_sets)

    def conditions_of_kind(self, kind: int) -> list[int]:
        return [condition for condition in range(len(self.conditions)) if self.set_kind(condition) == kind]

    def list_count(self, sets: int) -> int:
        if self.dealing.one_set_each:
            return max(sets, 1)
        return self.combinations(self.between_speakers) * self.combinations(self.rotated)

    def list_of(self, condition: int, rank: int) -> int:
        """The list, from 1, that gets this condition of the set with this rank among the sets of its kind."""
        if self.dealing.one_set_each:
            return rank + 1
        turns = self.combinations(self.rotated)
        rotation = (self._combination(condition, self.rotated) - rank) % turns
        return self._combination(condition, self.between_speakers) * turns + rotation + 1
