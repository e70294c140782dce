"""Variances that a design can't measure, whatever the answers turn out to be.

The familiar causes are looked for first, so that a note can say what to change. The random effects that remain are put
to a general test. Each variance or covariance adds its own pattern to the covariance of the answers, and so does the
noise. They can be told apart only if those patterns are linearly independent.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import StrEnum
from itertools import combinations, compress

import numpy as np

from .design import INTERCEPT, Columns, Grouping, ModelDesign
from .kernel.setup import orthogonalise

FEWEST_LEVELS = 5
ROUNDING = 1e-9


class Cause(StrEnum):
    LEVEL_FOR_EACH_ROW = "level for each row"
    ALSO_FIXED = "also fixed"
    CONSTANT_SLOPE = "constant slope"
    TOO_MANY_EFFECTS = "too many effects"
    SAME_PARTITION = "same partition"
    CONFOUNDED = "confounded"
    FEW_LEVELS = "few levels"


@dataclass(frozen=True)
class Unidentified:
    """Some variances that can't be estimated, and why."""

    cause: Cause
    groups: tuple[str, ...]  # the names of the grouping factors
    terms: tuple[str, ...]  # their random terms that are affected
    note: str


def find_unidentified(design: ModelDesign) -> list[Unidentified]:
    found = []
    fixed_basis = orthogonalise(design.fixed.values)[0]
    for grouping in design.groupings:
        finding = (
            _level_for_each_row(grouping)
            or _also_fixed(grouping, fixed_basis)
            or _constant_slopes(grouping)
            or _too_many_effects(grouping)
        )
        if finding:
            found.append(finding)
    found += _same_partitions(design.groupings)
    explained = {name for finding in found for name in finding.groups}
    # A grouping with a rank has fewer parameters than patterns, so the general test doesn't apply to it.
    remaining = [grouping for grouping in design.groupings if grouping.name not in explained and grouping.rank is None]
    if remaining and (finding := _confounded(remaining)):
        found.append(finding)
    found += _few_levels(design.groupings)
    return found


def _listed(names: tuple[str, ...]) -> str:
    words = ["the intercept" if name == INTERCEPT else name for name in names]
    if len(words) == 1:
        return words[0]
    return f"{', '.join(words[:-1])} and {words[-1]}"


def _term_columns(grouping: Grouping) -> Iterator[tuple[str, np.ndarray]]:
    for block in grouping.blocks:
        yield from zip(block.names, block.values, strict=True)


def _level_for_each_row(grouping: Grouping) -> Unidentified | None:
    if len(grouping.labels) < len(grouping.level):
        return None
    name = grouping.name
    note = (
        f"Each level of {name} has one answer, so differences between its levels can't be told from the noise in "
        f"single answers. Don't interpret its variance. Leave out the random effects of {name}."
    )
    return Unidentified(Cause.LEVEL_FOR_EACH_ROW, (name,), tuple(grouping.terms), note)


def _also_fixed(grouping: Grouping, fixed_basis: np.ndarray) -> Unidentified | None:
    """Terms for which the fixed effects can already give each level any value."""
    if len(grouping.labels) > len(fixed_basis):
        return None
    terms = []
    for term, column in _term_columns(grouping):
        shares = np.array([np.bincount(grouping.level, column * fixed) for fixed in fixed_basis])
        length_in_fixed = (shares**2).sum() / len(column)
        if length_in_fixed > (1 - ROUNDING) * (column @ column):
            terms.append(term)
    if not terms:
        return None
    name = grouping.name
    note = (
        f"The fixed effects already let {_listed(tuple(terms))} differ between all the levels of {name}, so no "
        f"variation is left for a random effect to measure. Treat {name} as fixed or as random, but not as both."
    )
    return Unidentified(Cause.ALSO_FIXED, (name,), tuple(terms), note)


def _is_constant_within(grouping: Grouping, column: np.ndarray) -> bool:
    one_for_each_level = np.empty(len(grouping.labels))
    one_for_each_level[grouping.level] = column
    return bool(np.abs(one_for_each_level[grouping.level] - column).max() <= ROUNDING * np.abs(column).max())


def _constant_slopes(grouping: Grouping) -> Unidentified | None:
    if INTERCEPT not in grouping.terms:  # Without one, such columns are a way to give each group its own variance.
        return None
    terms = tuple(
        term for term, column in _term_columns(grouping) if term != INTERCEPT and _is_constant_within(grouping, column)
    )
    if not terms:
        return None
    name = grouping.name
    verb = "varies" if len(terms) == 1 else "vary"
    note = (
        f"{_listed(terms)} never {verb} within a level of {name}, so the data can't show how the effect differs from "
        f"one level to another. Leave {_listed(terms)} out of the random slopes of {name}."
    )
    return Unidentified(Cause.CONSTANT_SLOPE, (name,), terms, note)


