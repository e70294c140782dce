"""Whether speakers' own effects fall into two clusters, more sharply than one population's would.

The statistic is the share of their variance that the best split explains (Engelman & Hartigan 1969). It is compared
with studies simulated from the fitted model of one population (McLachlan 1987), so a floor or ceiling is allowed for.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from .own_effects import Cells, OwnEffects
from .results import DIALECT_ALPHA
from .simulation import Population, acceptability, answers_to
from .study import Study

SIMULATIONS = 199
FEWEST_IN_DIALECT = 4
SMALLEST_DIALECT = 0.2  # A smaller cluster can't be told from a few odd people.
LEAST_EXPLAINED = 0.7  # A normal distribution gives 0.64. In a large study, any slight skew would be significant.
MOST_CARELESS = 1 / 3
NEARLY_GUESSING = 0.7  # of the variance of random answers
# The nuisances that the simulated studies have.
CARELESS_SHARE = 0.1
SCALE_USE_SD = 0.3  # of the log of how far a speaker spreads their ratings


@dataclass(frozen=True)
class Split:
    is_higher: np.ndarray  # by speaker
    explained: float


@dataclass(frozen=True)
class TwoDialects:
    is_stronger: np.ndarray  # by speaker: whether theirs has the larger effect, in either direction
    p: float


def _predicted_effects(cells: Cells, weights: np.ndarray) -> np.ndarray:
    """The best linear prediction of each speaker's true effect. It leans on the conditions where they differ."""
    error = np.sqrt(cells.usual_noise * (1 / cells.counts).mean(axis=0)) + 1e-6
    in_errors = cells.means / error
    variances, directions = np.linalg.eigh(np.atleast_2d(np.cov(in_errors.T)))
    reliability = np.maximum(1 - 1 / np.maximum(variances, 1), 1e-6)
    return in_errors @ directions @ (reliability * (directions.T @ (weights * error)))


def _best_split(cells: Cells, weights: np.ndarray) -> Split:
    sizes = _predicted_effects(cells, weights)
    count = len(sizes)
    fewest = max(FEWEST_IN_DIALECT, ceil(SMALLEST_DIALECT * count))
    order = np.argsort(sizes, kind="stable")
    centred = sizes[order] - sizes.mean()
    lower_counts = np.arange(fewest, count - fewest + 1)
    between = np.cumsum(centred)[lower_counts - 1] ** 2 * count / (lower_counts * (count - lower_counts))
    is_higher = np.zeros(count, bool)
    is_higher[order[lower_counts[between.argmax()] :]] = True
    return Split(is_higher, float(between.max() / max(centred @ centred, 1e-18)))


def _simulated(study: Study, population: Population, generator: np.random.Generator) -> Study:
    speakers = study.count("speakers")
    felt = acceptability(study, population, generator)
    felt *= generator.lognormal(0, SCALE_USE_SD, speakers)[study.speaker]
    is_careless = generator.random(speakers) < CARELESS_SHARE
    guesses = generator.choice(np.unique(study.answer), len(felt))
    answers = np.where(is_careless[study.speaker], guesses, answers_to(felt, study, population))
    return replace(study, answer=answers)


def _significant_p(study: Study, weights: np.ndarray, explained: float, population: Population) -> float | None:
    """It stops as soon as the split can't be significant."""
    generator = np.random.default_rng(0)
    as_sharp = 1  # The study itself counts.
    for _ in range(SIMULATIONS):
        cells = Cells.of(_simulated(study, population, generator))
        if _best_split(cells, weights).explained >= explained:
            as_sharp += 1
        if as_sharp / (SIMULATIONS + 1) > DIALECT_ALPHA:
            return None
    return as_sharp / (SIMULATIONS + 1)


def _has_duller_explanation(study: Study, own: OwnEffects, is_stronger: np.ndarray) -> bool:
    """Clusters that both have much of the effect may only use the scale differently. A noisy few may be guessing."""
    stronger = own.size[is_stronger].mean()
    weaker = own.size[~is_stronger].mean()
    if weaker * stronger >= stronger**2 / 2:
        return True
    noise = own.cells.squares[~is_stronger].sum() / max(own.cells.df[~is_stronger].sum(), 1)
    return bool((~is_stronger).mean() < MOST_CARELESS and noise > NEARLY_GUESSING * np.unique(study.answer).var())


def two_dialects(study: Study, own: OwnEffects, population: Population) -> TwoDialects | None:
    split = _best_split(own.cells, own.weights)
    is_stronger = split.is_higher
    if abs(own.size[is_stronger].mean()) < abs(own.size[~is_stronger].mean()):
        is_stronger = ~is_stronger
    if split.explained < LEAST_EXPLAINED or _has_duller_explanation(study, own, is_stronger):
        return None
    p = _significant_p(study, own.weights, split.explained, population)
    return None if p is None else TwoDialects(is_stronger, p)
