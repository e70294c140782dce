"""What a contrast's stars predict, and whether an effect that was found fits them."""

from collections.abc import Iterator

import numpy as np

from .headline import Tests
from .results import Verdict
from .study import Study, Term, term_codes
from .summaries import condition_means, term_means


def main_term(study: Study, starred: list[int]) -> tuple[Term, np.ndarray | None]:
    """The highest term that the stars imply, and the way that they say its contrasts go."""
    if study.task.compares:
        return (), None
    good = ~np.isin(np.arange(study.conditions), starred)
    directions = {term: term_codes(study.shape, term) @ good for term in study.terms}
    implied = [term for term, direction in directions.items() if np.abs(direction).max() > 1e-9]
    if not implied:
        return study.own_factors or study.model_terms[-1], None
    term = max(implied, key=lambda term: (len(term), round(float(directions[term] @ directions[term]), 6)))
    return term, directions[term]


def goes_as_predicted(tests: Tests, term: Term, direction: np.ndarray, starred: list[int]) -> bool:
    """Significant or not."""
    study = tests.study
    size = tests.headline(term).size
    if size is None:
        observed = term_codes(study.shape, term) @ condition_means(study, term)
    else:
        observed = np.array([size.estimate])
    if observed @ direction <= 1e-9:
        return False
    if _cell_count(study, term) <= 2:
        return True
    # An interaction of the right sign can also come from an unstarred condition being bad.
    worse, better = _starred_and_unstarred_means(study, term, starred)
    return bool(worse.mean() < better.mean())


def verdict_on_prediction(tests: Tests, term: Term, as_predicted: bool, starred: list[int]) -> Verdict:
    """For an effect that is reliable."""
    if not as_predicted:
        return "against-prediction"
    if _cell_count(tests.study, term) <= 2:
        return "as-predicted"
    worse, better = _starred_and_unstarred_means(tests.study, term, starred)
    # The prediction needs every one of these, so their p values need no correction.
    if worse.max() < better.min() and all(_worse_than_neighbours(tests, term, starred)):
        return "as-predicted"
    return "partly-as-predicted"


def _cell_count(study: Study, term: Term) -> int:
    return int(np.prod([study.shape[factor] for factor in term]))


def _stars(study: Study, term: Term, starred: list[int]) -> np.ndarray:
    """For each combination of the term's levels, the share of its conditions that are starred."""
    stars = np.isin(np.arange(study.conditions), starred).reshape(study.shape)
    return stars.mean(axis=tuple(set(range(len(study.shape))) - set(term)))


def _starred_and_unstarred_means(study: Study, term: Term, starred: list[int]) -> tuple[np.ndarray, np.ndarray]:
    stars = _stars(study, term, starred)
    means = np.reshape(term_means(study, term), stars.shape)
    return means[stars == stars.max()], means[stars == stars.min()]


def _worse_than_neighbours(tests: Tests, term: Term, starred: list[int]) -> Iterator[bool]:
    """Whether each starred cell is significantly below each unstarred one that differs from it in one factor."""
    stars = _stars(tests.study, term, starred)
    for cell in np.argwhere(stars == stars.max()).tolist():
        for neighbour in np.argwhere(stars == stars.min()).tolist():
            differing = [axis for axis in range(len(term)) if cell[axis] != neighbour[axis]]
            if len(differing) != 1:
                continue
            axis = differing[0]
            fixed = {factor: level for factor, level in zip(term, cell, strict=True) if factor != term[axis]}
            test = tests.difference(term[axis], (neighbour[axis], cell[axis]), fixed)
            yield test.significant and test.size is not None and test.size.estimate > 0
