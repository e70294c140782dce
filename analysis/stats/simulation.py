"""Simulated answers to a design, from effects that vary between speakers and between sets."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import special

from .results import UnitName
from .study import Study, Term, term_codes, z_scores

SLIDER_MIDDLE = 50
SLIDER_UNIT = 10


@dataclass(frozen=True)
class Population:
    """What is true of the underlying acceptability, in log odds.

    Every task rests on it, with logistic noise: yes is above zero, a Likert scale cuts it into points, and a slider
    shows it at ten points per unit.
    """

    means: np.ndarray  # by condition
    covariances: dict[UnitName, np.ndarray]  # [condition, condition], of one unit's departures from the means
    thresholds: np.ndarray | None = None  # between ratings
    ratings: np.ndarray | None = None  # what is answered below, between and above the thresholds, if not 1, 2, 3…


def usual_thresholds(scale_points: int) -> np.ndarray:
    return 1.4 * special.logit(np.arange(1, scale_points) / scale_points)


def independent_slopes(shape: tuple[int, ...], sds: dict[Term, float]) -> np.ndarray:
    """The covariance between conditions where each of these terms' contrasts varies by itself."""
    codes = np.concatenate([sd * term_codes(shape, term) for term, sd in sds.items()])
    return codes.T @ codes


def departures(covariance: np.ndarray, count: int, generator: np.random.Generator) -> np.ndarray:
    """[unit, condition]. The symmetric root is unique, so nearly equal populations give nearly equal draws."""
    variances, directions = np.linalg.eigh(covariance)
    root = directions * np.sqrt(np.maximum(variances, 0)) @ directions.T
    return generator.standard_normal((count, len(root))) @ root


def acceptability(layout: Study, population: Population, generator: np.random.Generator) -> np.ndarray:
    """Each row's, with its noise, from new speakers and new sets."""
    felt = generator.logistic(population.means[layout.condition])
    for unit, covariance in population.covariances.items():
        felt += departures(covariance, layout.count(unit), generator)[layout.units(unit), layout.condition]
    return felt


def answers_to(felt: np.ndarray, layout: Study, population: Population) -> np.ndarray:
    if layout.binary:
        return (felt > 0).astype(float)
    if population.thresholds is None:
        return np.clip(SLIDER_MIDDLE + SLIDER_UNIT * felt, 0, 100).round()
    category = np.searchsorted(population.thresholds, felt)
    return category + 1.0 if population.ratings is None else population.ratings[category]


def with_answers(layout: Study, answers: np.ndarray) -> Study:
    study = replace(layout, answer=answers)
    return study if study.binary else study.standardised(z_scores(study.speaker, answers))


def simulate(layout: Study, population: Population, generator: np.random.Generator) -> Study:
    return with_answers(layout, answers_to(acceptability(layout, population, generator), layout, population))
