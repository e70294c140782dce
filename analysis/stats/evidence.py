"""Whether an effect is there, before asking if it was predicted. Results, planning and calibration all ask here."""

from itertools import combinations, product

import numpy as np

from .comparisons import comparisons_for
from .headline import Tests
from .results import ALPHA, Test, Verdict
from .study import Study, Term, null_mean, size_weights
from .summaries import condition_means


def evidence_for(tests: Tests, term: Term, smallest_effect: float) -> Verdict:
    """Reliable, depends on the scale, negligible or not settled."""
    is_found = _is_found(tests, term, tests.headline(term))
    if is_found and not _holds_on_other_scale(tests, term):
        return "depends-on-scale"
    if not is_found and tests.headline_model and len(term) > 1 and tests.on_own_scale(term).significant:
        return "depends-on-scale"
    if is_negligible(tests, term, smallest_effect):
        return "negligible"
    if is_found and tests.model and not tests.model.adjustment.is_empty:
        is_found = holds_when_adjusted(tests, tests.underlying(term), scales_agree(tests, term))
    return "reliable" if is_found else "not-settled"


def holds_when_adjusted(tests: Tests, underlying: Test | None, goes_same_way: bool) -> bool:
    """An exact test knows nothing of covariates, so the model that has them must find the effect too."""
    if tests.model is None or tests.model.adjustment.is_empty or underlying is None:
        return True
    return underlying.significant and goes_same_way


def _is_found(tests: Tests, term: Term, test: Test) -> bool:
    if test.p is not None:
        return test.significant
    # The conditional test can lack a p value. Comparisons of two conditions then speak for the interaction.
    if len(term) != 2 or test.size is None or not test.size.excludes_zero:
        return False
    return any(comparison.significant for comparison in comparisons_for(tests, term))


def _holds_on_other_scale(tests: Tests, term: Term) -> bool:
    """The model must agree with the means in direction. An exact test's interaction needs the model's too."""
    study = tests.study
    if not tests.headline_model:
        if len(term) < 2 or is_all_or_nothing(study):
            return True
        underlying = tests.underlying(term)
        if underlying is None or underlying.p is None or underlying.p >= scale_check_alpha(study):
            return False
    return scales_agree(tests, term)


def scale_check_alpha(study: Study) -> float:
    """A few yeses and noes from each speaker reveal too little of how speakers differ, so they need .01, one-tailed."""
    return 0.02 if study.binary else ALPHA


def is_all_or_nothing(study: Study) -> bool:
    """Everyone gives each condition the same one of two answers, so the pattern is the same on any scale."""
    return study.is_unanimous and len(np.unique(study.answer)) == 2


def scales_agree(tests: Tests, term: Term) -> bool:
    """Whether the model's effect goes the same way as the mean answers' does."""
    assert tests.model
    weights = size_weights(tests.study.shape, term)
    in_answers = weights @ (condition_means(tests.study, term) - null_mean(term))
    return bool(in_answers @ weights @ tests.model.estimates.means > 1e-12)


def negligible_below(term: Term, smallest_effect: float) -> float:
    """An interaction of twice the smallest effect moves each of its two differences that far from their average."""
    return smallest_effect * 2 ** max(len(term) - 1, 0)


def is_negligible(tests: Tests, term: Term, smallest_effect: float) -> bool:
    """Whether the interval of every difference that the term stands for lies within the smallest effect."""
    if tests.model is None or tests.study.is_unanimous:
        return False
    limit = negligible_below(term, smallest_effect)
    sizes = (tests.model.test(weights[None]).size for weights in _every_difference(tests.study, term))
    return all(size is not None and size.lies_within(limit) for size in sizes)


def _every_difference(study: Study, term: Term) -> list[np.ndarray]:
    """Weights on the conditions, for each choice of two levels from each of the term's factors."""
    choices = []
    for factor, levels in enumerate(study.shape):
        if factor in term:
            choices.append([first - second for first, second in combinations(np.eye(levels), 2)])
        else:
            choices.append([np.full(levels, 1 / levels)])
    differences = []
    for parts in product(*choices):
        weights = np.ones(1)
        for part in parts:
            weights = np.outer(weights, part).ravel()
        differences.append(weights)
    return differences
