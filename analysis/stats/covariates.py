"""The effects of covariates, and of their interactions with the factors."""

from dataclasses import replace

import numpy as np

from .condition_estimates import ConditionEstimates
from .evidence import negligible_below
from .headline import Tests
from .plain_model import PlainModel
from .regression import Regression
from .results import Covariate, Effect, Slope, Test, Verdict
from .study import Study


def covariate_effects(tests: Tests, plain: PlainModel | None, smallest_effect: float) -> list[Effect]:
    if tests.model is None or not tests.model.adjustment.covariates:
        return []
    adjustment = tests.model.adjustment
    regression = Regression(adjustment)
    effects = []
    for slope in adjustment.slopes:
        effect = covariate_effect(tests, regression, slope, smallest_effect)
        if plain:
            estimates = ConditionEstimates.of_coefficients(plain.fit)
            weights = adjustment.weights(slope, len(estimates.means))
            effect = replace(effect, plain=estimates.test(weights, None, "plain model", plain.method))
        effects.append(effect)
    return effects


def covariate_effect(tests: Tests, regression: Regression, slope: Slope, smallest_effect: float) -> Effect:
    """Its size is for one standard deviation. Its “levels” are a high and a low value, and its means are fitted."""
    model = tests.model
    assert model
    adjustment = model.adjustment
    covariate = adjustment.covariate_named(slope.covariate)
    estimates = ConditionEstimates.of_coefficients(model.fit)
    weights = adjustment.weights(slope, len(estimates.means))
    headline = estimates.test(weights, adjustment.degrees_of_freedom(covariate.scope), "model", model.method)
    check = regression.test(slope)
    in_answers = adjustment.weights(slope, len(regression.coefficients)) @ regression.coefficients
    scales_agree = bool(in_answers @ weights @ estimates.means > 0)
    # Two standard deviations of a covariate are like the two levels of a factor.
    limit = negligible_below((*slope.term, -1), smallest_effect) / 2
    is_negligible = headline.size is not None and headline.size.lies_within(limit)

    factors = [tests.study.factors[factor] for factor in slope.term]
    names = [*(factor.name for factor in factors), covariate.name]
    values = _high_and_low(tests.study, covariate)
    verdict = _verdict(slope, headline, check, scales_agree, is_negligible)
    is_unconfirmed = verdict == "not-settled" and headline.significant
    return Effect(
        term=":".join(names),
        verdict=verdict,
        estimate=headline.size.estimate if headline.size else None,
        p=check.p if is_unconfirmed else headline.p,
        exact_p=None,
        scope=covariate.scope,
        method=headline.method,
        factors=names,
        levels=[*(factor.levels for factor in factors), _labels(values)],
        headline=headline,
        exact=check,
        model=headline,
        own_scale=check,
        means=_fitted_means(regression, slope, values),
        negligible_below=limit,
        is_negligible=is_negligible,
        scales_agree=scales_agree,
        kind="covariate",
        covariate_sd=covariate.sd,
    )


def _verdict(slope: Slope, headline: Test, check: Test, scales_agree: bool, is_negligible: bool) -> Verdict:
    if headline.significant and not scales_agree:
        return "depends-on-scale"
    if slope.term and check.significant and not headline.significant:
        return "depends-on-scale"
    if is_negligible:
        return "negligible"
    # The model takes everyone to vary alike, so a few speakers or items far out on a covariate could mislead it.
    return "reliable" if headline.significant and check.significant else "not-settled"


def _high_and_low(study: Study, covariate: Covariate) -> list[float]:
    """A standard deviation from the mean, or as far as the values go."""
    values = study.covariates[covariate.name]
    return np.clip([covariate.mean + covariate.sd, covariate.mean - covariate.sd], values.min(), values.max()).tolist()


def _labels(values: list[float]) -> list[str]:
    """With enough places to tell the two apart."""
    places = max(1 - int(np.floor(np.log10(values[0] - values[1]))), 0)
    return [f"{round(value, places) + 0.0:.15g}".replace("-", "−") for value in values]


def _fitted_means(regression: Regression, slope: Slope, values: list[float]) -> list[float]:
    study = regression.adjustment.study
    covariate = regression.adjustment.covariate_named(slope.covariate)
    means = np.stack([regression.weights_at(covariate, value) @ regression.coefficients for value in values], axis=-1)
    others = tuple(set(range(len(study.shape))) - set(slope.term))
    means = means.reshape(*study.shape, len(values)).mean(axis=others)
    return means.clip(study.answer.min(), study.answer.max()).ravel().tolist()
