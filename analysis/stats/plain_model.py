"""The plain maximum-likelihood model, as lme4's glmer or ordinal's clmm would fit and test it."""

from dataclasses import dataclass

import numpy as np

from .condition_estimates import ConditionEstimates
from .inputs import DataError
from .mixed import MixedFit, fit_design
from .model_terms import formula_of, model_design, model_table
from .random_effects import plain_effects
from .results import ModelTable, RandomEffects, Scope, Test
from .scope import FEWEST_JUDGMENTS
from .study import Study


@dataclass(frozen=True)
class PlainModel:
    study: Study
    random: list[RandomEffects]
    fit: MixedFit

    @staticmethod
    def of(study: Study, scope: Scope) -> PlainModel | None:
        """None where there are too few answers, or the likelihood has no finite maximum."""
        random = [effects for effects in plain_effects(study, scope) if study.count(effects.unit) > 1]
        if len(study.answer) < FEWEST_JUDGMENTS or not random:
            return None
        try:
            fit = fit_design(*model_design(study, study.family, random))
        except DataError:
            return None
        return PlainModel(study, random, fit) if fit.converged and not fit.separated else None

    def test(self, weights: np.ndarray) -> Test:
        function = "glmer" if self.study.binary else "clmm"
        method = f"maximum likelihood, as in {function}"
        return ConditionEstimates.of(self.study, self.fit).test(weights, None, "plain model", method)

    @property
    def table(self) -> ModelTable:
        return model_table(self.fit, formula_of(self.study, self.random))
