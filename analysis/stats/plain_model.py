"""The plain maximum-likelihood model, as lme4's glmer or ordinal's clmm would fit and test it."""

from dataclasses import dataclass

import numpy as np

from .adjustment import Adjustment
from .condition_estimates import ConditionEstimates
from .inputs import DataError
from .mixed import MixedFit, fit_design
from .model_terms import model_table
from .random_effects import plain_effects
from .results import ModelTable, RandomEffects, Scope, Test
from .scope import FEWEST_JUDGMENTS
from .study import Study


@dataclass(frozen=True)
class PlainModel:
    study: Study
    random: list[RandomEffects]
    fit: MixedFit
    adjustment: Adjustment

    @staticmethod
    def of(study: Study, scope: Scope) -> PlainModel | None:
        """None where there are too few answers, or the likelihood has no finite maximum."""
        adjustment = Adjustment.of(study, scope)
        random = [effects for effects in plain_effects(study, adjustment.scope) if study.count(effects.unit) > 1]
        if len(study.answer) < FEWEST_JUDGMENTS or not random:
            return None
        try:
            fit = fit_design(*adjustment.design(study.family, random))
        except DataError:
            return None
        return PlainModel(study, random, fit, adjustment) if fit.converged and not fit.separated else None

    @property
    def method(self) -> str:
        function = "glmer" if self.study.binary else "clmm"
        return f"maximum likelihood, as in {function}"

    def test(self, weights: np.ndarray) -> Test:
        estimates = ConditionEstimates.of(self.study, self.fit, self.adjustment.added_columns)
        return estimates.test(weights, None, "plain model", self.method)

    @property
    def table(self) -> ModelTable:
        return model_table(self.fit, self.adjustment.record(self.random).formula)
