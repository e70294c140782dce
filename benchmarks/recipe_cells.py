"""What a recipe adds to a simulated study: a covariate, or a planned comparison."""

from dataclasses import dataclass, replace

import numpy as np

from analysis.recipe import PlannedComparison
from analysis.stats.covariates import covariate_effect
from analysis.stats.headline import Tests
from analysis.stats.planned_comparisons import comparison_effect
from analysis.stats.regression import Regression
from analysis.stats.results import USUAL_SMALLEST_EFFECT, Described, Effect, Slope, Term, UnitName
from analysis.stats.scope import units_of
from analysis.stats.simulation import (
    Population,
    acceptability,
    answers_to,
    independent_slopes,
    usual_thresholds,
    with_answers,
)
from analysis.stats.study import Study, term_codes

from .populations import scope_of

COVARIATE = "x"
SLOPE_SD = 0.4
INTERCEPT_SDS: dict[UnitName, float] = {"speakers": 1.0, "sets": 0.7}


def _population(layout: Study, means: np.ndarray, units: list[UnitName]) -> Population:
    """Effects vary only between the units that the verdict speaks of."""
    covariances = {}
    for unit, sd in INTERCEPT_SDS.items():
        slopes = {term: SLOPE_SD for term in layout.terms if term and unit in units}
        covariances[unit] = independent_slopes(layout.shape, {(): sd, **slopes})
    return Population(means, covariances, usual_thresholds(7) if layout.task.measurement == "points" else None)


@dataclass(frozen=True)
class WithCovariate:
    """The tested term's slope averages `effect`. Where that is an interaction, the covariate itself has an effect."""

    describes: Described
    is_skewed: bool = False
    is_uneven: bool = False  # If so, speakers or items far out on the covariate vary more.
    intercept: float = 0.3
    effect: float = 0
    sampled: int = 0  # how many predicates the sets share, each with a slope of its own

    def __str__(self) -> str:
        remarks = [f"{'skewed ' if self.is_skewed else ''}covariate of {self.describes}"]
        if self.is_uneven:
            remarks.append("more varied at its ends")
        if self.intercept > 2:
            remarks.append("ceiling")
        if self.sampled:
            remarks.append(f"{self.sampled} predicates")
        return ", ".join(remarks)

    def _values(self, layout: Study, generator: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """For each row: the covariate, and the number of the thing that it describes."""
        owners = {"speakers": layout.speaker, "sets": layout.set, "sentences": layout.sentence}
        owner = owners.get(self.describes, np.arange(len(layout.set)))
        values = generator.standard_normal(owner.max() + 1)[owner]
        if self.describes == "trials":  # As another rating would, it differs between speakers and between items.
            values += sum(generator.standard_normal(unit.max() + 1)[unit] for unit in (layout.speaker, layout.set))
            values /= 3**0.5
        if self.is_skewed:
            values = np.exp(values)
        return (values - values.mean()) / values.std(), owner

    def study(self, layout: Study, term: Term, generator: np.random.Generator) -> Study:
        values, owner = self._values(layout, generator)
        units = units_of(scope_of(layout))
        if self.describes in ("sets", "sentences"):
            units = ["speakers", "sets"]
        costs = sum(0.5 * term_codes(layout.shape, (factor,))[0] for factor in range(len(layout.shape)))
        population = _population(layout, np.full(layout.conditions, self.intercept) + costs, units)
        felt = acceptability(layout, population, generator)

        tested = term_codes(layout.shape, term)[0, layout.condition] * values
        felt += self.effect * tested + (0.8 * values if term else 0)
        sampled = {"predicate": layout.set % self.sampled} if self.sampled else {}
        for level in (*map(layout.units, units), *sampled.values()):
            if not np.array_equal(level, owner):
                felt += generator.normal(0, SLOPE_SD, level.max() + 1)[level] * tested
        if self.is_uneven:
            felt += generator.standard_normal(owner.max() + 1)[owner] * tested
        study = with_answers(layout, answers_to(felt, layout, population))
        return replace(study, covariates={COVARIATE: values}, sampled=sampled)

    def effect_in(self, tests: Tests, term: Term) -> Effect | None:
        slope = Slope(COVARIATE, term)
        if tests.model is None or slope not in tests.model.adjustment.slopes:
            return None
        return covariate_effect(tests, Regression(tests.model.adjustment), slope, USUAL_SMALLEST_EFFECT)


@dataclass(frozen=True)
class WithComparison:
    """The conditions on both sides are alike. Any other is worse."""

    these: tuple[int, ...]
    against: tuple[int, ...]
    intercept: float = 0.3

    def __str__(self) -> str:
        sides = ["+".join("abcdefgh"[condition] for condition in side) for side in (self.these, self.against)]
        return f"comparison of {sides[0]} with {sides[1]}{', ceiling' if self.intercept > 2 else ''}"

    def weights(self, conditions: int) -> np.ndarray:
        weights = np.zeros(conditions)
        weights[list(self.these)] = 1 / len(self.these)
        weights[list(self.against)] = -1 / len(self.against)
        return weights

    def study(self, layout: Study, term: Term, generator: np.random.Generator) -> Study:
        means = np.where(self.weights(layout.conditions) == 0, self.intercept - 2, self.intercept)
        population = _population(layout, means, units_of(scope_of(layout)))
        return with_answers(layout, answers_to(acceptability(layout, population, generator), layout, population))

    def effect_in(self, tests: Tests, term: Term) -> Effect | None:
        comparison = PlannedComparison([{}], [{}], "planned")
        return comparison_effect(tests, None, comparison, self.weights(tests.study.conditions), USUAL_SMALLEST_EFFECT)
