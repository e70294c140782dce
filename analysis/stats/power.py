"""Whether the verdict claims an effect in simulated or resampled studies."""

import numpy as np

from .evidence import evidence_for
from .headline import Tests
from .headline_model import NOISE_VARIANCE, Covariances, HeadlineModel
from .inputs import DataError
from .model_terms import ordered_categories
from .results import USUAL_SMALLEST_EFFECT, UnitName
from .scope import FEWEST_FOR_MODEL, FEWEST_JUDGMENTS, units_of
from .simulation import Population, independent_slopes, usual_thresholds
from .study import Study, Term, term_codes

INTERCEPT_SDS: dict[UnitName, float] = {"speakers": 1.0, "sets": 0.5}
SLOPE_SD = 0.3


def finds_effect(tests: Tests, term: Term, sign: float = 0, smallest_effect: float = USUAL_SMALLEST_EFFECT) -> bool:
    """With a sign, an effect the other way doesn't count."""
    if not tests.study.has_every_condition:
        return False
    headline = tests.headline(term)
    if headline.p is not None and not headline.significant:
        return False  # Which other verdict it gets would take more tests to tell.
    goes_that_way = headline.size is None or headline.size.estimate * sign >= 0
    return goes_that_way and evidence_for(tests, term, smallest_effect) == "reliable"


def _usual_slopes(layout: Study) -> np.ndarray:
    return independent_slopes(layout.shape, {term: SLOPE_SD if term else 0 for term in layout.model_terms})


def assumed_population(layout: Study, term: Term, d: float, scale_points: int) -> Population:
    """The term has Cohen's d, as a difference or a difference of differences. Of several levels, one differs."""
    steps = np.prod([np.ptp(term_codes(layout.shape, (factor,))[0]) for factor in term])
    means = d * np.sqrt(NOISE_VARIANCE) / steps * term_codes(layout.shape, term)[0]
    covariances = {unit: sd**2 + _usual_slopes(layout) for unit, sd in INTERCEPT_SDS.items()}
    if layout.task.measurement == "points":
        return Population(means, covariances, usual_thresholds(scale_points))
    return Population(means, covariances)


def pilot_population(pilot: Study) -> Population:
    """What the pilot's own model estimates. Variation that the pilot can't show keeps its usual size."""
    model = None
    if len(pilot.answer) >= FEWEST_JUDGMENTS and pilot.has_every_condition:
        model = Tests.of(pilot).model
    if model is None:
        raise DataError(
            "The pilot is too small to plan from: it needs 32 varied judgments, with some in every condition."
        )
    return population_of(model, {unit: _pilot_covariance(model, unit) for unit in INTERCEPT_SDS})


def population_of(model: HeadlineModel, covariances: Covariances) -> Population:
    """With the model's means and thresholds."""
    study = model.study
    if study.binary:
        return Population(model.estimates.means, covariances)
    categories = ordered_categories(study.answer)
    ratings = np.bincount(categories, study.answer) / np.bincount(categories)
    return Population(model.estimates.means, covariances, model.fit.estimates[: len(ratings) - 1], ratings)


def _pilot_covariance(model: HeadlineModel, unit: UnitName) -> np.ndarray:
    if unit in units_of(model.scope):
        return model.covariances[unit]
    return model.covariances.get(unit, INTERCEPT_SDS[unit] ** 2) + _usual_slopes(model.study)


def with_fewer_speakers(whole: Tests, speakers: int, generator: np.random.Generator) -> Tests:
    """Myers' resampling (§3.5). The question is about speakers, so the test never narrows to these speakers alone."""
    study = whole.study
    chosen = generator.choice(study.count("speakers"), speakers, replace=False)
    scope = whole.scope
    if scope == "speakers and sets" and speakers < FEWEST_FOR_MODEL:
        scope = "speakers"
    return Tests(study.rows(np.flatnonzero(np.isin(study.speaker, chosen))), scope)
