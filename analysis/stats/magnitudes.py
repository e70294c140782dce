"""Magnitudes are analysed as logs. This turns a result's means back into the numbers that people gave."""

from dataclasses import replace
from math import exp

import numpy as np

from .results import Condition, ContrastResult, Effect, Interval, Unit
from .study import size_weights


def _exp(value: float | None) -> float | None:
    return None if value is None else exp(value)


def _condition(condition: Condition) -> Condition:
    mean = condition.mean
    geometric = Interval(exp(mean.estimate), _exp(mean.lower), _exp(mean.upper)) if mean else None
    return replace(condition, mean=geometric, by_order=list(map(_exp, condition.by_order)))


def _unit(unit: Unit) -> Unit:
    return replace(unit, means=list(map(_exp, unit.means)))


def _effect(effect: Effect) -> Effect:
    shape = tuple(map(len, effect.levels))
    weights = size_weights(shape, tuple(range(len(shape))))
    ratio = exp(weights[0] @ np.array(effect.means)) if len(weights) == 1 else None
    return replace(effect, means=list(map(exp, effect.means)), ratio=ratio)


def in_magnitudes(contrast: ContrastResult) -> ContrastResult:
    """Every mean becomes geometric. Sizes keep their own scales."""
    return replace(
        contrast,
        effects=list(map(_effect, contrast.effects)),
        conditions=list(map(_condition, contrast.conditions)),
        by_speaker=list(map(_unit, contrast.by_speaker)),
        by_set=list(map(_unit, contrast.by_set)),
    )
