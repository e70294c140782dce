"""A test of each whole term. These are of type III, and come out the same however the factors are coded."""

from itertools import combinations
from math import prod

import numpy as np
from scipy import linalg, special

from ..fitted_models import MarginalMean, TermTest, TermVerdict
from ..formulas.syntax import FormulaTerm, term_name
from ..results import ALPHA
from .combinations import NEGLIGIBLE_WEIGHT, Combinations
from .design import CodedTerm
from .fit import MixedFit
from .means import means_of
from .predictors import CategoricalPredictor

MOST_MEANS = 24


def term_tests(fit: MixedFit) -> list[TermTest]:
    sums = Combinations(fit)
    return [_test(sums, position) for position, term in enumerate(sums.source.terms) if term]


def _test(sums: Combinations, position: int) -> TermTest:
    term = sums.source.formula.fixed[position]
    labels = [variable.label for variable in term]
    absent = _absent_margins(sums, position)
    weights = np.concatenate([_effect_weights(sums, effect) for effect in [term, *absent]])
    whole = linalg.orth((weights / sums.column_sizes).T).T
    testable = _estimable_part(sums, whole) * sums.column_sizes
    if not len(testable):
        return TermTest(term_name(term), labels, df=0)

    is_partial = len(testable) < len(whole)
    if len(testable) == len(weights):
        testable = weights  # Satterthwaite's value depends a little on how the hypothesis is written.
    statistic, denominator_df, p = _wald_test(sums.fit, sums.on_estimates(testable))
    return TermTest(
        term=term_name(term),
        variables=labels,
        df=len(testable),
        statistic=statistic,
        denominator_df=denominator_df,
        p=p,
        verdict=_verdict(sums.fit, p),
        size=sums.estimates(weights)[0] if len(weights) == 1 else None,
        is_partial=is_partial,
        includes=list(map(term_name, absent)),
        means=_means(sums, sums.source.terms[position]),
    )


def _verdict(fit: MixedFit, p: float) -> TermVerdict | None:
    if not fit.converged:
        return None
    return "reliable" if p < ALPHA else "not-settled"


def _absent_margins(sums: Combinations, position: int) -> list[FormulaTerm]:
    """In F + F:G, the second term has columns for G as well as for the interaction."""
    terms = sums.source.formula.fixed
    term = terms[position]
    numbers = {one.variable for one, _ in sums.source.terms[position] if not isinstance(one, CategoricalPredictor)}
    if all(
        part.is_contrasted for part in sums.source.terms[position] if isinstance(part.predictor, CategoricalPredictor)
    ):
        return []
    margins = [margin for size in range(1, len(term)) for margin in combinations(term, size) if numbers <= set(margin)]
    return [margin for margin in margins if not any(set(margin) <= set(other) for other in terms[:position])]


def _effect_weights(sums: Combinations, effect: FormulaTerm) -> np.ndarray:
    """How the prediction changes with all of these variables at once, averaged over the others."""
    changes = prod(one.changes.shape[1] for one in sums.source.predictors if one.variable in effect)
    blocks = []
    for term in sums.source.terms:
        block: np.ndarray = np.ones((1, 1))
        for predictor, is_contrasted in term:
            is_changed = predictor.variable in effect
            features = predictor.changes if is_changed else predictor.at_settings.mean(axis=1, keepdims=True)
            block = np.kron(predictor.matrix(is_contrasted) @ features, block)
        has_effect = set(effect) <= {part.predictor.variable for part in term}
        blocks.append(block if has_effect else np.zeros((len(block), changes)))
    return np.concatenate(blocks).T


def _estimable_part(sums: Combinations, basis: np.ndarray) -> np.ndarray:
    blind = basis @ sums.blind_directions
    if not blind.size:
        return basis
    directions, sizes, _ = np.linalg.svd(blind)
    return directions[:, (sizes > NEGLIGIBLE_WEIGHT).sum() :].T @ basis


def _wald_test(fit: MixedFit, weights: np.ndarray) -> tuple[float, float | None, float]:
    """The statistic, its denominator degrees of freedom in a linear model, and p."""
    variances, directions = np.linalg.eigh(weights @ fit.uncertainty.covariance @ weights.T)
    independent = directions.T @ weights
    chi_squared = float(((independent @ fit.estimates) ** 2 / variances).sum())
    count = len(weights)
    if fit.design.family != "gaussian":
        return chi_squared, None, float(special.chdtrc(count, chi_squared))
    df = _pooled_df(fit.uncertainty.degrees_of_freedom(independent))
    return chi_squared / count, df, float(special.fdtrc(count, df, chi_squared / count))


def _pooled_df(each: np.ndarray) -> float:
    """As in lmerTest: those of the F whose mean is that of these independent squared t's."""
    if len(each) == 1:
        return float(each[0])
    if each.min() <= 2:
        return 2.0
    expected = (each / (each - 2)).sum()
    return float(2 * expected / (expected - len(each)))


def _means(sums: Combinations, term: CodedTerm) -> list[MarginalMean]:
    predictors = [part.predictor for part in term]
    if not all(isinstance(one, CategoricalPredictor) for one in predictors):
        return []
    if prod(len(one.settings) for one in predictors) > MOST_MEANS:
        return []
    means, _ = means_of(sums, [one.variable.column for one in predictors])
    return means
