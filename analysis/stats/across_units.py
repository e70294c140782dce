"""The exact answer: each speaker (or set) gets a score, and the design picks the test on those scores."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from math import lgamma
from typing import NamedTuple

import numpy as np

from .exact import conditional_test, fisher_test, sign_test
from .intervals import detectable_size, t_interval, t_probability
from .randomisation import DRAWS, Probability, permutation_test, sign_flip_test
from .results import ALPHA, Interval, Test, TestKind, UnitName
from .study import Study, Term, mean_table, null_mean, ranks, size_weights, term_codes

EXACT_METHODS: dict[TestKind, str] = {
    "sign flip": "sign-flip test across {units}",
    "mcnemar": "exact McNemar test",
    "fisher": "Fisher's exact test",
    "conditional": "exact conditional logistic test",
    "permutation": "permutation test across {units}",
}


@dataclass(frozen=True)
class UnitTable:
    """Each unit's mean in each condition that varies within units, and the group that the other factors put it in."""

    study: Study
    name: UnitName
    means: np.ndarray  # [unit, condition]
    group: np.ndarray
    weight: np.ndarray  # one over the size of the unit's list, scaled to add up to 1 in each group
    kept: np.ndarray  # which of the study's units these are

    @staticmethod
    def of(study: Study, name: UnitName) -> UnitTable:
        unit = study.units(name)
        within = tuple(factor for factor in range(len(study.shape)) if factor not in study.between[name])
        cells = study.combinations_of(within)
        means = mean_table(unit, cells[study.condition], study.scores, cells.max() + 1)
        group = study.groups(name)
        groups = group.max() + 1

        # As in McNemar's test, a unit that lacks a condition is left out, unless that is the rule in this design.
        kept = ~np.isnan(means).any(axis=1)
        if (2 * np.bincount(group, kept, groups) <= np.bincount(group, minlength=groups)).any():
            kept[:] = True

        # Units on one list have judged the same sentences, so the most judged of a unit's sentences sizes its list.
        rows = kept[unit]
        other = study.units("sets" if name == "speakers" else "speakers")
        sentence = ranks((other * study.conditions + study.condition)[rows])
        judges = np.bincount(np.unique(sentence * len(means) + unit[rows]) // len(means))
        list_size = np.zeros(len(means), int)
        np.maximum.at(list_size, unit[rows], judges[sentence])
        weight = 1 / list_size[kept]
        weight /= np.bincount(group[kept], weight)[group[kept]]
        return UnitTable(study, name, means[kept], group[kept], weight, np.flatnonzero(kept))

    @cached_property
    def between(self) -> Term:
        return self.study.between[self.name]

    @cached_property
    def sizes(self) -> np.ndarray:
        return np.bincount(self.group)

    def split(self, term: Term) -> tuple[np.ndarray, np.ndarray]:
        """The term's weights on a unit's conditions, and on the groups."""
        within = [factor for factor in range(len(self.study.shape)) if factor not in self.between]
        return self._weights_on(within, term), self._weights_on(self.between, term)

    def _weights_on(self, factors: Sequence[int], term: Term) -> np.ndarray:
        """The term's weights in a design of only these factors."""
        shape = tuple(self.study.shape[factor] for factor in factors)
        part_of_term = tuple(place for place, factor in enumerate(factors) if factor in term)
        return size_weights(shape, part_of_term)

    @property
    def has_one_binary_answer_each(self) -> bool:
        return self.study.binary and len(self.study.answer) == len(self.means)

    def scores(self, term: Term) -> np.ndarray:
        """[unit, contrast]: each unit's own version of the part of the term that varies within it."""
        inner = self.split(term)[0]
        means = self.means
        lacking = np.isnan(means)
        if lacking.any():
            # Fill gaps with what would be expected without the effect, and let the answers given count for more.
            expected = np.nanmean(means, axis=0)
            if inner.min() < 0 or not term:
                expected -= inner.T @ np.linalg.solve(inner @ inner.T, inner @ (expected - null_mean(term)))
            means = expected + np.nan_to_num(means - expected) / (1 - lacking.mean(axis=0))
        return means @ inner.T - null_mean(term)

    def group_means(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each group's mean score, its squared standard error, and the degrees of freedom behind that."""
        means = np.bincount(self.group, self.weight * scores)
        effective = 1 / np.bincount(self.group, self.weight**2)
        squares = np.bincount(self.group, (self.weight * (scores - means[self.group])) ** 2)
        df = np.maximum(effective - 1, 1e-9)
        return means, squares * effective / df, df


class _Outcome(NamedTuple):
    kind: TestKind
    probability: Probability | None
    smallest_p: float = 0.0


def exact_test(table: UnitTable, term: Term) -> Test:
    study = table.study
    scores = table.scores(term)
    outer = table.split(term)[1]
    grouped = [factor for factor in term if factor in table.between]
    if not grouped:
        outcome = _within_units(table, term, scores)
    elif table.has_one_binary_answer_each and study.shape in ((2,), (2, 2)):
        outcome = _on_counts(table, term)
    else:
        outcome = _between_groups(table, grouped, scores, outer)

    method = EXACT_METHODS[outcome.kind].format(units=table.name)
    if outcome.probability and outcome.probability.resampled:
        method += f" ({DRAWS:,} seeded resamples)"
    p = outcome.probability.p if outcome.probability else None
    test = Test(outcome.kind, method, p, study.scale, smallest_p=min(outcome.smallest_p, 1.0))
    if len(outer) > 1 or scores.shape[1] > 1:
        return test  # A joint test has no size.
    size, detectable = _size(table, term, scores[:, 0], outer[0], p)
    return replace(test, size=size, detectable=detectable)


def _within_units(table: UnitTable, term: Term, scores: np.ndarray) -> _Outcome:
    study = table.study
    probability = sign_flip_test(scores * table.weight[:, None])
    smallest_p = 2.0 ** (1 - len(scores))
    is_one_pair = study.shape == (2,) and study.count("sets") == 1 and len(study.answer) <= 2 * study.count(table.name)
    if study.binary and term and is_one_pair and np.ptp(table.weight) == 0:
        return _Outcome("mcnemar", probability, smallest_p)
    return _Outcome("sign flip", probability, smallest_p)


def _on_counts(table: UnitTable, term: Term) -> _Outcome:
    """For two or four groups, in which each unit gave one yes or no."""
    study = table.study
    yes = np.bincount(study.condition, study.answer).astype(int).tolist()
    totals = table.sizes.tolist()
    if study.shape == (2,):
        return _Outcome("fisher", Probability(fisher_test(yes, totals)), fisher_test([totals[0], 0], totals))
    p = conditional_test(yes, totals, term_codes(study.shape, term)[0].astype(int).tolist())
    return _Outcome("conditional", None if p is None else Probability(p))


def _between_groups(table: UnitTable, grouped: list[int], scores: np.ndarray, outer: np.ndarray) -> _Outcome:
    stratum = np.zeros(len(scores), int)
    if len(grouped) == 1:  # Units then keep their levels of the other factors.
        levels = np.array(np.unravel_index(table.group, [table.study.shape[factor] for factor in table.between]))
        levels[table.between.index(grouped[0])] = 0
        stratum = np.unique(levels, axis=1, return_inverse=True)[1].ravel()
    log_arrangements = sum(lgamma(n + 1) for n in np.bincount(stratum)) - sum(lgamma(n + 1) for n in table.sizes)
    smallest_p = float(np.exp(-log_arrangements))
    if np.ptp(table.sizes) == 0:
        smallest_p *= 2  # Groups of one size can be swapped whole.
    return _Outcome("permutation", permutation_test(scores, table.group, stratum, outer), smallest_p)


def contrast_of_groups(table: UnitTable, scores: np.ndarray, outer: np.ndarray) -> tuple[float, float, float]:
    """The estimate, its squared standard error, and Welch's degrees of freedom."""
    means, errors, df = table.group_means(scores)
    parts = outer**2 * errors
    welch = parts.sum() ** 2 / (parts**2 / df).sum() if parts.sum() > 1e-20 else df.sum()
    return round(float(outer @ means), 14), float(parts.sum()), float(welch)


def _size(
    table: UnitTable, term: Term, scores: np.ndarray, outer: np.ndarray, p: float | None
) -> tuple[Interval, float | None]:
    """A t interval on the scores, made to agree with the exact test about zero."""
    study = table.study
    unit = 100 if study.binary else 1
    estimate, variance, df = contrast_of_groups(table, scores, outer)
    if study.binary:
        variance = max(variance, least_variance(study, size_weights(study.shape, term)[0]))
    if df < 0.99 or variance < 1e-20:
        return Interval(estimate * unit), None
    widest = 2.0 ** (len(term) - 1) if study.binary else np.inf
    interval = t_interval(estimate, variance**0.5, df)
    lower = max(interval.lower or 0.0, -widest)
    upper = min(interval.upper or 0.0, widest)
    size = agreeing_about_zero(Interval(estimate * unit, lower * unit, upper * unit), p)
    return size, detectable_size(variance**0.5, df) * unit


def least_variance(study: Study, weights: np.ndarray) -> float:
    """Of shares. Unanimous speakers have no spread, yet leave doubt: at least the Agresti–Caffo sampling error."""
    totals = np.bincount(study.condition) + 2
    shares = (np.bincount(study.condition, study.answer) + 1) / totals
    return float(weights**2 @ (shares * (1 - shares) / totals))


def agreeing_about_zero(size: Interval, p: float | None) -> Interval:
    """The interval, cut or stretched so that it has zero inside it only if p is not significant."""
    if p is None or size.lower is None or size.upper is None:
        return size
    if p >= ALPHA:
        return Interval(size.estimate, min(size.lower, 0.0), max(size.upper, 0.0))
    if size.estimate > 0:
        return replace(size, lower=max(size.lower, 0.0))
    return replace(size, upper=min(size.upper, 0.0))


def allowing_for_unequal_groups(test: Test, table: UnitTable, term: Term) -> Test:
    """The test, or Welch's t test on the units' scores if that is more cautious.

    Permutations take the groups of a factor between units to vary alike. Where they are of one size that
    does no harm, but a small and varied group beside a large one would give up to 20% false positives.
    """
    compares_groups = any(factor in table.between for factor in term)
    groups_are_alike = table.sizes.max() <= 1.1 * table.sizes.min()
    if not compares_groups or groups_are_alike or table.has_one_binary_answer_each:
        return test
    if test.p is None or test.size is None:
        return test
    scores = table.scores(term)[:, 0]
    outer = table.split(term)[1][0]
    estimate, variance, df = contrast_of_groups(table, scores, outer)
    statistic = estimate / max(variance, 1e-20) ** 0.5
    df = max(df, 1.0)
    p = t_probability(statistic, df)
    if p <= test.p:
        return test
    interval, detectable = _size(table, term, scores, outer, p)
    return Test("welch", f"Welch's t test across {table.name}", p, test.scale, interval, detectable, statistic, df)


def myers_sign_test(table: UnitTable, term: Term) -> Test | None:
    """His test for two factors within speakers, which counts each speaker's direction and ignores its strength."""
    scores = table.scores(term)
    if not table.study.binary or table.between or scores.shape[1] > 1 or np.ptp(table.weight) > 0:
        return None
    p = sign_test(int((scores > 1e-9).sum()), int((scores < -1e-9).sum()))
    return Test("sign", f"Myers' sign test across {table.name}", p, table.study.scale)
