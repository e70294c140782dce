"""The model of the acceptability that underlies the answers, on a scale with no floor or ceiling."""

from dataclasses import dataclass, replace

import numpy as np

from .adjustment import Adjustment
from .condition_estimates import ConditionEstimates
from .inputs import DataError, Family
from .mixed import MixedFit, Priors, fit_design
from .model_terms import GROUP_NAMES, model_table, random_blocks
from .random_effects import headline_effects, single_model_effects
from .results import ModelTable, RandomEffects, Scope, Test, UnitName
from .scope import units_of
from .study import Study

NOISE_VARIANCE = np.pi**2 / 3  # of the logistic distribution
METHODS: dict[Family, str] = {"binomial": "logistic mixed model", "ordinal": "cumulative-logit mixed model"}
Covariances = dict[UnitName, np.ndarray]  # [condition, condition], of one unit's departures from the means


@dataclass(frozen=True)
class HeadlineModel:
    study: Study
    scope: Scope
    random: list[RandomEffects]
    second_random: list[RandomEffects]  # of the model that gave the sets' variation, if that was another
    fit: MixedFit
    estimates: ConditionEstimates
    covariances: Covariances
    adjustment: Adjustment

    @staticmethod
    def of(study: Study, scope: Scope) -> HeadlineModel | None:
        """None if the answers are too few, or too uniform, to fit."""
        if any(study.count(unit) < 2 for unit in units_of(scope)):
            return None
        adjustment = Adjustment.of(study, scope)
        random, second_random = headline_effects(study, scope)
        if not adjustment.is_empty:
            random = single_model_effects(study, adjustment.scope)
            second_random = []
        try:
            fit = _fit(adjustment, random)
            estimates = ConditionEstimates.of(study, fit, adjustment.added_columns)
            covariances = _covariances(study, random, fit)
            model = HeadlineModel(study, scope, random, [], fit, estimates, covariances, adjustment)
            if second_random:
                model = model._allowing_for_sets(second_random)
        except DataError:
            return None
        return model._allowing_for_small_groups()

    def _allowing_for_small_groups(self) -> HeadlineModel:
        """Bessel's correction to each group's variances, as in Welch's test: the fit makes them too small."""
        covariance = self.estimates.covariance
        for unit in units_of(self.scope):
            if self.study.between[unit]:
                sizes = _size_of_each_conditions_group(self.study, unit)
                covariance = covariance + self.covariances[unit] / (sizes * np.maximum(sizes - 1, 1))
        return replace(self, estimates=replace(self.estimates, covariance=covariance))

    def _allowing_for_sets(self, random: list[RandomEffects]) -> HeadlineModel:
        """Add the doubt that comes from sets varying, as Clark's (1973) quasi-F does, from a model of their slopes."""
        study = self.study
        second = _covariances(study, random, _fit(self.adjustment, random))
        # What a model leaves out joins its noise, and so shrinks its units. Their total variances put two on one scale.
        sets = second["sets"] * _total_variance(self.covariances) / _total_variance(second)
        group = study.combinations_of(study.between["sets"])
        added = sets
        if "sets" in self.covariances:  # The first model has already counted their intercepts.
            same_group = group[:, None] == group
            centring = np.eye(study.conditions) - same_group / same_group.sum(axis=1)
            added = centring @ sets @ centring
        covariance = self.estimates.covariance + added / _size_of_each_conditions_group(study, "sets")
        return replace(
            self,
            second_random=random,
            estimates=replace(self.estimates, covariance=covariance),
            covariances=self.covariances | {"sets": sets},
        )

    @property
    def degrees_of_freedom(self) -> float:
        return self.adjustment.degrees_of_freedom(self.scope)

    @property
    def method(self) -> str:
        return METHODS[self.fit.design.family]

    def test(self, weights: np.ndarray) -> Test:
        return self.estimates.test(weights, self.degrees_of_freedom, "model", self.method)

    @property
    def table(self) -> ModelTable:
        # The p values that count come from test(), so the table has none to contradict them.
        return model_table(self.fit, self.adjustment.record(self.random).formula, with_p=False)


def priors_for(study: Study) -> Priors:
    """As weak as the answers allow.

    Stronger ones would shrink speakers' large differences on good sentences, and what is left mimics an interaction.
    But the Laplace approximation favours huge variances where a speaker gives a condition a single yes or no.
    """
    if not study.binary:
        return Priors(sd_shape=1.5, sd_rate=0.5)
    return Priors(sd_shape=1.5, sd_rate=1.5 if study.is_sparse else 1.0)


def _fit(adjustment: Adjustment, random: list[RandomEffects]) -> MixedFit:
    study = adjustment.study
    fit = fit_design(*adjustment.design(study.family, random), priors=priors_for(study))
    if not fit.converged:
        raise DataError("The model did not converge.")
    return fit


def _covariances(study: Study, random: list[RandomEffects], fit: MixedFit) -> Covariances:
    covariances = {}
    for effects in random:
        codes = np.concatenate([block.values for block in random_blocks(study, effects)])
        of_factors = fit.covariance_of(GROUP_NAMES[effects.unit])[: len(codes), : len(codes)]
        covariances[effects.unit] = codes.T @ of_factors @ codes
    return covariances


def _size_of_each_conditions_group(study: Study, unit: UnitName) -> np.ndarray:
    return study.group_sizes(unit)[study.combinations_of(study.between[unit])]


def _total_variance(covariances: Covariances) -> float:
    return NOISE_VARIANCE + sum(float(covariance.diagonal().mean()) for covariance in covariances.values())
