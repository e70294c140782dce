"""Everything that is found about one contrast."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import product

import numpy as np
from scipy import special

from .comparisons import holm
from .covariates import covariate_effects
from .effects import EffectFinder
from .empty_cells import Crossing, supported_crossings
from .headline import Tests
from .inputs import Claim
from .myers import myers_models
from .placing import Judgments
from .planned_comparisons import comparison_effect, weights_of, with_holm
from .predictions import main_term
from .published import PRIOR_AGREEING, PRIOR_DISSENTING, published_differences
from .ratings import rating_measures
from .results import MOST_CONDITIONS, Condition, ContrastResult, Coverage, Effect, Interval, LevelVerdict, Snap, Test
from .scales import AnswerScale
from .snap import snap_effect, snap_judgment
from .speakers import speaker_variation
from .study import Study
from .summaries import describe_conditions, describe_units, plain_means_mislead


def describe_contrast(claim: Claim, judgments: Judgments, scale: AnswerScale, coverage: Coverage) -> ContrastResult:
    """With its counts and means, and as yet no test."""
    study = judgments.study
    result = ContrastResult(
        name=claim.name,
        participants=len(judgments.speakers),
        sets=len(judgments.sets),
        judgments=len(study.answer),
        effects=[],
        snap=_snap(claim, judgments) if claim.snap_size else None,
        factors=claim.factors,
        answer_scale=scale,
        coverage=coverage,
        missing=judgments.missing,
        between_speakers=study.names_between("speakers"),
        between_sets=study.names_between("sets"),
        choice=claim.choice,
        exposure=judgments.exposure,
        starred=claim.starred,
    )
    if not len(study.answer):
        return replace(result, notes=["No trial has an answer." if judgments.missing else "Nobody has finished yet."])
    if not scale.has_numbers:
        return replace(result, conditions=_counted_conditions(study))
    return _with_means(result, claim, judgments)


def analyse_contrast(
    result: ContrastResult,
    claim: Claim,
    judgments: Judgments,
    smallest_effect: float,
    progress: Callable[[float], None],
) -> ContrastResult:
    """Adds the tests to a contrast that is described, and has answers."""
    study = judgments.study
    if result.snap:
        return replace(result, effects=[snap_effect(study, result.snap, claim.snap_size or 0)])

    crossings = supported_crossings(study)
    finders = []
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
        finders.append(finder)
        progress((number + 1) / len(crossings))
    if crossings:  # The last has every condition that was answered.
        result = replace(result, effects=result.effects + _planned(claim, study, crossings[-1], finders[-1]))
    return replace(result, published_percentile=_published_percentile(result))


def _planned(claim: Claim, study: Study, crossing: Crossing, finder: EffectFinder) -> list[Effect]:
    effects = []
    for comparison in claim.extras.comparisons:
        weights = weights_of(comparison, study)
        if weights is not None:
            own = weights[crossing.conditions]
            effects.append(comparison_effect(finder.tests, finder.plain, comparison, own, finder.smallest_effect))
    return with_holm(effects)


def _counted_conditions(study: Study) -> list[Condition]:
    counts = np.bincount(study.condition, minlength=study.conditions).tolist()
    crossing = product(*(factor.levels for factor in study.factors))
    return [Condition(list(levels), count, None, [], []) for levels, count in zip(crossing, counts, strict=True)]


def _with_means(result: ContrastResult, claim: Claim, judgments: Judgments) -> ContrastResult:
    study = judgments.study
    scale = result.answer_scale
    answer_range = np.log(scale.answer_range).tolist() if scale.is_logged else list(scale.answer_range)
    scope = Tests.of(study).wanted_scope
    conditions, order_bins = describe_conditions(study, judgments.order, scope, answer_range)
    result = replace(result, conditions=conditions, interval_scope=scope, order_bins=order_bins)
    if study.conditions > MOST_CONDITIONS:  # Each speaker and set has only a few of them.
        return result
    if not study.terms:
        return result
    term = main_term(study, claim.starred)[0]
    return replace(
        result,
        by_speaker=describe_units(study, "speakers", judgments.speakers, term),
        by_set=describe_units(study, "sets", judgments.sets, term),
    )


def with_each_added_level(result: ContrastResult, study: Study, smallest_effect: float) -> ContrastResult:
    """The main effect is an average over any groups and parts, so it is also tested within each."""
    main = result.main_effect
    if main is None or not study.added or not study.has_every_condition or set(main.factors) & set(study.added):
        return result
    within: list[LevelVerdict] = []
    for index, factor in enumerate(study.factors):
        if factor.name in study.added:
            within += _level_verdicts(result, study, index, smallest_effect)
    main = replace(main, within=within)
    if main.verdict == "as-predicted" and any(one.verdict == "against-prediction" for one in within):
        main = replace(main, verdict="partly-as-predicted")
    return replace(result, effects=[main if effect.main else effect for effect in result.effects])


def _level_verdicts(result: ContrastResult, study: Study, index: int, smallest_effect: float) -> Iterator[LevelVerdict]:
    factor = study.factors[index]
    effects = []
    for level in range(len(factor.levels)):
        kept = {index: [level]}
        starred = np.flatnonzero(np.isin(study.conditions_with(kept), result.starred)).tolist()
        finder = EffectFinder(Tests.of(study.restricted(kept)), None, smallest_effect)
        effects.append(finder.main_effect(starred, has_choice=result.choice is not None))
    for name, effect, p in zip(factor.levels, effects, holm([effect.p for effect in effects]), strict=True):
        yield LevelVerdict(factor.name, name, effect.after_correction(p).verdict, effect.headline, p)


def _with_main_analysis(
    result: ContrastResult, claim: Claim, judgments: Judgments, crossing: Crossing, finder: EffectFinder
) -> ContrastResult:
    study = judgments.study
    tests = finder.tests
    # A prediction is about the whole design, so part of one can't test it.
    is_whole = len(crossing.conditions) == len(result.conditions)
    effects = covariate_effects(tests, finder.plain, finder.smallest_effect)
    if not study.terms:
        effects = [replace(effect, main=effect is effects[0]) for effect in effects]
        return _with_models(replace(result, effects=effects), finder)
    main = finder.main_effect(claim.starred if is_whole else [], has_choice=claim.choice is not None)
    effects = [main if study.name(term) == main.term else finder.effect(term) for term in study.terms] + effects
    return replace(
        _with_models(result, finder),
        effects=effects,
        preference=_preference(effects[0].headline) if study.task.compares else None,
        myers_models=myers_models(study, judgments.order),
        ratings=None if study.binary else rating_measures(study, tests.wanted_scope, judgments.speakers),
        notes=_notes(tests),
        speaker_variation=speaker_variation(study, judgments.speakers, main, tests.model),
    )


def _with_models(result: ContrastResult, finder: EffectFinder) -> ContrastResult:
    model = finder.tests.model
    return replace(
        result, model=model.table if model else None, plain_model=finder.plain.table if finder.plain else None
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
    if not study.binary and study.z_score is None and study.between["speakers"]:
        raw = "the logs of the answers" if study.task.is_logged() else "raw ratings"
        notes.append(f"Exact tests use {raw} in place of z-scores, because a factor varies between speakers.")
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
