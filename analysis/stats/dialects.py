"""Whether speakers' own effects fall into two clusters, more sharply than one population's would.

The statistic is the share of their variance that the best split explains (Engelman & Hartigan 1969). It is compared with
studies simulated from the fitted model of one population (McLachlan 1987), so a floor or ceiling is allowed for.
"""

from dataclasses import dataclass, replace
from math import ceil

import numpy as np

from .own_effects import own_sizes
from .simulation import Population, acceptability, answers_to
from .study import Study, Term

SIMULATIONS = 199
FEWEST_IN_DIALECT = 4
SMALLEST_DIALECT = 0.2  # A smaller cluster can't be told from a few people who weren't attending.
LEAST_EXPLAINED = 0.7  # A normal distribution gives 0.64. In a large study, any slight skew would be significant.
CARELESS_SHARE = 0.1
SCALE_USE_SD = 0.3  # of the log of how far a speaker spreads their ratings


@dataclass(frozen=True)
class Split:
    is_higher: np.ndarray  # by speaker
    explained: float


def best_split(sizes: np.ndarray) -> Split:
    count = len(sizes)
    fewest = min(max(FEWEST_IN_DIALECT, ceil(SMALLEST_DIALECT * count)), count // 2)
    order = np.argsort(sizes, kind="stable")
    centred = sizes[order] - sizes.mean()
    lower_counts = np.arange(fewest, count - fewest + 1)
    between = np.cumsum(centred)[lower_counts - 1] ** 2 * count / (lower_counts * (count - lower_counts))
    is_higher = np.zeros(count, bool)
    is_higher[order[lower_counts[between.argmax()] :]] = True
    return Split(is_higher, float(between.max() / max(centred @ centred, 1e-12)))


def could_be_dialects(sizes: np.ndarray, split: Split) -> bool:
    """Clusters that both have most of the effect may differ only in how they use the scale."""
    weaker, stronger = sorted([sizes[split.is_higher].mean(), sizes[~split.is_higher].mean()], key=abs)
    if split.explained < LEAST_EXPLAINED or weaker / stronger > 0.5:
        return False
    # A few far-off speakers make a sharp split too, once ordinary ones have been added to make up their number.
    distances = np.abs(sizes[:, None] - [sizes[~split.is_higher].mean(), sizes[split.is_higher].mean()])
    return bool((distances.argmin(axis=1) == split.is_higher).all())


def _simulated(study: Study, population: Population, generator: np.random.Generator) -> Study:
    """With the nuisances of a real sample, which must not count as dialects."""
    speakers = study.count("speakers")
    felt = acceptability(study, population, generator)
    felt *= generator.lognormal(0, SCALE_USE_SD, speakers)[study.speaker]
    is_careless = generator.random(speakers) < CARELESS_SHARE
    guesses = generator.choice(np.unique(study.answer), len(felt))
    answers = np.where(is_careless[study.speaker], guesses, answers_to(felt, study, population))
    return replace(study, answer=answers)


def split_p(study: Study, term: Term, split: Split, population: Population) -> float:
    generator = np.random.default_rng(0)
    as_sharp = 0
    for _ in range(SIMULATIONS):
        sizes = own_sizes(_simulated(study, population, generator), term)
        as_sharp += best_split(sizes[np.isfinite(sizes)]).explained >= split.explained
    return (as_sharp + 1) / (SIMULATIONS + 1)
