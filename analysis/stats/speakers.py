"""How a contrast's main effect differs between speakers. It changes no verdict."""

from dataclasses import replace
from itertools import product

import numpy as np

from .dialects import two_dialects
from .headline_model import HeadlineModel
from .intervals import t_interval
from .own_effects import OwnEffects, own_effects
from .power import population_of
from .prevalence import share_reaching
from .results import Dialect, Effect, Interval, OwnEffect, SpeakerVariation
from .simulation import Population
from .study import Study, Term, null_mean, size_weights

FEWEST_SPEAKERS = 12  # for a share, or for dialects
# Noise hides whether an effect near zero is just above or just below it, so having one means having this much of it.
LEAST_OF_AVERAGE = 1 / 3


def speaker_variation(
    study: Study, labels: list[str], main: Effect, model: HeadlineModel | None
) -> list[SpeakerVariation]:
    """One for each group, if a factor varies between speakers. None unless each speaker has one size of the effect."""
    between = study.between["speakers"]
    term = tuple(index for index, factor in enumerate(study.factors) if factor.name in main.factors)
    if set(term) & set(between) or len(size_weights(study.shape, term)) > 1:
        return []
    within = [index for index in range(len(study.factors)) if index not in between]
    own_term = tuple(map(within.index, term))
    found = []
    for levels in product(*(range(study.shape[factor]) for factor in between)):
        kept = {factor: [level] for factor, level in zip(between, levels, strict=True)}
        conditions = study.conditions_with(kept)
        group = study.restricted(kept)
        own = own_effects(group, own_term)
        if own is None:
            continue
        members = np.unique(study.speaker[np.isin(study.condition, conditions)])
        names = [labels[speaker] for speaker in members[own.cells.speaker]]
        variation = SpeakerVariation(
            group=[study.factors[factor].levels[level] for factor, [level] in kept.items()],
            own_effects=_with_intervals(own, names, group, own_term),
            scale=study.scale_of_answers,
        )
        # The model simulates answers as they are given, and so can't stand for a recipe's z-scores.
        if len(names) >= FEWEST_SPEAKERS and model and study.given is None:
            variation = _with_dialects(variation, own, group, _one_population(model, conditions))
        if len(names) >= FEWEST_SPEAKERS and main.is_claimed:
            variation = _with_share(variation, own, _average(study, term))
        found.append(variation)
    return found


def _with_intervals(own: OwnEffects, names: list[str], study: Study, term: Term) -> list[OwnEffect]:
    """A preference is given as the share of choices."""
    lowest = own.weights[own.weights < 0].sum() if study.binary else -np.inf
    highest = own.weights[own.weights > 0].sum() if study.binary else np.inf
    has_noise = own.error.max() > 0.01 * study.answer.std() > 0  # If nobody ever wavers, there is none to measure.
    effects = []
    for name, size, error, df in zip(names, own.size + null_mean(term), own.error, own.df, strict=True):
        interval = t_interval(size, error, df)
        values = np.clip(np.array([size, interval.lower, interval.upper]), lowest, highest).round(6).tolist()
        effects.append(OwnEffect(name, Interval(*values) if has_noise else Interval(values[0])))
    return effects


def _average(study: Study, term: Term) -> float:
    """Over every group, so that all are held to one standard."""
    means = np.bincount(study.condition, study.answer) / np.bincount(study.condition)
    return float(size_weights(study.shape, term)[0] @ means) - null_mean(term)


def _with_share(variation: SpeakerVariation, own: OwnEffects, average: float) -> SpeakerVariation:
    share = share_reaching(own.size * np.sign(average), own.error, abs(average) * LEAST_OF_AVERAGE)
    return replace(variation, share=share, least_effect=average * LEAST_OF_AVERAGE)


def _one_population(model: HeadlineModel, conditions: np.ndarray) -> Population:
    """Sentences are alike in it, since their peculiarities have been taken out of the speakers' effects."""
    whole = population_of(model, {"speakers": model.covariances["speakers"]})
    covariance = whole.covariances["speakers"][np.ix_(conditions, conditions)]
    return replace(whole, means=whole.means[conditions], covariances={"speakers": covariance})


def _with_dialects(
    variation: SpeakerVariation, own: OwnEffects, study: Study, population: Population
) -> SpeakerVariation:
    variation = replace(variation, dialects_were_sought=True)
    found = two_dialects(study, own, population)
    if found is None:
        return variation
    dialects = []
    for is_member in (found.is_stronger, ~found.is_stronger):
        members = [variation.own_effects[index] for index in np.flatnonzero(is_member)]
        mean = float(np.mean([one.size.estimate for one in members]))
        dialects.append(Dialect([one.speaker for one in members], mean))
    return replace(variation, dialects=dialects, dialects_p=found.p)