def _too_many_effects(grouping: Grouping) -> Unidentified | None:
    """As in lme4, effects are counted together only if they correlate."""
    terms = max((block.names for block in grouping.blocks), key=len)
    effects = len(terms) * len(grouping.labels)
    rows = len(grouping.level)
    if effects < rows:
        return None
    note = (
        f"{grouping.name} has {effects:,} random effects ({len(terms)} for each of {len(grouping.labels):,} levels) "
        f"and there are only {rows:,} answers, too few to tell those effects from the noise in single answers. "
        "Leave out a slope, starting with the highest interaction."
    )
    return Unidentified(Cause.TOO_MANY_EFFECTS, (grouping.name,), tuple(terms), note)


def _same_partitions(groupings: list[Grouping]) -> Iterator[Unidentified]:
    for first, second in combinations(groupings, 2):
        shared = tuple(term for term in first.terms if term in second.terms)
        if shared and len(first.labels) == len(second.labels) and _is_constant_within(first, second.level):
            note = (
                f"{first.name} and {second.name} divide the answers into the same groups, so the data can't show "
                "how much of the variation belongs to each. Keep one of them."
            )
            yield Unidentified(Cause.SAME_PARTITION, (first.name, second.name), shared, note)


def _few_levels(groupings: list[Grouping]) -> Iterator[Unidentified]:
    for grouping in groupings:
        name = grouping.name
        levels = len(grouping.labels)
        correlated = max(len(block.names) for block in grouping.blocks)
        if levels < FEWEST_LEVELS:
            note = (
                f"{name} has only {levels} levels, too few to estimate how much they vary: that takes at least "
                f"{FEWEST_LEVELS}. Consider making {name} a fixed effect."
            )
        elif levels <= correlated:
            note = (
                f"{name} has only {levels} levels, too few to estimate how its {correlated} random terms vary "
                "together. Leave out some slopes, or their correlations."
            )
        else:
            continue
        yield Unidentified(Cause.FEW_LEVELS, (name,), tuple(grouping.terms), note)


@dataclass(frozen=True)
class _Source:
    """One block of random terms, or the noise. Its columns a and b make the pattern aᵢbⱼ + bᵢaⱼ in each level."""

    level: np.ndarray
    columns: np.ndarray

    @staticmethod
    def of(grouping: Grouping, block: Columns) -> _Source:
        # Orthogonal columns span the same patterns, and keep a slope for, say, the year apart from the intercept.
        basis, _, kept = orthogonalise(block.values)
        columns = np.zeros(block.values.shape)
        columns[kept] = basis
        return _Source(grouping.level, columns)

    @property
    def pairs(self) -> tuple[np.ndarray, np.ndarray]:
        return np.tril_indices(len(self.columns))

    def overlaps(self, other: _Source) -> np.ndarray:
        """Half the inner product of each of these patterns with each of the other's, from sums over shared cells."""
        _, cell = np.unique(self.level * (other.level.max() + 1) + other.level, return_inverse=True)
        sums = np.array([[np.bincount(cell, own * theirs) for theirs in other.columns] for own in self.columns])
        products = np.tensordot(sums, sums, axes=(2, 2))
        a, b = (index[:, None] for index in self.pairs)
        c, d = other.pairs
        return products[a, c, b, d] + products[a, d, b, c]


def _are_entangled(sources: list[_Source]) -> list[bool]:
    """For each source, whether one of its patterns is in a combination that adds up to nothing."""
    rows: list[list[np.ndarray]] = []
    for position, source in enumerate(sources):
        earlier = [row[position].T for row in rows]
        rows.append(earlier + [source.overlaps(other) for other in sources[position:]])
    overlaps = np.block(rows)
    lengths = np.sqrt(np.maximum(overlaps.diagonal(), 1))
    sizes, directions = np.linalg.eigh(overlaps / np.outer(lengths, lengths))
    shares = (directions[:, sizes < ROUNDING] ** 2).sum(axis=1)
    ends = np.cumsum([len(source.pairs[0]) for source in sources])
    return [bool(own.max() > 1e-6) for own in np.split(shares, ends[:-1])]


def _confounded(groupings: list[Grouping]) -> Unidentified | None:
    blocks = [(grouping, block) for grouping in groupings for block in grouping.blocks]
    rows = len(groupings[0].level)
    noise = _Source(np.arange(rows), np.ones((1, rows)))
    *entangled, includes_noise = _are_entangled([*(_Source.of(*block) for block in blocks), noise])
    affected: dict[str, list[str]] = {}
    for grouping, block in compress(blocks, entangled):
        affected.setdefault(grouping.name, []).extend(block.names)
    if not affected:
        return None
    described = "; ".join(f"{_listed(_distinct(terms))} by {name}" for name, terms in affected.items())
    if includes_noise:
        note = (
            f"Some random effects ({described}) can't be told from the noise in single answers, so their variances "
            "can't all be estimated. Leave one out, starting with the highest interaction."
        )
    else:
        note = (
            f"Some random effects ({described}) overlap or are never seen together, so their variances and "
            "correlations can't all be estimated. Leave one out, or leave out the correlations."
        )
    terms = _distinct([term for terms in affected.values() for term in terms])
    return Unidentified(Cause.CONFOUNDED, tuple(affected), terms, note)


def _distinct(names: list[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(names))
