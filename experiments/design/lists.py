"""The arithmetic of a factorial design: its conditions, and which list gets which sentence. Needs no Django."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import prod

Condition = tuple[int, ...]  # a level of each factor


@dataclass(frozen=True)
class FactorPlan:
    name: str
    levels: Sequence[str]
    between_speakers: bool = False
    between_sets: bool = False


@dataclass(frozen=True)
class ListPlan:
    """How one contrast's sentences are dealt out. Every sentence is on exactly one list."""

    factors: Sequence[FactorPlan]
    distribution: str
    compares: bool = False  # If so, the first factor is the choice, and both its levels are shown together.

    @cached_property
    def conditions(self) -> list[Condition]:
        """The last factor varies fastest."""
        return list(product(*(range(len(factor.levels)) for factor in self.factors)))

    def labels(self, condition: int) -> list[str]:
        return [factor.levels[level] for factor, level in zip(self.factors, self.conditions[condition], strict=True)]

    @cached_property
    def _dealt(self) -> range:
        return range(1 if self.compares else 0, len(self.factors))

    @cached_property
    def between_sets(self) -> list[int]:
        return [index for index in self._dealt if self.factors[index].between_sets]

    @cached_property
    def between_speakers(self) -> list[int]:
        marked = [index for index in self._dealt if self.factors[index].between_speakers]
        if marked or self.distribution != "between":
            return marked
        return [index for index in self._dealt if index not in self.between_sets]

    @cached_property
    def rotated(self) -> list[int]:
        if self.distribution != "latin-square":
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
        if self.distribution == "snap":
            return max(sets, 1)
        return self.combinations(self.between_speakers) * self.combinations(self.rotated)

    def list_of(self, condition: int, rank: int) -> int:
        """The list, from 1, that gets this condition of the set with this rank among the sets of its kind."""
        if self.distribution == "snap":
            return rank + 1
        turns = self.combinations(self.rotated)
        rotation = (self._combination(condition, self.rotated) - rank) % turns
        return self._combination(condition, self.between_speakers) * turns + rotation + 1
