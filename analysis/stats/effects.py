"""The effects of a study that has answers in every condition, with a record of what was run to find them."""

from dataclasses import asdict, dataclass, replace

import numpy as np

from .adjustment import Adjustment
from .comparisons import comparisons_for
from .dissent import dissent_from
from .evidence import evidence_for, is_negligible, negligible_below, scale_check_alpha, scales_agree
from .further_tests import further_tests
from .headline import Tests
from .headline_model import priors_for
from .model_terms import needs_bins, ordered_categories
from .plain_model import PlainModel
from .predictions import goes_as_predicted, main_term, verdict_on_prediction
from .results import AnalysisRecord, Effect, ModelRecord, PriorsRecord, RandomEffects, Test
from .study import Term, size_weights
from .summaries import term_means

NO_MODEL = "the answers are too few or too uniform for a model with all that was asked for"


@dataclass(frozen=True)
class EffectFinder:
    tests: Tests
    plain: PlainModel | None
    smallest_effect: float

    @staticmethod
    def of(tests: Tests, smallest_effect: float) -> EffectFinder:
        return EffectFinder(tests, PlainModel.of(tests.study, tests.wanted_scope), smallest_effect)

    def effect(self, term: Term) -> Effect:
        tests = self.tests
        effect = replace(
            bare_effect(tests, term, tests.headline(term)),
            verdict=evidence_for(tests, term, self.smallest_effect),
            model=tests.underlying(term),
            plain=self.plain.test(size_weights(tests.study.shape, term)) if self.plain else None,
            own_scale=tests.on_own_scale(term) if len(term) > 1 else None,
            further=further_tests(tests, term),
            comparisons=comparisons_for(tests, term),
        )
        if tests.model is None:
            return effect
        return replace(
            effect,
            negligible_below=negligible_below(term, self.smallest_effect),
            is_negligible=is_negligible(tests, term, self.smallest_effect),
            scales_agree=scales_agree(tests, term),
            dissent=dissent_from(tests.model, term) if effect.verdict != "not-settled" else [],
        )

    def main_effect(self, starred: list[int], has_choice: bool) -> Effect:
        """The effect that the contrast is about, set against any prediction."""
        term, direction = main_term(self.tests.study, starred)
        effect = replace(self.effect(term), main=True)
        if has_choice:
            direction = np.ones(1)
        if direction is None:
            return effect
        as_predicted = goes_as_predicted(self.tests, term, direction, starred)
        effect = replace(effect, as_predicted=as_predicted)
        if effect.verdict != "reliable":
            return effect
        return replace(effect, verdict=verdict_on_prediction(self.tests, term, as_predicted, starred))

    def record(self, conditions: list[int]) -> AnalysisRecord:
        study = self.tests.study
        model = self.tests.model
        adjustment = Adjustment.of(study, self.tests.wanted_scope)
        left_out = adjustment.left_out
        if model is None:
            left_out = dict.fromkeys([*study.covariates, *study.sampled], NO_MODEL) | left_out

        def model_record(random: list[RandomEffects]) -> ModelRecord | None:
            return adjustment.record(random) if random else None

        return AnalysisRecord(
            factors=study.factors,
            conditions=conditions,
            terms=[study.name(term) for term in study.terms],
            scope=self.tests.scope,
            z_scores=study.z_score is not None,
            bins=int(ordered_categories(study.modelled).max()) + 1 if needs_bins(study.modelled) else None,
            model=model_record(model.random if model else []),
            second_model=model_record(model.second_random if model else []),
            plain_model=model_record(self.plain.random if self.plain else []),
            df=model.degrees_of_freedom if model else None,
            scale_check_alpha=scale_check_alpha(study),
            priors=PriorsRecord(**asdict(priors_for(study))),
            covariates=adjustment.covariates if model else [],
            left_out=left_out,
        )


def bare_effect(tests: Tests, term: Term, headline: Test) -> Effect:
    """With its headline and means, and as yet no verdict."""
    study = tests.study
    return Effect(
        term=study.name(term),
        verdict="not-settled",
        estimate=headline.size.estimate if headline.size else None,
        p=headline.p,
        exact_p=tests.exact(term).p,
        scope=tests.scope,
        method=headline.method,
        factors=[study.factors[factor].name for factor in term],
        levels=[study.factors[factor].levels for factor in term],
        headline=headline,
        exact=tests.exact(term),
        means=term_means(study, term),
    )
