"""Comparisons of two levels at a time, which say where a larger effect comes from."""

from itertools import combinations

from .headline import Tests
from .results import LevelComparison
from .study import Study, Term

Pair = tuple[int, tuple[int, int], dict[int, int]]  # a factor, two of its levels, and the levels fixed of others


def comparisons_for(tests: Tests, term: Term) -> list[LevelComparison]:
    factors = tests.study.factors
    pairs = _pairs(tests.study, term)
    found = [tests.difference(*pair) for pair in pairs]
    return [
        LevelComparison(
            factor=factors[factor].name,
            levels=[factors[factor].levels[level] for level in levels],
            where={factors[other].name: factors[other].levels[level] for other, level in fixed.items()},
            test=test,
            p_holm=p_holm,
        )
        for (factor, levels, fixed), test, p_holm in zip(pairs, found, holm([test.p for test in found]), strict=True)
    ]


def _pairs(study: Study, term: Term) -> list[Pair]:
    """A factor's pairs of levels. For two factors, those of the one with fewer levels at each level of the other."""
    if len(term) == 1 and study.shape[term[0]] > 2:
        return [(term[0], levels, {}) for levels in combinations(range(study.shape[term[0]]), 2)]
    if len(term) != 2:
        return []
    return [
        (factor, levels, {other: level})
        for factor, other in (term, term[::-1])
        if study.shape[factor] <= study.shape[other]
        for level in range(study.shape[other])
        for levels in combinations(range(study.shape[factor]), 2)
    ]


def holm(p_values: list[float | None]) -> list[float | None]:
    """A test with no p value still counts towards the number of tests."""
    # Not statsmodels' version, which collects garbage at each call and so takes longer than all the models.
    adjusted = list(p_values)
    floor = 0.0
    smallest_first = sorted((p, index) for index, p in enumerate(p_values) if p is not None)
    for rank, (p, index) in enumerate(smallest_first):
        floor = max(floor, min(p * (len(p_values) - rank), 1.0))
        adjusted[index] = floor
    return adjusted
