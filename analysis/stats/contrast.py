"""Everything that is found about one contrast."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from .effects import EffectFinder
from .empty_cells import Crossing, supported_crossings
from .headline import Tests
from .inputs import Claim
from .myers import myers_models
from .predictions import main_term
from .published import PRIOR_AGREEING, PRIOR_DISSENTING, published_differences
from .ratings import rating_measures
from .results import ContrastResult, Exposure, Interval, Snap, Test
from .snap import snap_effect, snap_judgment
from .study import Study
from .summaries import describe_conditions, describe_units, plain_means_mislead


@dataclass(frozen=True)
class Judgments:
    study: Study
    speakers: list[str]
    sets: list[str]
    order: np.ndarray | None
    missing: int
    exposure: Exposure | None

    def within(self, crossing: Crossing) -> Judgments:
        rows = np.isin(self.study.condition, crossing.conditions)
        return replace(
            self,
            study=self.study.recast(crossing.factors, np.array(crossing.conditions)),
            speakers=[self.speakers[index] for index in np.unique(self.study.speaker[rows])],
            sets=[self.sets[index] for index in np.unique(self.study.set[rows])],
            order=None if self.order is None else self.order[rows],
        )


def analyse_contrast(
    claim: Claim,
    judgments: Judgments,
    answer_range: list[float],
    smallest_effect: float,
    progress: Callable[[float], None],
) -> ContrastResult:
    study = judgments.study
    result = ContrastResult(
        name=claim.name,
        participants=len(judgments.speakers),
        sets=len(judgments.sets),
        judgments=len(study.answer),
        effects=[],
        snap=_snap(claim, judgments) if claim.snap_size else None,
        factors=claim.factors,
        missing=judgments.missing,
        choice=claim.choice,
        exposure=judgments.exposure,
        starred=claim.starred,
    )
    if not len(study.answer):
        return replace(result, notes=["Nobody has finished yet."])
    result = _described(result, claim, judgments, answer_range)
    if result.snap:
        return replace(result, effects=[snap_effect(study, result.snap, claim.snap_size or 0)])

    crossings = supported_crossings(study)
    for number, crossing in enumerate(crossings):
        part = judgments.within(crossing)
        finder = EffectFinder.of(Tests.of(part.study), smallest_effect)
        progress((number + 0.3) / len(crossings))
        if number == 0:
            result = _with_main_analysis(result, claim, part, crossing, finder)
        else:
            effects = [finder.effect(term) for term in part.study.terms if term]
            result = replace(result, effects=result.effects + effects)
        result = replace(result, analyses=[*result.analyses, finder.record(crossing.conditions)])
        progress((number + 1) / len(crossings))
    return replace(result, published_percentile=_published_percentile(result))


def _described(result: ContrastResult, claim: Claim, judgments: Judgments, answer_range: list[float]) -> ContrastResult:
    study = judgments.study
    term = main_term(study, claim.starred)[0]
    scope = Tests.of(study).wanted_scope
    conditions, order_bins = describe_conditions(study, judgments.order, scope, answer_range)
    return replace(
        result,
        conditions=conditions,
        interval_scope=scope,
        order_bins=order_bins,
        by_speaker=describe_units(study, "speakers", judgments.speakers, term),
        by_set=describe_units(study, "sets", judgments.sets, term),
        between_speakers=[study.factors[factor].name for factor in study.between["speakers"]],
        between_sets=[study.factors[factor].name for factor in study.between["sets"]],
    )


def _with_main_analysis(
    result: ContrastResult, claim: Claim, judgments: Judgments, crossing: Crossing, finder: EffectFinder
) -> ContrastResult:
    study = judgments.study
    tests = finder.tests
    # A prediction is about the whole design, so part of one can't test it.
    is_whole = len(crossing.conditions) == len(result.conditions)
    main = finder.main_effect(claim.starred if is_whole else [], has_choice=claim.choice is not None)
    effects = [main if study.name(term) == main.term else finder.effect(term) for term in study.terms]
    return replace(
        result,
        effects=effects,
        preference=_preference(effects[0].headline) if study.task.compares else None,
        model=tests.model.table if tests.model else None,
        plain_model=finder.plain.table if finder.plain else None,
        myers_models=myers_models(study, judgments.order),
        ratings=None if study.binary else rating_measures(study, tests.wanted_scope, judgments.speakers),
        notes=_notes(tests),
    )


def _snap(claim: Claim, judgments: Judgments) -> Snap:
    study = judgments.study
    dissent = [judgments.sets[index] for index in study.set[study.answer == 0]] + claim.other_dissent
    if dissent:
        return snap_judgment(len(study.answer) + len(claim.other_dissent), dissent)
    # Someone who finished late, on a pair that had been given out again, can dissent but adds no support.
    return snap_judgment(len(judgments.sets))


def _preference(test: Test) -> Interval | None:
    def share(size: float) -> float:
        return float(special.expit(size)) if test.scale == "log odds" else 0.5 + size / 100

    if test.size is None:
        return None
    bounds = [None if bound is None else share(bound) for bound in (test.size.lower, test.size.upper)]
    return Interval(share(test.size.estimate), *bounds)


def _published_percentile(result: ContrastResult) -> float | None:
    """The share of published contrasts that are weaker."""
    if result.preference and result.choice:
        return 100 * float(special.betainc(PRIOR_AGREEING, PRIOR_DISSENTING, result.effects[0].means[0]))
    size = result.size_among_published
    if size is None:
        return None
    return 100 * float(np.mean(np.array(published_differences()) < size))


def _notes(tests: Tests) -> list[str]:
    study = tests.study
    notes = []
    if tests.wanted_scope == "speakers and sets" and study.is_unanimous:
        notes.append(
            "Everyone gave the same answer to every sentence of a condition, which leaves a model nothing to estimate. "
            "The headline is the less significant of the exact tests across speakers and across sets."
        )
    elif tests.scope != tests.wanted_scope:
        notes.append("The mixed model could not be fitted to these answers, so the exact test is the headline.")
    if not study.binary and study.z_score is None:
        notes.append("Exact tests use raw ratings in place of z-scores, because a factor varies between speakers.")
    if any(plain_means_mislead(study, term) for term in study.terms):
        notes.append(
            "Sets have unequal numbers of answers, and that reverses a difference in the plot. "
            "Its verdict weighs sets equally."
        )
    dropped = study.count(tests.units.name) - len(tests.units.kept)
    if dropped:
        notes.append(
            f"The exact tests leave out {dropped} of the {tests.units.name}, for lack of answers in a condition."
        )
    return notes
