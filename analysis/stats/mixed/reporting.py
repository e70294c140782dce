"""Fits a formula, and any to compare it with, and writes down all that is reported of them."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations

import numpy as np
import pandas as pd

from ..fitted_models import Estimate, FittedModel, ModelComparison, ModelPredictor, RandomCorrelation, VarianceComponent
from ..formulas.syntax import parse_formula
from ..inputs import Coding, DataError, Family
from .combinations import Combinations
from .fit import MixedFit, fit_design, fit_mixed
from .means import estimated_means, means_of
from .nesting import is_nested
from .predictors import CategoricalPredictor, Predictor
from .wald import term_tests

MOST_LEVELS_WITH_CODES = 24


@dataclass(frozen=True)
class ModelRequest:
    formulas: Sequence[str]  # The first is the model, and any others are compared with it.
    family: Family
    reml: bool = False
    priors: bool = False
    coding: Coding = "treatment"
    reference: Mapping[str, str] = field(default_factory=dict)
    means: Sequence[str] = ()


def fit_models(
    request: ModelRequest, data: pd.DataFrame, report: Callable[[float], None] | None = None
) -> list[MixedFit]:
    """All are fitted to the same rows: those with a value in every column that any of them names."""
    first, *others = map(parse_formula, request.formulas)
    if any(other.outcome != first.outcome for other in others):
        raise DataError(
            f"Models can be compared only if they have the same response. Start each with {first.outcome.label} ~."
        )
    if others and request.priors:
        raise DataError("Models are compared by maximum likelihood, so they can't have priors.")
    if others:
        named = {column for formula in [first, *others] for column in formula.columns}
        is_complete = data[[column for column in data if column in named]].notna().all(axis=1)
        if first.response in data:
            data = data.assign(**{first.response: data[first.response].where(is_complete)})

    fits = []
    for position, text in enumerate(request.formulas):
        try:
            fits.append(_fit(request, text, data))
        except DataError as error:
            if position == 0:
                raise
            raise DataError(f"In the model to compare, “{text}”: {error}") from None
        if report:
            report(len(fits) / len(request.formulas))
    return fits


def _fit(request: ModelRequest, text: str, data: pd.DataFrame) -> MixedFit:
    reference = request.reference
    if len(request.formulas) > 1:  # A factor may be in only some of the models.
        plain = {one.column for one in parse_formula(text).variables if one.outermost in ("", "factor")}
        anywhere = {column for formula in request.formulas for column in parse_formula(formula).predictors}
        reference = {column: level for column, level in reference.items() if column in plain or column not in anywhere}
    return fit_mixed(
        text, data, request.family, reml=request.reml, priors=request.priors, coding=request.coding, reference=reference
    )


def describe_models(request: ModelRequest, fits: list[MixedFit]) -> list[FittedModel]:
    by_likelihood = [fit_design(fit.design, fit.answers) if fit.reml and not fit.priors else fit for fit in fits]
    models = []
    for text, fit, plain in zip(request.formulas, fits, by_likelihood, strict=True):
        is_first = fit is fits[0]
        sums = Combinations(fit)
        coefficients = fit.coefficients
        models.append(
            FittedModel(
                log_likelihood=float(fit.log_likelihood),
                coefficients={str(term): Estimate(**row.to_dict()) for term, row in coefficients.iterrows()},
                variance_components=[VarianceComponent(*row, row[2] ** 2) for row in fit.standard_deviations],
                rows=len(fit.answers),
                converged=fit.converged,
                singular=fit.singular,
                separated=bool(fit.separated),
                notes=fit.notes,
                formula=text,
                family=request.family,
                reml=fit.reml,
                coding=request.coding,
                parameters=fit.parameter_count,
                aic=None if fit.priors else float(plain.aic),
                bic=None if fit.priors else plain.bic,
                unidentified=list(dict.fromkeys(name for one in fit.unidentified for name in one.groups)),
                groups={grouping.name: len(grouping.labels) for grouping in fit.design.groupings},
                correlations=_correlations(fit),
                predictors=list(map(_predictor, sums.source.predictors)),
                response_scale=sums.response_scale,
                overall=means_of(sums, [])[0][0],
                terms=term_tests(fit),
                means=[estimated_means(fit, asked) for asked in request.means] if is_first else [],
                comparison=None if is_first else _comparison(by_likelihood[0], plain),
            )
        )
    return models


def _predictor(predictor: Predictor) -> ModelPredictor:
    variable = predictor.variable
    codes = {}
    if isinstance(predictor, CategoricalPredictor) and len(predictor.settings) <= MOST_LEVELS_WITH_CODES:
        names = [variable.label + suffix for suffix in predictor.suffixes(True)]
        codes = dict(zip(names, predictor.matrix(True).tolist(), strict=True))
    return ModelPredictor(
        variable.label, variable.column, isinstance(predictor, CategoricalPredictor), predictor.settings, codes
    )


def _correlations(fit: MixedFit) -> list[RandomCorrelation]:
    correlations = []
    for grouping in fit.design.groupings:
        covariance = fit.covariance_of(grouping.name)
        sds = np.sqrt(covariance.diagonal())
        start = 0
        for block in grouping.blocks:
            for first, second in combinations(range(start, start + len(block.names)), 2):
                if sds[first] * sds[second] > 0:
                    terms = (grouping.terms[first], grouping.terms[second])
                    correlation = float(covariance[first, second] / (sds[first] * sds[second]))
                    correlations.append(RandomCorrelation(grouping.name, terms, correlation))
            start += len(block.names)
    return correlations


def _comparison(first: MixedFit, other: MixedFit) -> ModelComparison:
    if not (first.converged and other.converged):
        return ModelComparison(obstacle="not converged")
    small, large = sorted([first, other], key=lambda fit: fit.parameter_count)
    if small.parameter_count == large.parameter_count or not is_nested(small.design, large.design):
        return ModelComparison(obstacle="not nested")
    test = first.compare(other)
    tests_variances = len(large.standard_deviations) > len(small.standard_deviations)
    return ModelComparison(float(test.statistic), test.df, test.p, small is other, tests_variances)
