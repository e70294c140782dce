"""Which random effects a study's models get. The design alone decides, never the answers."""

from dataclasses import replace

import numpy as np

from .results import RandomEffects, Scope, UnitName
from .study import Study, Term, term_codes

# Beyond these, a full covariance has more in it than a study can estimate.
MOST_CONDITIONS_FOR_FULL_MODEL = 8
MOST_CONDITIONS_IF_SPARSE = 4
# A fit with crossed effects makes about this many multiplications a step: the larger count times the smaller squared.
MOST_CROSSING_COST = 200_000_000


def has_full_model(study: Study) -> bool:
    return study.conditions <= (MOST_CONDITIONS_IF_SPARSE if study.is_sparse else MOST_CONDITIONS_FOR_FULL_MODEL)


def slope_terms(study: Study, unit: UnitName) -> list[Term]:
    """The intercept, and every term that varies within the unit."""
    return [term for term in study.model_terms if not set(term) & set(study.between[unit])]


def effects_per_unit(study: Study, effects: RandomEffects) -> int:
    if effects.by_group:
        return study.conditions
    return sum(len(term_codes(study.shape, term)) for term in effects.terms)


def _can_cross(study: Study, first: RandomEffects, second: RandomEffects) -> bool:
    counts = [study.count(effects.unit) * effects_per_unit(study, effects) for effects in (first, second)]
    return max(counts) * min(counts) ** 2 <= MOST_CROSSING_COST


def _with_intercept_of_other(study: Study, effects: RandomEffects) -> list[RandomEffects]:
    intercept = RandomEffects("sets" if effects.unit == "speakers" else "speakers", [()], "none")
    if study.count(intercept.unit) > 1 and _can_cross(study, effects, intercept):
        return [effects, intercept]
    return [effects]


def _maximal(study: Study, unit: UnitName) -> RandomEffects:
    """Every slope, correlated so that each condition has a variance of its own."""
    effects = RandomEffects(unit, slope_terms(study, unit), "all", by_group=bool(study.between[unit]))
    if not has_full_model(study):
        return replace(effects, correlation="through the intercept")
    return effects


def _across_sets(study: Study) -> list[RandomEffects]:
    """The few speakers' own costs can differ widely, and mimic an interaction unless they are modelled."""
    sets = _maximal(study, "sets")
    speakers = _maximal(study, "speakers")
    speakers = replace(speakers, terms=[term for term in speakers.terms if len(term) <= 1])
    if len(study.shape) > 1 and study.count("speakers") > 1 and _can_cross(study, sets, speakers):
        return [sets, speakers]
    return _with_intercept_of_other(study, sets)


def headline_effects(study: Study, scope: Scope) -> tuple[list[RandomEffects], list[RandomEffects]]:
    """The model's random effects; and those of a second model, where the sets' slopes cost too much to fit with it."""
    if scope == "speakers":
        return _with_intercept_of_other(study, _maximal(study, "speakers")), []
    if scope == "sets":
        return _across_sets(study), []
    speakers = _maximal(study, "speakers")
    sets = replace(_maximal(study, "sets"), correlation="none")
    if has_full_model(study) and _can_cross(study, speakers, sets):
        return [speakers, sets], []
    return _with_intercept_of_other(study, speakers), _with_intercept_of_other(study, sets)


def single_model_effects(study: Study, scope: Scope) -> list[RandomEffects]:
    """For a study with covariates, whose errors can't be pieced together from two models."""
    if scope != "speakers and sets":
        return headline_effects(study, scope)[0]
    return [_maximal(study, "speakers"), replace(_maximal(study, "sets"), correlation="none")]


def _is_identified(study: Study, effects: RandomEffects) -> bool:
    """With an answer for each random effect, they can't be told from noise. Yeses and noes need two for each."""
    answers_each = len(study.answer) / (study.count(effects.unit) * effects_per_unit(study, effects))
    if study.binary and len(effects.terms) > 1:
        return answers_each >= 2
    return answers_each > 1


def plain_effects(study: Study, scope: Scope) -> list[RandomEffects]:
    """The nearest to the headline's that lme4 and clmm can fit, with no priors to settle what the design can't."""
    chosen = []
    for effects in headline_effects(study, scope)[0]:
        plain = replace(effects, by_group=False)
        if not has_full_model(study):
            plain = replace(plain, terms=[term for term in plain.terms if len(term) <= 1], correlation="none")
        while plain.terms and not _is_identified(study, plain):
            highest = len(plain.terms[-1])
            plain = replace(plain, terms=[term for term in plain.terms if len(term) < highest])
        if plain.terms:
            chosen.append(plain)
    return chosen


def welch_degrees(group_sizes: np.ndarray) -> float:
    """The number of units less the number of groups, or fewer where the groups differ in size."""
    if group_sizes.min() < 2:
        return 1.0
    shares = 1 / group_sizes
    return round(float(shares.sum() ** 2 / (shares**2 / (group_sizes - 1)).sum()), 9)
