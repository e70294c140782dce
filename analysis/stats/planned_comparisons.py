"""The mean of some conditions against that of others, as a recipe asks."""

from dataclasses import replace
from itertools import product

import numpy as np

from ..recipe import PlannedComparison
from .across_units import UnitTable, agreeing_about_zero, contrast_of_groups, least_variance
from .comparisons import holm
from .evidence import holds_when_adjusted
from .headline import Tests
from .inputs import DataError
from .intervals import detectable_size, t_interval, t_probability
from .plain_model import PlainModel
from .randomisation import DRAWS, sign_flip_test
from .results import Effect, Interval, StudyFactor, Test, UnitName, Verdict
from .scope import units_of
from .study import Study

Conditions = list[dict[str, str]]  # each gives the levels of some factors


def _label(conditions: Conditions) -> str:
    labels = [", ".join(condition.values()) for condition in conditions]
    if len(labels) > 1 and any(len(condition) > 1 for condition in conditions):
        labels = [f"({label})" for label in labels]
    return " or ".join(labels)


def name_of(comparison: PlannedComparison) -> str:
    return comparison.name or f"{_label(comparison.these)} against {_label(comparison.against)}"


def weights_of(comparison: PlannedComparison, study: Study) -> np.ndarray | None:
    """On the study's conditions, which weigh equally on each side. None unless it has answers to all that are named."""
    is_answered = np.bincount(study.condition, minlength=study.conditions) > 0
    sides = []
    for conditions in (comparison.these, comparison.against):
        matches = np.array([_matching(condition, study.factors) for condition in conditions]) & is_answered
        if not matches.any(axis=1).all():
            return None
        sides.append(matches.any(axis=0))
    these, against = sides
    if (these & against).any():
        raise DataError(f"The comparison “{name_of(comparison)}” has a condition on both sides. Take it off one.")
    return these / these.sum() - against / against.sum()


def _matching(wanted: dict[str, str], factors: list[StudyFactor]) -> list[bool]:
    crossing = product(*([(factor.name, level) for level in factor.levels] for factor in factors))
    return [wanted.items() <= set(condition) for condition in crossing]


def comparison_effect(
    tests: Tests, plain: PlainModel | None, comparison: PlannedComparison, weights: np.ndarray, smallest_effect: float
) -> Effect:
    study = tests.study
    own_scale = max((_across(tests, unit, weights) for unit in units_of(tests.scope)), key=lambda test: test.p or 1)
    exact = _across(tests, tests.units.name, weights)
    model = tests.model.test(weights[None]) if tests.model else None
    headline = model if model and tests.headline_model else own_scale
    means = np.bincount(study.condition, study.answer) / np.bincount(study.condition)
    size = model.size if model else None
    effect = Effect(
        term=name_of(comparison),
        verdict="not-settled",
        estimate=headline.size.estimate if headline.size else None,
        p=headline.p,
        exact_p=exact.p,
        scope=tests.scope,
        method=headline.method,
        factors=[name_of(comparison)],
        levels=[[_label(comparison.these), _label(comparison.against)]],
        headline=headline,
        exact=exact,
        model=model,
        plain=plain.test(weights[None]) if plain else None,
        means=[float(means @ weights.clip(min=0)), float(means @ (-weights).clip(min=0))],
        negligible_below=smallest_effect if size else None,
        is_negligible=size is not None and not study.is_unanimous and size.lies_within(smallest_effect),
        scales_agree=size is None or bool(size.estimate * (weights @ means) > 0),
        kind="comparison",
        weights=weights.tolist(),
    )
    return replace(effect, verdict=_verdict(effect, tests))


def _verdict(effect: Effect, tests: Tests) -> Verdict:
    if effect.significant and effect.rests_on_model and not effect.scales_agree:
        return "depends-on-scale"
    if effect.is_negligible:
        return "negligible"
    is_found = effect.significant and holds_when_adjusted(tests, effect.model, effect.scales_agree)
    return "reliable" if is_found else "not-settled"


def with_holm(effects: list[Effect]) -> list[Effect]:
    if len(effects) < 2:
        return effects
    return [one.after_correction(p) for one, p in zip(effects, holm([one.p for one in effects]), strict=True)]


def _across(tests: Tests, unit: UnitName, weights: np.ndarray) -> Test:
    """Each unit gets a score. Their signs are flipped if each has both sides. Otherwise it is a t test."""
    study = tests.study
    table = tests.unit_table(unit)
    by_group = _by_group(table, weights)
    own = by_group[table.group]
    # A unit that lacks a condition has no score.
    is_complete = ~(np.isnan(table.means) & (own != 0)).any(axis=1)
    is_involved = by_group.any(axis=1)
    method = f"unequal-variances t test across {unit}"
    fewest = int(np.bincount(table.group[is_complete], minlength=len(by_group))[is_involved].min())
    if fewest < 2:
        return Test("welch", method, 1.0, study.scale, smallest_p=1.0)
    group = table.group[is_complete]
    weight = table.weight[is_complete] / np.bincount(group, table.weight[is_complete])[group]
    scores = (np.nan_to_num(table.means) * own).sum(axis=1)[is_complete]
    estimate, variance, df = contrast_of_groups(replace(table, group=group, weight=weight), scores, is_involved * 1.0)
    # Welch's degrees of freedom are too many just when a small group happens to agree, so the smallest sets them.
    df = max(min(df, fewest - 1.0), 1.0)
    error = variance**0.5
    if study.binary:
        estimate *= 100
        error = 100 * max(variance, least_variance(study, weights)) ** 0.5
    size = t_interval(estimate, error, df) if error > 1e-10 else Interval(estimate)
    detectable = detectable_size(error, df) if error > 1e-10 else None
    if np.abs(by_group.sum(axis=1)).max() > 1e-9:
        statistic = estimate / max(error, 1e-10)
        return Test("welch", method, t_probability(statistic, df), study.scale, size, detectable, statistic, df)

    flipped = (scores * weight)[is_involved[group]]
    probability = sign_flip_test(flipped[:, None])
    method = f"sign-flip test across {unit}"
    if probability.resampled:
        method += f" ({DRAWS:,} seeded resamples)"
    size = agreeing_about_zero(size, probability.p)
    return Test("sign flip", method, probability.p, study.scale, size, detectable, smallest_p=2.0 ** (1 - len(flipped)))


def _by_group(table: UnitTable, weights: np.ndarray) -> np.ndarray:
    """[group, condition within a unit]."""
    study = table.study
    within = tuple(factor for factor in range(len(study.shape)) if factor not in table.between)
    by_group = np.zeros((len(table.sizes), table.means.shape[1]))
    by_group[study.combinations_of(table.between), study.combinations_of(within)] = weights
    return by_group
